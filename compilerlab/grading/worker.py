"""Runs one notebook from top to bottom, in a process of its own, and marks each answer when its check is called.

So the grader sees the very answer that the check sees after Run All, among the same helpers.
"""

import ast
import gc
import math
import multiprocessing
import os
import random
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from compilerlab.grading import exercises
from compilerlab.grading.exercises import Exercise
from compilerlab.grading.limits import Limit, memory_in_use
from compilerlab.grading.messages import Beginning, Halted, Job, Named, Step, Trial
from compilerlab.grading.results import Failure, Result
from compilerlab.grading.roster import id_key
from compilerlab.grading.shell import GradingShell

_PRIVATE_PARTS = ("SOLUTION", "WRONG", "hidden", "right_answer")
_prepared: dict[tuple[Path, bytes], tuple[Exercise, list[Any]]] = {}


def work(job: Job, halted: Mapping[Step, Failure], scratch: Path, sender: Connection) -> None:
    if hasattr(os, "setsid"):
        os.setsid()  # So that whatever the notebook starts can be ended with it.
    sender.send(os.getpid())
    gc.freeze()  # A collection would touch, and so copy, every page that we share with the process that forked us.
    _settle_in(job, scratch)
    Worker(job, halted, GradingShell.start(scratch / "home"), sender).run()


def _settle_in(job: Job, scratch: Path) -> None:
    os.chdir(scratch / "course")
    sys.path.insert(0, "")
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(scratch / "home")))
    os.environ.update(
        JPY_SESSION_NAME=job.notebook, MPLBACKEND="Agg", PIP_NO_INDEX="1", PIP_DRY_RUN="1", UV_OFFLINE="1"
    )
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):  # So `input()` meets the end of its file, and output costs nothing.
        os.dup2(nothing, descriptor)
    sys.stdout = sys.stderr = os.fdopen(nothing, "w", encoding="utf-8", errors="replace")
    if "fork" in multiprocessing.get_all_start_methods():  # No other way can run a function that a cell defines.
        multiprocessing.set_start_method("fork", force=True)
    random.seed(0)  # A regrade gives the same marks.


def prepare(path: Path) -> None:
    """Load an exercise and make its cases before workers are forked, so that each has a fresh copy for nothing."""
    exercise = Exercise(path)
    _prepared[path, path.read_bytes()] = exercise, list(exercise.cases(hidden=True))


class StandIn(Exercise):
    """What `cl.exercise` gives a notebook that is being graded. It looks like the handout's, and reports its checks."""

    def __init__(self, worker: "Worker", path: Path, student_id: str) -> None:
        with worker.housekeeping():
            key = path, path.read_bytes()
            whole, self._unused_hidden = _prepared.pop(key) if key in _prepared else (Exercise(path), [])
        vars(self).update({name: value for name, value in vars(whole).items() if name != "_hidden"})
        self._worker, self._make_hidden, self.student_id = worker, whole.parts.get("hidden"), str(student_id).strip()
        self.parts = {name: part for name, part in whole.parts.items() if name not in _PRIVATE_PARTS}
        if seconds := worker.job.seconds:
            self.seconds = max(seconds, self.parts.get("SECONDS", 0))

    def check(self, answer: object) -> Result:
        self._require_id()
        return self.result(self._worker.try_out(self, answer, is_checked=True))

    def hidden_cases(self) -> list[Any]:
        """New ones each time, since an answer may have changed the last."""
        cases, self._unused_hidden = self._unused_hidden, []
        if cases or self.is_personal or not self._make_hidden:
            return cases
        return list(self._make_hidden(random.Random(self.name)))


