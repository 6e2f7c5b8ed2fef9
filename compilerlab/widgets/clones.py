"""The clone workbench."""

from functools import partial
from typing import Any

import ipywidgets

from compilerlab.draw.cfg import cfg
from compilerlab.draw.pages import prose, table_html
from compilerlab.draw.scenes import LABEL_ROOM
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.tracing import Mark
from compilerlab.widgets.base import ModelView, field, row, section
from compilerlab.widgets.stage import Pane
from compilerlab.workbench.attempts import HOOKS, Attempt
from compilerlab.workbench.clones import CloneBench
from compilerlab.workbench.playback import Playback

_PRESETS = {"Duplicate": "duplicate", "Peel a loop": "peel", "Inline": "inline", "Specialize": "specialize"}


class CloneWorkbench(ModelView):
    """The methods of `CloneBench`, such as `inline` and `set_hook`, work on it too.

    >>> import compilerlab as cl
    >>> bench = cl.clone_workbench(cl.parse("func @f() {\\n print 1\\n ret\\n}"))
    >>> bench.duplicate()
    >>> cl.run(bench.result()).output
    '1\\n1\\n'
    """

    variable = "bench"
    model: CloneBench

    def __init__(self, function: Function, cloner: type[Cloner] = Cloner) -> None:
        super().__init__(CloneBench(function, cloner))
        self._clicked: Any = None  # The row whose counterpart is lit.
        self.placing = ipywidgets.ToggleButton(description="Choose the place", layout={"width": "auto"})
        self.original, self.copy = field("%x, a block or $T", "130px"), field("what it maps to", "130px")
        self.hooks = {
            name: ipywidgets.Checkbox(True, description=name, indent=False, layout={"width": "auto"}) for name in HOOKS
        }
        self.children = [
            row(
                self.watch(self.placing, lambda _: self.refresh()),
                self.button("Clone", lambda: self.call("clone"), "Copy what is picked to the place"),
                *(self.button(label, partial(self.call, method)) for label, method in _PRESETS.items()),
                self.button("Start again", lambda: self.call("reset")),
            ),
            row(
                self.button("Back", lambda: self.call("back")),
                self.button("Next", lambda: self.call("next"), button_style="primary"),
                self.button("To the end", lambda: self.call("go_to", -1)),
                self.original,
                self.copy,
                self.button("Map", lambda: self.call("remap", self.original.value, self.copy.value), "Force a mapping"),
            ),
            row(*(self.watch(box, partial(self.call, "set_hook", name)) for name, box in self.hooks.items())),
            self.stage,
        ]
        self.refresh()

    def on_click(self, key: Any) -> None:
        if self.model.state.attempt:
            self._clicked = key
            self.refresh()
        elif isinstance(key, (Instruction, Block)):
            place = (key.name,) if isinstance(key, Block) else (key.block.name, key.index)
            self.call("place" if self.placing.value else "pick", *place)
            self.placing.value = False

    def on_command(self, command: str) -> None:
        self.step_by_key(command)

    def draw(self) -> None:
        model = self.model
        if model.state.attempt and model.playback:
            self._draw_attempt(model.state.attempt, model.playback)
        else:
            marks = [Mark("tracked", item, "picked") for item in model.picked]
            if target := model.state.target:
                marks.append(Mark("point" if isinstance(target, Instruction) else "current", target, "place"))
            diagram = cfg(model.function, margin=LABEL_ROOM)
            advice = "Click rows or blocks to pick them. Then choose a place and press Clone, or try a preset."
            caption = (
                "Click where the copies go: a row to go in front of, or a block that will lead to them."
                if self.placing.value
                else advice
            )
            self.stage.show(
                [Pane(diagram, diagram.marks(marks))], caption + self.failure_html(), "", self.footer_html("● picked")
            )
        for name, box in self.hooks.items():
            box.value = name not in model.state.hooks_off

    def _draw_attempt(self, attempt: Attempt, playback: Playback) -> None:
        step, lit = playback.step, self._clicked or playback.step.at
        pair = next((pair for pair in attempt.links.items() if lit in pair), (None, lit))
        self._clicked = None
        source = cfg(attempt.source, focus=pair[0] if isinstance(pair[0], (Instruction, Block)) else None)
        target = cfg(playback.trace.function, added=playback.history.births, focus=playback.focus())
        panes = [
            Pane(diagram, diagram.marks([("current", key, "")] if key else []), key, title)
            for diagram, key, title in zip((source, target), pair, ("Original", "With the copy"), strict=True)
        ]
        earlier = playback.trace.steps[playback.index :: -1]
        table = next((shown.table() for shown in earlier if shown.table), None)
        forced = "".join(f"<p>{prose(f'`{key}` is forced to `{to}`.')}</p>" for key, to in self.model.mappings.items())
        side = section("The maps", (table_html(table) if table else "<p><i>empty</i></p>") + forced)
        caption = (
            f"<h4>Step {playback.index} of {len(playback.trace.steps) - 1}</h4>{prose(step.text)}{self.failure_html()}"
        )
        self.stage.show(panes, caption, side, self.footer_html("▶ a row and its copy; click any other   + added"))
