"""What a register or a cell of memory can hold while a program runs.

Numbers and strings are Python's own, and null is None. No value ever changes: all that does is in the
heap's tables. So a machine is cheap to copy, and two machines can talk about the same object.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

COUNTED = frozenset({"object", "box", "array", "closure"})


class Ref(NamedTuple):
    """A pointer to the start of an allocation. Its kind is one of `COUNTED`, or "slot", "memory" or "global"."""

    kind: str
    label: str
    number: int = 0

    def __repr__(self) -> str:
        return f"{self.label}#{self.number}" if self.number else self.label


class Address(NamedTuple):
    """A pointer into an allocation: one of its cells, and then a path into the tuple or enum that is there."""

    base: Ref
    cell: Hashable = 0
    path: tuple[int, ...] = ()

    def __repr__(self) -> str:
        cell = "" if self.cell == 0 else f".{self.cell}" if isinstance(self.cell, str) else f"[{self.cell}]"
        return f"{self.base}{cell}{''.join(f'.{part}' for part in self.path)}"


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


@dataclass(frozen=True, eq=False, slots=True)
class Marker:
    name: str

    def __repr__(self) -> str:
        return self.name


UNDEF = Marker("undef")
EMPTY = Marker("uninitialized")
FRESH = Marker("marked uninitialized")  # What `mark_uninit` leaves for the first `assign`.


def show(value: object) -> str:
    return "null" if value is None else repr(value)


def is_counted(value: object) -> bool:
    return isinstance(value, Ref) and value.kind in COUNTED


def references_in(value: object) -> Iterator[Ref | Uncounted]:
    """Every reference in a value, in order. Values know their own shape, so generic code needs no types to run."""
    if isinstance(value, Record):
        for part in value.parts:
            yield from references_in(part)
    elif isinstance(value, Uncounted) or (isinstance(value, Ref) and value.kind in COUNTED):
        yield value
