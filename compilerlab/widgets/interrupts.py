"""Lets a widget finish what it is doing when its cell is interrupted, so that no edit is left half made."""

import _thread
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

GRACE = 1.0  # Seconds. Edits take far less. What takes longer, such as a learner's endless loop, works on a copy.


@contextmanager
def finishing_first() -> Iterator[None]:
    """An interrupt takes effect when the block ends, or after `GRACE`, or when a second one comes."""
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield  # No interrupt can arrive here.
        return
    deadline: list[threading.Timer] = []

    def postpone(*_: object) -> None:
        if deadline:
            raise KeyboardInterrupt
        deadline.append(threading.Timer(GRACE, _thread.interrupt_main))
        deadline[0].start()

    signal.signal(signal.SIGINT, postpone)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if deadline:
            deadline[0].cancel()
            usual(signal.SIGINT, None)
