"""What `closures` decides."""

from enum import Enum, auto

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.tracing import CfgEdge, Event


class UnknownFunction(Event):
    closure: Instruction


class Obstacle(Enum):
    GENERIC = auto()
    NO_OWNERSHIP = auto()
    UNCHECKED_MOVES = auto()


class Declined(Event):
    closure: Instruction
    obstacle: Obstacle


class HardToFollow(Event):
    closure: Instruction
    user: Instruction


class NeverCalled(Event):
    closure: Instruction
    user: Instruction


class DiesOnCriticalEdge(Event):
    closure: Instruction
    edge: CfgEdge


class TemporaryMade(Event):
    slot: Instruction
    copy: Instruction


class TemporaryDestroyed(Event):
    slot: Value
    ends: list[Instruction]


class TemporariesFreed(Event):
    frees: list[Instruction]


class MadeDirect(Event):
    closure: Instruction
    call: Instruction
    borrowed: list[Value]


class StillNeeded(Event):
    closure: Instruction
    user: Instruction


class ClosureDeleted(Event):
    closure: Instruction
    bookkeeping: list[Instruction]
