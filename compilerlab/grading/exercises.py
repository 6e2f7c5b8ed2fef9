"""An exercise is one Python file. The student's notebook, its check, the tests and the grading all come from it."""

import random
import runpy
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from compilerlab.draw.diagram import escape
from compilerlab.draw.pages import function_html, prose
from compilerlab.errors import Error, suggestion
from compilerlab.grading.judging import FORBIDDEN, PACKAGE, Mismatch, require
from compilerlab.ir.functions import Function

PRIVATE = "\n# Private"  # Nothing from this line on is handed to students.
_REQUIRED = ("LESSON", "MINUTES", "POINTS", "STARTER", "HINTS", "judge")


def course_folder() -> Path:
    """A wheel carries the exercises inside the package. In a checkout they lie beside it."""
    return PACKAGE / "exercises" if (PACKAGE / "exercises").is_dir() else PACKAGE.parent / "exercises"


class Failure(NamedTuple):
    message: str
    expected: str = ""
    actual: str = ""


@dataclass(frozen=True, repr=False)
class Result:
    """How an answer did on some cases. `failure` is about `case`, the smallest that it failed."""

    passed: int
    total: int
    failure: Failure | None = None
    case: Any = None

    def __repr__(self) -> str:
        lines = [f"{'✗' if self.failure else '✓'} {self.passed} of {self.total} visible cases pass."]
        if self.failure:
            lines += [f"The smallest that fails: {self.case}", self.failure.message]
            if self.failure.expected:
                lines += [f"Expected: {self.failure.expected}", f"Actual: {self.failure.actual}"]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        page = f"<p><b>{escape(repr(self).splitlines()[0])}</b></p>"
        if self.failure:
            page += f"<p>The smallest that fails:</p>{case_html(self.case)}<p>{prose(self.failure.message)}</p>"
            if self.failure.expected:
                values = f"Expected: {self.failure.expected}\nActual:   {self.failure.actual}"
                page += f"<pre>{escape(values)}</pre>"
        return page


def case_html(case: Any) -> str:
    return function_html(case) if isinstance(case, Function) else f"<pre>{escape(str(case))}</pre>"


class Exercise:
    """Its name is its file's, and is also the name that a student gives their answer.

    >>> import compilerlab as cl
    >>> cl.exercise("dominators").points
    4
    """

    def __init__(self, path: Path, student_id: str = "") -> None:
        self.path, self.name, self.student_id = path, path.stem, str(student_id).strip()
        try:
            self.parts = runpy.run_path(str(path))
        except Exception as error:
            raise Error(f"the exercise {path} does not load: {type(error).__name__}: {error}") from None
        if missing := [name for name in ("__doc__", *_REQUIRED) if self.parts.get(name) is None]:
            raise Error(f"the exercise {path} has no {' and no '.join(missing)}")
        self.title, _, self.statement = self.parts["__doc__"].strip().partition("\n")
        self.lesson, self.points = int(self.parts["LESSON"]), self.parts["POINTS"]
        self.is_personal = "question" in self.parts
        self._hints = 0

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
        token = FORBIDDEN.set(tuple(self.parts.get("FORBIDDEN", ())))
        try:
            require(answer is not None and answer is not Ellipsis, "There is no answer yet.")
            self.parts["judge"](answer, case)
        except Mismatch as mismatch:
            return Failure(mismatch.message, mismatch.expected, mismatch.actual)
        except Error as error:
            return Failure(error.message)
        except (Exception, SystemExit) as error:
            return Failure(f"It raised {traceback.format_exception_only(error)[-1].strip()[:300]}")
        finally:
            FORBIDDEN.reset(token)
        return None

    def check(self, answer: object) -> Result:
        """Try an answer on the visible cases."""
        self._require_id()
        return self.result([self.judge(answer, case) for case in self.cases()])

    def result(self, failures: Sequence[Failure | None]) -> Result:
        failed = [(failure, case) for failure, case in zip(failures, self.cases(), strict=True) if failure]
        smallest = min(failed, key=lambda pair: len(str(pair[1])), default=(None, None))
        return Result(len(failures) - len(failed), len(failures), *smallest)

    def hint(self) -> None:
        """Print the hints so far, with one more each time."""
        self._hints += 1
        print("\n".join(f"{n}. {hint}" for n, hint in enumerate(self.parts["HINTS"][: self._hints], 1)))

    def _require_id(self) -> None:
        if self.is_personal and not self.student_id:
            raise Error("this question is different for each student, so set `student_id` at the top first")

    def __repr__(self) -> str:
        question = f"\n\n{self.cases()[0]}" if self.is_personal and self.student_id else ""
        return f"{self.title}\n{self.statement}{question}"

    def _repr_html_(self) -> str:
        if not self.is_personal:
            return f"<p><b>{escape(self.title)}</b></p><p>{prose(self.statement)}</p>"
        return (
            case_html(self.cases()[0])
            if self.student_id
            else "<p>Set <code>student_id</code> to see your question.</p>"
        )


def paths_in(folder: Path | None) -> dict[str, Path]:
    if not (found := sorted((folder or course_folder()).glob("[!_.]*.py"))):
        raise Error(f"there is no exercise in {folder}")
    return {path.stem: path for path in found}


def find(name: str, student_id: str = "") -> Exercise:
    """A handout's own copy comes first, so that an instructor's exercises are found too."""
    paths = paths_in(None) | {path.stem: path for path in Path("exercises").glob("*.py")}
    if name not in paths:
        raise Error(f"there is no exercise `{name}`{suggestion(name, list(paths)) or '; there is ' + ', '.join(paths)}")
    return Exercise(paths[name], student_id)


def all_in(folder: Path | None) -> list[Exercise]:
    return sorted(map(Exercise, paths_in(folder).values()), key=lambda e: (e.lesson, e.parts["MINUTES"], e.name))
