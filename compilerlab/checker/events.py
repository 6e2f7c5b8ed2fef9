"""What the world does during a replay, and what can be found wrong. `stories.py` has the words."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import Type
from compilerlab.ir.values import Value
from compilerlab.runtime.values import Ref

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def ordinal(number: int) -> str:
    if number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


class Parameter(NamedTuple):
    value: Value


class Call(NamedTuple):
    callee: Any
    nth: int  # Among the calls of that callee.


class Place(NamedTuple):
    address: Any
    read_by: Instruction


Source = Parameter | Call | Place  # Where a value from outside comes in.


@dataclass
class NumberIs:
    source: Source
    value: Any
    type: Type


@dataclass
class PointerIs:
    source: Source
    object: Ref | None
    is_new: bool


@dataclass
class Overlap:
    """Two addresses that look unrelated lead to the same bytes."""

    first: Any
    second: Any
    is_exact: bool


@dataclass
class Throws:
    call: Call


@dataclass
class Dropped:
    """The world lets go of an object: during a call, or because another object has died."""

    object: Ref
    cause: Ref | Instruction | None


Event = NumberIs | PointerIs | Overlap | Throws | Dropped


class Finding(NamedTuple):
    """What the new version did wrong. It counts only if the original then runs on with no fault of its own."""

    kind: str
    message: str
    subject: Ref | None = None
    at: Instruction | None = None
