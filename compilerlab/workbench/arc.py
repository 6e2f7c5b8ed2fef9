"""A game of beating the optimizer. The checker judges every move."""

from compilerlab.analysis.verifier import problems
from compilerlab.checker.reports import Outcome, compare
from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.passes.pipeline import resolve
from compilerlab.tracing import Narrator

RIVALS = ("arc", "arc-plus")
_MOVABLE = (op.RETAIN, op.RETAIN_RV, op.RELEASE, op.AUTORELEASE, op.AUTORELEASE_RV)


def _copy(function: Function) -> Function:
    return Cloner().clone_module(function.module)[function.name]


def cost(function: Function) -> int:
    """The counting operations in the code, attached ones included. Fewer is better."""
    attached = (op.RETAIN_RV.name, op.CLAIM_RV.name)
    return sum(op.is_counting(i.opcode) + sum(b.tag in attached for b in i.bundles) for i in function.instructions())


class ArcBench:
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
        self.original, self.function = _copy(function), _copy(function)
        self._journal, self._checkpoints = self.function.record(), [0]
        self.rivals: dict[str, tuple[int, Outcome]] = {}
        for name in RIVALS:
            resolve(name)[0].run(rival := _copy(function), Narrator())
            self.rivals[name] = cost(rival), compare(self.original, rival)
        self.best = cost(function)  # The lowest cost that the checker has passed.
        self._judge()

    @property
    def score(self) -> int:
        return cost(self.function)

    def result(self) -> Function:
        return _copy(self.function)

    def delete(self, block: str, index: int) -> None:
        call = self._call(block, index)
        call.replace_uses(call.operands[0])
        call.erase()
        self._moved()

    def move(self, block: str, index: int, to_block: str, to_index: int) -> None:
        """Put a call in front of another instruction."""
        call, place, start = self._call(block, index), self.function[to_block].at(to_index), self._journal.position
        if place is call:
            return
        call.replace_uses(call.operands[0])
        place.block.insert(call, place)
        if found := problems(self.function):
            self._journal.seek(start)
            raise Error(f"it cannot go there: {found[0].message}")
        self._moved()

    def undo(self) -> None:
        self._journal.seek(max((p for p in self._checkpoints if p < self._journal.position), default=0))
        self._judge()

    def redo(self) -> None:
        here = self._journal.position
        self._journal.seek(min((position for position in self._checkpoints if position > here), default=here))
        self._judge()

    def _call(self, block: str, index: int) -> Instruction:
        call = self.function[block].at(index)
        if call.opcode not in _MOVABLE:
            raise Error(f"only retains, releases and autoreleases are in the game, and `{call!r}` is none")
        self._checkpoints = [position for position in self._checkpoints if position <= self._journal.position]
        return call

    def _moved(self) -> None:
        self._checkpoints.append(self._journal.position)
        self._judge()

    def _judge(self) -> None:
        self.outcome = Outcome("undecided", "the check was interrupted")
        self.outcome = compare(self.original, self.result())
        if self.outcome.verdict == "ok":
            self.best = min(self.best, self.score)
