"""The ARC workbench."""

from typing import Any

import ipywidgets

from compilerlab.draw.cfg import cfg
from compilerlab.draw.pages import prose, table_html
from compilerlab.errors import Error
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.tracing import Row, Table
from compilerlab.widgets.base import ModelView, row, section
from compilerlab.widgets.player import Player
from compilerlab.widgets.stage import Pane
from compilerlab.workbench.arc import ArcBench

_SIGNS = {"ok": "✓ safe", "counterexample": "✗ wrong", "undecided": "? undecided"}


class ArcWorkbench(ModelView):
    """The methods of `ArcBench`, such as `delete` and `move`, work on it too.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"]
    >>> bench = cl.arc_workbench(f)
    >>> bench.delete("entry", 1)
    >>> bench.outcome.reason
    'leak'
    """

    variable = "bench"
    model: ArcBench

    def __init__(self, function: Function) -> None:
        super().__init__(ArcBench(function))
        self._held: Instruction | None = None  # The call that is being moved.
        self.mode = ipywidgets.ToggleButtons(options=["Delete", "Move"], style={"button_width": "auto"})
        self.explain = self.button("Step through the fault", self.play, button_style="primary")
        self.opened = ipywidgets.VBox()
        self.children = [
            row(self.watch(self.mode, self._switch), *self.undo_buttons(), self.explain),
            self.stage,
            self.opened,
        ]
        self.refresh()

    def play(self) -> Player:
        """Show the counterexample in the player."""
        if not (found := self.model.outcome.counterexample):
            raise Error("the checker has no counterexample to show")
        self.opened.children = [player := Player(found.trace)]
        return player

    def _switch(self, mode: str) -> None:
        self._held = None
        self.refresh()

    def on_click(self, key: Any) -> None:
        if not isinstance(key, Instruction):
            return
        held, self._held = self._held, None
        if self.mode.value == "Delete":
            self.call("delete", key.block.name, key.index)
        elif held and held.placed:
            self.call("move", held.block.name, held.index, key.block.name, key.index)
        else:
            self._held = key
            self.refresh()

    def draw(self) -> None:
        model, outcome = self.model, self.model.outcome
        reason = f"{outcome.reason[0].upper()}{outcome.reason[1:]}."
        story = " ".join(outcome.counterexample.story) if outcome.counterexample else reason
        caption = f"<h4>The checker: {_SIGNS[outcome.verdict]}</h4>{prose(story)}{self.failure_html()}"
        rows = [
            Row("you, now", (str(model.score), _SIGNS[outcome.verdict])),
            Row("your best", (str(model.best), _SIGNS["ok"])),
        ]
        rows += [Row(name, (str(cost), _SIGNS[judged.verdict])) for name, (cost, judged) in model.rivals.items()]
        advice = "Click a retain or a release to delete it."
        if self.mode.value == "Move":
            advice = "Now click the row that it goes in front of." if self._held else "Click the call to move."
        side = (
            section("Calls left: fewer is better", table_html(Table(("", "calls", ""), tuple(rows))))
            + f"<p>{advice}</p>"
        )
        diagram = cfg(model.function)
        pane = Pane(diagram, diagram.marks([("current", self._held, "")] if self._held else []))
        self.stage.show(
            [pane], caption, side, self.footer_html("Half a pair is always wrong, so go on to its other half.")
        )
        self.explain.disabled, self.opened.children = not outcome.counterexample, []
