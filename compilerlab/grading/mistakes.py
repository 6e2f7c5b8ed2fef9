"""Words an exception for the student whose answer led to it, with the line of theirs that it came from."""

import linecache
import reprlib
import sysconfig
import traceback
from pathlib import Path

from compilerlab.errors import Error
from compilerlab.grading.judging import PACKAGE, Mismatch
from compilerlab.grading.limits import Stopped
from compilerlab.grading.results import Cause, Failure

_LIBRARIES = (f"{PACKAGE}", "<frozen ", *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))
_FORGOTTEN_RETURN = "Your function returned `None`. Is a `return` missing?"


def explain(error: BaseException, exercise: Path, answer: object, returned: list[object]) -> Failure:
    """`returned` has what each finished call of the answer gave back."""
    lines = _students_lines(error, exercise)
    place = _place(*lines[-1]) if lines else ""
    gave_none = bool(returned) and returned[-1] is None
    if isinstance(error, Mismatch):
        advice = f" {_FORGOTTEN_RETURN}" if gave_none and error.actual == "None" else ""
        return Failure(error.message + advice, error.expected, error.actual, place)
    if isinstance(error, Stopped):
        return Failure(str(error), place=place, cause="stopped")
    if isinstance(error, Error):
        if (location := error.location) and location.source.name == "<answer>":
            place = f"Line {location.line} of your text:\n{location.excerpt()}"
        return Failure(error.message, place=place, cause="missing" if cause_of(error) == "missing" else "wrong")
    if lines or (not returned and _passed_through(error, "attempt")):
        return _raised(error, place)
    # None of the student's code was running, so the judge tripped over what it was given.
    if gave_none or (not returned and "NoneType" in str(error) and callable(answer)):
        return Failure(_FORGOTTEN_RETURN)
    subject, value = ("What your function returned", returned[-1]) if returned else ("The answer", answer)
    shown = f"`{type(value).__name__}`: `{reprlib.repr(value)}`"
    return Failure(f"{subject} is not of the form that the exercise asks for. It is of type {shown}.")


def summary(error: BaseException) -> str:
    text = error.message if isinstance(error, Error) else str(error)
    return f"{type(error).__name__}: {text}"[:300].removesuffix(": ")


def cause_of(error: BaseException) -> Cause:
    if isinstance(error, Stopped):
        return "stopped"
    # `cl.load` reports a file that is not there as an `Error`, which keeps the first exception as its context.
    first = error.__context__ if isinstance(error, Error) else error
    return "missing" if isinstance(first, (ImportError, OSError)) else "raised"


def _raised(error: BaseException, place: str) -> Failure:
    if isinstance(error, NotImplementedError):
        return Failure("There is no answer yet: it still raises `NotImplementedError`.", place=place)
    return Failure(f"It raised {summary(error)}", place=place, cause=cause_of(error))


def _students_lines(error: BaseException, exercise: Path) -> list[tuple[str, int, str]]:
    """The file, line and function of each of their calls that was running, outermost first."""
    calls = [(f.f_code.co_filename, line, f.f_code.co_name) for f, line in traceback.walk_tb(error.__traceback__)]
    return [call for call in calls if not call[0].startswith(_LIBRARIES) and call[0] != str(exercise)]


def _passed_through(error: BaseException, function: str) -> bool:
    return any(frame.f_code.co_name == function for frame, _ in traceback.walk_tb(error.__traceback__))


def _place(file: str, line: int, function: str) -> str:
    name = Path(file).name
    is_module = name.endswith(".py") and name.removesuffix(".py").isidentifier()  # A cell's file has a number.
    inside = f", in {function}" if function.isidentifier() else ""
    text = linecache.getline(file, line or 0).strip()[:200]
    return f"Line {line} of {name if is_module else 'its cell'}{inside}:\n  {text}".removesuffix(":\n  ")
