"""The CFG workbench."""

from typing import Any, NamedTuple

from compilerlab.analysis.catalogue import ANALYSES
from compilerlab.draw.cfg import cfg
from compilerlab.draw.diagram import label_room
from compilerlab.draw.pages import prose
from compilerlab.errors import Error
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import FULL
from compilerlab.runtime import Run
from compilerlab.tracing import Mark
from compilerlab.widgets.bench import BenchView
from compilerlab.widgets.controls import Control, button, field, menu
from compilerlab.widgets.findings import LIVE_RANGE, overlay, run_panel, verifier_findings
from compilerlab.widgets.panel import Drawing, Pane, failure_html
from compilerlab.workbench.calls import Call
from compilerlab.workbench.cfg import TERMINATORS, CfgBench, parse_arguments

_EDITOR = "IR text"


class Selection(NamedTuple):
    """Every edit makes new objects, so what is selected is remembered by name."""

    block: str
    row: int | None = None
    target: str | None = None  # Of an edge that leaves the block.
    is_spent: bool = False  # What was selected has just been deleted, and the block only stands in for it.


class CfgWorkbench(BenchView):
    """The methods of `CfgBench`, such as `connect` and `result`, work on it too.

    >>> import compilerlab as cl
    >>> bench = cl.cfg_workbench()
    >>> bench.add_block("next")
    >>> bench.connect("entry", "next")
    >>> bench.set_terminator("next", "ret")
    >>> bench.problems()
    []
    """

    model: CfgBench
    counts_both_clicks = True  # That is how a block is connected to itself.

    def __init__(self, function: Function | None = None) -> None:
        model = CfgBench(function)
        super().__init__(model, {"Builder code": model.code})
        self._selected = Selection(model.function.entry.name)
        self._selections: dict[int, Selection] = {}  # What it was, for each length that the list of calls has had.
        self._source: str | None = None  # The first of the two blocks to connect.
        self._run: tuple[str, Run] | None = None  # A text, and what running it gave.
        self.connecting = Control("toggle", "Connect", False, on_change=self._connect_anew, tip="Then click two blocks")
        self.name = field("a name, or %i: i64", self._submit_name)
        self.line = field("an instruction, such as %m = add %n, 1", self._submit_line, "cl-wide")
        self.result_type = field("result type: i64", self._set_result)
        self.arguments = field("arguments: true, 3", self._run_it)
        self.ending = menu("Ends in", ["", *TERMINATORS], self._set_ending)
        self.overlay = menu("Overlay", ["none", *ANALYSES, LIVE_RANGE], lambda _: self.refresh())
        self.editor = Control("text", _EDITOR, model.text, on_change=self._set_text, tip="Shift+Enter applies it")
        self.tab.offer([_EDITOR, *self._texts])
        self.below.insert(1, [self.editor])
        self.above = [
            [
                self.name,
                button("Add block", self._add_block, style="cl-primary"),
                button("Rename", self._rename, "Give the selected block this name"),
                button("Add argument", self._add_argument),
                self.connecting,
                self.ending,
                button("Split edge", lambda: self.call("split_edge", *self._chosen_edge())),
            ],
            [
                self.line,
                button("Add instruction", self._add_instruction, "In front of the selected row, or at the block's end"),
                button("Replace", self._replace),
                button("↑", lambda: self._move(-1), "Move the selected row up"),
                button("↓", lambda: self._move(1), "Move the selected row down"),
                button("Delete", self._delete, "Delete the selected row, edge or block", "cl-once"),
            ],
            [
                *self.history_buttons,
                self.overlay,
                self.result_type,
                button("Set result", self._set_result, "The type that the function returns"),
                self.arguments,
                button("Run", self._run_it),
            ],
        ]

    def perform(self, call: Call) -> Any:
        """Undo and redo bring back the selection too."""
        self._selections[len(self.model.calls)] = self._selected
        result = super().perform(call)
        if call.method in ("undo", "redo"):
            self._selected = self._selections.get(len(self.model.calls), self._selected)
        return result

    def _select(self, block: str, index: int | None = None, target: str | None = None) -> None:
        self._selected, self._source = Selection(block, index, target), None

    def _chosen_row(self) -> tuple[str, int]:
        if self._selected.row is None:
            raise Error("click an instruction first")
        return self._selected.block, self._selected.row

    def _chosen_edge(self) -> tuple[str, str]:
        if self._selected.target is None:
            raise Error("click an edge first")
        return self._selected.block, self._selected.target

    # The controls

    def _submit_name(self) -> None:
        if self.name.value.lstrip().startswith("%"):
            self._add_argument()
        else:
            self._add_block()

    def _add_block(self) -> None:
        self.call("add_block", self.name.value)
        self._select(self.model.function.blocks[-1].name)
        self.name.show("")

    def _rename(self) -> None:
        self.call("rename_block", self._selected.block, self.name.value)
        self._select(self.name.value.strip())
        self.name.show("")

    def _add_argument(self) -> None:
        self.call("add_argument", self._selected.block, self.name.value)
        self.name.show("")

    def _connect_anew(self, _: bool) -> None:
        self._source = None

    def _set_ending(self, kind: str) -> None:
        self.call("set_terminator", self._selected.block, kind)

    def _set_text(self, text: str) -> None:
        self.call("set_text", text)

    def _set_result(self) -> None:
        self.call("set_result", self.result_type.value)
        self.result_type.show("")

    def _run_it(self) -> None:
        self._run = self.model.text, self.call("run", *parse_arguments(self.arguments.value))

    def _submit_line(self) -> None:
        """Enter adds the line, unless it could only be meant to take the selected row's place."""
        row, words = self._selection(), self.line.value.split() or [""]
        if isinstance(row, Instruction) and (
            words[0] == row.spelling or (row.is_terminator and words[0] in TERMINATORS)
        ):
            self._replace()
        else:
            self._add_instruction()

    def _add_instruction(self) -> None:
        block, index, *_ = self._selected
        if index is None:
            self.call("add_instruction", block, self.line.value)
            self._select(block)
        else:  # The same row stays selected, so that the next line goes after this one.
            self.call("add_instruction", block, self.line.value, index)
            self._select(block, index + 1)
        self.line.show("")

    def _replace(self) -> None:
        self.call("edit_instruction", *self._chosen_row(), self.line.value)

    def _move(self, distance: int) -> None:
        """Past either end of its block, a row goes on into the next block of the text."""
        name, index = self._chosen_row()
        block: Block = self.model.function[name]
        index += distance
        if index < 0 and block.prev:
            block = block.prev
            index = max(len(block.instructions) - 1, 0)
        elif index == len(block.instructions) and block.next:
            block, index = block.next, 0
        elif not 0 <= index < len(block.instructions):
            return
        self.call("move_instruction", *self._chosen_row(), block.name, index)
        self._select(block.name, index)

    def _delete(self) -> None:
        block, index, target, is_spent = self._selected
        if is_spent:
            raise Error("click the row, edge or block to delete first")
        if target is not None:
            self.call("disconnect", block, target)
        elif index is not None:
            self.call("delete_instruction", block, index)
        else:
            self.call("delete_block", block)
        self._selected = Selection(block, is_spent=True)

    # The diagram

    def on_click(self, key: Any) -> None:
        if isinstance(key, tuple):
            self._select(key[0].name, target=key[1].name)
        elif self.connecting.value:
            block, source = key.block if isinstance(key, Instruction) else key, self._source
            if source:
                self.call("connect", source, block.name)
            self._select(block.name)
            self._source = None if source else block.name
        elif isinstance(key, Instruction):
            self.line.show(FULL.instruction(key))
            self._select(key.block.name, key.index)
        else:
            self._select(key.name)

    def on_go_to(self, key: Any) -> None:
        """The first block of a connection is not forgotten, since the second may be on another sheet."""
        self._selected = Selection(key.block.name, key.index) if isinstance(key, Instruction) else Selection(key.name)

    def _selection(self) -> Instruction | Block:
        """The selected row or block. If an edit has taken it away, the nearest thing to it is selected."""
        function, (name, index, target, _) = self.model.function, self._selected
        block = next((block for block in function.blocks if block.name == name), function.entry)
        is_row_gone = index is not None and index >= len(block.instructions)
        is_edge_gone = target is not None and target not in [successor.name for successor in block.successors]
        if block.name != name or is_row_gone or is_edge_gone:
            self._selected = Selection(block.name, is_spent=True)
            return block
        return block if index is None else block.at(index)

    def draw(self) -> Drawing:
        model, function, selected = self.model, self.model.function, self._selection()
        if self._source not in [block.name for block in function.blocks]:
            self._source = None
        block = function[self._selected.block]
        ending = block.terminator.opcode.name if block.terminator else ""
        self.ending.show(ending if ending in TERMINATORS else "")
        self.editor.show(model.text)
        self.editor.is_hidden = self.tab.value != _EDITOR

        sentence, marks, side = overlay(model, self.overlay.value, selected)
        faults, verdict = verifier_findings(model)
        target = self._selected.target
        marks += [*faults, Mark("current", selected if target is None else (block, function[target]))]
        if self._source:
            sentence = f"Now click the block that `{self._source}` should lead to."
        elif self.connecting.value:
            sentence = "Click the block that the edge starts at."
        caption = f"<p>{prose(sentence or 'Click a block, a row or an edge to select it.')}</p>"
        if model.error:
            caption = failure_html(str(model.error)) + caption
        ran = run_panel(self._run[1]) if self._run and self._run[0] == model.text else ""
        pane = Pane(function, cfg(function, focus=selected, labels=label_room(marks)), marks, selected)
        return Drawing([pane], caption, ran + verdict + side, "▶ selected   ! a problem")
