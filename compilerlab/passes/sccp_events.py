"""What `sccp` finds and decides."""

from collections.abc import Callable
from enum import Enum, auto

from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Argument, Literal, Value
from compilerlab.tracing import Event


class Level(Enum):
    """The top and the bottom of the lattice. All the constants lie side by side between them."""

    UNREACHED = auto()
    VARYING = auto()


Fact = Literal | Level


class Reached(Event):
    block: Block
    branch: Instruction | None


class Lowered(Event):
    value: Instruction | Argument
    old: Fact
    new: Fact
    cause: Instruction  # The value itself, or the branch that passes something for it.
    fact_of: Callable[[Value], Fact]


class Settled(Event):
    pass


class BranchFolded(Event):
    branch: Instruction
    jump: Instruction


class BranchKept(Event):
    branch: Instruction


class BlocksDeleted(Event):
    blocks: list[Block]
    code: list[Instruction]


class Replaced(Event):
    value: Value
    constant: Literal


class TrapDeleted(Event):
    trap: Instruction
