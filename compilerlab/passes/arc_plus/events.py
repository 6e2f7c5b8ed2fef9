"""What `arc-plus` finds and decides. `wording.py` puts each into words."""

from collections.abc import Mapping
from dataclasses import dataclass

from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.tracing import Event


class Obstacle:
    """Why some calls must stay."""


@dataclass
class OpenExit(Obstacle):
    exit: Instruction  # Where a path leaves the function with the region still open.


@dataclass
class OpenEntrance(Obstacle):
    source: Block | Instruction  # Where a path comes from that joins the region without opening it.


class NoPartner(Obstacle):
    pass


@dataclass
class TooLarge(Obstacle):
    limit: int


@dataclass
class NeededDuring(Obstacle):
    threat: Instruction


@dataclass
class NeededAfter(Obstacle):
    threat: Instruction
    need: Instruction
    through: Value


@dataclass
class PreciseRelease(Obstacle):
    threat: Instruction
    release: Instruction


@dataclass
class LateDeath(Obstacle):
    release: Instruction


class PoolNotClosed(Obstacle):
    pass


@dataclass
class PoolInUse(Obstacle):
    user: Instruction


class Defence:
    """Why a pair can go."""


class NothingReleases(Defence):
    pass


class OwnedAnyway(Defence):
    pass


class NotNeeded(Defence):
    pass


class RetainedAgain(Defence):
    pass


class Kept(Event):
    root: Value
    calls: list[Instruction]
    obstacle: Obstacle


class RegionFound(Event):
    root: Value
    entries: list[Instruction]
    exits: list[Instruction]
    inside: list[Instruction]
    debts: Mapping[Instruction, Mapping[Value, int]]


class PairDeleted(Event):
    root: Value
    entries: list[Instruction]
    exits: list[Instruction]
    defence: Defence


class Idle(Event):
    call: Instruction


class HandshakeCancelled(Event):
    callee_half: Instruction
    caller_half: Instruction


class NoSlot(Event):
    call: Instruction
    store: Instruction


class WeakLoadKnown(Event):
    load: Instruction
    earlier: Instruction
    retain: Instruction


class SlotUnread(Event):
    slot: Instruction
    writers: list[Instruction]


class PassedOn(Event):
    root: Value
    retains: list[Instruction]
    autoreleases: list[Instruction]


class PooledAlready(Event):
    root: Value
    first: Instruction
    retain: Instruction
    autorelease: Instruction


class PoolEmpty(Event):
    push: Instruction
    pops: list[Instruction]


class UnreachableDeleted(Event):
    blocks: list[Block]


class UnreachableKept(Event):
    blocks: list[Block]


class Finished(Event):
    function: Function
