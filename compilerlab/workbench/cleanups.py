"""A cleanup stack to drive by hand.

The model keeps the learner's actions, and replays them from the start after each one. So an action that
breaks a rule leaves nothing behind, and undoing and changing the strategy need no code of their own.
"""

from collections.abc import Callable

from compilerlab.cleanups import Cleanup, Emitter, Exit, State, strategy
from compilerlab.cleanups.entries import Destination, Entry
from compilerlab.cleanups.stack import Scope
from compilerlab.errors import Error, suggestion
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.types import BOOL, INT, VOID, Signature
from compilerlab.ir.values import Text, literal
from compilerlab.tracing import Row, Table, Trace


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
        self.returning = self.stack.destination("return", Exit.RETURN)
        self.throwing = self.stack.destination("rethrow", Exit.UNWIND, INT)
        self.body: Scope | None = self.stack.open_scope()

    def push(self, name: str, state: State) -> None:
        if name in self.entries:
            raise Error(f"there has already been a cleanup `{name}`; give this one another name")
        self.entries[name] = self.stack.push(Cleanup(name, lambda _: self.emitter.emit(op.PRINT, Text(name))), state)

    def entry(self, name: str) -> Entry:
        if name not in self.entries:
            raise Error(f"there is no cleanup `{name}`{suggestion(str(name), list(self.entries))}")
        return self.entries[name]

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


Action = Callable[[Lowering], object]


class CleanupBench:
    """The model behind the cleanup workbench. An exit happens on a condition, unless it is `always`.

    >>> bench = CleanupBench("shared")
    >>> bench.push("unlock")
    >>> bench.return_()
    >>> bench.table().rows[0]
    Row(subject='unlock', cells=('Active', '`leave` → `return`'), marks=())
    """

    def __init__(self, cleanups: str = "inline") -> None:
        self._actions: list[Action] = []
        self._undone: list[Action] = []
        self.use(cleanups)

    def use(self, cleanups: str) -> None:
        """Replay the same actions under a strategy: "inline" or "shared"."""
        self.lowering, self.story = self._replay(self._actions, cleanups)
        self.cleanups = cleanups

    def push(self, name: str | None = None, state: str = "Active") -> None:
        chosen = name or next(word for word in map(_letters, range(10_000)) if word not in self.lowering.entries)
        self._do(lambda lowering: lowering.push(str(chosen), _state(state)))

    def open_scope(self) -> None:
        self._do(Lowering.open_scope)

    def close_scope(self) -> None:
        self._do(Lowering.close_scope)

    def forward(self, name: str) -> None:
        self._do(lambda lowering: lowering.stack.forward(lowering.entry(name)))

    def change_state(self, name: str, state: str) -> None:
        self._do(lambda lowering: lowering.stack.set_state(lowering.entry(name), _state(state)))

    def pop(self, name: str) -> None:
        """Emit a cleanup now, and be done with it."""
        self._do(lambda lowering: lowering.stack.pop_and_emit(lowering.entry(name)))

    def branch_out(self, scope: int, always: bool = False) -> None:
        """Jump to the end of an open scope, as `break` does. The outermost is number 1."""
        self._do(lambda lowering: lowering.leave(lowering.after(scope), always))

    def return_(self, always: bool = False) -> None:
        self._do(lambda lowering: lowering.leave(lowering.returning, always))

    def throw(self, always: bool = False) -> None:
        self._do(lambda lowering: lowering.leave(lowering.throwing, always))

    def finish(self) -> None:
        """Close every scope, and emit the function's exits."""
        self._do(Lowering.finish)

    def undo(self) -> None:
        self._undone += self._actions[-1:]
        del self._actions[-1:]
        self.use(self.cleanups)

    def redo(self) -> None:
        self._actions += self._undone[-1:]
        del self._undone[-1:]
        self.use(self.cleanups)

    def function(self, cleanups: str | None = None) -> Function:
        """What the function would be if it were finished now."""
        return self._replay([*self._actions, Lowering.finish], cleanups or self.cleanups)[0].function

    def table(self) -> Table:
        """The stack, top first, with a row where each scope starts."""
        table = self.lowering.stack.table()
        rows = list(reversed(table.rows))
        for number, (scope, _) in reversed(list(enumerate(self.lowering.scopes, 1))):
            rows.insert(scope.depth, Row(f"── scope {number}", ("",) * (len(table.columns) - 1)))
        return table._replace(rows=tuple(reversed(rows)))

    def _do(self, action: Action) -> None:
        if not self.lowering.body:
            raise Error("the function is finished; undo that to go on")
        self.lowering, self.story = self._replay([*self._actions, action], self.cleanups)
        self._actions.append(action)
        self._undone.clear()

    def _replay(self, actions: list[Action], cleanups: str) -> tuple[Lowering, list[str]]:
        """Also gives what the stack had to say about the last action."""
        lowering, said = Lowering(cleanups), 0
        for action in actions:
            said = len(lowering.trace.steps)
            action(lowering)
        return lowering, [step.text for step in lowering.trace.steps[said:]]


def _state(name: str) -> State:
    states = {state.value: state for state in State}
    if name not in states:
        raise Error(f"there is no state `{name}`; there is {', '.join(states)}")
    return states[name]


def _letters(number: int) -> str:
    return chr(ord("A") + number % 26) + str(number // 26 or "")
