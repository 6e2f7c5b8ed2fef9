"""What a command gives back: its output and its exit status."""

import os
import sys

FINE = 0
AT_FAULT = 1
BAD_INPUT = 2
UNDECIDED = 3
INTERRUPTED = 130


def write(text: str) -> None:
    """Always as UTF-8, and with any bytes that were not text as they came."""
    sys.stdout.buffer.write(text.encode(errors="surrogateescape"))


def write_code(text: str, suffix: str) -> None:
    """In colour, if it goes to a terminal that says it can show that."""
    if sys.stdout.isatty() and os.environ.get("TERM", "dumb") != "dumb" and not os.environ.get("NO_COLOR"):
        from pygments import highlight
        from pygments.formatters import TerminalFormatter
        from pygments.lexers import get_lexer_for_filename

        lexer = get_lexer_for_filename("code.swift" if suffix == ".sil" else f"code{suffix}")  # SIL extends Swift.
        text = highlight(text, lexer, TerminalFormatter())
    write(text)
