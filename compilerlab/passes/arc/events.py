"""All that the pass can find or decide, as records. `explain/` has the words for them.

A field marked "found later" is not the algorithm's business. `explain/causes.py` fills it in, if anyone listens.
"""

from __future__ import annotations

from dataclasses import field
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Attribute, Value
from compilerlab.tracing import CfgEdge, Event

if TYPE_CHECKING:
    from compilerlab.passes.arc.pairing import Group
    from compilerlab.passes.arc.paths import Paths
    from compilerlab.passes.arc.pointers import PointerStates
    from compilerlab.passes.arc.states import Sequence

# The pass as a whole


class OptNone(Event):
    function: Function


class PassBegan(Event):
    pass


class PassEnded(Event):
    pass


class OperandsDied(Event):
    """Only a call that has been erased needed them."""

    call: Instruction
    dead: list[Value]


# Single calls


class StandInAdded(Event):
    stand_in: Instruction
    call: Instruction


class StandInRemoved(Event):
    stand_in: Instruction
    call: Instruction


class BridgeDeleted(Event):
    call: Instruction


class InertOperand(Event):
    """The call is deleted, as its operand is null or is never freed."""

    call: Instruction
    operand: Value


class NullSlot(Event):
    call: Instruction
    trap: Instruction


class AutoreleaseNeeded(Event):
    autorelease: Instruction


class ReleasedAtOnce(Event):
    autorelease: Instruction
    release: Instruction


class Marked(Event):
    call: Instruction
    marks: dict[str, Attribute | None]  # None for one that was taken off.


class RetainRvDemoted(Event):
    retain: Instruction
    root: Value


class AutoreleaseRvDemoted(Event):
    autorelease: Instruction
    root: Value


class HandshakeCancelled(Event):
    callee_half: Instruction
    caller_half: Instruction
    release: Instruction | None  # What a `claim_rv` leaves.


class TakenOffNullPaths(Event):
    call: Instruction
    root: Value
    null_edges: list[CfgEdge]
    copies: list[Instruction]


# Weak references


class WeakLoadUnused(Event):
    load: Instruction


class WeakLoadForwarded(Event):
    load: Instruction
    earlier: Instruction
    value: Value
    retain: Instruction | None  # What a `load_weak_retained` leaves.


class WeakLoadKept(Event):
    load: Instruction
    obstacle: Instruction | None  # None if the search came to the top of the block.
    may_alias: bool = False  # The obstacle reads or writes a slot, perhaps the same one.


class WeakSlotUnread(Event):
    slot: Instruction
    writers: list[Instruction]


# The two walks


class Direction(Enum):
    UP = "from a release, looking for its retain"
    DOWN = "from a retain, looking for its release"


class WalkEvent(Event):
    """Something that happens on a walk's way, and that is no verdict on any call."""


class WalkBegan(Event):
    direction: Direction
    paths: Paths


class BlockEntered(WalkEvent):
    block: Block
    pointers: PointerStates  # The walk goes on changing this until it leaves the block.


class Joined(WalkEvent):
    """The states on several edges have been merged."""

    block: Block
    edges: list[CfgEdge]


class Started(WalkEvent):
    """A call begins a sequence."""

    direction: Direction
    root: Value
    call: Instruction
    trigger: str  # The state machine's event.
    known_safe: bool
    displaced: tuple[Instruction, ...]  # The calls of the sequence that had to make way.
    holder: Instruction | None = None  # Found later: the call that makes it known safe,
    hold_lost_at: Instruction | Block | None = None  # or else where such a call stopped counting.


class Held(WalkEvent):
    """A call shows that the object's count is above zero."""

    root: Value
    call: Instruction


class HoldLost(WalkEvent):
    """From here on, the counts are no longer known to be above zero."""

    roots: list[Value]
    at: Instruction | Block


class Threatened(WalkEvent):
    """An instruction may release the object."""

    root: Value
    at: Instruction


class Used(WalkEvent):
    """An instruction needs the object alive, or needs one that may be the same."""

    root: Value
    at: Instruction
    operand: Value
    state: str = ""  # The state that it found the sequence in.


class StoppedAtHandshake(WalkEvent):
    """A call uses the object, and a release may not come between the call and its `retain_rv`."""

    root: Value
    at: Instruction
    use: Used


class Matched(WalkEvent):
    """A sequence has come to the call that it was looking for."""

    direction: Direction
    root: Value
    call: Instruction
    sequence: Sequence


class Absence(NamedTuple):
    """What a path has, when it has no call to pair with."""

    heir: Value | None = None  # A block argument or an instruction to which the object is handed on.
    back_edge: CfgEdge | None = None  # An edge that the walks do not follow, with such a call beyond it.


