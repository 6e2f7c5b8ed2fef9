"""Stops a student's code that takes too long or too much memory. The check and the grader share these limits.

Time is what the code spends computing or asleep. Waiting for a busy processor does not count, so a mark does not
depend on what else the machine is doing. A timer interrupts the code to look. Where there is no timer (on Windows, or
in a thread), the code runs to its end and is judged then.
"""

import signal
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, ClassVar

import psutil

SECONDS = 5.0
MEGABYTES = 400  # With the grader's own processes, this stays within Gradescope's 768.

_TICK = 0.05
_BARELY_RAN = 0.0005  # Code that computed for less than this in a whole tick was asleep.


class Stopped(BaseException):
    """Not an `Exception`, so that a student's `except Exception` lets it through."""


def too_slow(seconds: float) -> str:
    return f"It was stopped after {seconds:g} second{'' if seconds == 1 else 's'}. Does a loop never end?"


def too_large() -> str:
    return f"It was stopped for using more than {MEGABYTES} MB of memory."


class Limit:
    """`with Limit(seconds):` raises `Stopped` in its body. A limit inside another stops the outer one's clock."""

    _in_force: ClassVar[list["Limit"]] = []

    def __init__(
        self, seconds: float, megabytes: float | None = None, on_excess: Callable[[str], None] | None = None
    ) -> None:
        """`on_excess` is called in place of raising, and only while the body runs."""
        self.seconds, self._megabytes, self._on_excess = seconds, megabytes or MEGABYTES, on_excess
        self._spent = 0.0
        self._verdict = ""
        self._usual: tuple[Any, tuple[float, float]] | None = None

    def __enter__(self) -> None:
        self._memory, self._clock = memory_in_use(), time.thread_time()
        if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
            if self._in_force:
                self._in_force[-1]._read_clock()
            self._in_force.append(self)
            handler = signal.signal(signal.SIGALRM, self._on_tick)
            self._usual = handler, signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._usual:
            handler, timer = self._usual
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, handler)
            self._in_force.pop()
            if self._in_force:
                self._in_force[-1]._clock = time.thread_time()
            signal.setitimer(signal.ITIMER_REAL, *timer)
        self._read_clock()
        if kind is None and not self._on_excess and self._is_exceeded():  # A bare `except:` may have caught it.
            raise Stopped(self._verdict)

    def _on_tick(self, _signal: int, frame: FrameType | None) -> None:
        if _is_keeping_time(frame):
            return
        if self._read_clock() < _BARELY_RAN:
            self._spent += _TICK
        if self._is_exceeded():
            if not self._on_excess:
                raise Stopped(self._verdict)
            self._on_excess(self._verdict)
        self._clock = time.thread_time()

    def _read_clock(self) -> float:
        """Returns the time computed since the last reading."""
        before, self._clock = self._clock, time.thread_time()
        self._spent += self._clock - before
        return self._clock - before

    def _is_exceeded(self) -> bool:
        if not self._verdict and memory_in_use() - self._memory > self._megabytes * 2**20:
            self._verdict = too_large()
        if not self._verdict and self._spent > self.seconds:
            self._verdict = too_slow(self.seconds)
        return bool(self._verdict)


def memory_in_use() -> int:
    return int(psutil.Process().memory_info().rss)


def _is_keeping_time(frame: FrameType | None) -> bool:
    """An exception raised in this file's own code would leave the timer half set."""
    while frame and frame.f_code.co_filename != __file__:
        frame = frame.f_back
    return frame is not None
