"""What `copy-propagation` decides."""

from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.tracing import Event


class MovesUnchecked(Event):
    function: Function


class OriginalOutlives(Event):
    copy: Instruction
    original: Value
    destroys: list[Instruction]
    variable: Value | None  # The `move_value` that took the copy, and is now a borrow.


class HandedOn(Event):
    copy: Instruction
    original: Value
    destroys: list[Instruction]
    borrow: list[Instruction]  # One that only the copy used, after its ends.


class Kept(Event):
    copy: Instruction


class UnknownUser(Kept):
    user: Instruction


class NobodyVouches(Kept):
    pass


class GivenAway(Kept):
    """The copy is consumed, and the original is only guaranteed."""

    consumer: Value
    original: Value


class OutlivesOriginal(Kept):
    lender: Value
    end: Instruction


class BothNeeded(Kept):
    consumer: Instruction
    original: Value
    user: Instruction  # Of the original.


class WouldDieSooner(Kept):
    consumer: Instruction
    original: Value
    witness: Instruction  # The consumer or a later instruction, which runs before the destroy.
    destroy: Instruction | None
