"""What `licm` finds and decides."""

from dataclasses import dataclass

from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.tracing import Event


@dataclass
class LoopEntered(Event):
    header: Block
    blocks: list[Block]


@dataclass
class PreheaderAdded(Event):
    block: Block


@dataclass
class Hoisted(Event):
    instruction: Instruction
    is_first: bool


@dataclass
class Varies(Event):
    instruction: Instruction
    operand: Value


@dataclass
class NotPlain(Event):
    load: Instruction


@dataclass
class Written(Event):
    load: Instruction
    writer: Instruction


@dataclass
class MayFail(Event):
    instruction: Instruction


@dataclass
class NoPreheader(Event):
    instruction: Instruction


@dataclass
class Finished(Event):
    loops: int
    irreducible: list[frozenset[Block]]
