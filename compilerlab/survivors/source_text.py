"""Finds the extent of an expression in C or Objective-C, given the one character that debug information points at.

This matches brackets and does not parse. So whoever quotes the result first checks it against the IR.
"""

import re
from functools import lru_cache

from compilerlab.errors import Source

_NOT_CODE = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
_BRACKET = re.compile(r"[][(){}]")
_WORD = re.compile(r"[^\W\d][\w$]*")
_MEMBER = re.compile(r"\s*(?:\.|->)\s*[\w$]+")


class SourceText:
    def __init__(self, source: Source) -> None:
        self.text = source.text
        self.code = _NOT_CODE.sub(lambda found: " " * len(found[0]), source.text)  # With the same offsets.
        self._partners: dict[int, int] = {}
        opened = []
        for bracket in _BRACKET.finditer(self.code):
            if bracket[0] in "([{":
                opened.append(bracket.start())
            elif opened:
                start = opened.pop()
                self._partners[start], self._partners[bracket.start()] = bracket.start(), start

    def char(self, offset: int) -> str:
        return self.code[offset] if 0 <= offset < len(self.code) else " "

    def word(self, offset: int) -> str:
        found = _WORD.match(self.code, offset)
        return found[0] if found else ""

    def after_group(self, offset: int) -> int:
        """The offset after the bracket that closes this one."""
        return max(self._partners.get(offset, offset), offset) + 1

    def end_of_chain(self, start: int) -> int:
        """The end of an expression such as `a.b[c](d)`."""
        end = self.after_group(start) if self.char(start) in "([" else start + len(self.word(start))
        while end > start:
            if self.char(end) in "([":
                end = self.after_group(end)
            elif member := _MEMBER.match(self.code, end):
                end = member.end()
            else:
                break
        return end

    def start_of_chain(self, end: int) -> int:
        """The start of such an expression, given where it ends."""
        start = end
        while True:
            if self.char(start - 1) in ")]" and self._partners.get(start - 1, start) < start:
                start = self._partners[start - 1]
                continue
            while self.char(start - 1).isalnum() or self.char(start - 1) in "_$":
                start -= 1
            if self.char(start - 1) == ".":
                start -= 1
            elif self.code.endswith("->", 0, start):
                start -= 2
            else:
                return start

    def assigned(self, offset: int) -> str:
        """If there is a `=` at this offset, what stands on its left."""
        if self.char(offset) != "=":
            return ""
        end = offset
        while end > 0 and self.char(end - 1).isspace():
            end -= 1
        start = self.start_of_chain(end)
        return self.quote(start - 1 if self.char(start - 1) == "*" else start, end)

    def body_after(self, offset: int) -> range | None:
        """The first pair of braces from here on that is not inside other brackets."""
        while bracket := _BRACKET.search(self.code, offset):
            offset = self.after_group(bracket.start())
            if bracket[0] == "{":
                return range(bracket.start(), offset)
        return None

    def quote(self, start: int, end: int) -> str:
        """The text on one line. A backtick would end the quotation."""
        return " ".join(self.text[start:end].split()).replace("`", "'")


@lru_cache(maxsize=32)
def text_of(source: Source) -> SourceText:
    return SourceText(source)
