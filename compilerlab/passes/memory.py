"""Which bytes a load or a store touches, and what else may write them. `gvn` and `licm` both ask.

Alias analysis says whether two pointers can be in the same object. Within one object, offsets and sizes decide.
"""

from functools import cache
from typing import NamedTuple

from compilerlab.analysis.aliasing import Alias, alias, is_constant_variable
from compilerlab.analysis.captures import is_captured, is_local_object, known_size
from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import is_removable, writes
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.layout import number, size_of, strides
from compilerlab.ir.types import Compound, Float, Generic, Integer, Type
from compilerlab.ir.values import Constant, Global, Literal, Value

_WRITING_NOTHING = (op.DEBUG, op.TRAP_IF, op.PRINT, op.KEEP_ALIVE, op.KEEP_RESULT, op.RETAIN, op.RETAIN_RV)


class Place(NamedTuple):
    """The `size` bytes at `base + offset`, plus each of the `indices` times its stride."""

    base: Value
    indices: tuple[tuple[Value, int], ...]
    offset: int
    size: int | None

    def values(self) -> list[Value]:
        return [self.base, *(index for index, _ in self.indices)]


def is_plain(access: Instruction) -> bool:
    """Whether it is a load or a store that does nothing else, and that nothing outside the program sees."""
    return access.opcode in (op.LOAD, op.STORE) and not access.attrs.keys() & {"volatile", "atomic", "ordered", "take"}


def accessed_type(access: Instruction) -> Type:
    return access.type if access.opcode is op.LOAD else access.operands[0].type


def place_of(access: Instruction) -> Place:
    base, offset, type = access.operands[-1], 0, accessed_type(access)
    indices: list[tuple[Value, int]] = []
    while True:
        if is_a(base, op.OFFSET) and (steps := strides(base)) is not None:
            for index, stride in zip(base.operands[1:], steps, strict=True):
                if isinstance(index, Literal) and isinstance(index.value, int):
                    offset += index.value * stride
                else:
                    indices.append((index, stride))
        elif not (isinstance(base, Constant) and base.form == "offset" and "bytes" in base.attrs):
            break
        offset += number(base.attrs, "bytes")
        base = base.operands[0]
    size = None if isinstance(type, (Compound, Generic)) else size_of(type, access.block.function.module)
    return Place(base, tuple(indices), offset, size)


def is_always_readable(place: Place) -> bool:
    """Whether the place lies inside a variable, so that reading it cannot fault."""
    if place.indices or place.size is None or not (isinstance(place.base, Global) or is_a(place.base, op.ALLOC_STACK)):
        return False
    if any(is_a(user, op.DEALLOC_STACK) for user in place.base.users) or known_size(place.base) is None:
        return False
    return 0 <= place.offset <= number(place.base.attrs, "size") - place.size


class Memory:
    """Answers for one function. They stay true while instructions move, or give way to equal values."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._may_share_object = cache(self._ask_alias_analysis)
        self._is_private = cache(lambda base: is_local_object(base) and not is_captured(base))

    def may_write(self, instruction: Instruction, place: Place) -> bool:
        opcode = instruction.opcode
        if is_constant_variable(place.base):
            return False
        if opcode is op.STORE and "ordered" not in instruction.attrs:
            return self._may_overlap(place_of(instruction), place)
        if not may_write_anything(instruction):
            return False
        # An ordered access counts as a write too: it may be where another thread's writes come into view.
        written = writes(instruction)
        if ("other" in written or instruction.bundles) and not self._is_private(place.base):
            return True
        pointers = [value for value in instruction.arguments if not isinstance(value.type, (Integer, Float))]
        return "args" in written and any(self._may_share_object(pointer, place.base) for pointer in pointers)

    def _may_overlap(self, a: Place, b: Place) -> bool:
        if a.base is b.base and a.indices == b.indices and a.size and b.size:
            return a.offset < b.offset + b.size and b.offset < a.offset + a.size
        return self._may_share_object(a.base, b.base)

    def _ask_alias_analysis(self, a: Value, b: Value) -> bool:
        if is_a(a, op.FIELD) and is_a(b, op.FIELD) and a.variant != b.variant:
            return False
        for slot, other in ((a, b), (b, a)):
            if is_a(slot, op.ALLOC_STACK) and is_a(other, op.FIELD, op.CONTENTS):
                return False  # One is on the stack, and the other on the heap.
        return alias(a, b, self._function) is not Alias.NO


def may_write_anything(instruction: Instruction) -> bool:
    if instruction.opcode in op.CALLS:
        return bool(writes(instruction) or instruction.bundles)
    if instruction.opcode in _WRITING_NOTHING or is_removable(instruction) or "checked" in instruction.attrs:
        return False
    return instruction.opcode not in (op.BR, op.COND_BR, op.SWITCH, op.SWITCH_ENUM, *op.ALLOCATIONS)
