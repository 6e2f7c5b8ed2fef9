"""Places in a source text, and the one error that points at them."""

import warnings
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

_EXCERPT_WIDTH = 100


@dataclass(frozen=True, eq=False)
class Source:
    """A text that the user gave us, and the name to call it by in messages."""

    name: str
    text: str = field(repr=False)
    is_mini: bool = False
    is_compiled: bool = False  # Another compiler made the IR from it, and debug information leads back here.

    @cached_property
    def line_ends(self) -> list[int]:
        return list(accumulate(len(line) + 1 for line in self.text.split("\n")))


class Origin(NamedTuple):
    """The place in a program from which a compiler made a line of its output."""

    file: str
    line: int
    column: int
    text: str = ""  # The whole line, if the file is at hand.


class Location(NamedTuple):
    """A character of a source. Line and column are worked out only when someone asks."""

    source: Source
    offset: int
    inlined_at: "Location | None" = None  # The call that this code was copied in place of.
    origin: Origin | None = None

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_ends, self.offset) + 1

    @property
    def column(self) -> int:
        return self.offset - self.source.text.rfind("\n", 0, self.offset)

    def __str__(self) -> str:
        place = f"{self.source.name}:{self.line}:{self.column}"
        return f"{place} (inlined at {self.inlined_at})" if self.inlined_at else place

    def excerpt(self) -> str:
        """The line, cut to fit a terminal, with a caret under this character."""
        column = self.column - 1
        shown = min(column, _EXCERPT_WIDTH * 2 // 3)
        start = self.offset - shown
        line = self.source.text[start : start + _EXCERPT_WIDTH].partition("\n")[0]
        line = "".join(char if char.isprintable() else " " for char in line).rstrip()
        cut = "... " if shown < column else ""
        return f"  {cut}{line}\n  {' ' * (len(cut) + shown)}^"


class Error(Exception):
    """Bad input or a wrong use of the library. The message names the cause and, if known, the place.

    >>> import compilerlab as cl
    >>> try:
    ...     cl.compile("func main() { print(x) }")
    ... except cl.Error as error:
    ...     print(error.location)
    <text>:1:21
    """

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.location = location

    def __str__(self) -> str:
        if self.location is None:
            return f"error: {self.message}"
        return f"{self.location}: error: {self.message}\n{self.location.excerpt()}"

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback: the fault is in the input, not in our frames."""
        return str(self).splitlines()


def warn(message: str) -> None:
    warnings.warn_explicit(message, UserWarning, "compilerlab", 0)  # Unlike `warnings.warn`, it is shown every time.


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def suggestion(word: str, choices: list[str]) -> str:
    """A "did you mean" to end a message with, or nothing if no choice is close."""
    import difflib  # Only failures pay for the import.

    close = difflib.get_close_matches(word, choices, n=1, cutoff=0.7)
    return f"; did you mean `{close[0]}`?" if close else ""
