"""How many references to each object the function is sure to own, at each instruction.

A debt is a release that lies ahead on every path, and that nothing on the way brings a reference for. So the
function must own that reference already. This is a backward dataflow analysis, and the package's
docstring has its invariant.
"""

from collections.abc import Callable, Iterable, Mapping

from compilerlab.analysis.captures import is_local_object
from compilerlab.analysis.dataflow import Analysis
from compilerlab.analysis.orders import postorder, retreating_edges
from compilerlab.analysis.pointers import underlying_object
from compilerlab.analysis.uses import is_a, next_real
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction, is_debug
from compilerlab.ir.types import is_counted
from compilerlab.ir.values import Value, definition, is_constant
from compilerlab.passes.arc.roots import operand_root, root_of
from compilerlab.passes.arc_plus.calls import conventions, has_attached, retained_root

Owed = Mapping[Value, int]  # Only names with a debt are in it.

_GIVING_UP = (op.RELEASE, op.AUTORELEASE, op.AUTORELEASE_RV, op.ASSIGN)
_RETAINED_RESULTS = (op.RETAIN_BLOCK, op.LOAD_WEAK_RETAINED, op.RETAIN_UNOWNED)


class Debts:
    """`during[instruction]` is what the function owns from the instruction's start to its end."""

    def __init__(self, function: Function, may_hand_over: Callable[[Instruction], bool]) -> None:
        self._may_hand_over = may_hand_over
        self._endless = _endless_edges(function)
        self.during: dict[Instruction, Owed] = {}
        self.is_balanced = True  # Whether every reference that the function takes pays a debt of its own name.
        analysis = Analysis("debts", False, {}, _least, self._transfer, along=self._along)
        for block, owed in analysis(function).bottom.items():
            for instruction in reversed(block.instructions):
                gained = _gained(instruction)
                if self._gains_unknown(instruction) or (gained and gained not in owed):
                    self.is_balanced = False
                self.during[instruction] = self._without_gains(instruction, owed)
                owed = self.before(instruction)

    def before(self, instruction: Instruction) -> Owed:
        return _plus(self.during[instruction], _given_up(instruction))

    def without(self, root: Value, instructions: Iterable[Instruction]) -> dict[Instruction, Owed]:
        """What the function would own during each of these, with one reference to `root` fewer."""
        result = {}
        owed = less = None
        for instruction in instructions:
            if less is None or self.during[instruction] is not owed:  # Neighbours mostly share their debts.
                owed = self.during[instruction]
                less = minus_one(owed, root)
            result[instruction] = less
        return result

    def _transfer(self, instruction: Instruction, after: Owed) -> Owed:
        return _plus(self._without_gains(instruction, after), _given_up(instruction))

    def _without_gains(self, instruction: Instruction, owed: Owed) -> Owed:
        if not owed or self._gains_unknown(instruction):
            return {}
        if gained := _gained(instruction):
            owed = minus_one(owed, gained)
        if instruction in owed or instruction.results:  # Above its definition, a name means nothing.
            owed = {name: debt for name, debt in owed.items() if definition(name) is not instruction}
        return owed

    def _gains_unknown(self, instruction: Instruction) -> bool:
        """Whether it may bring any number of references, to any objects."""
        return instruction.opcode is op.COPY_VALUE or self._may_hand_over(instruction)

    def _along(self, source: Block, target: Block, owed: Owed) -> Owed:
        """What is owed of a block's argument is owed, on each edge, of the value that the edge passes."""
        if (source, target) in self._endless:
            return {}
        if not any(argument in owed for argument in target.arguments):
            return owed
        assert source.terminator
        others = {name: debt for name, debt in owed.items() if name not in target.arguments}
        passed, *alternatives = {edge.arguments for edge in source.terminator.successors if edge.block is target}
        if alternatives:
            return others
        renamed = zip(target.arguments, passed, strict=True)
        return _plus(others, [value for argument, value in renamed for _ in range(owed.get(argument, 0))])


def minus_one(owed: Owed, root: Value) -> Owed:
    """The debts that are still sure with one reference fewer. If `root` has none, any name may be its object."""
    if is_constant(root):
        return owed
    if root not in owed:
        return {name: debt - 1 for name, debt in owed.items() if debt > 1}
    rest = dict(owed)
    rest[root] -= 1
    if not rest[root]:
        del rest[root]
    return rest


def _plus(owed: Owed, values: list[Value]) -> Owed:
    for root in map(root_of, values):
        if not is_constant(root):
            owed = {**owed, root: owed.get(root, 0) + 1}
    return owed


def _least(a: Owed, b: Owed) -> Owed:
    if a is b:
        return a
    return {name: min(debt, b[name]) for name, debt in a.items() if name in b}


def _endless_edges(function: Function) -> set[tuple[Block, Block]]:
    """The edges round loops that have no way out, where debts would run up without end."""
    exits = [block for block in function.blocks if not block.successors]
    finite = set(postorder(exits, lambda block: block.predecessors))
    return {(source, target) for source, target in retreating_edges(function) if target not in finite}


def _given_up(instruction: Instruction) -> list[Value]:
    """The references that an instruction takes from the function for certain."""
    if instruction.opcode in _GIVING_UP or is_strong_store(instruction):
        return [instruction.operands[0]]
    if instruction.opcode is op.PARTIAL_APPLY:
        return [value for value in instruction.arguments if is_counted(value.type)]
    return [value for value, convention in conventions(instruction) if convention == "owned"]


def _gained(instruction: Instruction) -> Value | None:
    """The name under which an instruction may bring a reference to an object that has other names."""
    root = retained_root(instruction)
    if instruction.opcode in _RETAINED_RESULTS or _may_return_retained_argument(instruction):
        root = root_of(instruction)
    return None if root is None or is_constant(root) else root


def _may_return_retained_argument(call: Instruction) -> bool:
    """As `CFRetain` does. A result that takes part in a handshake comes with no reference of its own."""
    if call.opcode not in op.CALLS or not is_counted(call.type) or conventions(call):
        return False
    if has_attached(call, op.CLAIM_RV) or any(is_a(u, op.RETAIN_RV, op.CLAIM_RV, op.KEEP_RESULT) for u in call.users):
        return False
    return any(is_counted(value.type) and not is_constant(value) for value in call.arguments)


def is_strong_store(store: Instruction) -> bool:
    """Whether a store hands its reference to a variable: the old value is read just before, and released after.

    A local variable does not count. The function may take the reference back with no load that shows it.
    """
    if store.opcode is not op.STORE:
        return False
    address, release = store.operands[1], next_real(store)
    old = store.prev
    while old and is_debug(old):
        old = old.prev
    if not is_a(old, op.LOAD) or old.operands[0] is not address or is_local_object(underlying_object(address)):
        return False
    return is_a(release, op.RELEASE) and operand_root(release) is old
