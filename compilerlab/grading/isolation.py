"""Runs a notebook in a process of its own, and keeps watch. This guards against accidents; it is not a sandbox.

The worker says what it is about to do before it does it. If it then hangs, grows or dies, that one step has failed,
and another worker runs the notebook again without it.
"""

import contextlib
import multiprocessing
import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import pebble
import psutil

from compilerlab.errors import Error
from compilerlab.grading import limits
from compilerlab.grading.judging import PACKAGE
from compilerlab.grading.messages import Beginning, Halted, Job, Mishap, Named, Step, Trial
from compilerlab.grading.results import Failure

PRELOADED = ["compilerlab.grading.preload"]
EXERCISES_VARIABLE = "COMPILERLAB_PRELOAD"
_METHOD = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
# Sets come out in the same order at every regrade, and NumPy does not take memory for every core.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
_SPARE_MEGABYTES = 60  # For all the rest of a notebook, beside the case that is running.
_SPARE_SECONDS = 2  # The worker stops a step itself unless the step is stuck in C, or catches every exception.
_HOUSEKEEPING_SECONDS = 120
_POLL = 0.02
_starting = threading.Lock()
_has_server = threading.Event()


@dataclass
class Run:
    student_id: str = ""
    trials: list[Trial] = field(default_factory=list)
    mishaps: list[Mishap] = field(default_factory=list)
    trouble: str = ""  # Why it did not reach the end.


def run(
    job: Job,
    files: Mapping[str, bytes],
    halted: dict[Step, Failure],
    deadline: float,
    on_trial: Callable[[Run], None] = lambda _: None,
) -> Run:
    """`files` are put in the notebook's folder. Steps that cannot finish are added to `halted`."""
    while True:
        with tempfile.TemporaryDirectory(prefix="compilerlab-", ignore_cleanup_errors=True) as scratch:
            _furnish(Path(scratch), files)
            watch = _Watch(halted, deadline, on_trial)
            if watch.follow(job, Path(scratch)):
                return watch.run


def _furnish(scratch: Path, files: Mapping[str, bytes]) -> None:
    for folder in ("home", "course"):
        (scratch / folder).mkdir()
    for name, content in files.items():
        with contextlib.suppress(OSError):  # Such as a name that is too long. Loading it will fail, and be reported.
            (path := scratch / "course" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def _work(*arguments: Any) -> None:
    from compilerlab.grading.worker import work  # Only a worker needs IPython.

    work(*arguments)


def start_server(exercises: Iterable[Path] = ()) -> None:
    """Where it can, a server does once what every worker would do (preload.py), and forks one for each notebook.

    The grader itself has threads, so a fork of it could inherit a lock that nobody will ever release.
    """
    if _METHOD != "forkserver" or _has_server.is_set():
        return
    from multiprocessing import forkserver

    forkserver.set_forkserver_preload(PRELOADED)
    wanted = _ENVIRONMENT | {EXERCISES_VARIABLE: os.pathsep.join(str(path.resolve()) for path in exercises)}
    added = {name: value for name, value in wanted.items() if name not in os.environ}
    os.environ.update(added)
    try:
        # The server imports from the folder that it starts in, and the present one may hold students' modules.
        with contextlib.chdir(PACKAGE.parent):
            forkserver.ensure_running()
        _has_server.set()
    finally:
        for name in added:
            del os.environ[name]


@cache
def _launcher() -> Callable[..., Future[None]]:
    start_server()
    decorator: Any = pebble.concurrent.process  # Its annotations say `mp_context`, which it silently ignores.
    launcher: Callable[..., Future[None]] = decorator(daemon=False, context=multiprocessing.get_context(_METHOD))(_work)
    return launcher


class _Watch:
    def __init__(self, halted: dict[Step, Failure], deadline: float, on_trial: Callable[[Run], None]) -> None:
        self.run = Run()
        self._halted, self._deadline, self._on_trial = halted, deadline, on_trial
        self._process: psutil.Process | None = None
        self._doing = Beginning(None, 0, 0)
        self._began = time.monotonic()
        self._cpu: float | None = None  # When this step was first looked at.
        self._first_memory = 0

    def follow(self, job: Job, scratch: Path) -> bool:
        """Returns False if the notebook must be run again, without the step that it was at."""
        receiver, sender = multiprocessing.Pipe(duplex=False)
        with _starting, sender:
            future = _launcher()(job, dict(self._halted), scratch, sender)
        try:
            with receiver:
                failure = self._listen(receiver, future)
        finally:
            self._end_processes(future)
        if failure and (self._doing.step is None or time.monotonic() > self._deadline):
            self.run.trouble = failure.message
        elif failure:
            self._halted.setdefault(self._doing.step, failure)
            return False
        return True

    def _listen(self, receiver: Connection, future: Future[None]) -> Failure | None:
        """Returns what ended the worker, unless it finished."""
        with contextlib.suppress(EOFError, OSError, psutil.Error):
            while not future.done() or receiver.poll():
                if receiver.poll(_POLL):
                    self._take(receiver.recv())
                elif failure := self._excess():
                    return failure
                if time.monotonic() > self._deadline:
                    return Failure("It took too long in all.")
        try:
            future.result(_HOUSEKEEPING_SECONDS)
        except (pebble.ProcessExpired, TimeoutError):
            return Failure("It made Python crash or exit.", cause="raised")
        except Exception as error:
            return Failure(error.message if isinstance(error, Error) else f"{type(error).__name__}: {error}")
        return None

    def _take(self, message: object) -> None:
        match message:
            case int(pid):
                with contextlib.suppress(psutil.Error):
                    self._process = psutil.Process(pid)
            case Beginning():
                self._doing, self._began, self._cpu = message, time.monotonic(), None
                self._first_memory = self._first_memory or message.memory
            case Halted(step, failure):
                self._halted[step] = failure
            case Named(student_id):
                self.run.student_id = student_id
            case Mishap():
                self.run.mishaps.append(message)
            case Trial():
                self.run.trials.append(message)
                self._on_trial(self.run)

    def _excess(self) -> Failure | None:
        waited = time.monotonic() - self._began
        if not self._process or not self._first_memory:
            return Failure("The grader's process did not start.") if waited > _HOUSEKEEPING_SECONDS else None
        try:
            memory, cpu = self._process.memory_info().rss, sum(self._process.cpu_times()[:2])
        except psutil.Error:  # It has just ended, and may have left messages.
            return None
        spare = _SPARE_MEGABYTES * 2**20
        if memory - self._first_memory > limits.MEGABYTES * 2**20 + spare:
            if self._doing.memory - self._first_memory > spare:  # The check would not have counted that against it.
                return Failure("The notebook as a whole uses more memory than the grader has.", cause="missing")
            return Failure(limits.too_large(), cause="stopped")
        self._cpu = cpu if self._cpu is None else self._cpu
        seconds = _HOUSEKEEPING_SECONDS if self._doing.step is None else self._doing.seconds
        if cpu - self._cpu > seconds + _SPARE_SECONDS or waited > 10 * (seconds + _SPARE_SECONDS):
            return Failure(limits.too_slow(seconds), cause="stopped")
        return None

    def _end_processes(self, future: Future[None]) -> None:
        if not self._process:
            future.cancel()
        else:
            with contextlib.suppress(OSError, psutil.Error):
                if hasattr(os, "killpg"):
                    os.killpg(self._process.pid, signal.SIGKILL)
                else:
                    for process in [*self._process.children(recursive=True), self._process]:
                        process.kill()
