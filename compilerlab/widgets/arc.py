"""The ARC workbench."""

from typing import Any

from compilerlab.draw.cfg import cfg
from compilerlab.draw.diagram import label_room
from compilerlab.draw.pages import prose, section, table_html
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.tracing import Mark, Row, Table
from compilerlab.widgets.bench import BenchView
from compilerlab.widgets.controls import button, choice
from compilerlab.widgets.findings import problem_marks
from compilerlab.widgets.panel import Drawing, Pane
from compilerlab.widgets.player import Player
from compilerlab.workbench.arc import ArcBench, Judged, call_to_play

_SIGNS = {"ok": "✓ safe", "counterexample": "✗ wrong", "undecided": "? undecided"}
_VERIFIERS_SIGNS = _SIGNS | {"ok": "✓ valid"}  # Code that keeps the rules of ownership may still do something else.


class ArcWorkbench(BenchView):
    """The methods of `ArcBench`, such as `delete` and `move`, work on it too.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"]
    >>> bench = cl.arc_workbench(f)
    >>> bench.delete("entry", 1)
    >>> bench.outcome.reason
    'leak'
    """

    model: ArcBench

    def __init__(self, function: Function) -> None:
        super().__init__(ArcBench(function))
        self._held: Instruction | None = None  # The call that is being moved.
        self._explained: Judged | None = None  # What the player that is open is about.
        self.mode = choice("What a click does", ["Delete", "Move"], self._switch)
        self.explain = button("Step through the fault", self.play, style="cl-primary")
        self.above = [[self.mode, *self.history_buttons, self.explain]]

    def play(self) -> Player:
        """Show the counterexample, or the fault of ownership, in the player."""
        trace, self._explained = self.model.trace_of_fault(), self.model.state
        return self.open_player(trace)

    def _switch(self, mode: str) -> None:
        self._held = None
        self.refresh()

    def on_click(self, key: Any) -> None:
        if not isinstance(key, Instruction):
            return
        held, self._held = self._held, None
        if self.mode.value == "Delete":
            self.call("delete", key.block.name, key.index)
        elif held:
            self.call("move", held.block.name, held.index, key.block.name, key.index)
        else:
            self._held = call_to_play(self.model.function, key.block.name, key.index)

    def draw(self) -> Drawing:
        model, outcome = self.model, self.model.outcome
        found = outcome.counterexample
        self.explain.is_enabled = outcome.verdict == "counterexample"
        if model.state is not self._explained:
            self.opened = None
        if self._held and self._held.block.function is not model.function:
            self._held = None
        reason = f"{outcome.reason[0].upper()}{outcome.reason[1:]}."
        story = " ".join(found.story) if found else reason
        only_verifies = model.function.attrs.keys() >= {"ossa", "needs"}
        signs = _VERIFIERS_SIGNS if only_verifies else _SIGNS
        referee = "The ownership verifier" if only_verifies or model.state.faults else "The checker"
        caption = f"<h4>{referee}: {signs[outcome.verdict]}</h4>{prose(story)}"
        rows = [
            Row("you, now", (str(model.score), signs[outcome.verdict])),
            Row("your best", (str(model.best), signs["ok"])),
        ]
        rows += [Row(name, (str(cost), signs[judged.verdict])) for name, (cost, judged) in model.rivals.items()]
        calls = "a copy or a destroy" if "ossa" in model.function.attrs else "a retain or a release"
        advice = f"Click {calls} to delete it."
        if self.mode.value == "Move":
            advice = "Now click the row that it goes in front of." if self._held else "Click the call to move."
        side = section("Calls left: fewer is better", table_html(Table(("", "calls", ""), tuple(rows))))
        focus, marks = self.place_in(model.function), problem_marks(model.state.faults)
        if self._held:
            marks.append(Mark("current", self._held))
        pane = Pane(model.function, cfg(model.function, focus=focus, labels=label_room(marks)), marks, focus)
        is_halfway = self.mode.value == "Delete" and outcome.verdict != "ok"
        legend = "If you deleted half of a pair, delete its other half too." if is_halfway else ""
        return Drawing([pane], caption, f"{side}<p>{advice}</p>", legend)
