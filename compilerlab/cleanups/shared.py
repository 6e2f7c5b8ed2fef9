"""Clang's way: each cleanup is emitted once, and every exit goes through that one copy.

A jump out of a scope is first written as if there were no cleanups, and noted on the top entry as a
fix-up. When the entry is popped, all its fix-ups are known. Each is redirected into the cleanup, after
storing a number in the destination slot, and a switch after the cleanup sends control on its way. A jump
that must cross another cleanup leaves by a pad, whose branch is a fix-up of the next entry.

Size now grows as exits plus depth. The price is paid at run time, and in paths that the CFG has but no
run takes. Clang in 2009 forgot to set the slot on the path that falls in, and had no conditional cleanups.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from compilerlab.cleanups.emitter import Emitter, Point
from compilerlab.cleanups.entries import Arm, Destination, Entry, Exit
from compilerlab.cleanups.stack import CleanupStack
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.types import BOOL, INT
from compilerlab.ir.values import Argument, Value, literal
from compilerlab.tracing import Narrator


class Origin(NamedTuple):
    """Where a jump set out, and the cleanups that were not active there."""

    point: Point
    inactive: frozenset[Entry]


class Fixup(NamedTuple):
    """A branch that still skips cleanups. A pad's branch stands for all the jumps that share the pad."""

    branch: Instruction
    destination: Destination
    origins: tuple[Origin, ...]


