"""What `specialize` decides."""

from dataclasses import dataclass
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


@dataclass
class StaysGeneric(Event):
    user: Instruction
    callee: Function
    obstacle: Obstacle


@dataclass
class Specialized(Event):
    user: Instruction
    callee: Function
    types: tuple[Type, ...]
    copy: Function
    is_new: bool


@dataclass
class SpelledOut(Event):
    operation: Instruction
    type: Type
