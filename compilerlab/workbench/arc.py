"""A game of beating the optimizer. The checker judges every move, and in ownership form the verifier does first."""

from typing import NamedTuple

from compilerlab.analysis.verifier import Problem, problems
from compilerlab.checker.reports import Outcome, compare
from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.passes.pipeline import resolve, trace_passes
from compilerlab.tracing import Narrator, Trace
from compilerlab.workbench.calls import Workbench, parsing_code, undoable

RIVALS = ("arc", "arc-plus")
_MOVABLE = (op.RETAIN, op.RETAIN_RV, op.RELEASE, op.AUTORELEASE, op.AUTORELEASE_RV, op.COPY_VALUE, op.DESTROY_VALUE)
_ATTACHED = (op.RETAIN_RV.name, op.CLAIM_RV.name)


def _copy(function: Function) -> Function:
    return Cloner().clone_module(function.module)[function.name]


def cost(function: Function) -> int:
    """The counting operations in the code, attached ones included. Fewer is better."""
    calls = 0
    for instruction in function.instructions():
        if op.is_counting(instruction.opcode):
            calls += 1
        calls += len([bundle for bundle in instruction.bundles if bundle.tag in _ATTACHED])
    return calls


def call_to_play(function: Function, block: str, index: int) -> Instruction:
    call = function[block].at(index)
    if call.opcode not in _MOVABLE:
        raise Error(
            f"only retains, releases, autoreleases, copies and destroys are in the game, and `{call!r}` is none"
        )
    return call


class Judged(NamedTuple):
    function: Function
    outcome: Outcome
    faults: list[Problem]  # Of ownership.


def _judge(before: Function, after: Function) -> Judged:
    faults = problems(after) if "ossa" in after.attrs else []
    if faults:
        outcome = Outcome("counterexample", f"it breaks the rules of ownership: {faults[0].message}")
    elif "needs" not in after.attrs:
        outcome = compare(before, after)
    elif "ossa" in after.attrs:
        outcome = Outcome(
            "ok", "the rules of ownership hold. It cannot be run here, so when a deinit runs is not checked"
        )
    else:
        cause = f"to run it would need {after.attrs['needs']}, and it is not in ownership form"
        outcome = Outcome("undecided", f"no move can be judged: {cause}. Swift's raw SIL is, so play on that")
    return Judged(after, outcome, faults)


class ArcBench(Workbench[Judged]):
    """The model behind the ARC workbench. An instruction is given by its block and its position there.

    >>> import compilerlab as cl
    >>> bench = ArcBench(cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"])
    >>> bench.delete("entry", 1)
    >>> bench.outcome.reason
    'leak'
    >>> bench.delete("entry", 0)
    >>> bench.outcome.verdict, bench.best
    ('ok', 0)
    """

    def __init__(self, function: Function) -> None:
        self.original = _copy(function)
        self.rivals: dict[str, tuple[int, Outcome]] = {}
        for name in ("copy-propagation",) if "ossa" in function.attrs else RIVALS:
            resolve(name)[0].run(rival := _copy(function), Narrator())
            self.rivals[name] = cost(rival), _judge(self.original, rival).outcome
        self.best = cost(function)  # The lowest cost that the checker has passed.
        super().__init__(self._judged(_copy(function)))

    @property
    def function(self) -> Function:
        return self.state.function

    @property
    def outcome(self) -> Outcome:
        return self.state.outcome

    @property
    def score(self) -> int:
        return cost(self.function)

    def result(self) -> Function:
        return _copy(self.function)

    def trace_of_fault(self) -> Trace:
        """The ownership verifier's steps, or those of the checker's counterexample."""
        if self.state.faults:
            return trace_passes(self.function, resolve("ownership"))
        if not self.outcome.counterexample:
            raise Error("the checker has no counterexample to show")
        return self.outcome.counterexample.trace

    @undoable
    def delete(self, block: str, index: int) -> None:
        function = self.result()
        call = call_to_play(function, block, index)
        call.replace_uses(call.operands[0])
        call.erase()
        self.state = self._judged(function)

    @undoable
    def move(self, block: str, index: int, to_block: str, to_index: int) -> None:
        """Put a call in front of another instruction."""
        function = self.result()
        call, place = call_to_play(function, block, index), function[to_block].at(to_index)
        if place is call:
            return
        if "ossa" not in function.attrs:  # There a copy is a value of its own, with its own destroys.
            call.replace_uses(call.operands[0])
        place.block.insert(call, place)
        if found := problems(function, ownership=False):
            raise Error(f"it cannot go there: {found[0].message}")
        self.state = self._judged(function)

    def _judged(self, function: Function) -> Judged:
        judged = _judge(self.original, function)
        if judged.outcome.verdict == "ok":
            self.best = min(self.best, cost(function))
        return judged

    def _opening(self) -> str:
        return f"cl.arc_workbench({parsing_code(self.original)})"

    def _result_text(self) -> str:
        return str(self.function.module)
