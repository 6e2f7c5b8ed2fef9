"""A front end with no source: its caller says what to push, and where to jump.

A real front end keeps one rule without being told, because its scopes and branches nest as the source does:
paths that meet must agree about which cleanups are active. A learner can click in any order, so here the
rule is checked.
"""

from compilerlab.cleanups import Cleanup, Emitter, Exit, State, strategy
from compilerlab.cleanups.entries import Destination, Entry
from compilerlab.cleanups.stack import Scope
from compilerlab.errors import Error, suggestion
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.types import BOOL, INT, VOID, Signature
from compilerlab.ir.values import Text, literal
from compilerlab.tracing import Trace


class Lowering:
    """A function in the middle of being lowered. Each cleanup prints its name, and each condition asks `@maybe`."""

    def __init__(self, cleanups: str) -> None:
        module = Module()
        self.maybe = module.add(Function("maybe", Signature((), BOOL)))
        self.function = module.add(Function("main", Signature((), VOID, throws=True)))
        self.emitter, self.trace = Emitter(self.function.add_block("entry")), Trace(self.function)
        self.stack = strategy(cleanups)(self.emitter, self.trace)
        self.entries: dict[str, Entry] = {}
        self.scopes: list[tuple[Scope, Destination]] = []
        self.awaited: set[Destination] = set()  # Those that some jump has set out for.
        self.returning = self.stack.destination("return", Exit.RETURN)
        self.throwing = self.stack.destination("rethrow", Exit.UNWIND, INT)
        self.body: Scope | None = self.stack.open_scope()

    def push(self, name: str, state: State) -> None:
        if name in self.entries:
            raise Error(f"there has already been a cleanup `{name}`; give this one another name")
        self.entries[name] = self.stack.push(Cleanup(name, lambda _: self.emitter.emit(op.PRINT, Text(name))), state)

    def forward(self, name: str) -> None:
        self.stack.forward(self._to_switch(name, is_active=False))

    def pop(self, name: str) -> None:
        self.stack.pop_and_emit(self._to_switch(name, is_active=False))

    def set_state(self, name: str, state: State) -> None:
        self.stack.set_state(self._to_switch(name, state.is_active), state)

    def _to_switch(self, name: str, is_active: bool) -> Entry:
        """The entry, provided that no other path is on its way to a place where the two would disagree about it."""
        if name not in self.entries:
            raise Error(f"there is no cleanup `{name}`{suggestion(str(name), list(self.entries))}")
        entry = self.entries[name]
        for number, (_, after) in enumerate(self.scopes, 1):
            is_in_force_there = entry in self.stack.entries[: after.depth]
            if after in self.awaited and is_in_force_there and entry.state.is_active != is_active:
                raise Error(
                    f"a jump is already on its way to the end of scope {number}, with `{name}` {entry.state.value}. "
                    "Paths that meet must agree about which cleanups are active, because the code after the join "
                    f"is written once for all of them. Close scope {number} first"
                )
        return entry

    def open_scope(self) -> None:
        self.scopes.append((self.stack.open_scope(), self.stack.destination(f"after.scope{len(self.scopes) + 1}")))
        self.stack.say(
            "Scope {} starts at depth {}. Leaving it must run all that is pushed from now on.",
            len(self.scopes),
            self.stack.depth,
        )

    def close_scope(self) -> None:
        if not self.scopes:
            raise Error("no scope is open but the function's own, which `finish` closes")
        scope, after = self.scopes.pop()
        self.stack.close_scope(scope)
        self.stack.enter(after)
        self.stack.say("Scope {} is closed.", len(self.scopes) + 1)

    def after(self, scope: int) -> Destination:
        if not 1 <= scope <= len(self.scopes):
            raise Error(f"scope {scope} is not open: a jump can only leave scopes that it is inside")
        return self.scopes[scope - 1][1]

    def leave(self, destination: Destination, always: bool) -> None:
        self.awaited.add(destination)
        error = (lambda: literal(1)) if destination.carries else None
        if always or not self.emitter.is_reachable:
            self.stack.branch(destination, error() if error else None)
            return
        condition, stay = self.emitter.emit(op.CALL, self.maybe, name="c"), self.emitter.new_block("stay")
        self.emitter.emit(op.COND_BR, condition, to=[self.stack.block_for_branch(destination, "leave", error), stay])
        self.emitter.start(stay)

    def finish(self) -> None:
        while self.scopes:
            self.close_scope()
        if self.body:
            self.stack.close_scope(self.body)
            for destination, opcode in ((self.returning, op.RET), (self.throwing, op.THROW)):
                error = self.stack.enter_exit(destination)
                if self.emitter.is_reachable:
                    self.emitter.emit(opcode, *filter(None, [error]))
            self.stack.say("The function is finished, and the stack is empty.")
        self.body = None
