"""What passes between the grader and the process that runs one notebook."""

from collections.abc import Hashable
from pathlib import Path
from typing import Literal, NamedTuple

from compilerlab.grading.results import Failure
from compilerlab.grading.submissions import Cell

Step = Hashable  # Names one statement of the notebook, or one case, alike in every run.


class Job(NamedTuple):
    notebook: str
    cells: list[Cell]
    exercises: dict[str, Path]
    seconds: float | None  # For one case, if not the usual.
    statement_seconds: float
    own_ids: tuple[str, ...]  # The student's, if we know who handed it in. A question is always for one of these.
    is_salvage: bool = False  # Go on after every error, and look for answers that were never checked.
    starters: tuple[tuple[str, str], ...] = ()  # For a salvage, with each exercise's name.


class Beginning(NamedTuple):
    """Whatever goes wrong from now on is this step's doing. Without a step, it is the grader's."""

    step: Step | None
    seconds: float
    memory: int


class Halted(NamedTuple):
    """A step met a limit, so no later run tries it again."""

    step: Step
    failure: Failure


class Named(NamedTuple):
    student_id: str


class Trial(NamedTuple):
    """One answer on all of an exercise's cases."""

    exercise: str
    student_id: str
    visible: list[Failure | None]
    hidden: list[Failure | None]
    occasion: Literal["its check", "another check", "no check"]  # "Its check" is given the exercise's own name.
    version: int = 0  # How often that name had been given a new value.

    @property
    def share(self) -> float:
        return [*self.visible, *self.hidden].count(None) / (len(self.visible) + len(self.hidden))


class Mishap(NamedTuple):
    """A statement that did not finish, or a cell that could not be read."""

    cell: Cell
    line: int
    text: str  # Of the statement, or of the line that could not be read.
    names: frozenset[str]
    message: str
    kind: Literal["syntax", "raised", "crashed", "missing", "stopped"]
    cut_short: bool = False  # There was more in the cell, which was not run.