class Unmatched(Event):
    """A call finds no sequence to end."""

    direction: Direction
    root: Value
    call: Instruction
    cause: Event | None = None  # Found later: the first thing that ended a sequence on its way here,
    absence: Absence | None = None  # or else that none was ever begun.


# Why a sequence is given up


class MissingOnEdge(Event):
    """Where paths part or meet, the walk in this direction has no sequence on some of the edges."""

    direction: Direction
    root: Value
    missing: list[CfgEdge]
    edge: CfgEdge | None = None  # Found later: the one to blame, and its cause or absence as for `Unmatched`.
    cause: Event | None = None
    absence: Absence | None = None


class PartialMerge(Event):
    """Paths merge, and one of them has been through a merge of different insertion points already."""

    direction: Direction
    root: Value
    block: Block
    first_merge: Block


class PathsOverflowed(Event):
    block: Block


class PoolPopped(Event):
    pop: Instruction


class CfgHazard(Event):
    hazard: Event


class Dropped(WalkEvent):
    root: Value
    at: Instruction | Block
    why: Event  # One of the five above.


# Hazards: why calls must not move


class Pinned(WalkEvent):
    """The sequence's calls may still be deleted, but not moved."""

    root: Value
    at: Instruction | Block
    hazard: Event


class NoRoomAfterPad(Event):
    pad: Instruction


class WouldSplitHandshake(Event):
    call: Instruction


class WouldPassRelease(Event):
    point: Instruction


class UnfollowedEdges(Event):
    block: Block
    edges: list[CfgEdge]


class RiskRepeats(Event):
    root: Value
    edge: CfgEdge


class WalksDisagree(Event):
    root: Value
    edge: CfgEdge
    above: str  # The state in the top-down walk,
    below: str  # and in the bottom-up one.
    agreeing_edge: CfgEdge | None


# Pairing


class NoRelease(Event):
    pass


class NoRetain(Event):
    pass


class TooManyPointers(Event):
    limit: int


class NeverPaired(Event):
    call: Instruction


class Unreachable(Event):
    block: Block


class Witness(NamedTuple):
    """What stands between a retain and its release, and keeps them from being deleted."""

    threat: Threatened | None
    use: Used | None
    is_outdated: bool = False  # The pass has since taken it away, and nothing there would do in its place.


class Judgement(Event):
    """What is to become of a group of retains and releases."""

    group: Group
    starts: list[Started] = field(default_factory=list, kw_only=True)  # Found later: one for each call.
    witness: Witness | None = field(default=None, kw_only=True)  # Found later.


class Redundant(Judgement):
    """Deleted: nothing between the calls could free the object before a use."""


class NeverFreed(Judgement):
    """Deleted: the object is a constant, or is on the stack."""


class KnownSafe(Judgement):
    """Deleted: another reference is held all the while."""


class Needed(Judgement):
    """Moved as close together as they can be."""


class Immovable(Judgement):
    """Left alone: they are needed, and must not move."""

    hazard: Event


class UnbalancedMove(Judgement):
    """Left alone: if they moved, more paths would meet a retain than a release, or fewer."""

    retain_blocks: list[Block]  # Where they would go.
    release_blocks: list[Block]


class Unbalanced(Judgement):
    """Left alone: more paths meet one of its retains than one of its releases, or fewer."""


class Uncountable(Judgement):
    """Left alone: too many paths go through a block."""

    block: Block


class Unconfirmed(Judgement):
    """Left alone: one walk led from `call` to `partner`, but the other did not lead back."""

    call: Instruction
    partner: Instruction
    rivals: tuple[Instruction, ...]  # Where it led, if anywhere.
    cause: Event | None = None  # Found later: why it did not lead back.


class Erased(Event):
    """All of a group's calls, or the ones that are not needed where the others go."""

    group: Group
    calls: list[Instruction]


class Renewed(Event):
    """The calls that are to move have been changed into what LLVM would make anew."""

    group: Group
    calls: list[Instruction]


class Placed(Event):
    group: Group
    call: Instruction
    is_new: bool


class RoundEnded(Event):
    goes_again: bool


class PairingEnded(Event):
    pass


# Returned values


class ReturnPairDeleted(Event):
    root: Value
    retain: Instruction
    autorelease: Instruction


class ReturnObstacle(Enum):
    CHANGE_BEFORE_AUTORELEASE = 1
    NOT_FROM_CALL = 2
    CHANGE_BEFORE_RETAIN = 3
    NOT_TAIL_CALL = 4


class ReturnPairKept(Event):
    root: Value
    retain: Instruction | None
    autorelease: Instruction
    obstacle: ReturnObstacle
    culprit: Value | None = None  # What may change the count.
