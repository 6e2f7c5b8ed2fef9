"""Where a pointer comes from, and whether it has been left in memory for other code to find."""

from functools import cache, cached_property

from compilerlab.analysis.aliasing import is_constant_variable
from compilerlab.analysis.dominators import Dominators
from compilerlab.analysis.orders import postorder
from compilerlab.analysis.pointers import underlying_object
from compilerlab.analysis.uses import is_a, is_parameter, is_phi, uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import callee_attrs
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Argument, Value, definition, is_constant
from compilerlab.passes.arc.roots import operand_root, root_of
from compilerlab.passes.arc_plus.debts import is_strong_store


def choices(value: Value) -> list[Value]:
    """The roots that a block argument or a `select` chooses among. Any other value has none."""
    if is_phi(value):
        return [root_of(passed) for _, passed in value.inputs()]
    if is_a(value, op.SELECT):
        return [root_of(arm) for arm in value.operands[1:]]
    return []


def is_lasting(pointer: Value) -> bool:
    """Whether what it points to outlives the call, whatever is released."""
    if is_parameter(pointer):
        index = pointer.block.arguments.index(pointer)
        return pointer.block.function.type.parameters[index].convention == "guaranteed"
    if is_a(pointer, op.LOAD):
        return is_constant_variable(pointer.operands[0])  # A constant can never let go of its object.
    return is_constant(pointer) or is_a(underlying_object(pointer), op.ALLOC_STACK)


class Origins:
    def __init__(self, function: Function) -> None:
        self._function = function
        self._tree = Dominators(function)
        self.sources = cache(self._sources)
        self.lent_as = cache(self._lent_as)

    def _sources(self, root: Value) -> list[Value] | None:
        """Older names, one of which is the same object wherever `root` exists. None if there is no such list."""
        sources = []
        for name in postorder([root], lambda name: [] if self._is_older(name, root) else choices(name)):
            if self._is_older(name, root):
                sources.append(name)
            elif not choices(name):
                return None
        return sources

    def _is_older(self, name: Value, root: Value) -> bool:
        """If not, a loop could give the name to another object while `root` still has the old one."""
        name, root = definition(name), definition(root)
        if not isinstance(name, (Instruction, Argument)) or not isinstance(root, (Instruction, Argument)):
            return True
        if name.block is root.block:  # A `select` comes after its operands, but block arguments change together.
            return name is not root and not isinstance(root, Argument)
        return self._tree.dominates(name.block, root.block)

    def _lent_as(self, root: Value) -> Value | None:
        """A name that may be this object, and that is stored with no reference to go with it."""
        if not self._lent:
            return None
        return next((self._lent[name] for name in postorder([root], choices) if name in self._lent), None)

    @cached_property
    def _lent(self) -> dict[Value, Value]:
        """For each name that a lent pointer may stand for, that pointer."""
        is_private = cache(_is_private)
        lent: dict[Value, Value] = {}
        for store in self._function.instructions():
            if store.opcode is op.STORE and not is_strong_store(store) and not is_private(store.operands[1]):
                pointer = operand_root(store)
                for name in postorder([pointer], lambda name: [] if name in lent else choices(name)):
                    if not is_constant(name):
                        lent.setdefault(name, pointer)
        return lent


def _is_private(address: Value) -> bool:
    """Whether it is a slot that only this function's loads can read."""
    if not is_a(address, op.ALLOC_STACK):
        return False
    for user, index in uses(address):
        is_access = is_a(user, op.LOAD) or (is_a(user, op.STORE) and index == 1)
        if not is_access and not (is_a(user, op.CALL) and "lifetime" in callee_attrs(user)):
            return False
    return True
