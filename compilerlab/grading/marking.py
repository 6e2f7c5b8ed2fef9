"""Marks one submission by one rule: what the check shows after Run All is what the grader gives on those cases.

Run All stops at an error, and the grader goes on to the next cell. Where that leaves an answer unchecked, or cut off
from something that it needs, a second run salvages what it can. Where the result may not be what the student saw,
`doubts.py` says why, and the status asks the instructor to check.
"""

import copy
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from compilerlab.errors import Error
from compilerlab.grading import doubts, isolation, limits
from compilerlab.grading.exercises import Exercise
from compilerlab.grading.isolation import Run
from compilerlab.grading.messages import Job, Mishap, Step, Trial
from compilerlab.grading.results import Failure, Result
from compilerlab.grading.roster import id_key
from compilerlab.grading.submissions import Submission, mentions

GRADED = "graded"
MAX_SECONDS = 540  # For a whole submission. Gradescope's default is 600.
_PATIENCE = 6  # How many times longer a slow statement gets, once it seems that an answer needs it.
_MOST_NOTES = 3


class Mark(NamedTuple):
    """`points` is None if the exercise could not be graded. The notes and the result tell of no hidden case."""

    exercise: Exercise
    points: float | None
    notes: list[str]
    result: Result | None = None
    doubt: str = ""  # Why a person should look at it.


@dataclass
class Marked:
    file: str
    student_id: str = ""  # As the notebook gives it.
    marks: list[Mark] = field(default_factory=list)
    refusal: str = ""  # Why it has no marks.
    doubts: list[str] = field(default_factory=list)  # About all of it.
    is_blank: bool = False

    @property
    def total(self) -> float | None:
        points = [mark.points for mark in self.marks if mark.points is not None]
        return round(sum(points), 2) if points else None

    @property
    def status(self) -> str:
        if self.refusal:
            return f"not graded: {self.refusal}"
        if reasons := dict.fromkeys([*self.doubts, *(mark.doubt for mark in self.marks if mark.doubt)]):
            return f"check: {'; '.join(reasons)}"
        return GRADED


def grade(
    file: str,
    submission: Submission,
    exercises: Sequence[Exercise],
    seconds: float | None = None,
    *,
    own_ids: Sequence[str] = (),
    course_files: Mapping[str, bytes] | None = None,
    on_progress: Callable[[Marked], None] | None = None,
) -> Marked:
    """`own_ids` are those of whoever handed it in, if that is known other than from the notebook."""
    marker = _Marker(file, submission, exercises, tuple(own_ids), {**(course_files or {}), **submission.beside})
    marker.on_progress = on_progress
    marker.run(seconds, seconds or limits.SECONDS)
    if marker.may_need_more_time():
        marker.run(seconds, _PATIENCE * (seconds or limits.SECONDS))
    return marker.marked()


