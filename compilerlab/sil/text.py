"""Finds the ends of things in SIL's text. Swift's types are not parsed: it is enough to match their brackets."""

import re

from compilerlab.errors import Error

STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"{STRING}|(//[^\n]*|/\*(?s:.*?)\*/)")
_BRACKETS = rf"{STRING}|->|(?P<open>[(\[<{{])|(?P<close>[)\]>}}])"
_BRACKET_OR_COMMA = re.compile(rf"{_BRACKETS}|(?P<stop>,)")
_BRACKET_OR_WORD = re.compile(rf"{_BRACKETS}|(?P<stop>,| (?::|to|on|in|into|of|as|from|with\w*|depends_on) )")
_ESCAPE = re.compile(r"\\u\{([0-9A-Fa-f]{1,5})\}|\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "0": "\0"}


class Malformed(Error):
    """The line that is being read is no SIL. Whoever knows where that line is says so."""


def without_comments(text: str) -> str:
    """Each becomes spaces, so that everything else stays where it was."""
    return _COMMENT.sub(lambda found: re.sub(r".", " ", found[0]) if found[1] else found[0], text)


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    """Where the first `stop` is that no bracket encloses, or else a bracket that closes without having opened."""
    depth = 0
    for found in pattern.finditer(text, start):
        if found.lastgroup == "open":
            depth += 1
        elif found.lastgroup and not depth:
            return found.start()
        elif found.lastgroup == "close":
            depth -= 1
    if depth:
        raise Malformed("a bracket here is never closed")
    return len(text)


def end_of_type(text: str, start: int) -> int:
    return _end(_BRACKET_OR_WORD, text, start)


def bracketed(text: str, start: int) -> tuple[list[str], int]:
    """The items between the bracket at `start` and its partner, and the position after that."""
    items, position = [], start
    while position == start or text[position] == ",":
        end = _end(_BRACKET_OR_COMMA, text, position + 1)
        if end == len(text):
            raise Malformed("a bracket here is never closed")
        items.append(text[position + 1 : end].strip())
        position = end
    return [item for item in items if item], position + 1


def is_unfinished(text: str) -> bool:
    """Whether an instruction goes on in the next line, as one written by hand may."""
    bare = re.sub(STRING, "", text) if '"' in text else text
    return bare.endswith(",") or bare.count("(") > bare.count(")")


def read_string(spelling: str) -> str:
    return _ESCAPE.sub(
        lambda found: chr(int(found[1], 16)) if found[1] else _ESCAPED.get(found[2], found[2]), spelling[1:-1]
    )
