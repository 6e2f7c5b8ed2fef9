"""What `copy-propagation` decides."""

from dataclasses import dataclass

from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.tracing import Event


@dataclass
class MovesUnchecked(Event):
    function: Function


@dataclass
class OriginalOutlives(Event):
    copy: Instruction
    original: Value
    destroys: list[Instruction]
    variable: Value | None  # The `move_value` that took the copy, and is now a borrow.


@dataclass
class HandedOn(Event):
    copy: Instruction
    original: Value
    destroys: list[Instruction]
    borrow: list[Instruction]  # One that only the copy used, after its ends.


@dataclass
class Kept(Event):
    copy: Instruction


@dataclass
class UnknownUser(Kept):
    user: Instruction


class NobodyVouches(Kept):
    pass


@dataclass
class GivenAway(Kept):
    """The copy is consumed, and the original is only guaranteed."""

    consumer: Value
    original: Value


@dataclass
class OutlivesOriginal(Kept):
    lender: Value
    end: Instruction


@dataclass
class BothNeeded(Kept):
    consumer: Instruction
    original: Value
    user: Instruction  # Of the original.


@dataclass
class WouldDieSooner(Kept):
    consumer: Instruction
    original: Value
    witness: Instruction  # The consumer or a later instruction, which runs before the destroy.
    destroy: Instruction | None
