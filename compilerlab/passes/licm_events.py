"""What `licm` finds and decides."""

from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.tracing import Event


class LoopEntered(Event):
    header: Block
    blocks: list[Block]


class PreheaderAdded(Event):
    block: Block


class Hoisted(Event):
    instruction: Instruction
    is_first: bool


class Varies(Event):
    instruction: Instruction
    operand: Value


class NotPlain(Event):
    load: Instruction


class Written(Event):
    load: Instruction
    writer: Instruction


class MayFail(Event):
    instruction: Instruction


class NoPreheader(Event):
    instruction: Instruction


class Finished(Event):
    loops: int
    irreducible: list[frozenset[Block]]
