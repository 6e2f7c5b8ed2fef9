"""The CFG workbench."""

from typing import Any

import ipywidgets

from compilerlab.analysis.catalogue import ANALYSES
from compilerlab.draw.cfg import cfg
from compilerlab.draw.diagram import escape
from compilerlab.draw.graphs import graph_svg
from compilerlab.draw.pages import prose, table_html
from compilerlab.draw.scenes import LABEL_ROOM
from compilerlab.errors import Error
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import FULL
from compilerlab.tracing import Mark
from compilerlab.widgets.base import ModelView, field, menu, row, section
from compilerlab.widgets.stage import Pane
from compilerlab.workbench.cfg import TERMINATORS, CfgBench

_LIVE_RANGE = "live range"
_MOST_PROBLEMS = 8


class CfgWorkbench(ModelView):
    """The methods of `CfgBench`, such as `connect` and `result`, work on it too.

    >>> import compilerlab as cl
    >>> bench = cl.cfg_workbench()
    >>> bench.add_block("next")
    >>> bench.connect("entry", "next")
    >>> bench.set_terminator("next", "ret")
    >>> bench.problems()
    []
    """

    variable = "bench"
    model: CfgBench

    def __init__(self, function: Function | None = None) -> None:
        super().__init__(CfgBench(function))
        # Every edit makes new objects, so what is selected is remembered by name.
        self._block = self.model.function.entry.name
        self._index: int | None = None
        self._edge: tuple[str, str] | None = None
        self._source: str | None = None  # The first of the two blocks to connect.
        self.connecting = ipywidgets.ToggleButton(
            description="Connect", tooltip="Then click two blocks", layout={"width": "auto"}
        )
        self.name, self.line = (
            field("a name, or %i: i64", "150px"),
            field("an instruction, such as %m = add %n, 1", "300px"),
        )
        self.ending = menu("Ends in", ["", *TERMINATORS])
        self.overlay = menu("Overlay", ["none", *ANALYSES, _LIVE_RANGE])
        self.editor = ipywidgets.Textarea(
            rows=10, continuous_update=False, tooltip="Click outside to apply", layout={"width": "99%"}
        )
        self.recipe = ipywidgets.Textarea(rows=10, layout={"width": "99%"})
        self.tabs = ipywidgets.Tab([self.editor, self.recipe], titles=["IR text", "Builder code"])
        self.tabs.add_class("cl-editor")
        self.watch(self.editor, lambda text: self.call("set_text", text))
        self.children = [
            row(
                self.name,
                self.button("Add block", self._add_block, button_style="primary"),
                self.button("Rename", self._rename, "Give the selected block this name"),
                self.button("Add argument", lambda: self.call("add_argument", self._block, self.name.value)),
                self.watch(self.connecting, lambda _: self._select(self._block)),
                self.watch(self.ending, lambda kind: self.call("set_terminator", self._block, kind)),
                self.button("Split edge", lambda: self.call("split_edge", *self._chosen_edge())),
            ),
            row(
                self.line,
                self.button(
                    "Add instruction", self._add_instruction, "In front of the selected row, or at the block's end"
                ),
                self.button("Replace", lambda: self.call("edit_instruction", *self._chosen_row(), self.line.value)),
                self.button("↑", lambda: self._move(-1), "Move the selected row up"),
                self.button("↓", lambda: self._move(1), "Move the selected row down"),
                self.button("Delete", self._delete, "Delete the selected row, edge or block"),
            ),
            row(*self.undo_buttons(), self.watch(self.overlay, lambda _: self.refresh())),
            self.stage,
            self.tabs,
        ]
        self.refresh()

    def _select(self, block: str, index: int | None = None, edge: tuple[str, str] | None = None) -> None:
        self._block, self._index, self._edge, self._source, self.failure = block, index, edge, None, ""
        self.refresh()

    def _chosen_row(self) -> tuple[str, int]:
        if self._index is None:
            raise Error("click an instruction first")
        return self._block, self._index

    def _chosen_edge(self) -> tuple[str, str]:
        if self._edge is None:
            raise Error("click an edge first")
        return self._edge

    def _add_block(self) -> None:
        self.call("add_block", self.name.value)
        self.name.value = ""
        self._select(self.model.function.blocks[-1].name)

    def _rename(self) -> None:
        self.call("rename_block", self._block, self.name.value)
        self._select(self.name.value.strip())

    def _add_instruction(self) -> None:
        self.call("add_instruction", self._block, self.line.value, *[self._index] * (self._index is not None))
        self.line.value = ""

    def _move(self, distance: int) -> None:
        """Past either end of its block, a row goes on into the next block of the text."""
        name, index = self._chosen_row()
        block, index = self.model.function[name], index + distance
        if not 0 <= index < len(block.instructions):
            neighbour = block.prev if distance < 0 else block.next
            if neighbour is None:
                return
            block, index = neighbour, max(len(neighbour.instructions) - 1, 0) if distance < 0 else 0
        self.call("move_instruction", *self._chosen_row(), block.name, index)
        self._select(block.name, index)

    def _delete(self) -> None:
        if self._edge:
            self.call("disconnect", *self._edge)
        elif self._index is not None:
            self.call("delete_instruction", *self._chosen_row())
        else:
            self.call("delete_block", self._block)
        self._select(self._block)

    def on_click(self, key: Any) -> None:
        block = key.block if isinstance(key, Instruction) else key
        if isinstance(key, tuple):
            self._select(key[0].name, edge=(key[0].name, key[1].name))
        elif not isinstance(block, Block):
            return
        elif self.connecting.value and self._source:
            self.call("connect", self._source, block.name)
            self._select(block.name)
        elif self.connecting.value:
            self._source = self._block = block.name
            self._index = None
            self.refresh()
        elif isinstance(key, Instruction):
            self.line.value = FULL.instruction(key)
            self._select(block.name, key.index)
        else:
            self._select(block.name)

    def _selection(self) -> Instruction | Block:
        """What is selected, or the nearest thing to it that an edit has left."""
        function = self.model.function
        block = next((block for block in function.blocks if block.name == self._block), function.entry)
        self._block = block.name
        if self._index is None or self._index >= len(block.instructions):
            self._index = None
            return block
        return block.instructions[self._index]

    def _overlay(self, selected: Instruction | Block) -> tuple[str, list[Mark], str]:
        """Its sentence, its marks and its part of the side panel."""
        name = self.overlay.value
        if name == _LIVE_RANGE:
            values = [selected] if isinstance(selected, Instruction) else selected.arguments
            names = [f"%{value.name}" for value in values if value.name]
            if not names:
                return "Click an instruction that has a result, or a block that has an argument.", [], ""
            name = names[0]
        if name == "none":
            return "", [], ""
        step = self.model.findings(name)
        table = step.table() if step.table else None
        marks = [mark for entry in table.rows for mark in entry.marks] if table else []
        if step.graph:
            return step.text, marks, section(step.graph().title, graph_svg(step.graph(), ""))
        return step.text, marks, section(name, table_html(table)) if table else ""

    def draw(self) -> None:
        model, selected = self.model, self._selection()
        function, found = model.function, model.problems()
        sentence, marks, side = self._overlay(selected)
        edges = [(b, to) for b in function.blocks for to in b.successors if (b.name, to.name) == self._edge]
        self._edge = self._edge if edges else None
        for number, problem in enumerate(found, 1):
            marks.append(Mark("fault", problem.where, f"problem {number}"))
            marks += [Mark("fault", hop) for hop in zip(problem.path, problem.path[1:], strict=False)]
        marks.append(Mark("current", edges[0] if edges else selected))
        listed = [
            f"<p><b>{n}.</b> {prose(problem.message)}.</p>" for n, problem in enumerate(found[:_MOST_PROBLEMS], 1)
        ]
        side = section("The verifier", "".join(listed) or "<p>✓ The function is well formed.</p>", "cl-verifier") + side
        if self.connecting.value:
            sentence = (
                f"Now click the block that `{self._source}` should lead to."
                if self._source
                else "Click the block that the edge starts at."
            )
        caption = f"<p>{prose(sentence or 'Click a block, a row or an edge to select it.')}</p>{self.failure_html()}"
        if model.error:
            caption += f'<pre class="cl-error" role="alert">{escape(str(model.error))}</pre>'
        diagram = cfg(function, focus=selected, margin=LABEL_ROOM)
        self.stage.show(
            [Pane(diagram, diagram.marks(marks), selected)], caption, side, self.footer_html("▶ selected   ! a problem")
        )
        terminator = function[self._block].terminator
        self.ending.value = terminator.opcode.name if terminator and terminator.opcode.name in TERMINATORS else ""
        self.editor.value = model.text
        try:
            self.recipe.value = model.code()
        except Error as error:
            self.recipe.value = f"# {error.message}"
