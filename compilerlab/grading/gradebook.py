"""Marks by student: which attempt counts for each lab, and what the instructor has changed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from compilerlab.grading.attribution import attribute
from compilerlab.grading.batch import Attempt
from compilerlab.grading.marking import Mark
from compilerlab.grading.overrides import Override
from compilerlab.grading.roster import Roster, Student, id_key
from compilerlab.grading.submissions import Submission
from compilerlab.grading.syllabus import Lesson

_COULD_BE_WORK = (".ipynb", ".py", ".zip", ".json", ".txt")


@dataclass
class Entry:
    """One student's lab."""

    lab: Lesson
    attempt: Attempt | None = None
    marks: list[Mark] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # About more than one exercise.
    given_points: float | None = None  # By the instructor.
    comments: list[str] = field(default_factory=list)

    @property
    def most(self) -> float:
        return float(sum(exercise.points for exercise in self.lab.exercises))

    @property
    def points(self) -> float | None:
        if self.given_points is not None:
            return self.given_points
        points = [mark.points for mark in self.marks if mark.points is not None]
        return round(sum(points), 2) if points else None

    @property
    def to_check(self) -> list[str]:
        reasons = dict.fromkeys([*self.doubts, *(mark.doubt for mark in self.marks if mark.doubt)])
        return list(reasons) if self.given_points is None else []

    @property
    def is_missing(self) -> bool:
        return self.points is None and not self.to_check

    @property
    def is_late(self) -> bool:
        return self.attempt is not None and self.attempt.upload.origin.is_late

    def apply(self, override: Override) -> None:
        self.comments += filter(None, [override.comment])
        if override.points is None:
            return
        if not override.exercise:
            self.given_points = override.points
            return
        marks = self.marks or [Mark(exercise, None, []) for exercise in self.lab.exercises]
        note = "Your instructor set this mark."
        self.marks = [
            mark._replace(points=override.points, notes=[*mark.notes, note], doubt="")
            if mark.exercise.name == override.exercise
            else mark
            for mark in marks
        ]


@dataclass
class Record:
    student: Student
    attempts: list[Attempt]
    entries: dict[int, Entry]
    comments: list[str] = field(default_factory=list)

    @property
    def total(self) -> float:
        return round(sum(entry.points or 0 for entry in self.entries.values()), 2)

    @property
    def most(self) -> float:
        return sum(entry.most for entry in self.entries.values())

    @property
    def refused(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.marked.refusal]

    def to_check(self) -> list[str]:
        reasons = [f"lab {lab}: {reason}" for lab, entry in self.entries.items() for reason in entry.to_check]
        if any(entry.is_missing for entry in self.entries.values()) or not self.entries:
            reasons += [f"{a.marked.file}: {a.marked.status}" for a in self.refused if not a.labs]
        return ["unknown student", *reasons] if self.student.is_unknown else reasons


def compile_records(
    attempts: Sequence[Attempt], labs: Mapping[int, Lesson], roster: Roster | None, overrides: Sequence[Override]
) -> list[Record]:
    def new(student: Student, own: list[Attempt]) -> Record:
        return Record(student, own, {number: _entry(lab, own) for number, lab in labs.items()})

    records = {student: new(student, own) for student, own in attribute(attempts, roster).items()}
    others = {id_key(student.id): student for student in records}
    for override in (override for override in overrides if override.lab is None or override.lab in labs):
        student = roster.with_id(override.student_id) if roster else None
        unknown = Student(override.student_id, is_unknown=roster is not None)
        student = student or others.setdefault(id_key(override.student_id), unknown)
        record = records.setdefault(student, new(student, []))
        if override.lab is None:
            record.comments += filter(None, [override.comment])
        else:
            record.entries[override.lab].apply(override)
    return list(records.values())


def _entry(lab: Lesson, own: list[Attempt]) -> Entry:
    """The latest attempt counts, but a blank one never replaces work, and handing the same in again is not late."""
    attempts = _in_order([attempt for attempt in own if lab.lab in attempt.labs])
    graded = [attempt for attempt in attempts if not attempt.marked.refusal]
    graded = [attempt for attempt in graded if not attempt.marked.is_blank] or graded
    entry = Entry(lab)
    if graded:
        latest = _best_beside(graded[-1], graded, lab)
        copies = [attempt for attempt in graded if _is_same_work(attempt, latest, lab)]
        entry.attempt = counting = min(copies, key=lambda attempt: attempt.upload.origin.is_late)
        entry.marks, entry.doubts = _marks(counting, lab), list(counting.marked.doubts)
        for other in graded:
            is_tied = (other.upload.times, other.upload.origin) == (latest.upload.times, latest.upload.origin)
            if is_tied and not _came_together(other, latest) and _points(other, lab) != _points(latest, lab):
                entry.doubts.append(f"{other.marked.file} and {latest.marked.file} have the same time, but differ")
        attempts = attempts[attempts.index(latest) :]
    for attempt in attempts:
        if attempt.marked.refusal and (not graded or attempt.marked.file.lower().endswith(_COULD_BE_WORK)):
            entry.doubts.append(f"{attempt.marked.file} is {attempt.marked.status}")
    return entry


def _in_order(attempts: list[Attempt]) -> list[Attempt]:
    has_numbers = all(attempt.upload.origin.upload for attempt in attempts)

    def key(attempt: Attempt) -> tuple[int, tuple[float, ...], str]:
        name = re.sub(r"\d+", lambda digits: digits[0].zfill(9), attempt.marked.file.rpartition(".")[0])
        return attempt.upload.origin.upload if has_numbers else 0, attempt.upload.times, name

    return sorted(attempts, key=key)


def _best_beside(attempt: Attempt, others: list[Attempt], lab: Lesson) -> Attempt:
    """A student's whole folder is one attempt. A scratch notebook in it may well be newer than the lab."""
    together = [other for other in reversed(others) if other is attempt or _came_together(other, attempt)]
    return max(together, key=lambda other: sum(points or 0 for points in _points(other, lab)))


def _came_together(one: Attempt, other: Attempt) -> bool:
    return one.upload.workspace is not None and one.upload.workspace == other.upload.workspace


def _marks(attempt: Attempt, lab: Lesson) -> list[Mark]:
    return [mark for mark in attempt.marked.marks if mark.exercise in lab.exercises]


def _points(attempt: Attempt, lab: Lesson) -> list[float | None]:
    return [mark.points for mark in _marks(attempt, lab)]


def _is_same_work(one: Attempt, other: Attempt, lab: Lesson) -> bool:
    first, second = one.upload.submission, other.upload.submission
    assert isinstance(first, Submission) and isinstance(second, Submission)
    is_same_code = (first.code.split(), first.beside) == (second.code.split(), second.beside)
    return is_same_code and _points(one, lab) == _points(other, lab) and one.marked.status == other.marked.status
