"""How many references to each object the function is sure to own, at each point.

LLVM IR does not say who owns what. But a function that will release an object twice on every path, with
no retain first, must own two references now. So count those debts, backwards from the exits.
"""

from collections.abc import Mapping
from functools import cache

from compilerlab.analysis.dataflow import Analysis
from compilerlab.analysis.orders import postorder, retreating_edges
from compilerlab.analysis.uses import is_a, is_phi
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value, is_constant
from compilerlab.passes.arc.roots import operand_root, root_of

Owed = Mapping[Value, int]

_PAYING = (op.RELEASE, op.AUTORELEASE, op.AUTORELEASE_RV)


def choices(value: Value) -> list[Value]:
    """What a block argument or a `select` may be."""
    inputs = [passed for _, passed in value.inputs()] if is_phi(value) else []
    return [root_of(one) for one in (value.operands[1:] if is_a(value, op.SELECT) else inputs)]


class Debts:
    """`after[instruction]` maps each root to a number of references that the function owns just after it."""

    def __init__(self, function: Function) -> None:
        self._sources = cache(lambda root: postorder([root], choices))
        # A loop with no way out would run up debts without end, so none is carried round it.
        exits = [block for block in function.blocks if not block.successors]
        finite = set(postorder(exits, lambda block: block.predecessors))
        endless = {edge for edge in retreating_edges(function) if edge[1] not in finite}

        def along(source: Block, target: Block, owed: Owed) -> Owed:
            return {} if (source, target) in endless else _passed(source, target, owed)

        analysis = Analysis("debts", False, {}, _least, self._before, along=along)
        self.after: dict[Instruction, Owed] = {}
        for block, owed in analysis(function).bottom.items():
            for instruction in reversed(block.instructions):
                self.after[instruction] = owed
                owed = self._before(instruction, owed)

    def owned_before(self, instruction: Instruction, root: Value) -> int:
        return self._before(instruction, self.after[instruction]).get(root, 0)

    def spend(self, root: Value, instructions: set[Instruction]) -> None:
        """The function now owns one reference fewer after each of these."""
        for instruction in instructions:
            self.after[instruction] = _changed(self.after[instruction], root, -1)

    def _before(self, instruction: Instruction, owed: Owed) -> Owed:
        opcode = instruction.opcode
        if instruction in owed:
            owed = _changed(owed, instruction, -owed[instruction])
        if opcode in _PAYING or (opcode is op.STORE and _is_strong_store(instruction)):
            return _changed(owed, operand_root(instruction), 1)
        if opcode in (op.RETAIN, op.RETAIN_RV, op.RETAIN_BLOCK, op.COPY_VALUE):
            # A retain that no release of its own name answers may be paid back under another.
            root = operand_root(instruction)
            for name in [root] if root in owed else self._sources(root):
                owed = _changed(owed, name, -1)
        return owed


def _changed(owed: Owed, root: Value, amount: int) -> Owed:
    count = owed.get(root, 0) + amount
    if is_constant(root) or (count <= 0 and root not in owed):
        return owed
    return {**owed, root: count} if count > 0 else {name: n for name, n in owed.items() if name is not root}


def _least(a: Owed, b: Owed) -> Owed:
    return {root: min(count, b[root]) for root, count in a.items() if root in b}


def _passed(source: Block, target: Block, owed: Owed) -> Owed:
    """What is owed of a block's argument is owed, on each edge, of the value that the edge passes."""
    if not any(argument in owed for argument in target.arguments):
        return owed
    assert source.terminator
    edges = [edge.arguments for edge in source.terminator.successors if edge.block is target]
    before: Owed = {root: count for root, count in owed.items() if root not in target.arguments}
    for argument, passed in zip(target.arguments, edges[0], strict=True) if len(set(edges)) == 1 else ():
        before = _changed(before, root_of(passed), owed.get(argument, 0))
    return before


def _is_strong_store(store: Instruction) -> bool:
    """A store hands a reference over if the old value is taken out just before, and released just after."""
    old, release = store.prev, store.next
    if not is_a(old, op.LOAD) or old.operands[0] is not store.operands[1] or len(old.users) != 1:
        return False
    return is_a(release, op.RELEASE) and release.operands[0] is old
