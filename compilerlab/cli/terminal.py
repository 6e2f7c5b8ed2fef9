"""What a command gives back: its output and its exit status."""

import sys

FINE = 0
AT_FAULT = 1
BAD_INPUT = 2
UNDECIDED = 3
INTERRUPTED = 130


def write(text: str) -> None:
    """Always as UTF-8, and with any bytes that were not text as they came."""
    sys.stdout.buffer.write(text.encode(errors="surrogateescape"))
