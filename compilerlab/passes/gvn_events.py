"""What `gvn` finds and decides."""

from dataclasses import dataclass

from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.tracing import Event


@dataclass
class Numbered(Event):
    expression: Instruction
    equal: Instruction | None  # An earlier one, which does not dominate it.


@dataclass
class Simplified(Event):
    expression: Instruction
    value: Value


@dataclass
class Redundant(Event):
    expression: Instruction
    leader: Instruction
    dropped: list[str]  # The promises that the leader has lost.


@dataclass
class LoadKnown(Event):
    load: Instruction
    value: Value
    sources: list[Instruction]


@dataclass
class NotPlain(Event):
    load: Instruction


@dataclass
class Clobbered(Event):
    load: Instruction
    writer: Instruction


@dataclass
class FirstAccess(Event):
    load: Instruction
    block: Block  # Where a path starts on which nothing tells what the place holds.


@dataclass
class TooFar(Event):
    load: Instruction
    limit: int
