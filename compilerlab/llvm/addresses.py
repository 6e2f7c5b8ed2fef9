"""Turns the types and indices of a `getelementptr` into bytes."""

from collections.abc import Sequence
from typing import NamedTuple

from compilerlab.ir.types import Type
from compilerlab.ir.values import Literal, Value
from compilerlab.llvm.types import TypeReader


class AddressFacts(NamedTuple):
    """The address is the base, plus each index times its stride, plus `bytes`."""

    strides: tuple[int, ...]
    bytes: int


def address_facts(types: TypeReader, element: Type, indices: Sequence[Value]) -> AddressFacts | None:
    """The first index steps over whole elements, and each later one goes a level inside. None if sizes are unknown.

    Fields are not evenly spaced. So an index that picks one has a stride of 0, and the field's offset goes in `bytes`.
    """
    strides, constant = [], 0
    for level, index in enumerate(indices):
        shape = types.shapes.get(element)
        if level and shape and shape.has_fields:
            if not isinstance(index, Literal) or not isinstance(index.value, int):
                raise types.tokens.error("the number of a field must be a constant", types.tokens.index - 1)
            element, offset = types.element(element, index.value)
            if offset is None:
                return None
            strides.append(0)
            constant += offset
            continue
        if level:
            element, _ = types.element(element)
        if (layout := types.layout(element)) is None:
            return None
        strides.append(layout.stride)
    return AddressFacts(tuple(strides), constant)
