"""A cleanup stack to drive by hand.

Its state is the learner's actions, which are replayed from the start after each one. So an action that
breaks a rule leaves nothing behind, and the same actions can be seen under either strategy.
"""

from collections.abc import Callable
from functools import lru_cache

from compilerlab.cleanups import State
from compilerlab.errors import Error
from compilerlab.ir.functions import Function
from compilerlab.tracing import Row, Table
from compilerlab.workbench.calls import Call, Workbench, undoable
from compilerlab.workbench.lowering import Lowering

Action = Callable[[Lowering], object]


class CleanupBench(Workbench[tuple[Action, ...]]):
    """The model behind the cleanup workbench. An exit happens on a condition, unless it is `always`.

    >>> bench = CleanupBench("shared")
    >>> bench.push("unlock")
    >>> bench.return_()
    >>> bench.table().rows[0]
    Row(subject='unlock', cells=('Active', '`leave` → `return`'), marks=())
    """

    SETTINGS = ("use",)

    def __init__(self, cleanups: str = "inline") -> None:
        super().__init__(())
        self._replayed = lru_cache(maxsize=1)(_replay)
        self.use(cleanups)

    @property
    def lowering(self) -> Lowering:
        return self._replayed(self.state, self.cleanups)[0]

    @property
    def story(self) -> list[str]:
        """What the stack had to say about the last action."""
        return self._replayed(self.state, self.cleanups)[1]

    @property
    def calls(self) -> list[Call]:
        return [*super().calls, Call("use", [self.cleanups], {})]

    def use(self, cleanups: str) -> None:
        """See the same actions under a strategy: "inline" or "shared". Undo leaves this choice alone."""
        self._replayed(self.state, cleanups)
        self.cleanups = cleanups

    @undoable
    def push(self, name: str | None = None, state: str = "Active") -> None:
        chosen = name or next(word for word in map(_letters, range(10_000)) if word not in self.lowering.entries)
        self._do(lambda lowering: lowering.push(str(chosen), _state(state)))

    @undoable
    def open_scope(self) -> None:
        self._do(Lowering.open_scope)

    @undoable
    def close_scope(self) -> None:
        self._do(Lowering.close_scope)

    @undoable
    def forward(self, name: str) -> None:
        self._do(lambda lowering: lowering.forward(name))

    @undoable
    def change_state(self, name: str, state: str) -> None:
        self._do(lambda lowering: lowering.set_state(name, _state(state)))

    @undoable
    def pop(self, name: str) -> None:
        """Emit a cleanup now, and be done with it."""
        self._do(lambda lowering: lowering.pop(name))

    @undoable
    def branch_out(self, scope: int, always: bool = False) -> None:
        """Jump to the end of an open scope, as `break` does. The outermost is number 1."""
        self._do(lambda lowering: lowering.leave(lowering.after(scope), always))

    @undoable
    def return_(self, always: bool = False) -> None:
        self._do(lambda lowering: lowering.leave(lowering.returning, always))

    @undoable
    def throw(self, always: bool = False) -> None:
        self._do(lambda lowering: lowering.leave(lowering.throwing, always))

    @undoable
    def finish(self) -> None:
        """Close every scope, and emit the function's exits."""
        self._do(Lowering.finish)

    def function(self, cleanups: str | None = None) -> Function:
        """What the function would be if it were finished now."""
        return _replay((*self.state, Lowering.finish), cleanups or self.cleanups)[0].function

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
        actions = (*self.state, action)
        self._replayed(actions, self.cleanups)
        self.state = actions

    def _opening(self) -> str:
        return f"cl.cleanup_workbench({self.cleanups!r})"

    def _result_text(self) -> str:
        return str(self.function().module)


def _replay(actions: tuple[Action, ...], cleanups: str) -> tuple[Lowering, list[str]]:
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