class SharedCleanups(CleanupStack):
    """Emits each cleanup once, and threads the exits through it.

    >>> from compilerlab.cleanups import Cleanup, Emitter
    >>> from compilerlab.ir import Builder, literal
    >>> emitter = Emitter(Builder.function("f").block)
    >>> stack = SharedCleanups(emitter)
    >>> out, rest = stack.destination("out"), emitter.new_block("rest")
    >>> with stack.scope():
    ...     _ = stack.push(Cleanup("say", lambda exit: print("emitted for", exit.value)))
    ...     _ = emitter.emit("cond_br", literal(True), to=[stack.block_for_branch(out, "leave"), rest])
    ...     emitter.start(rest)
    emitted for several ways out
    """

    def __init__(self, emitter: Emitter, narrator: Narrator | None = None) -> None:
        super().__init__(emitter, narrator)
        self._fixups: dict[Entry, list[Fixup]] = defaultdict(list)
        self._forks: dict[Entry, Point] = {}  # For a conditional cleanup, a place that all paths pass first.

    def waiting_at(self, entry: Entry) -> str:
        return ", ".join(f"`{f.branch.block}` → `{f.destination.block}`" for f in self._fixups.get(entry, ()))

    def _branch(self, destination: Destination, value: Value | None) -> None:
        if value:
            name = "error.slot" if destination.exit is Exit.UNWIND else "retval"
            destination.slot = destination.slot or self.emitter.slot(value.type, name)
            self.emitter.emit(op.STORE, value, destination.slot)
        inactive = frozenset(entry for entry in self.entries[destination.depth :] if not entry.state.is_active)
        origin = Origin(self.emitter.point, inactive)
        if self._wait(Fixup(self.emitter.jump(destination.block), destination, (origin,))):
            template = "Jump straight to {} for now. That skips `{}`, so the branch is noted as a fix-up."
            self.say(template, destination.block, self.entries[-1].cleanup.description)
        else:
            self.say("No cleanup lies between here and {}, so a plain jump will do.", destination.block)

    def _wait(self, fixup: Fixup) -> bool:
        """Note a fix-up on the top entry, unless the branch has no more cleanups to cross."""
        if is_crossing := fixup.destination.depth < self.depth:
            self._fixups[self.entries[-1]].append(fixup)
        return is_crossing

    def _carried(self, destination: Destination) -> Value | None:
        name = "error" if destination.exit is Exit.UNWIND else "result"
        return self.emitter.emit(op.LOAD, destination.slot, name=name) if destination.slot else None

    def _pop(self, entry: Entry, kept: list[Value]) -> list[Value]:
        fixups, name = self._fixups.pop(entry, []), entry.cleanup.description
        falls_in = entry.state.is_active and self.emitter.is_reachable
        needing = [origin for fixup in fixups for origin in fixup.origins if entry not in origin.inactive]
        if needing and falls_in:
            return self._share(entry, fixups, kept)
        if needing:
            with self.emitter.aside():
                self._share(entry, fixups, [])
            return kept
        for fixup in fixups:
            self._wait(fixup)
        if falls_in:
            self._emit_here(entry)
        outcome = "No jump needs it, so it is emitted in line" if falls_in else "No path needs it"
        self.say("Pop `{}`. {}.", name, outcome)
        return kept

    def _share(self, entry: Entry, fixups: list[Fixup], kept: list[Value]) -> list[Value]:
        """Emit the one copy, for the fix-ups and for the path that falls in, if the emitter is on one."""
        emitter, falls_in = self.emitter, self.emitter.is_reachable
        routes: dict[Destination, tuple[Origin, ...]] = defaultdict(tuple)
        for fixup in fixups:
            routes[fixup.destination] += fixup.origins
        flag = self._flag(entry, [origin for origins in routes.values() for origin in origins])
        falling = 1 if falls_in else 0  # That path has the number 0.
        slot = emitter.slot(INT, "cleanup.dest") if len(routes) + falling > 1 else None
        numbers = {destination: number for number, destination in enumerate(routes, falling)}
        if slot:
            for branch, destination, _ in fixups:
                emitter.emit_at(Point.before(branch), op.STORE, numbers[destination], slot)
            if falls_in:
                emitter.emit(op.STORE, 0, slot)
        kept = self._gather(fixups, kept)
        exits = {destination.exit for destination in routes} | ({Exit.END} if falls_in else set())
        self._emit_guarded(entry, exits.pop() if len(exits) == 1 else Exit.ANY, flag)
        ways = len(fixups) + falling
        shared = {1: "the one way out", 2: "both ways out"}.get(max(ways, 1), f"all {ways} ways out")
        self.say("Pop `{}`, and emit it once for {}.", entry.cleanup.description, shared)
        if emitter.is_reachable:
            self._dispatch(routes, slot, falls_in)
        return kept

    def _gather(self, fixups: list[Fixup], kept: list[Value]) -> list[Value]:
        """Bring all the ways in to one block."""
        emitter = self.emitter
        if len(fixups) == 1 and not emitter.is_reachable:
            emitter.resume(fixups[0].branch)
            return kept
        block = emitter.new_block("cleanup")
        # A value from inside the scope does not exist on the jumps' paths, so it comes in as an argument.
        passed = [value for value in kept if not emitter.is_available_everywhere(value)]
        arguments = {value: block.add_argument(Argument(value.type, "kept")) for value in passed}
        for fixup in fixups:
            fixup.branch.update(successors=(Edge(block, tuple(literal("undef", v.type) for v in passed)),))
        if emitter.is_reachable:
            emitter.jump(block, passed)
        emitter.start(block)
        return [arguments.get(value, value) for value in kept]

    def _dispatch(self, routes: dict[Destination, tuple[Origin, ...]], slot: Value | None, falls_in: bool) -> None:
        emitter = self.emitter
        if not slot:
            ((destination, origins),) = routes.items()
            self._wait(Fixup(emitter.jump(destination.block), destination, origins))
            self.say("Every way in was bound for {}, so no switch is needed.", destination.block)
            return
        pads = {d: emitter.new_block("cleanup.pad") for d in routes if d.depth < self.depth}
        end = [emitter.new_block("cleanup.end")] if falls_in else []
        targets = end + [pads.get(destination, destination.block) for destination in routes]
        emitter.emit(op.SWITCH, emitter.emit(op.LOAD, slot, name="dest"), *range(1, len(targets)), to=targets)
        for destination, pad in pads.items():
            emitter.start(pad)
            self._wait(Fixup(emitter.jump(destination.block), destination, routes[destination]))
        if end:
            emitter.start(end[0])
        template = "Each way in stored a number in {:v}, and a switch on it sends control on."
        if pads:
            template += " A jump with more cleanups to cross leaves by a pad, which is the next entry's fix-up."
        self.say(template, slot)

    def _flag(self, entry: Entry, origins: Sequence[Origin]) -> Value | None:
        """A slot that says whether the cleanup is needed, if that is not the same on all the ways in."""
        emitter, fork = self.emitter, self._forks.get(entry)
        skipping = [origin for origin in origins if entry in origin.inactive]
        if not fork and not skipping:
            return None
        flag = emitter.slot(BOOL, "cleanup.active")
        # Each store goes right after its point, so of two at one point, the one made first runs last.
        for origin in skipping:
            emitter.emit_at(origin.point, op.STORE, False, flag)
        if fork and entry.pushed_at:
            emitter.emit_at(entry.pushed_at, op.STORE, True, flag)
            emitter.emit_at(fork, op.STORE, False, flag)
        else:
            here = [emitter.point] if emitter.is_reachable else []
            for point in [origin.point for origin in origins if entry not in origin.inactive] + here:
                emitter.emit_at(point, op.STORE, True, flag)
        self.say("Only some paths need `{}`, so each sets the flag {:v}.", entry.cleanup.description, flag)
        return flag

    def _emit_here(self, entry: Entry, exit: Exit = Exit.END) -> None:
        self._emit_guarded(entry, exit, self._flag(entry, ()))

    def _emit_guarded(self, entry: Entry, exit: Exit, flag: Value | None) -> None:
        emitter, cleanup = self.emitter, entry.cleanup
        spills: dict[Value, Value] = {}
        if entry in self._forks and entry.pushed_at:
            # A value made in one arm does not dominate the cleanup, so it waits in a slot.
            for value in cleanup.values:
                if not emitter.is_available_everywhere(value):
                    spills[value] = emitter.slot(value.type, "cleanup.spill")
                    emitter.emit_at(entry.pushed_at, op.STORE, value, spills[value])

        def reload_and_emit(exit: Exit, *values: Value) -> None:
            cleanup.emit(exit, *(emitter.emit(op.LOAD, spills[v], name="temp") if v in spills else v for v in values))

        is_active = emitter.emit(op.LOAD, flag, name="active") if flag else None
        self._run(cleanup._replace(emit=reload_and_emit), exit, cleanup.values, is_active)

    def make_conditional(self, fork: Point, arms: Sequence[Arm], join: Block) -> None:
        """The flag and the spill slot are made later, and only if the cleanup is ever emitted."""
        self._forks |= {entry: fork for arm in arms for entry in arm.entries}
