"""What a cleanup stack holds, and where a jump through it can lead."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from compilerlab.cleanups.emitter import Point
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import Type
from compilerlab.ir.values import Value


class State(Enum):
    """Swift's four states. They belong to the compiler's walk through the source, not to the running program.

    >>> [state.value for state in State if state.is_active]
    ['Active', 'PersistentlyActive']
    """

    DORMANT = "Dormant"  # Not needed here, but it may be later.
    DEAD = "Dead"  # Never needed again.
    ACTIVE = "Active"  # Forwarding kills it.
    PERSISTENTLY_ACTIVE = "PersistentlyActive"  # Forwarding only makes it dormant.

    @property
    def is_active(self) -> bool:
        return self in (State.ACTIVE, State.PERSISTENTLY_ACTIVE)


class Exit(Enum):
    """Why a cleanup is being emitted.

    >>> Exit.UNWIND.value
    'an unwind'
    """

    END = "the end of its scope"
    BRANCH = "a branch"
    RETURN = "a return"
    UNWIND = "an unwind"
    ANY = "several ways out"


class Cleanup(NamedTuple):
    """`emit(exit, *values)` writes the code. It must use the values that it is given, which may be reloaded copies.

    >>> cleanup = Cleanup("close the file", lambda exit: print("closing at", exit.value))
    >>> cleanup.emit(Exit.RETURN)
    closing at a return
    """

    description: str
    emit: Callable[..., object]
    values: tuple[Value, ...] = ()
    ignores_null: bool = False  # Whether running it on null does nothing.


@dataclass(eq=False)
class Entry:
    """A cleanup on the stack. It is also the handle to it, which stays good whatever is pushed above."""

    cleanup: Cleanup
    state: State
    depth: int  # How many entries lie below.
    pushed_at: Point | None


@dataclass(eq=False)
class Destination:
    """A block to jump to, and how many cleanups are in force there (Swift's and Clang's `JumpDest`)."""

    block: Block
    depth: int
    exit: Exit = Exit.BRANCH
    carries: Type | None = None  # The type of the value that each jump brings: a result or an error.
    slot: Instruction | None = None  # Where that value waits while shared cleanups run.


@dataclass(eq=False)
class Arm:
    """One side of a conditional expression: its jump to the join, and the cleanups that it left behind."""

    jump: Instruction
    entries: list[Entry] = field(default_factory=list)
