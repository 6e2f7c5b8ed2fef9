"""The cleanup stack: what must happen before control may leave each open scope.

A front end pushes a cleanup when it makes something that must be ended. The invariant is that at the
insertion point, the active entries are exactly what the running program still has to end. This file keeps
that true, after Swift's `CleanupManager`. A subclass decides what code a pop and a jump turn into.

Swift asserts its rules. Here each is an error that says why the rule is there.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from compilerlab.cleanups.emitter import Emitter, Point
from compilerlab.cleanups.entries import Arm, Cleanup, Destination, Entry, Exit, State
from compilerlab.errors import Error
from compilerlab.ir.functions import Block
from compilerlab.ir.types import Type
from compilerlab.ir.values import Value
from compilerlab.tracing import Narrator, Row, Sentence, Table


@dataclass(eq=False)
class Scope:
    """Put a value in `kept` to use it after the scope has closed, and read it back from there."""

    depth: int
    kept: list[Value] = field(default_factory=list)


class CleanupStack(ABC):
    """The interface that a front end drives, whichever way the cleanups are emitted.

    >>> from compilerlab.cleanups import InlineCleanups
    >>> from compilerlab.ir import Builder
    >>> stack = InlineCleanups(Emitter(Builder.function("f").block))
    >>> with stack.scope():
    ...     for name in ("first", "second"):
    ...         _ = stack.push(Cleanup(name, lambda exit, name=name: print(name)))
    second
    first
    """

    def __init__(self, emitter: Emitter, narrator: Narrator | None = None) -> None:
        self.emitter = emitter
        self.narrator = narrator or Narrator()
        self.entries: list[Entry] = []
        self.scopes: list[Scope] = []

    @property
    def depth(self) -> int:
        return len(self.entries)

    def has_active(self, above: int = 0, up_to: int | None = None) -> bool:
        """Whether any cleanup between two depths would run."""
        return any(entry.state.is_active for entry in self.entries[above:up_to])

    # Pushing, and changing states

    def push(self, cleanup: Cleanup, state: State = State.ACTIVE) -> Entry:
        if state is State.DEAD:
            raise Error("a cleanup cannot start out Dead: it could never run. Push it Dormant, and activate it later")
        entry = Entry(cleanup, state, self.depth, self.emitter.point if self.emitter.is_reachable else None)
        self.entries.append(entry)
        why = "every way out must now run it" if state.is_active else "there is nothing to end yet"
        self.say("Push `{}`, {}: {}.", cleanup.description, state.value, why)
        return entry

    def set_state(self, entry: Entry, state: State) -> None:
        self._check_change(entry, state)
        entry.state = state
        self.say("`{}` is now {}.", entry.cleanup.description, state.value)
        self._pop_dead(entry)

    def forward(self, entry: Entry) -> None:
        """Something else takes over the duty, as when a value is stored or returned."""
        self._deactivate(entry)
        self.say(
            "Forward `{}`: it is no longer ours to run, so it is {}.", entry.cleanup.description, entry.state.value
        )
        self._pop_dead(entry)

    def pop_and_emit(self, entry: Entry) -> None:
        """Run one cleanup now, ahead of its scope's end."""
        self._deactivate(entry)
        self._emit_here(entry)
        self.say("`{}` is emitted here, ahead of its scope's end.", entry.cleanup.description)
        self._pop_dead(entry)

    @contextmanager
    def restoring(self) -> Iterator[Callable[..., None]]:
        """A state-restoration scope. It gives `save(entry, state=None)`, whose changes last until it ends."""
        saved: list[tuple[Entry, State]] = []

        def save(entry: Entry, state: State | None = None) -> None:
            self._check_alive(entry)
            if state is State.DEAD:
                raise Error(f"`{entry.cleanup.description}` cannot be Dead for a while: nothing comes back from that")
            saved.append((entry, entry.state))
            if state:
                entry.state = state
                self.say("`{}` is {} for the length of this branch.", entry.cleanup.description, state.value)

        yield save
        for entry, state in reversed(saved):
            self._check_alive(entry, "; make it PersistentlyActive, so that forwarding leaves it Dormant")
            entry.state = state
            self.say("That branch is done, so `{}` is {} again.", entry.cleanup.description, state.value)

    # Scopes

    def open_scope(self) -> Scope:
        self.scopes.append(Scope(self.depth))
        return self.scopes[-1]

    def close_scope(self, scope: Scope) -> None:
        """Pop the scope's cleanups, last first, emitting those that are active."""
        if scope not in self.scopes[-1:]:
            raise Error("only the innermost open scope can be closed: cleanups run last in, first out")
        while self.depth > scope.depth:
            scope.kept = self._pop(self.entries.pop(), scope.kept)
        self.scopes.pop()

    @contextmanager
    def scope(self) -> Iterator[Scope]:
        scope = self.open_scope()
        yield scope
        self.close_scope(scope)

    # Jumps

    def destination(
        self, name: str, exit: Exit = Exit.BRANCH, carries: Type | None = None, depth: int | None = None
    ) -> Destination:
        """A place to jump to, at the present depth unless another is given."""
        return Destination(self.emitter.new_block(name), self.depth if depth is None else depth, exit, carries)

    def branch(self, destination: Destination, value: Value | None = None) -> None:
        """Jump, through every cleanup that the destination is outside of. Nothing is popped."""
        if not self.emitter.is_reachable:
            raise Error("a jump needs an insertion point, but the code before has already jumped away")
        if destination.depth > self.depth:
            raise Error(f"a jump to `{destination.block}` would enter a cleanup's scope without passing its push")
        self._branch(destination, value)

    def block_for_branch(self, destination: Destination, name: str, first: Callable[[], Value] | None = None) -> Block:
        """A block that runs the cleanups and jumps, for one edge of a conditional branch.

        There is one even if no cleanup is active, so that the edge is never critical. `first` emits the
        value to carry.
        """
        block = self.emitter.new_block(name)
        with self.emitter.aside(block):
            self.branch(destination, first() if first else None)
        return block

    def enter(self, destination: Destination) -> Value | None:
        """Go on at a destination, if anything leads there. Returns the value that the jumps carried."""
        if not destination.block.branches:
            return None
        self.emitter.start(destination.block)
        return self._carried(destination)

    def enter_exit(self, destination: Destination) -> Value | None:
        """Like `enter`, for a function's return block, which is left out in the two cases that need none."""
        jumps = list(destination.block.branches)
        if not jumps and self.emitter.is_reachable:
            self.say("Nothing jumps to {}, so the function returns right here.", destination.block)
        if len(jumps) != 1 or self.emitter.is_reachable or len(jumps[0].successors) != 1:
            return self.enter(destination)
        self.emitter.resume(jumps[0])
        self.say("Only one jump leads to {}, so its code takes the jump's place.", destination.block)
        return next(iter(jumps[0].successors[0].arguments), None) or self._carried(destination)

    # What a strategy decides

    @abstractmethod
    def _pop(self, entry: Entry, kept: list[Value]) -> list[Value]:
        """Finish with an entry that has just left the stack. Returns the kept values as they are now known."""

    @abstractmethod
    def _branch(self, destination: Destination, value: Value | None) -> None: ...

    @abstractmethod
    def _carried(self, destination: Destination) -> Value | None: ...

    @abstractmethod
    def _emit_here(self, entry: Entry, exit: Exit = Exit.END) -> None: ...

    @abstractmethod
    def make_conditional(self, fork: Point, arms: Sequence[Arm], join: Block) -> None:
        """Arrange that each arm's cleanups, which outlive the join, run only if that arm ran."""

    def waiting_at(self, entry: Entry) -> str:
        """The jumps that have yet to be threaded through an entry, in words."""
        return ""

    # Helpers

    def table(self) -> Table:
        """The stack, top first."""
        rows = (Row(e.cleanup.description, (e.state.value, self.waiting_at(e))) for e in reversed(self.entries))
        if not any(map(self.waiting_at, self.entries)):
            return Table(("cleanup", "state"), tuple(row._replace(cells=row.cells[:1]) for row in rows))
        return Table(("cleanup", "state", "fix-ups"), tuple(rows))

    def say(self, template: str, *things: object) -> None:
        if self.narrator.listening:
            table, emitter = self.table(), self.emitter
            block = emitter.block or emitter.function.blocks.last
            at = (block.instructions.last or block) if block else None
            self.narrator.say(Sentence(template, *things), at, table=lambda: table, source=emitter.location)

    def _run(self, cleanup: Cleanup, exit: Exit, values: Sequence[Value], flag: Value | None = None) -> None:
        """Emit a cleanup's code, under a run-time test if there is a flag. It may push cleanups of its own."""
        emitter, depth = self.emitter, self.depth
        if flag:
            action, done = emitter.new_block("cleanup.action"), emitter.new_block("cleanup.done")
            emitter.emit("cond_br", flag, to=[action, done])
            emitter.start(action)
        with self.scope():
            cleanup.emit(exit, *values)
            if self.has_active(depth):
                raise Error(
                    f"`{cleanup.description}` left an active cleanup on the stack, which the exit being "
                    "emitted would never run; push it inside a scope"
                )
        if flag:
            emitter.start(done)

    def _deactivate(self, entry: Entry) -> None:
        self._check_alive(entry)
        if not entry.state.is_active:
            raise Error(f"`{entry.cleanup.description}` is Dormant: only an active cleanup has a duty to hand on")
        state = State.DEAD if entry.state is State.ACTIVE else State.DORMANT
        self._check_change(entry, state)
        entry.state = state

    def _check_alive(self, entry: Entry, advice: str = "") -> None:
        name = f"`{entry.cleanup.description}`"
        if entry.state is State.DEAD:
            raise Error(f"{name} is Dead, and that is final, since dead cleanups may be popped at any time{advice}")
        if entry not in self.entries[entry.depth : entry.depth + 1]:
            raise Error(f"{name} has been popped: a handle is good only while its cleanup is on the stack")

    def _check_change(self, entry: Entry, state: State) -> None:
        self._check_alive(entry)
        if not self.emitter.is_reachable:
            raise Error("a state cannot change where there is no insertion point: no run would see the change")
        if state is entry.state:
            raise Error(f"`{entry.cleanup.description}` is {state.value} already, so the caller has lost track of it")

    def _pop_dead(self, changed: Entry) -> None:
        """Dead entries on top can go, but not below the innermost scope, whose depth must stay good."""
        floor = self.scopes[-1].depth if self.scopes else 0
        if changed is self.entries[-1]:
            while self.depth > floor and self.entries[-1].state is State.DEAD:
                self._pop(self.entries.pop(), [])
