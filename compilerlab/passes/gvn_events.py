"""What `gvn` finds and decides."""

from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.tracing import Event


class Numbered(Event):
    expression: Instruction
    equal: Instruction | None  # An earlier one, which does not dominate it.


class Simplified(Event):
    expression: Instruction
    value: Value


class Redundant(Event):
    expression: Instruction
    leader: Instruction
    dropped: list[str]  # The promises that the leader has lost.


class LoadKnown(Event):
    load: Instruction
    value: Value
    sources: list[Instruction]


class NotPlain(Event):
    load: Instruction


class Clobbered(Event):
    load: Instruction
    writer: Instruction


class FirstAccess(Event):
    load: Instruction
    block: Block  # Where a path starts on which nothing tells what the place holds.


class TooFar(Event):
    load: Instruction
    limit: int
