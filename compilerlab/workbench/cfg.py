"""A function that a learner builds by hand.

Its state is its text, and each edit makes a new text. That is what lets the text and the diagram both be
edited, and keeps comments and even lines that do not parse. A half-built function is normal, so no edit
verifies: `problems` says what is still wrong.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from compilerlab.analysis.catalogue import ANALYSES
from compilerlab.analysis.lifetimes import Lifetime, find_value
from compilerlab.analysis.verifier import Problem, problems
from compilerlab.errors import Error, suggestion
from compilerlab.ir import opcodes as op
from compilerlab.ir.builder import Builder
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.parser import parse_type
from compilerlab.ir.surgery import split_edge
from compilerlab.ir.types import BOOL, INT, VOID, Parameter, Type
from compilerlab.ir.values import Argument, Literal, Value, literal
from compilerlab.runtime import Run
from compilerlab.tracing import Step, Trace
from compilerlab.workbench.calls import Workbench, parsing_code, undoable
from compilerlab.workbench.listing import Listing, context_of, inherit_origins
from compilerlab.workbench.recipe import builder_code

EMPTY = "func @f(%c: i1, %n: i64) {\nentry:\n}\n"
TERMINATORS = {"br": 1, "cond_br": 2, "switch": None, "ret": 0, "unreachable": 0}  # The most edges of each.
_MOST_STEPS = 100_000  # A loop that does not end yet is a normal thing to have built.


class Draft(NamedTuple):
    text: str
    function: Function  # From the latest text that parsed.
    error: Error | None = None  # Why this text does not.


class CfgBench(Workbench[Draft]):
    """The model behind the CFG workbench. Blocks are given by name, and instructions by block and position.

    >>> bench = CfgBench()
    >>> bench.add_instruction("entry", "print %n")
    >>> bench.problems()[0].message
    'block `entry` must end with a terminator, such as `br` or `ret`, to say what runs next'
    >>> bench.set_terminator("entry", "ret")
    >>> bench.problems()
    []
    """

    def __init__(self, function: Function | None = None) -> None:
        self._context = context_of(function) if function else ""
        self._argument = parsing_code(function) if function else ""
        text = f"{function}\n" if function else EMPTY
        super().__init__(Draft(text, self._listing(text, function).function))

    @property
    def text(self) -> str:
        return self.state.text

    @property
    def function(self) -> Function:
        return self.state.function

    @property
    def error(self) -> Error | None:
        return self.state.error

    def result(self) -> Function:
        """A copy of the function, to run, optimize or save."""
        return self._listing(self.text, self.function).function

    def problems(self) -> list[Problem]:
        return problems(self.function)

    def run(self, *arguments: object) -> Run:
        """Run the function, once it is well formed."""
        function = self.result()
        if needs := function.attrs.get("needs"):
            raise Error(f"it cannot be run here, since that needs {needs}")
        if found := problems(function):
            raise Error(f"it cannot run yet: {found[0].message}")
        return Run(function, arguments, max_steps=_MOST_STEPS)

    def code(self) -> str:
        """Python that builds this function."""
        return builder_code(self.result())

    def findings(self, analysis: str) -> Step:
        """The last step of an analysis, or for a value such as "%x", of its lifetime. It holds all that was found."""
        for instruction in self.function.instructions():
            if instruction.successors and instruction.next:
                raise Error(f"`{instruction.block}` has a branch in its middle, so it is not clear what its edges are")
        trace = Trace(self.function)
        if analysis.startswith("%"):
            Lifetime(find_value(self.function, analysis)).frontier(narrator=trace)
        elif analysis in ANALYSES:
            ANALYSES[analysis](self.function, trace)
        else:
            raise Error(f"there is no analysis `{analysis}`{suggestion(analysis, list(ANALYSES))}")
        return trace.steps[-1]

    # The text

    @undoable
    def set_text(self, text: str) -> None:
        """Text that does not parse is kept, with `error` saying why. The diagram stays as it last was."""
        if text == self.text:
            return
        try:
            self.state = Draft(text, self._listing(text, self.function).function)
        except Error as error:
            self.state = Draft(text, self.function, error)

    @contextmanager
    def _editing(self) -> Iterator[tuple[Function, dict[Instruction | Block, str]]]:
        """Edit a copy, and take its text if that parses. An edit that fails changes nothing."""
        if self.error:
            raise Error("the text does not parse; mend it or undo it first, so that none of it is lost")
        listing, typed = self._listing(self.text, self.function), dict[Instruction | Block, str]()
        yield listing.function, typed
        text = listing.reprinted(typed)
        if text != self.text:
            self.state = Draft(text, self._listing(text, listing.function).function)

    def _listing(self, text: str, earlier: Function | None) -> Listing:
        listing = Listing(text, self._context)
        if earlier:
            inherit_origins(listing.function, earlier)
        return listing

    def _opening(self) -> str:
        return f"cl.cfg_workbench({self._argument})"

    def _result_text(self) -> str:
        return f"{self.text}\n{self._context}".strip() + "\n"

    # Blocks and edges

    @undoable
    def add_block(self, name: str = "") -> None:
        with self._editing() as (function, _):
            function.add_block(_fresh(function, name) if name else "block")

    @undoable
    def rename_block(self, block: str, name: str) -> None:
        with self._editing() as (function, _):
            function[block].update(name=_fresh(function, name))

    @undoable
    def delete_block(self, block: str) -> None:
        """The edges into it go too, and any use of its values becomes `undef`."""
        with self._editing() as (function, _):
            doomed = function[block]
            if doomed is function.entry:
                raise Error("a function needs its entry block")
            for branch in list(doomed.branches):
                _keep_edges(branch, [n for n, edge in enumerate(branch.successors) if edge.block is not doomed])
            for value in (*doomed.arguments, *doomed.instructions):
                _forget(value)
            doomed.erase()

    @undoable
    def connect(self, source: str, target: str) -> None:
        """Add an edge. A block gets a `br` for its first, a `cond_br` for its second, and then a `switch`."""
        with self._editing() as (function, _):
            block = function[source]
            edges = [*(block.terminator.successors if block.terminator else ()), Edge(function[target])]
            kind = block.terminator.opcode.name if block.terminator else "br"
            if len(edges) > (TERMINATORS.get(kind, 0) or 0) and kind != "switch":
                kind = {1: "br", 2: "cond_br"}.get(len(edges), "switch")
            _terminate(block, kind, edges)

    @undoable
    def disconnect(self, source: str, target: str) -> None:
        with self._editing() as (function, _):
            branch, index = _edge(function, source, target)
            _keep_edges(branch, [n for n in range(len(branch.successors)) if n != index])

    @undoable
    def split_edge(self, source: str, target: str) -> None:
        with self._editing() as (function, _):
            split_edge(*_edge(function, source, target), f"{source}.{target}")

    @undoable
    def set_terminator(self, block: str, kind: str) -> None:
        """It keeps as many of the old one's edges as it can have."""
        if kind not in TERMINATORS:
            raise Error(f"choose one of {', '.join(TERMINATORS)}, or type any other as an instruction")
        with self._editing() as (function, _):
            old = function[block].terminator
            _terminate(function[block], kind, list(old.successors if old else ())[: TERMINATORS[kind]])

    @undoable
    def add_argument(self, block: str, text: str) -> None:
        """`text` is such as "%i: i64". The entry block's arguments are the function's parameters."""
        name, _, written = text.partition(":")
        if not (name := name.strip().removeprefix("%")) or not written:
            raise Error("write a block argument as a name and a type, as in `%i: i64`")
        with self._editing() as (function, _):
            argument = function[block].add_argument(Argument(parse_type(written.strip()), name))
            if argument.is_parameter:
                function.type = replace(function.type, parameters=(*function.type.parameters, Parameter(argument.type)))

    @undoable
    def set_result(self, type: str) -> None:
        """Say what the function returns, such as "i64", or "void" for nothing. Each `ret` is made to suit it."""
        if not type.strip():
            raise Error("type the result's type first, such as `i64`, or `void` for none")
        with self._editing() as (function, _):
            result = parse_type(type.strip())
            function.type = replace(function.type, result=result)
            for block in function.blocks:
                ret = block.terminator
                if ret and ret.opcode is op.RET and not (ret.operands and ret.operands[0].type == result):
                    ret.update(operands=() if result == VOID else (_value_of(block, result),))

    # Instructions

    @undoable
    def add_instruction(self, block: str, text: str, index: int | None = None) -> None:
        """Add a line of IR at a position, or else as late as it can go."""
        with self._editing() as (function, typed):
            following = function[block].terminator if index is None else function[block].at(index)
            if following:
                typed[function[block].insert(Instruction(op.UNREACHABLE), following)] = _line(text)
            else:
                typed[function[block]] = _line(text)

    @undoable
    def edit_instruction(self, block: str, index: int, text: str) -> None:
        with self._editing() as (function, typed):
            typed[function[block].at(index)] = _line(text)

    @undoable
    def move_instruction(self, block: str, index: int, to_block: str, to_index: int) -> None:
        """Afterwards it is at `to_index`, or last if the block is shorter than that."""
        with self._editing() as (function, _):
            moved = function[block].at(index)
            later = [other for other in function[to_block].instructions if other is not moved][max(to_index, 0) :]
            function[to_block].insert(moved, next(iter(later), None))

    @undoable
    def delete_instruction(self, block: str, index: int) -> None:
        """Any use of its result becomes `undef`."""
        with self._editing() as (function, _):
            doomed = function[block].at(index)
            _forget(doomed)
            doomed.erase()


