"""The clone workbench."""

from functools import partial
from typing import Any

from compilerlab.draw.cfg import cfg
from compilerlab.draw.diagram import label_room
from compilerlab.draw.pages import prose, section, table_html
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.tracing import Mark
from compilerlab.widgets.bench import BenchView
from compilerlab.widgets.controls import Control, button, field
from compilerlab.widgets.panel import STEP_KEYS, Drawing, Pane
from compilerlab.workbench.attempts import HOOKS, Attempt
from compilerlab.workbench.calls import Call
from compilerlab.workbench.clones import CloneBench
from compilerlab.workbench.playback import Playback

_PRESETS = {"Duplicate": "duplicate", "Peel a loop": "peel", "Inline": "inline", "Specialize": "specialize"}


class CloneWorkbench(BenchView):
    """The methods of `CloneBench`, such as `inline` and `set_hook`, work on it too.

    >>> import compilerlab as cl
    >>> bench = cl.clone_workbench(cl.parse("func @f() {\\n print 1\\n ret\\n}"))
    >>> bench.duplicate()
    >>> cl.run(bench.result()).output
    '1\\n1\\n'
    """

    model: CloneBench

    def __init__(self, function: Function, cloner: type[Cloner] = Cloner) -> None:
        super().__init__(CloneBench(function, cloner))
        self._clicked: Any = None  # The row whose counterpart is lit.
        self.placing = Control("toggle", "Choose the place", False)
        self.original, self.copy = field("%x, a block or $T", self._map), field("what it maps to", self._map)
        self.hooks = {
            name: Control("check", name, True, on_change=partial(self.call, "set_hook", name)) for name in HOOKS
        }
        self.above = [
            [
                self.placing,
                button("Clone", lambda: self.call("clone"), "Copy what is picked to the place"),
                *(button(label, partial(self.call, method)) for label, method in _PRESETS.items()),
                *self.history_buttons,
            ],
            [
                button("Back", lambda: self.call("back")),
                button("Next", lambda: self.call("next"), style="cl-primary"),
                button("To the end", lambda: self.call("go_to", -1)),
                self.original,
                self.copy,
                button("Map", self._map, "Force a mapping"),
            ],
            list(self.hooks.values()),
        ]

    def _map(self) -> None:
        self.call("remap", self.original.value, self.copy.value)

    def perform(self, call: Call) -> Any:
        self._clicked = None
        return super().perform(call)

    def on_click(self, key: Any) -> None:
        if not isinstance(key, (Instruction, Block)):
            return
        if self.model.playback:
            self._clicked = key
        else:
            place = (key.name,) if isinstance(key, Block) else (key.block.name, key.index)
            self.call("place" if self.placing.value else "pick", *place)
            self.placing.show(False)

    def on_go_to(self, key: Any) -> None:
        super().on_go_to(key)
        self._clicked = key

    def on_command(self, command: str) -> None:
        self.call(*STEP_KEYS[command])

    def draw(self) -> Drawing:
        setup = self.model.state
        for name, box in self.hooks.items():
            box.show(name not in setup.hooks_off)
        self.placing.is_enabled = setup.attempt is None
        if setup.attempt and setup.playback:
            return self._draw_attempt(setup.attempt, setup.playback)
        marks = [Mark("tracked", item, "picked") for item in setup.picked]
        if setup.target:
            marks.append(Mark("point" if isinstance(setup.target, Instruction) else "current", setup.target, "place"))
        caption = "Click rows or blocks to pick them. Then choose a place and press Clone, or try a preset."
        if self.placing.value:
            caption = "Click where the copies go: a row to go in front of, or a block that will lead to them."
        function = self.model.function
        focus = self.place_in(function)
        diagram = cfg(function, focus=focus, labels=label_room(marks))
        return Drawing([Pane(function, diagram, marks, focus)], caption, legend="● picked")

    def _draw_attempt(self, attempt: Attempt, playback: Playback) -> Drawing:
        step, lit = playback.step, self._clicked or playback.focus()
        pair: tuple[Any, Any] = next((pair for pair in attempt.links.items() if lit in pair), (lit, lit))
        sides = {"Original": attempt.source, "With the copy": playback.trace.function}
        panes = []
        for (title, function), key in zip(sides.items(), pair, strict=True):
            diagram = cfg(function, added=playback.history.births, focus=key)
            panes.append(Pane(function, diagram, [Mark("current", key)] if key else [], key, title))
        earlier = playback.trace.steps[playback.index :: -1]
        table = next((shown.table() for shown in earlier if shown.table), None)
        side = table_html(table) if table else "<p><i>empty</i></p>"
        for name, forced in self.model.mappings.items():
            effect = "" if name in attempt.looked_up else ", but nothing that is being copied refers to it"
            side += f"<p>{prose(f'`{name}` is forced to `{forced}`{effect}.')}</p>"
        caption = f"<h4>Step {playback.index} of {len(playback.trace.steps) - 1}</h4>{prose(step.text)}"
        return Drawing(panes, caption, section("The maps", side), "▶ a row and its copy; click any other   + added")
