"""Sizes and offsets in bytes, as the instructions and their module state them."""

from collections.abc import Iterator

from compilerlab.ir.functions import Module
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import Float, Foreign, Integer, Type, pointee
from compilerlab.ir.values import Attributes, Text, Value

POINTER_SIZE = 8  # Unless the module says otherwise.


def number(attrs: Attributes, name: str, default: int = 0) -> int:
    value = attrs.get(name)
    return value if isinstance(value, int) else default


def numbers(attrs: Attributes, name: str) -> tuple[int, ...]:
    value = attrs.get(name)
    return value if isinstance(value, tuple) else ()


def pointer_size(module: Module) -> int:
    return number(module.attrs, "pointer_size", POINTER_SIZE)


def size_of(type: Type, module: Module) -> int | None:
    """How many bytes a value takes in memory. None for an imported type whose size is not known."""
    if isinstance(type, (Integer, Float)):
        return (type.bits + 7) // 8
    return type.size if isinstance(type, Foreign) else pointer_size(module)


def strides(offset: Instruction) -> tuple[int, ...] | None:
    """For each index of an `offset`, the bytes that one step of it moves. The attribute `bytes` is added to that.

    With no `strides`, a single index counts elements of the address's type. None if nothing says.
    """
    if "strides" in offset.attrs:
        return numbers(offset.attrs, "strides")
    size = size_of(pointee(offset.operands[0].type), offset.block.function.module)
    indices = len(offset.operands) - 1
    return (size,) * indices if size and indices <= 1 and "llvm" not in offset.attrs else None


def contents(holder: Value, module: Module) -> Iterator[tuple[int, Value]]:
    """The values in a global variable or an aggregate constant, with their offsets. All else in it is zero.

    With no `offsets`, they lie one after another.
    """
    stated, end = numbers(holder.attrs, "offsets"), 0
    for index, value in enumerate(holder.operands):
        offset = stated[index] if index < len(stated) else end
        yield offset, value
        end = offset + (len(value.bytes) if isinstance(value, Text) else size_of(value.type, module) or 0)
