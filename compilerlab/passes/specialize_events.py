"""What `specialize` decides."""

from enum import Enum

from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import Type
from compilerlab.tracing import Event


class Obstacle(Enum):
    NO_BODY = 1
    GENERIC_TYPES = 2
    GROWING_TYPES = 3
    NAME_TAKEN = 4


class StaysGeneric(Event):
    user: Instruction
    callee: Function
    obstacle: Obstacle


class Specialized(Event):
    user: Instruction
    callee: Function
    types: tuple[Type, ...]
    copy: Function
    is_new: bool


class SpelledOut(Event):
    operation: Instruction
    type: Type