def parse_arguments(text: str) -> list[object]:
    """Such as "true, 3"."""
    words = {"true": True, "false": False, "null": None}
    try:
        return [words[word] if word in words else int(word) for word in text.lower().replace(",", " ").split()]
    except ValueError:
        raise Error("write the arguments as whole numbers, `true`, `false` or `null`, with commas between") from None


def _forget(doomed: Value) -> None:
    """Every use of it, or of one of its several results, becomes `undef`."""
    results = doomed.results if isinstance(doomed, Instruction) else ()
    for value in (doomed, *results):
        value.replace_uses(literal("undef", value.type))


def _fresh(function: Function, name: str) -> str:
    if not name.strip() or any(block.name == name.strip() for block in function.blocks):
        raise Error(f"there is already a block `{name}`" if name.strip() else "a block needs a name")
    return name.strip()


def _line(text: str) -> str:
    if not text.strip():
        raise Error("type an instruction first, such as `%m = add %n, 1`")
    return text.strip()


def _edge(function: Function, source: str, target: str) -> tuple[Instruction, int]:
    block = function[source]
    if not block.terminator or function[target] not in block.successors:
        raise Error(f"there is no edge from `{source}` to `{target}`")
    return block.terminator, block.successors.index(function[target])


def _keep_edges(branch: Instruction, kept: list[int]) -> None:
    edges = tuple(branch.successors[index] for index in kept)
    if branch.opcode is op.SWITCH:
        branch.update(operands=(*branch.operands[:1], *(branch.operands[index] for index in kept[1:])))
    branch.update(successors=edges)
    if branch.opcode is op.BR and not edges:
        branch.erase()
    elif branch.opcode is op.COND_BR and len(edges) == 1:
        branch.update(opcode=op.BR, operands=())


def _terminate(block: Block, kind: str, edges: list[Edge]) -> None:
    old, result = block.terminator, block.function.type.result
    operands = list(old.operands) if old and old.opcode.name == kind else []
    wanted = {"cond_br": BOOL, "switch": INT, "ret": result}.get(kind, VOID)
    if not operands and wanted != VOID:
        operands = [_value_of(block, wanted)]
    while kind == "switch" and len(operands) < len(edges):
        cases = [case.value for case in operands[1:] if isinstance(case, Literal) and isinstance(case.value, int)]
        operands.append(literal(max(cases, default=-1) + 1, operands[0].type))
    if old:
        _forget(old)
        old.erase()
    Builder(block).emit(kind, *operands, to=edges).location = old.location if old else None


def _value_of(block: Block, type: Type) -> Value:
    """A good guess at an operand: the latest value of that type in the block, or else a parameter."""
    values = [
        *block.function.parameters,
        *block.arguments,
        *(i for i in block.instructions if i.name and not i.is_terminator),
    ]
    return next((value for value in reversed(values) if value.type == type), literal("undef", type))
