"""Where two accesses lie in relation to each other, when their addresses may not be known."""

from functools import lru_cache
from typing import Any, NamedTuple

from compilerlab.runtime.memory import Memory
from compilerlab.runtime.numbers import both, compute, either, negation
from compilerlab.runtime.terms import Term
from compilerlab.runtime.values import Address, Ref

_remembered = lru_cache(maxsize=4096)  # Each execution builds the same few terms again.


class Access(NamedTuple):
    """Some bytes of an object. An entry in a log of memory has a `value` too, and says `how` it is known."""

    base: Ref
    offset: Any
    size: int
    is_aligned: bool = False  # To its own size.
    alias_class: str = ""  # In C, an access of one type never meets an access of another.
    value: Any = None
    how: str = ""  # "written" by the function, there from the "start", or a pointer that it has "fetched".

    @property
    def address(self) -> Address:
        return Address(self.base, self.offset)


def split(number: Any) -> tuple[Any, int]:
    """A number as the sum of a term, or 0, and a constant."""
    constant = 0
    while (
        isinstance(number, Term) and number.operation.name == "add" and number.bits == 64 and not number.operation.flags
    ):
        first, second = number.operands
        if not isinstance(first, int) and not isinstance(second, int):
            break
        number, constant = (second, constant + first) if isinstance(first, int) else (first, constant + second)
    return (number, constant) if isinstance(number, Term) else (0, constant + number)


@_remembered
def difference(a: Any, b: Any) -> Any:
    """`a - b`, which is a plain number if the two differ only by one."""
    (a_term, a_constant), (b_term, b_constant) = split(a), split(b)
    return Memory.sum(0 if a_term is b_term else compute("sub", 64, a_term, b_term), a_constant - b_constant)


@_remembered
def overlap(distance: Any, first_size: int, second_size: int) -> Any:
    """Whether two accesses share a byte, when the second starts `distance` after the first."""
    return compute("cmp.ult", 64, Memory.sum(distance, second_size - 1), first_size + second_size - 1)


def inside(distance: Any, outer_size: int, inner_size: int) -> Any:
    """Whether the second lies wholly within the first."""
    return both(int(inner_size <= outer_size), compute("cmp.ule", 64, distance, max(outer_size - inner_size, 0)))


@_remembered
def keeps_to(start: Any, size: int, pointer: Any, address: Any, length: int) -> Any:
    """That an access through a pointer either misses an object, or is wholly in it, as the pointer then is too."""
    distance = difference(address, start)
    is_within = both(inside(distance, size, length), inside(difference(pointer, start), size, 0))
    return either(negation(overlap(distance, size, length)), is_within)


@_remembered
def is_multiple(address: Any, size: int) -> Any:
    return compute("cmp.eq", 64, compute("and", 64, address, size - 1), 0)


def any_of(truths: list[Any]) -> Any:
    result = 0
    for truth in truths:
        result = either(result, truth)
    return result


def types_conflict(a: Access, b: Access) -> bool:
    """A class is a type, and then where in which struct, if it is a field: `int in point+4`."""
    (a_type, _, a_field), (b_type, _, b_field) = (access.alias_class.partition(" in ") for access in (a, b))
    if not a_type or not b_type:
        return False
    if a_type != b_type:  # Newer compilers tell pointers apart, but all of those are also "any pointer".
        return not any(type.startswith("any p") for type in (a_type, b_type)) or not all(
            map(_is_pointer, (a_type, b_type))
        )
    return bool(a_field and b_field) and a_field != b_field and a_field.partition("+")[0] == b_field.partition("+")[0]


def _is_pointer(type: str) -> bool:
    return type.startswith("any p") or (type[0] == "p" and type[1:2].isdigit())