class _Marker:
    def __init__(
        self,
        file: str,
        submission: Submission,
        exercises: Sequence[Exercise],
        own_ids: tuple[str, ...],
        files: Mapping[str, bytes],
    ) -> None:
        self.file, self.submission, self.exercises = file, submission, exercises
        self.own_ids, self.files = own_ids, files
        self.on_progress: Callable[[Marked], None] | None = None
        self._deadline = time.monotonic() + MAX_SECONDS
        self._attempted = {exercise.name for exercise in exercises if submission.has_attempted(exercise)}
        self._run_all, self._salvage = Run(), Run()

    def run(self, seconds: float | None, statement_seconds: float) -> None:
        paths = {exercise.name: exercise.path.resolve() for exercise in self.exercises}
        job = Job(self.submission.name, self.submission.cells, paths, seconds, statement_seconds, self.own_ids)
        halted: dict[Step, Failure] = {}
        has_checks = "check" in self.submission.code
        if has_checks:
            self._run_all = isolation.run(job, self.files, halted, self._deadline, self._on_run_all)
        wanted = {name: path for name, path in paths.items() if self._needs_salvage(name)}
        if wanted or not has_checks:
            starters = tuple((e.name, e.parts["STARTER"].strip()) for e in self.exercises if e.name in wanted)
            job = job._replace(exercises=wanted, is_salvage=True, starters=starters)
            self._salvage = isolation.run(job, self.files, halted, self._deadline, self._on_salvage)

    def _on_run_all(self, run: Run) -> None:
        self._run_all = run
        if self.on_progress:
            self.on_progress(self.marked())

    def _on_salvage(self, run: Run) -> None:
        self._salvage = run
        self._on_run_all(self._run_all)

    def _needs_salvage(self, name: str) -> bool:
        if name not in self._attempted:
            return False
        if not (trial := _counting(_trials_of(name, self._run_all))):
            return True
        was_cut_short = any(mishap.cut_short for mishap in self._run_all.mishaps)
        return was_cut_short and trial.share < 1 and not doubts.is_as_saved(trial, self.submission)

    def may_need_more_time(self) -> bool:
        return any(
            mishap.kind == "stopped"
            for name in self._attempted
            for mishap in doubts.suspects(self._chosen(name)[0], self._mishaps(), self.submission)
        )

    def _chosen(self, name: str) -> tuple[Trial | None, list[Trial]]:
        """The trial that counts, and all those of its run."""
        runs = [_trials_of(name, run) for run in (self._run_all, self._salvage)]
        found = [(trial, trials) for trials in runs if (trial := _counting(trials))]
        return max(found, key=lambda pair: pair[0].share) if found else (None, [])

    def _mishaps(self) -> list[Mishap]:
        distinct = {(m.cell.number, m.text): m for m in [*self._salvage.mishaps, *self._run_all.mishaps]}
        return sorted(distinct.values(), key=lambda mishap: (mishap.cell.number, mishap.line))

    def marked(self) -> Marked:
        trials = [*self._run_all.trials, *self._salvage.trials]
        trouble = self._run_all.trouble or self._salvage.trouble
        if trouble and not trials:
            raise Error(f"it could not be run to its end. {trouble}")
        student_id = self._run_all.student_id or self._salvage.student_id
        if not student_id and not self.own_ids:
            student_id = next((trial.student_id for trial in trials if trial.student_id), "")
        marked = Marked(self.file, student_id, is_blank=not self._attempted)
        if marked.is_blank and not student_id:
            marked.doubts.append("it has no student id and no answer, so it may have been handed in unsaved")
            marked.marks = [Mark(exercise, None, []) for exercise in self.exercises]
            return marked
        marked.marks = [self._mark(exercise, student_id) for exercise in self.exercises]
        if trouble and any(mark.points != mark.exercise.points for mark in marked.marks):
            marked.doubts.append(f"it could not be run to its end. {trouble}")
        return marked

    def _mark(self, exercise: Exercise, student_id: str) -> Mark:
        name = exercise.name
        trial, trials = self._chosen(name)
        if exercise.is_personal and not (student_id or self.own_ids):
            doubt = "no student id, so the questions that vary are not graded"
            return Mark(exercise, None, ["This cannot be graded without your `student_id`."], doubt=doubt)
        notes = [] if trial and trial.share == 1 else self._notes_on_mishaps(name)
        doubt = ""
        if name in self._attempted:
            doubt = doubts.about(exercise, trial, trials, self._mishaps(), self.submission)
        if trial is None:
            notes = notes or [f"No answer named `{name}` was found, other than the starter."]
            return Mark(exercise, 0, notes, doubt=doubt)
        if trial.hidden:
            notes.append(f"{trial.hidden.count(None)} of {len(trial.hidden)} hidden cases pass.")
        if exercise.is_personal and id_key(trial.student_id) != id_key(student_id) and name in self._attempted:
            given = f"`{student_id}`" if student_id else "blank"
            notes.append(f"This is marked on the question for `{trial.student_id}`, but your `student_id` is {given}.")
            if trial.share < 1 or not self.own_ids:
                doubt = f"`student_id` is {given}, but the question marked is that of `{trial.student_id}`"
        own = copy.copy(exercise)
        own.student_id = trial.student_id
        return Mark(exercise, round(exercise.points * trial.share, 2), notes, own.result(trial.visible), doubt)

    def _notes_on_mishaps(self, name: str) -> list[str]:
        notes = []
        suspects = doubts.suspects(None, self._mishaps(), self.submission) if name in self._attempted else []
        for mishap in self._mishaps():
            is_its_check = ".check(" in mishap.text and mishap.kind != "syntax"
            if mishap in suspects or (mentions(mishap.cell.source, name) and not is_its_check):
                place = f"Line {mishap.line} of code cell {mishap.cell.number}"
                line = mishap.text.partition("\n")[0][:120].replace("`", "'")
                what = "has a syntax error:" if mishap.kind == "syntax" else "did not finish."
                notes.append(f"{place}{f', `{line}`,' if line else ''} {what} {mishap.message}")
        return notes[:_MOST_NOTES]


def _trials_of(name: str, run: Run) -> list[Trial]:
    return [trial for trial in run.trials if trial.exercise == name]


def _counting(trials: list[Trial]) -> Trial | None:
    """The check that shows most, and the last of those. With no check, the last answer that was given the name."""
    if checked := [trial for trial in reversed(trials) if trial.occasion != "no check"]:
        return max(checked, key=lambda trial: (trial.visible.count(None), trial.occasion == "its check"))
    latest = [trial for trial in trials if trial.version == trials[-1].version]
    return max(latest, key=lambda trial: trial.share, default=None)
