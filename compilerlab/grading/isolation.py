"""Runs a student's code in a process of its own. This guards against accidents; it is not a sandbox.

The child says what it is about to do before it does it. If it then hangs, grows or dies, the parent marks
that one thing as failed, and starts another child on the rest.
"""

import contextlib
import multiprocessing
import os
import tempfile
import time
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from compilerlab.grading.exercises import Exercise
from compilerlab.grading.results import Failure

MAX_MEMORY = 2**30
_STARTUP_SECONDS = 120

Task = tuple[str, str, int]  # An exercise, then "setup", "visible" or "hidden", then a number.


class Job(NamedTuple):
    path: Path
    student_id: str
    program: list[str]


def _context() -> Any:
    """Where it can, a server imports the library once and forks for each submission."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["compilerlab.cli", __name__, "compilerlab.mini.lowering.functions"])
    return context


def run(jobs: list[Job], seconds: float) -> dict[Task, Failure | None]:
    """The outcome of each case, and of each statement of the setup that failed."""
    outcomes: dict[Task, Failure | None] = {}
    context, task = _context(), None
    while True:
        receiver, sender = context.Pipe(duplex=False)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, receiver:
            child = context.Process(target=_work, args=(jobs, set(outcomes), folder, sender))
            child.start()
            sender.close()
            try:
                task = None
                for message in _listen(receiver, child.pid, seconds):
                    if message is None:
                        return outcomes
                    task = message[0] if len(message) == 1 else None
                    outcomes |= {message[0]: message[1]} if task is None else {}
            except _Stopped as stopped:
                if task is None:
                    raise RuntimeError(f"the grader's process failed between cases: {stopped}") from None
                outcomes[task] = Failure(str(stopped))
            finally:
                with contextlib.suppress(psutil.Error):
                    for process in psutil.Process(child.pid).children(recursive=True):
                        process.kill()
                child.kill()
                child.join()


class _Stopped(Exception):
    pass


def _listen(receiver: Connection, pid: int, seconds: float) -> Iterator[Any]:
    limit: float = _STARTUP_SECONDS
    while True:
        deadline = time.monotonic() + limit
        try:
            while not receiver.poll(0.03):
                if time.monotonic() > deadline:
                    raise _Stopped(f"It was stopped after {limit:g} seconds. Does a loop never end?")
                if psutil.Process(pid).memory_info().rss > MAX_MEMORY:
                    raise _Stopped(f"It was stopped for using more than {MAX_MEMORY // 2**20:,} MB of memory.")
            message = receiver.recv()
        except (EOFError, OSError, psutil.Error):
            raise _Stopped("It made Python crash or exit.") from None
        limit = seconds if message and len(message) == 1 else _STARTUP_SECONDS
        yield message


def _work(jobs: list[Job], settled: set[Task], folder: str, sender: Connection) -> None:
    os.chdir(folder)
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):  # So `input()` meets the end of its file, and output costs nothing.
        os.dup2(nothing, descriptor)
    for path, student_id, program in jobs:
        exercise = Exercise(path, student_id)
        exercise.seconds = float("inf")
        cases = {"visible": exercise.cases(), "hidden": exercise.cases(hidden=True)}
        tasks = [(exercise.name, kind, number) for kind in cases for number in range(len(cases[kind]))]
        if settled.issuperset(tasks):
            continue
        answer = _set_up(exercise.name, program, settled, sender)
        for task in (task for task in tasks if task not in settled):
            sender.send((task,))
            sender.send((task, exercise.judge(answer, cases[task[1]][task[2]])))
    sender.send(None)


def _set_up(name: str, program: list[str], settled: set[Task], sender: Connection) -> Any:
    """A statement that needs one from further down is tried again at the end."""
    names: dict[str, Any] = {"__name__": "submission", "cl": __import__("compilerlab"), "display": print}
    pending = [number for number in range(len(program)) if (name, "setup", number) not in settled]
    for is_last_round in (False, False, True):
        for number in list(pending):
            sender.send((task := (name, "setup", number),))
            try:
                exec(compile(program[number], "<submission>", "exec"), names)
            except (Exception, SystemExit) as error:
                if isinstance(error, NameError) and not is_last_round:
                    continue
                sender.send((task, Failure(f"It raised {type(error).__name__}: {str(error)[:300]}")))
            pending.remove(number)
    return names.get(name)
