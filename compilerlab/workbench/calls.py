"""What all workbenches share: a workbench is a list of calls.

That one list is its undo history, the code that it shows, and what is saved. Each call replaces the
workbench's `state` with a new value and never changes the old one. So the list can keep the state that each
call left, undoing costs nothing, and a call that fails leaves no trace.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

from compilerlab.errors import Error
from compilerlab.ir.functions import Function

State = TypeVar("State")
Bench = TypeVar("Bench", bound="Workbench[Any]")
Parameters = ParamSpec("Parameters")


class Call(NamedTuple):
    method: str
    arguments: Sequence[Any]
    options: Mapping[str, Any]

    def __str__(self) -> str:
        listed = [python_literal(argument) for argument in self.arguments]
        listed += [f"{name}={python_literal(value)}" for name, value in self.options.items()]
        return f"{self.method}({', '.join(listed)})"

    def make(self, model: object) -> Any:
        return getattr(model, self.method)(*self.arguments, **self.options)


def undoable(method: Callable[Concatenate[Bench, Parameters], None]) -> Callable[Concatenate[Bench, Parameters], None]:
    """Marks a method that sets `state`. If it does, the call joins the list."""

    @wraps(method)
    def recorded(self: Bench, /, *arguments: Parameters.args, **options: Parameters.kwargs) -> None:
        before = self.state
        method(self, *arguments, **options)
        if self.state is not before:
            self._done.append((Call(method.__name__, list(arguments), options), self.state))
            self._undone.clear()

    return recorded


class Workbench(ABC, Generic[State]):
    SETTINGS: tuple[str, ...] = ()  # Methods that change how the work is seen, which undo leaves alone.

    def __init__(self, start: State) -> None:
        self.state = self._start = start
        self._done: list[tuple[Call, State]] = []
        self._undone: list[tuple[Call, State]] = []

    @property
    def calls(self) -> list[Call]:
        """Making these on a new workbench brings it to where this one is."""
        return [call for call, _ in self._done]

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> None:
        if self._done:
            self._undone.append(self._done.pop())
            self.state = self._done[-1][1] if self._done else self._start

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())
            self.state = self._done[-1][1]

    @undoable
    def reset(self) -> None:
        """Start again. This too can be undone."""
        self.state = self._start

    def replay(self, calls: Sequence[Call]) -> None:
        """Replace all the work with what another workbench's `calls` were."""
        self.state, self._done, self._undone = self._start, [], []
        for call in calls:
            if not hasattr(getattr(type(self), call.method, None), "__wrapped__") and call.method not in self.SETTINGS:
                raise Error(f"`{call.method}` is nothing that can be done at this workbench")
            call.make(self)

    def cell(self) -> str:
        """Python that opens a workbench and does this work again."""
        lines: list[str] = []
        for call, _ in self._done:
            if call.method == "reset":
                lines.clear()
            else:
                lines.append(f"bench.{call}")
        return "\n".join(["import compilerlab as cl", "", f"bench = {self._opening()}", *lines, "bench"])

    def answer(self) -> str:
        """The result as IR text in a Python string, which is the form that a lab asks for."""
        return python_literal(self._result_text())

    @abstractmethod
    def _opening(self) -> str:
        """The expression that opens a workbench like this one."""

    @abstractmethod
    def _result_text(self) -> str: ...


def python_literal(value: object) -> str:
    """Like `repr`, but a text of several lines stays several lines."""
    if isinstance(value, str) and value.endswith("\n") and value.replace("\n", "").isprintable():
        escaped = value.replace("\\", "\\\\").replace('"""', r"\"\"\"")
        return f'"""\\\n{escaped}"""'
    return repr(value)


def parsing_code(function: Function) -> str:
    """An expression that gives a function like this one."""
    return f"cl.parse({python_literal(str(function.module))})[{function.name!r}]"
