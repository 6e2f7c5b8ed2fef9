"""What an exercise's `judge` says about an answer. Each of these raises if the answer is wrong."""

import cProfile
import sys
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from types import FrameType
from typing import Any

from compilerlab import files
from compilerlab.analysis.verifier import verify
from compilerlab.checker.reports import compare
from compilerlab.ir.functions import Function, Module

PACKAGE = Path(__file__).parent.parent
# The files of the library, and the other packages, that would do the present exercise's work for the student.
FORBIDDEN: ContextVar[tuple[str, ...]] = ContextVar("forbidden", default=())
# What the answer has returned in the present case, to explain a judge that trips over it.
RETURNED: ContextVar[list[object]] = ContextVar("returned")


class Mismatch(Exception):
    def __init__(self, message: str, expected: str = "", actual: str = "") -> None:
        super().__init__(message)
        self.message, self.expected, self.actual = message, expected, actual


def require(condition: object, message: str) -> None:
    """Fail the case, with a message, unless the condition holds.

    >>> require(1 < 2, "one must be less than two")
    """
    if not condition:
        raise Mismatch(message)


def expect(expected: object, actual: object, what: str = "The result") -> None:
    """Fail the case, showing both values, unless they are equal.

    >>> expect({1, 2}, {2, 1})
    """
    if expected != actual:
        raise Mismatch(f"{what} is not as expected.", _shown(expected), _shown(actual))


def expect_safe(before: Function, after: Function) -> None:
    """Fail the case unless the rewrite verifies, and the checker passes it.

    >>> f = as_function("func @f() { ret }")
    >>> expect_safe(f, f)
    """
    verify(after)
    outcome = compare(before, after)
    story = " ".join(outcome.counterexample.story) if outcome.counterexample else outcome.reason
    require(outcome.verdict == "ok", f"The checker does not pass it. {story}")


def attempt(answer: Callable[..., Any], *arguments: Any) -> Any:
    """Call a student's code. It fails the case if it runs anything in the exercise's `FORBIDDEN`.

    >>> attempt(len, "abc")
    3
    """
    names = FORBIDDEN.get()
    ours = tuple(str(PACKAGE / name) for name in names)
    packages = {name for name in names if not (PACKAGE / name).exists()}
    complaints: list[str] = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event != "call" or complaints:
            return
        if frame.f_code.co_filename.startswith(ours):
            complaints.append("This runs the library's own solution, which earns nothing.")
        elif packages and (package := str(frame.f_globals.get("__name__")).partition(".")[0]) in packages:
            complaints.append(f"This lets `{package}` do the work, which earns nothing.")

    require(callable(answer), f"The answer must be a function or a class, not {type(answer).__name__}.")
    previous = sys.getprofile()
    if names:
        sys.setprofile(watch)
    try:
        result = answer(*arguments)
    finally:
        if isinstance(previous, cProfile.Profile):  # As under `%prun`. It is no function that could be set again.
            previous.enable()
        else:
            sys.setprofile(previous)
        if complaints:
            raise Mismatch(f"{complaints[0]} Write the algorithm yourself.")
    RETURNED.get([]).append(result)
    return result


def as_function(answer: object, name: str = "f") -> Function:
    """A verified function from IR text, a module or a function.

    >>> as_function("func @f() { ret }")
    @f
    """
    if isinstance(answer, str):
        answer = files.read(files.source("<answer>", answer), files.READERS[".ir"])
    if not isinstance(answer, (Module, Function)):
        raise Mismatch(f"The answer must be IR text, a module or a function, not {type(answer).__name__}.")
    function = answer[name] if isinstance(answer, Module) else answer
    verify(function.module)
    return function


def _shown(value: object) -> str:
    text = (
        "{" + ", ".join(sorted(map(repr, value))) + "}"
        if isinstance(value, (set, frozenset)) and value
        else repr(value)
    )
    return text[:600]
