"""The player, which shows any trace."""

from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets

from compilerlab.draw.diagram import Diagram, escape
from compilerlab.draw.graphs import graph_svg
from compilerlab.draw.machines import machine_svg
from compilerlab.draw.pages import image, prose, source_html, table_html
from compilerlab.draw.scenes import Scene
from compilerlab.files import write_whole
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BARE
from compilerlab.tracing import Trace
from compilerlab.widgets.base import ModelView, menu, row, section
from compilerlab.widgets.stage import Pane
from compilerlab.workbench.playback import Playback

_LEGEND = {
    "current": "▶ this step",
    "tracked": "● tracked",
    "point": "◂ insertion point",
    "added": "+ added",
    "removed": "− removed",
    "changed": "∗ just edited",
    "fault": "! at fault",
}
_PLAY_INTERVAL = 2000  # Milliseconds: about long enough to read a sentence.


class Player(ModelView):
    """Steps through a trace. The methods of `Playback`, such as `next` and `why`, work on it too.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"]
    >>> player = cl.step(f)
    >>> player.jump("Pairing")
    >>> player.save_svg(tmp_path / "pairing.svg")
    """

    variable = "player"
    model: Playback

    def __init__(self, trace: Trace) -> None:
        super().__init__(Playback(trace))
        self.scene = Scene(self.model)
        self._ends: tuple[Diagram, Diagram] | None = None
        last = len(trace.steps) - 1
        self.slider = ipywidgets.IntSlider(max=last, readout=False, tooltip="Step", layout={"flex": "1 1 120px"})
        self.clock = ipywidgets.Play(max=2**31, interval=_PLAY_INTERVAL, show_repeat=False)
        self.phase = menu("Phase", list(self.model.phases))
        # A menu whose value is set to None shows a blank, so "" stands for everything.
        self.subject = menu("Follow", [("everything", ""), *((name, name) for name in self.model.subjects)])
        self.comparing = ipywidgets.ToggleButton(description="Before and after", layout={"width": "auto"})
        skip = self.button("Skip to change", lambda: self.call("next_change"), "The next step that edits the code")
        edits = trace.journal.edits
        for control, is_useful in ((skip, edits), (self.comparing, edits), (self.subject, self.model.subjects)):
            control.layout.display = None if is_useful else "none"
        self.children = [
            row(
                self.button("Back", lambda: self.call("back"), "The step before (←)"),
                self.button("Next", lambda: self.call("next"), "The next step (→)", button_style="primary"),
                skip,
                self.watch(self.clock, self._tick),
                self.watch(self.slider, lambda index: self.call("go_to", index)),
            ),
            row(
                self.watch(self.phase, lambda phase: self.call("jump", phase)),
                self.watch(self.subject, lambda name: self.call("follow", name or None)),
                self.watch(self.comparing, lambda _: self.refresh()),
            ),
            self.stage,
        ]
        self.refresh()

    def save_svg(self, path: str | PathLike[str]) -> None:
        """Save this step's diagram, with its marks, for a slide."""
        write_whole(Path(path), self.scene.diagram().svg(self.scene.marks()))

    def _tick(self, ticks: int) -> None:
        """The clock only counts. Its stop button sets it back to 0."""
        self.call("next") if ticks else self.call("go_to", 0)
        if self.model.step is self.model.trace.steps[-1]:
            self.clock.playing = False

    def call(self, method: str, *args: Any, **options: Any) -> Any:
        if method != "why" and self.comparing.value:
            self.comparing.value = False
        return super().call(method, *args, **options)

    def on_click(self, key: Any) -> None:
        if isinstance(key, Instruction):
            self.model.why(key)
            self.last_call = f"player.why({BARE.instruction(key)!r}, {key.block.name!r})"
            self.refresh()

    def on_command(self, command: str) -> None:
        self.step_by_key(command)

    def draw(self) -> None:
        model, step = self.model, self.model.step
        heading = f"Step {model.index} of {len(model.trace.steps) - 1} · {step.phase}"
        caption = f"<h4>{escape(heading)}</h4>{prose(step.text)}"
        side = [self._answer(model.selected)] if model.selected else []
        if self.comparing.value:
            self._ends = self._ends or self.scene.before_and_after()
            marks = model.marks() if model.selected else []
            panes = [
                Pane(end, end.marks(marks), None, name)
                for name, end in zip(("Before", "After"), self._ends, strict=True)
            ]
            caption = "<h4>Before and after</h4>Click an instruction on either side to ask why."
        elif model.trace.other:
            panes = [Pane(*half, title) for half, title in zip(self.scene.halves(), ("Before", "After"), strict=True)]
            side += self._state()
        else:
            diagram = self.scene.diagram()
            panes = [Pane(diagram, self.scene.marks(), model.focus() or model.trace.function.blocks.first)]
            side += self._state() or [self._overview()]
        drawn = "".join(pane.marks + "".join(piece.markup for piece in pane.diagram.pieces) for pane in panes)
        legend = "   ".join(meaning for kind, meaning in _LEGEND.items() if f' cl-{kind}"' in drawn)
        self.stage.show(panes, caption + self.failure_html(), "".join(side), self.footer_html(legend))
        self.slider.value = model.index
        self.phase.value = step.phase
        self.subject.value = next((name for name, v in model.subjects.items() if v is model.followed), "")

    def _state(self) -> list[str]:
        step, sections = self.model.step, []
        if step.source and step.source.source.is_mini:
            sections.append(section("Source", source_html(step.source)))
        if step.graph:
            graph = step.graph()
            sections.append(section(graph.title, graph_svg(graph, "") if graph.nodes else "<p><i>empty</i></p>"))
        if table := self.model.table():
            sections.append(section("State", table_html(table, step.about or step.at)))
        if move := step.move:
            meaning = f"<p><b>{escape(move.state)}</b>: {prose(move.machine.states[move.state])}</p>"
            sections.append(section(move.machine.name, machine_svg(move, style="") + meaning))
        return sections

    def _overview(self) -> str:
        links = []
        for phase, index in self.model.phases.items():
            name = f"<b>▶ {escape(phase)}</b>" if phase == self.model.step.phase else escape(phase)
            links.append(f'<p><button data-command="{index}">{name}</button></p>')
        return section("Phases", "".join(links[:30])) + "<p>Click an instruction to ask why. ← and → step.</p>"

    def _answer(self, instruction: Instruction) -> str:
        answer, lines = self.model.answer(instruction), []
        for fate, reason, index in answer:
            link = f' <button data-command="{index}">Go to step {index}</button>' if index >= 0 else ""
            lines.append(f"<p><b>{escape(fate.capitalize())}.</b> {prose(reason)}{link}</p>")
        question = "Why did `{}` go?" if answer[-1].fate in ("removed", "moved") else "Why is `{}` still here?"
        return section(question.format(BARE.instruction(instruction)), "".join(lines), "cl-answer")

    def still_html(self) -> str:
        """With no controls, one step tells little. So show both ends, and the first of the steps between."""
        trace = self.model.trace
        ends = self.scene.before_and_after() if trace.journal.edits else [pane.diagram for pane in self.stage.panes]
        steps = "".join(f"<li>{prose(step.text)}</li>" for step in trace.steps[1:60])
        summary = f"<summary>The steps ({min(len(trace.steps), 60) - 1} of {len(trace.steps) - 1})</summary>"
        return f"{' '.join(map(image, ends))}<details>{summary}<ol>{steps}</ol></details>"
