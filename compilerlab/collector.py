"""Keeps Python's cycle collector out of the way of a large module."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_PATIENCE = 1_000_000  # New objects between two collections. Python's own figure is a few hundred.


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """A module or a trace is millions of small objects that all live on, which would be scanned again and again."""
    usual = gc.get_threshold()
    gc.set_threshold(_PATIENCE)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
