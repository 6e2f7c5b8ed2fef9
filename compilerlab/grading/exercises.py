"""An exercise is one Python file. The student's notebook, its check, the tests and the grading all come from it."""

import builtins
import inspect
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from compilerlab import files
from compilerlab.errors import Error, suggestion
from compilerlab.grading import limits
from compilerlab.grading.judging import FORBIDDEN, PACKAGE, RETURNED, Mismatch, require
from compilerlab.grading.mistakes import explain, summary
from compilerlab.grading.predictions import line_that_computes
from compilerlab.grading.results import Failure, Result, case_html

_PRIVATE = re.compile(r"^# Private", re.MULTILINE)  # Nothing from this line on is handed to students.
_REQUIRED = ("LESSON", "MINUTES", "POINTS", "STARTER", "HINTS", "judge")
_PLAIN = (int, float, str, tuple, list, dict, set, frozenset)  # Such a case does not say what it is.

# While a notebook is being graded, these make the exercises that it is given, from a student's id.
STAND_INS: dict[str, Callable[[str], "Exercise"]] = {}
_hints_given = Counter[str]()  # By exercise. Each `cl.exercise(name)` is a new object.


def course_folder() -> Path:
    """A wheel carries the exercises inside the package. In a checkout they lie beside it."""
    return PACKAGE / "exercises" if (PACKAGE / "exercises").is_dir() else PACKAGE.parent / "exercises"


def public_part(path: Path) -> str:
    return _PRIVATE.split(files.read_source(path).text)[0].rstrip() + "\n"


class _Withheld(Exception):
    """The judge asked for the right answer, which this copy of the exercise does not have."""


class Exercise:
    """Its name is its file's, and is also the name that a student gives their answer.

    >>> import compilerlab as cl
    >>> cl.exercise("dominators").points
    4
    """

    def __init__(self, path: Path, student_id: str = "") -> None:
        self.path, self.name, self.student_id = path, path.stem, str(student_id).strip()
        self.parts = _load(path)
        self.title, _, self.statement = self.parts["__doc__"].strip().partition("\n")
        self.lesson, self.points = int(self.parts["LESSON"]), self.parts["POINTS"]
        self.seconds: float = self.parts.get("SECONDS", limits.SECONDS)
        self.is_personal = "question" in self.parts
        if self.is_personal:
            self.parts.setdefault("right_answer", self._private_right_answer)

    def cases(self, *, hidden: bool = False) -> Sequence[Any]:
        """A question that varies has one case, which depends on nothing but the student's id."""
        if self.is_personal:
            return (
                [] if hidden else [self.parts["question"](random.Random(f"{self.name}/{self.student_id.casefold()}"))]
            )
        return self._hidden if hidden else self._visible

    @cached_property
    def _visible(self) -> list[Any]:
        return list(self.parts["VISIBLE"])

    @cached_property
    def _hidden(self) -> list[Any]:
        return list(self.parts["hidden"](random.Random(self.name))) if "hidden" in self.parts else []

    def judge(self, answer: object, case: Any) -> Failure | None:
        """Every rule that can cost marks is here, where both the check and the grader meet it."""
        returned: list[object] = []
        forbidden, recording = FORBIDDEN.set(tuple(self.parts.get("FORBIDDEN", ()))), RETURNED.set(returned)
        try:
            require(answer is not None and answer is not Ellipsis, "There is no answer yet.")
            if self.is_personal and (line := line_that_computes(self.name, answer)):
                message = "A prediction that the library computes earns nothing. Work it out, and write it down."
                return Failure(message, place=line[:300])
            with _nobody_to_ask(), limits.Limit(self.seconds):
                self.parts["judge"](answer, case)
        except _Withheld:
            return Failure("", cause="withheld")
        except (Exception, SystemExit, limits.Stopped) as error:
            return explain(error, self.path, answer, returned)
        finally:
            FORBIDDEN.reset(forbidden)
            RETURNED.reset(recording)
        return None

    def check(self, answer: object) -> Result:
        """Try an answer on the visible cases."""
        self._require_id()
        return self.result([self.judge(answer, case) for case in self.cases()])

    def result(self, failures: Sequence[Failure | None]) -> Result:
        failed = [(failure, case) for failure, case in zip(failures, self.cases(), strict=True) if failure]
        if not failed:
            return Result(len(failures), len(failures))
        failure, case = min(failed, key=lambda pair: len(str(pair[1])))
        if failure.cause == "withheld":
            return Result(0, 0)
        return Result(len(failures) - len(failed), len(failures), failure, case, self._label(case))

    def hint(self) -> None:
        """Print the hints so far, with one more each time."""
        _hints_given[self.name] += 1
        hints = self.parts["HINTS"]
        shown = hints[: _hints_given[self.name]]
        print("\n".join(f"{number}. {hint}" for number, hint in enumerate(shown, 1)))
        print("Run this again for another hint." if len(shown) < len(hints) else "There are no more hints.")

    def _label(self, case: Any) -> str:
        """A bare value is called what the judge calls it."""
        names = list(inspect.signature(self.parts["judge"]).parameters)
        return f"{names[1]} = " if type(case) in _PLAIN and names[1:] and "\n" not in str(case) else ""

    def _private_right_answer(self, question: Any) -> Any:
        """A handout lacks it. The package has its own exercises whole, so the check of those can still tell."""
        ours = course_folder() / self.path.name
        if ours.is_file() and public_part(ours) == public_part(self.path) and "right_answer" in (parts := _load(ours)):
            return parts["right_answer"](question)
        raise _Withheld

    def _require_id(self) -> None:
        if self.is_personal and not self.student_id:
            raise Error("this question is different for each student, so set `student_id` at the top first")

    def __repr__(self) -> str:
        question = f"\n\n{self.cases()[0]}" if self.is_personal and self.student_id else ""
        return f"{self.title}\n{self.statement}{question}"

    def _repr_markdown_(self) -> str | None:
        return None if self.is_personal else f"**{self.title}**\n{self.statement}"

    def _repr_html_(self) -> str | None:
        if not self.is_personal:
            return None
        if not self.student_id:
            return "<p>Set <code>student_id</code> to see your question.</p>"
        return case_html(self.cases()[0])


