"""Swift's way: every exit gets its own copy of the cleanups that it leaves.

The compiler knows at each exit exactly which cleanups are active, so the program never has to ask. The
price is size, which grows as exits times depth.
"""

from collections.abc import Sequence

from compilerlab.cleanups.emitter import Emitter, Point
from compilerlab.cleanups.entries import Arm, Destination, Entry, Exit, State
from compilerlab.cleanups.stack import CleanupStack
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Edge
from compilerlab.ir.values import Argument, Value, literal
from compilerlab.tracing import Narrator


class InlineCleanups(CleanupStack):
    """Emits each cleanup again at every exit.

    >>> from compilerlab.cleanups import Cleanup, Emitter
    >>> from compilerlab.ir import Builder, literal
    >>> emitter = Emitter(Builder.function("f").block)
    >>> stack = InlineCleanups(emitter)
    >>> out, rest = stack.destination("out"), emitter.new_block("rest")
    >>> with stack.scope():
    ...     _ = stack.push(Cleanup("say", lambda exit: print("emitted for", exit.value)))
    ...     _ = emitter.emit("cond_br", literal(True), to=[stack.block_for_branch(out, "leave"), rest])
    ...     emitter.start(rest)
    emitted for a branch
    emitted for the end of its scope
    """

    def __init__(self, emitter: Emitter, narrator: Narrator | None = None) -> None:
        super().__init__(emitter, narrator)
        self._flags: dict[Entry, Value] = {}

    def _pop(self, entry: Entry, kept: list[Value]) -> list[Value]:
        name = entry.cleanup.description
        if not entry.state.is_active:
            self.say("Pop `{}`. It is {}, so nothing is emitted.", name, entry.state.value)
        elif not self.emitter.is_reachable:
            self.say("Pop `{}`. No path gets here, and each exit has its own copy, so nothing is emitted.", name)
        else:
            self._emit_here(entry)
            self.say("Pop `{}` and emit it, for the path that reaches the end of its scope.", name)
        return kept

    def _branch(self, destination: Destination, value: Value | None) -> None:
        for entry in reversed(self.entries[destination.depth :]):
            # A cleanup that never finishes, such as an endless `defer`, leaves no path for the rest.
            if entry.state.is_active and self.emitter.is_reachable:
                self._emit_here(entry, destination.exit)
                template = "Emit a copy of `{}` for {}. It stays on the stack, since other paths need it too."
                self.say(template, entry.cleanup.description, destination.exit.value)
        if destination.carries and not destination.block.arguments:
            name = "error" if destination.exit is Exit.UNWIND else "result"
            destination.block.add_argument(Argument(destination.carries, name))
        if self.emitter.is_reachable:
            self.emitter.jump(destination.block, [value] if value else [])
            self.say("No cleanup is left to run, so jump to {}.", destination.block)

    def _carried(self, destination: Destination) -> Value | None:
        return next(iter(destination.block.arguments), None)

    def _emit_here(self, entry: Entry, exit: Exit = Exit.END) -> None:
        self._run(entry.cleanup, exit, entry.cleanup.values, self._flags.get(entry))

    def make_conditional(self, fork: Point, arms: Sequence[Arm], join: Block) -> None:
        """The cleanup's values become arguments of the join, where the other arms pass null."""

        def merged(home: Arm, value: Value, otherwise: Value, name: str) -> Value:
            for arm in arms:
                passed = (*arm.jump.successors[0].arguments, value if arm is home else otherwise)
                arm.jump.update(successors=(Edge(join, passed),))
            return join.add_argument(Argument(value.type, name))

        for arm in arms:
            for entry in arm.entries:
                if entry.state is State.DEAD:
                    continue
                cleanup, nothing = entry.cleanup, "null" if entry.cleanup.ignores_null else "undef"
                values = (
                    v if self.emitter.is_available_everywhere(v) else merged(arm, v, literal(nothing, v.type), "temp")
                    for v in cleanup.values
                )
                entry.cleanup = cleanup._replace(values=tuple(values))
                if not cleanup.ignores_null:
                    self._flags[entry] = merged(arm, self._flags.get(entry, literal(True)), literal(False), "made")
                self.say("Only one arm needs `{}`, so {} is told which one ran.", cleanup.description, join)
