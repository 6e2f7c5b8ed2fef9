"""The instructor's own marks and comments. The grader starts this file, and from then on only reads it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from compilerlab.errors import Error, suggestion
from compilerlab.grading import tables
from compilerlab.grading.roster import id_key
from compilerlab.grading.syllabus import Lesson

FILE_NAME = "overrides.csv"
HEADER = ["student id", "lab", "points", "comment"]


class Override(NamedTuple):
    student_id: str
    lab: int | None  # None for a comment on the whole term.
    exercise: str  # Empty if it is about the whole lab.
    points: float | None
    comment: str


def read(path: Path, labs: Mapping[int, Lesson]) -> list[Override]:
    if not path.exists():
        return []
    table = tables.read(path, HEADER.__contains__)
    if any(map(any, table.rows)) and (missing := [heading for heading in HEADER if heading not in table.header]):
        raise Error(f"{path} has no column `{missing[0]}`")
    overrides: list[Override] = []
    marks: dict[tuple[str, int | None, str], float] = {}
    for index, row in table.body():
        try:
            if any(row[len(table.header) :]):
                raise Error("it has more cells than the header; put text that has a comma in quotes")
            override = _override([row[table.header.index(heading)] for heading in HEADER], labs)
        except Error as error:
            raise table.complaint(index, error.message) from None
        if override.points is not None:
            key = id_key(override.student_id), override.lab, override.exercise
            if marks.setdefault(key, override.points) != override.points:
                raise table.complaint(index, f"an earlier row gives {marks[key]:g} points for the same work")
        overrides.append(override)
    return overrides


def _override(cells: list[str], labs: Mapping[int, Lesson]) -> Override:
    student_id, what, points, comment = cells
    if not student_id:
        raise Error("it has no student id")
    exercises = {exercise.name: exercise for lab in labs.values() for exercise in lab.exercises}
    if numbered := re.fullmatch(r"(?:lab[- ]*)?(\d{1,4})(\.0+)?", what, re.IGNORECASE):
        if (lab := int(numbered[1])) not in labs:
            raise Error(f"there is no lab {lab}")
        name, most = "", sum(exercise.points for exercise in labs[lab].exercises)
    elif (name := what if what in exercises else what.lower()) in exercises:
        lab, most = exercises[name].lesson, exercises[name].points
    elif what or points:
        raise Error(f"`{what}` is neither a lab's number nor an exercise's name{suggestion(what, list(exercises))}")
    else:
        return Override(student_id, None, "", None, comment)
    value = tables.number(points)
    if points and (value is None or value > 2 * most):  # There is room for a bonus, but not for a percentage.
        raise Error(f"`{points}` is not a number of points out of {most:g}")
    return Override(student_id, lab, name, value, comment)
