"""A cursor over tokens, for the readers of our IR and of LLVM's."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import TypeVar

from compilerlab.errors import Error, Location, Source
from compilerlab.memo import Memo

T = TypeVar("T")

END = ""
MAX_NESTING = 100
MAX_DIGITS = 1000
_INTEGER = re.compile(r"-?[0-9]+")


class Scanner:
    """`token` is the next token. It is made with two patterns: of what to skip before a token, and of a token."""

    def __init__(self, source: Source, gap: str, token: str) -> None:
        self.source = source
        # A span is a token with the gap before it. The last token is empty, and spares let a reader look past it.
        self.spans: list[str] = re.findall(f"{gap}(?:{token})", source.text) + [END] * 3
        # Most spans come many times, so each is taken apart only once.
        first_gap = re.compile(gap)
        self.token_of = Memo[str, str](lambda span: first_gap.sub("", span, 1))
        self.tokens = list(map(self.token_of.__getitem__, self.spans))
        self._ends = list(accumulate(map(len, self.spans)))
        self._depth = 0
        self.seek(0)

    def seek(self, index: int) -> None:
        self.index = index
        self.token = self.tokens[index]

    def peek(self, distance: int = 1) -> str:
        return self.tokens[self.index + distance]

    def advance(self) -> str:
        token = self.token
        if token == END:
            raise self.error("the text ends too soon")
        self.index += 1
        self.token = self.tokens[self.index]
        return token

    def accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self.index += 1
        self.token = self.tokens[self.index]
        return True

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if not self.accept(token):
                raise self.expected(f"`{token}`")

    def at_integer(self) -> bool:
        return _INTEGER.fullmatch(self.token) is not None

    def integer(self) -> int:
        if not self.at_integer():
            raise self.expected("a whole number")
        if len(self.token) > MAX_DIGITS:
            raise self.error(f"a number may have at most {MAX_DIGITS} digits")
        return int(self.advance())

    def at_string(self) -> bool:
        return self.token[:1] == '"' and len(self.token) > 1

    def separated(self, item: Callable[[], T], closer: str) -> list[T]:
        """Items with commas between them, up to and including `closer`."""
        items: list[T] = []
        while not self.accept(closer):
            if items and not self.accept(","):
                raise self.expected(f"`,` or `{closer}`")
            items.append(item())
        return items

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Guards a recursive rule, so that deep input gets an error and not a stack overflow."""
        if self._depth >= MAX_NESTING:
            raise self.error(f"this is nested more than {MAX_NESTING} deep")
        self._depth += 1
        yield
        self._depth -= 1

    def offset(self, index: int) -> int:
        """Where a token starts in the text."""
        return self._ends[index] - len(self.tokens[index])

    def location(self, index: int | None = None) -> Location:
        index = self.index if index is None else index
        if self.tokens[index] == END:
            return Location(self.source, len(self.source.text.rstrip()))
        return Location(self.source, self.offset(index))

    def error(self, message: str, index: int | None = None) -> Error:
        return Error(message, self.location(index))

    def expected(self, what: str, hint: str = "") -> Error:
        special = {END: "the end of the text", "\n": "the end of the line", '"': "a quote that is not closed"}
        shown = self.token[:40] if self.token.isprintable() else ascii(self.token[:40])[1:-1]
        return self.error(f"expected {what}, but found {special.get(self.token, f'`{shown}`')}{hint}")
