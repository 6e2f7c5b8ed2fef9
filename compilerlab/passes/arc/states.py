"""What a walk knows about one pointer, and the two state machines that it runs.

A retain and a release matter only if, between them, something may release the object and something
then uses it. Each walk looks for that pattern from its own end. A sequence is the stretch from the call
that starts the search to the call that ends it.

On the way each walk notes its insertion points: where its own call would go, to make the pair as short as
it can be. Here both walks end in their last state, so the pair is needed, and the calls move to the points.
`@peek` uses its argument but cannot release anything, `%y` is another object, and the release is imprecise.

                      going down       going up
    retain %x         retained         (matched)
    call @peek(%y)    retained         at risk
                      <- the retain's point
    call @clobber()   at risk          at risk
    call @peek(%x)    used             used
                                       <- the release's point
    call @peek(%y)    used             movable
    release %x        (matched)        movable

A release is imprecise if the program does not mind the object dying as soon as its last use is over.
A precise one promises that the object lives until that very place.
"""

from typing import NamedTuple

from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Attribute
from compilerlab.passes.arc.events import Threatened, Used
from compilerlab.tracing import Event, StateMachine

IDLE, RETAINED, AT_RISK, USED, PINNED, MOVABLE = "idle", "retained", "at risk", "used", "pinned", "movable"

BOTTOM_UP = StateMachine(
    "Walking up from a release",
    states={
        IDLE: "No release is waiting for a retain (LLVM's S_None).",
        MOVABLE: "An imprecise release, which may rise as far as the last use (S_MovableRelease).",
        PINNED: "A release that can rise no further (S_Stop).",
        USED: "The object is used above the release (S_Use).",
        AT_RISK: "Above that use, something may release the object (S_CanRelease).",
    },
    transitions={
        (IDLE, "imprecise release"): MOVABLE,
        (IDLE, "precise release"): PINNED,
        (MOVABLE, "use"): USED,
        (MOVABLE, "handshake"): PINNED,
        (PINNED, "use"): USED,
        (USED, "may release"): AT_RISK,
        **{(state, "retain"): IDLE for state in (MOVABLE, PINNED, USED, AT_RISK)},
    },
)

TOP_DOWN = StateMachine(
    "Walking down from a retain",
    states={
        IDLE: "No retain is waiting for a release (LLVM's S_None).",
        RETAINED: "Nothing since the retain could release the object (S_Retain).",
        AT_RISK: "Something may have released it (S_CanRelease).",
        USED: "It is used after that, so the retain is what keeps it alive (S_Use).",
    },
    transitions={
        (IDLE, "retain"): RETAINED,
        (RETAINED, "may release"): AT_RISK,
        (AT_RISK, "use"): USED,
        **{(state, "release"): IDLE for state in (RETAINED, AT_RISK, USED)},
    },
)


class Sequence(NamedTuple):
    """LLVM's `PtrState` and `RRInfo`. It never changes, so blocks and steps can share one."""

    state: str
    calls: tuple[Instruction, ...]  # The calls that began it: releases going up, retains going down.
    points: tuple[Instruction, ...] = ()  # If those calls moved, they would go in front of these.
    known_safe: bool = False  # Another reference was held when it began. If both walks say so, the pair can go.
    imprecise: Attribute | None = None  # The releases' mark, if they all have the same.
    merged_at: Block | None = None  # Where paths with different points met, which makes it partial.
    hazard: Event | None = None  # Why the calls must not move. They may still be deleted.
    # What the walk met. These decide nothing, and are kept only to give reasons.
    threat: Threatened | None = None
    use: Used | None = None


def merge(machine: StateMachine, a: Sequence, b: Sequence, block: Block | None = None) -> Sequence:
    """One sequence for two paths that meet. It is as far along as the further, and promises only what both do."""
    order = list(machine.states)
    further = max(a, b, key=lambda sequence: order.index(sequence.state))
    return Sequence(
        state=further.state,
        calls=tuple(dict.fromkeys(a.calls + b.calls)),
        points=tuple(dict.fromkeys(a.points + b.points)),
        known_safe=a.known_safe and b.known_safe,
        merged_at=block if set(a.points) != set(b.points) else None,
        hazard=a.hazard or b.hazard,
        imprecise=a.imprecise if a.imprecise == b.imprecise else None,
        threat=further.threat,
        use=further.use,
    )
