"""What `simplify-cfg` decides."""

from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Argument, Value
from compilerlab.tracing import CfgEdge, Event


class LabelsTaken(Event):
    function: Function


class UnreachableErased(Event):
    blocks: list[Block]
    instructions: list[Instruction]


class ArgumentDropped(Event):
    argument: Argument
    value: Value


class Merged(Event):
    jump: Instruction
    block: Block


class ConstantBranch(Event):
    branch: Instruction
    jump: Instruction


class UniformBranch(Event):
    branch: Instruction
    jump: Instruction


class Bypassed(Event):
    branch: Instruction
    jumps: list[CfgEdge]  # Each empty block, and where it leads.


class FixedTarget(Event):
    """The empty block stays, as this kind of branch cannot be sent elsewhere."""

    branch: Instruction
    empty: Block


class ValuesConflict(Event):
    """The empty block stays, or the branch would pass two sets of values to one target."""

    branch: Instruction
    empty: Block
