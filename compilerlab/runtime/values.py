"""What a register or a cell of memory can hold while a program runs.

Numbers and strings are Python's own, and null is None. No value ever changes: all that does is in the
heap's tables. So a machine is cheap to copy, and two machines can talk about the same object.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import BOOL, Type

COUNTED = frozenset({"object", "box", "array", "closure"})


class Ref(NamedTuple):
    """A pointer to the start of an allocation. Its kind is one of `COUNTED`, or such as "slot" or "global"."""

    kind: str
    label: str
    number: int = 0

    def __repr__(self) -> str:
        return f"{self.label}#{self.number}" if self.number else self.label


class Address(NamedTuple):
    """A pointer into an allocation: a cell or an offset in bytes, and then a path into the tuple or enum there."""

    base: Ref
    cell: Any = 0
    path: tuple[int, ...] = ()

    def __repr__(self) -> str:
        if self.base is NOWHERE:
            return f"address {self.cell}"
        cell = f".{self.cell}" if isinstance(self.cell, str) else f"[{self.cell}]"
        return f"{self.base}{cell if self.cell != 0 else ''}{''.join(f'.{part}' for part in self.path)}"


NOWHERE = Ref("nowhere", "null")  # The base of a pointer that was made from null, or from a mere number.


@dataclass(frozen=True, slots=True)
class Uncounted:
    """A reference that does not keep its object alive. `late` marks a weak one made during the object's deinit."""

    ownership: str
    target: Ref
    late: bool = False

    def __repr__(self) -> str:
        return f"{self.ownership} {self.target}"


@dataclass(frozen=True, slots=True)
class Record:
    """A tuple, a struct, or an enum with its case and its payload."""

    parts: tuple[Any, ...]
    case: int | None = None

    def __repr__(self) -> str:
        return f"{'' if self.case is None else f'case {self.case}'}({', '.join(map(show, self.parts))})"


class Piece(NamedTuple):
    """A value, and the bytes that it takes among others."""

    offset: int
    size: int
    value: Any


@dataclass(frozen=True, slots=True)
class Aggregate:
    """An imported struct, array or vector, as the bytes that it would be in memory."""

    pieces: tuple[Piece, ...]

    def __repr__(self) -> str:
        return f"{{{', '.join(show(piece.value) for piece in self.pieces)}}}"


@dataclass(frozen=True, slots=True)
class Undefined:
    """A value that a program may pass around, but must not act on. It remembers why, for the fault if it does.

    Poison is wholly so. Of any other, only the bits in `mask` are undefined, and the rest are as in `bits`.
    """

    kind: str = "uninitialized"
    cause: str = ""
    at: Instruction | None = None  # Where it arose.
    subject: Ref | None = None
    is_poison: bool = False
    is_computed: bool = False  # It is not just the program's own `undef`, handed on.
    mask: int = -1
    bits: Any = 0

    def spread(self) -> "Undefined":
        """A result of which every bit depends on this."""
        return replace(self, mask=-1, bits=0, is_computed=True)

    def __repr__(self) -> str:
        return "poison" if self.is_poison else "undef"


@dataclass(frozen=True, slots=True)
class Marker:
    name: str

    def __repr__(self) -> str:
        return self.name


UNDEF = Undefined()
POISON = Undefined("undefined behaviour", is_poison=True)
EMPTY = Marker("uninitialized")
FRESH = Marker("marked uninitialized")  # What `mark_uninit` leaves for the first `assign`.


def show(value: object) -> str:
    return "null" if value is None else repr(value)


def base_of(value: object) -> Ref | None:
    """The object that a value points into, if it is a pointer."""
    base = value.base if isinstance(value, Address) else value
    return base if isinstance(base, Ref) else None


def printed(value: object, type: Type) -> str:
    """What `print` writes."""
    if type == BOOL and isinstance(value, int):
        return "true" if value else "false"
    return value if isinstance(value, str) else show(value)


def is_counted(value: object) -> bool:
    return isinstance(value, Ref) and value.kind in COUNTED


def references_in(value: object) -> Iterator[Ref | Uncounted]:
    """Every reference in a value, in order. Values know their own shape, so generic code needs no types to run."""
    if isinstance(value, Record):
        for part in value.parts:
            yield from references_in(part)
    elif isinstance(value, Aggregate):
        for piece in value.pieces:
            yield from references_in(piece.value)
    elif isinstance(value, Uncounted) or (isinstance(value, Ref) and value.kind in COUNTED):
        yield value