def _load(path: Path) -> dict[str, Any]:
    module = sys.modules[f"exercise:{path.stem}"] = ModuleType(f"exercise:{path.stem}")  # `dataclass` looks it up.
    parts = vars(module)
    parts["__file__"] = str(path)
    text = files.read_source(path).text
    try:
        exec(compile(text, path, "exec"), parts)
    except Exception as error:
        raise Error(f"the exercise {path} does not load: {summary(error)}") from None
    needed = ("__doc__", *_REQUIRED, "question" if "question" in parts else "VISIBLE")
    if missing := [name.replace("__doc__", "docstring") for name in needed if parts.get(name) is None]:
        raise Error(f"the exercise {path} has no {' and no '.join(missing)}")
    for name in ("LESSON", "MINUTES", "POINTS", "SECONDS"):
        if not isinstance(parts.get(name, 0), (int, float)) and not (name == "LESSON" and str(parts[name]).isdigit()):
            raise Error(f"in the exercise {path}, {name} must be a number")
    return parts


@contextmanager
def _nobody_to_ask() -> Iterator[None]:
    def refuse(*_: object) -> str:
        raise Mismatch("It asks for input, but nobody will be there to type when it is graded.")

    usual, builtins.input = builtins.input, refuse
    try:
        yield
    finally:
        builtins.input = usual


def paths_in(folder: Path | None) -> dict[str, Path]:
    if not (found := sorted((folder or course_folder()).glob("[!_.]*.py"))):
        raise Error(f"there is no exercise in {folder}")
    return {path.stem: path for path in found}


def find(name: str, student_id: str = "") -> Exercise:
    """A handout's own copy comes first, so that an instructor's exercises are found too."""
    if name in STAND_INS:
        return STAND_INS[name](student_id)
    paths = paths_in(None) | {path.stem: path for path in Path("exercises").glob("*.py")}
    if name not in paths:
        raise Error(f"there is no exercise `{name}`{suggestion(name, list(paths)) or '; there is ' + ', '.join(paths)}")
    return Exercise(paths[name], student_id)


def all_in(folder: Path | None) -> list[Exercise]:
    return sorted(map(Exercise, paths_in(folder).values()), key=lambda e: (e.lesson, e.parts["MINUTES"], e.name))
