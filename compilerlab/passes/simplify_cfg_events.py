"""What `simplify-cfg` decides."""

from dataclasses import dataclass

from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Argument, Value
from compilerlab.tracing import CfgEdge, Event


@dataclass
class LabelsTaken(Event):
    function: Function


@dataclass
class UnreachableErased(Event):
    blocks: list[Block]
    instructions: list[Instruction]


@dataclass
class ArgumentDropped(Event):
    argument: Argument
    value: Value


@dataclass
class Merged(Event):
    jump: Instruction
    block: Block


@dataclass
class ConstantBranch(Event):
    branch: Instruction
    jump: Instruction


@dataclass
class UniformBranch(Event):
    branch: Instruction
    jump: Instruction


@dataclass
class Bypassed(Event):
    branch: Instruction
    jumps: list[CfgEdge]  # Each empty block, and where it leads.


@dataclass
class FixedTarget(Event):
    """The empty block stays, as this kind of branch cannot be sent elsewhere."""

    branch: Instruction
    empty: Block


@dataclass
class ValuesConflict(Event):
    """The empty block stays, or the branch would pass two sets of values to one target."""

    branch: Instruction
    empty: Block
