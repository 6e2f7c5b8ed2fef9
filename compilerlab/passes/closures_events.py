"""What `closures` decides."""

from dataclasses import dataclass
from enum import Enum, auto

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.tracing import CfgEdge, Event


@dataclass
class UnknownFunction(Event):
    closure: Instruction


class Obstacle(Enum):
    GENERIC = auto()
    NO_OWNERSHIP = auto()
    UNCHECKED_MOVES = auto()


@dataclass
class Declined(Event):
    closure: Instruction
    obstacle: Obstacle


@dataclass
class HardToFollow(Event):
    closure: Instruction
    user: Instruction


@dataclass
class NeverCalled(Event):
    closure: Instruction
    user: Instruction


@dataclass
class DiesOnCriticalEdge(Event):
    closure: Instruction
    edge: CfgEdge


@dataclass
class TemporaryMade(Event):
    slot: Instruction
    copy: Instruction


@dataclass
class TemporaryDestroyed(Event):
    slot: Value
    ends: list[Instruction]


@dataclass
class TemporariesFreed(Event):
    frees: list[Instruction]


@dataclass
class MadeDirect(Event):
    closure: Instruction
    call: Instruction
    borrowed: list[Value]


@dataclass
class StillNeeded(Event):
    closure: Instruction
    user: Instruction


@dataclass
class ClosureDeleted(Event):
    closure: Instruction
    bookkeeping: list[Instruction]