class Worker:
    def __init__(self, job: Job, halted: Mapping[Step, Failure], shell: GradingShell, sender: Connection) -> None:
        self.job, self.halted, self.shell, self.send = job, halted, shell, sender.send
        self._student_id = ""
        self._now: tuple[Step | None, float] = None, 0
        self._trials = Counter[str]()
        self._best: dict[str, Trial] = {}
        self._answers: dict[str, list[object]] = {name: [] for name in job.exercises}  # Each value of that name.
        self._starters: dict[str, object] = {}
        shell.halted, shell.watching, shell.report = halted, self._statement, self.send
        for name, path in job.exercises.items():
            exercises.STAND_INS[name] = partial(StandIn, self, path)

    def run(self) -> None:
        if not self.job.notebook.endswith(".ipynb"):
            self.shell.user_ns["__file__"] = self.job.notebook
        if self.job.is_salvage:
            self._run_starters()
        for cell in self.job.cells:
            self.shell.run_notebook_cell(cell)
            self._after_a_cell()
        if self.job.is_salvage:
            for attempt in (1, 2):
                waiting, self.shell.too_early = self.shell.too_early, []
                for number, cell in enumerate(waiting):
                    self.shell.run_notebook_cell(cell, -(2 * number + attempt), cell.source)
            self._after_a_cell()
        for name in self.job.exercises:
            self._look_at_the_end(name)

    def _run_starters(self) -> None:
        """What a starter gives is there even if its cell has gone, and a copy of it never hides a real answer."""
        ignored = set()
        for name, starter in self.job.starters:
            self.shell.run_cell(starter)
            self._starters[name] = self.shell.user_ns.get(name)
            statements = ast.parse(self.shell.transform_cell(starter)).body
            ignored |= {ast.dump(statement) for statement in statements if name in ast.unparse(statement)}
        self.shell.is_salvage, self.shell.ignored = True, frozenset(ignored)

    def _after_a_cell(self) -> None:
        given = self.shell.user_ns.get("student_id")
        if isinstance(given, (str, int)) and str(given).strip() not in ("", self._student_id):
            self._student_id = str(given).strip()
            self.send(Named(self._student_id))
        for name in self.job.exercises:
            if self._has_new_answer(name) and self.job.is_salvage:
                self._try_by_name(name)

    def _has_new_answer(self, name: str) -> bool:
        answer, answers = self.shell.user_ns.get(name), self._answers[name]
        if answer is self._starters.get(name) or (answers and answer is answers[-1]):
            return False
        answers.append(answer)
        return True

    def _look_at_the_end(self, name: str) -> None:
        """A helper may have come after the answer, or the answer after its check."""
        best, count = self._best.get(name), len(self._answers[name])
        if self.job.is_salvage:
            may_do_better = best.share < 1 if best else count > 0
        else:
            may_do_better = best is not None and best.share < 1 and best.version < count
        if may_do_better:
            self._try_by_name(name)

    def _try_by_name(self, name: str) -> None:
        exercise = StandIn(self, self.job.exercises[name], self._student_id)
        if self._student_id or self.job.own_ids or not exercise.is_personal:
            self.try_out(exercise, self.shell.user_ns.get(name), is_checked=False)

    def try_out(self, exercise: StandIn, answer: object, *, is_checked: bool) -> list[Failure | None]:
        name, own_ids = exercise.name, self.job.own_ids
        if exercise.is_personal and own_ids and id_key(exercise.student_id) not in map(id_key, own_ids):
            exercise = StandIn(self, exercise.path, own_ids[0])
        is_named = self.shell.user_ns.get(name, self) is answer
        self._has_new_answer(name)
        self._trials[name] += 1
        with self.housekeeping():
            visible = self._judge(exercise, answer, "visible", list(exercise.cases()))
            hidden = self._judge(exercise, answer, "hidden", exercise.hidden_cases())
        if name not in self._starters or answer is not self._starters[name]:
            trial = Trial(name, exercise.student_id, visible, hidden, "no check", len(self._answers[name]))
            if is_checked:
                trial = trial._replace(occasion="its check" if is_named else "another check")
            self._best[name] = max(trial, self._best.get(name, trial), key=lambda one: one.share)
            self.send(trial)
        return visible

    def _judge(self, exercise: Exercise, answer: object, kind: str, cases: list[Any]) -> list[Failure | None]:
        failures = []
        for number, case in enumerate(cases):
            step = (exercise.name, self.job.is_salvage, self._trials[exercise.name], kind, number)
            if not (failure := self.halted.get(step)):
                with self._doing(step, exercise.seconds):
                    failure = exercise.judge(answer, case)
                if failure and failure.cause == "stopped":
                    self.send(Halted(step, failure))
            failures.append(failure)
        return failures

    @contextmanager
    def _doing(self, step: Step | None, seconds: float) -> Iterator[None]:
        before, self._now = self._now, (step, seconds)
        self.send(Beginning(step, seconds, memory_in_use()))
        try:
            yield
        finally:
            self._now = before
            self.send(Beginning(*before, memory_in_use()))

    @contextmanager
    def housekeeping(self) -> Iterator[None]:
        """The grader's own work is not charged to the statement that set it off."""
        with Limit(math.inf, math.inf), self._doing(None, 0):
            yield

    @contextmanager
    def _statement(self, step: Step) -> Iterator[None]:
        """A statement that was stopped may have left anything behind, so the notebook is run afresh without it."""

        def give_up(verdict: str) -> None:
            self.send(Halted(step, Failure(verdict, cause="stopped")))
            os._exit(0)

        with self._doing(step, self.job.statement_seconds), Limit(self.job.statement_seconds, on_excess=give_up):
            yield
