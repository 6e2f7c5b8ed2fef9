"""LLVM's tokens, and the way back from a run of tokens to text. Line ends mean nothing in LLVM IR."""

from compilerlab.errors import Source
from compilerlab.ir.names import read_name
from compilerlab.ir.scanner import END, MAX_NESTING, Scanner
from compilerlab.memo import Memo

HOLE = "?"

_SPACE = r"[ \t-\r\xa0]*+"  # Text from a web page has no-break spaces.
_GAP = rf"{_SPACE}(?:(?:;[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)){_SPACE})*+"
_TOKEN = r"""(?x:
      [%@!#^][-a-zA-Z0-9_$.\\]++    # a name, a metadata node or an attribute group
    | [%@!$]?"[^"]*+":?             # a string, or a quoted name or label
    | [-a-zA-Z0-9_$.+]++:?          # a keyword or a number; with its colon, a label
    | .|\Z )"""
_TAKE_ARGUMENTS = ("addrspace", "comdat", "inrange", "prefalign", "thread_local")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


class Tokens(Scanner):
    def __init__(self, source: Source) -> None:
        self.restart(source)

    def restart(self, source: Source) -> None:
        """Go to the start of a text."""
        super().__init__(source, _GAP, _TOKEN)
        self.distinct = set(self.token_of.values())
        self._spaced = {span: token if span == token else f" {token}" for span, token in self.token_of.items()}
        self._names = Memo(_name_in)
        self.holes: list[tuple[int, int]] = []  # The runs of tokens that spell operands.

    def text(self, start: int, end: int | None = None) -> str:
        """The tokens from `start` up to here, on one line."""
        return self._joined(start, self.index if end is None else end).lstrip()

    def _joined(self, start: int, end: int) -> str:
        """A run of tokens, with one space for each gap."""
        return "".join(map(self._spaced.__getitem__, self.spans[start:end]))

    def template(self, start: int) -> str:
        """Like `text`, with a hole in place of each operand that was read since the last template."""
        pieces = []
        for first, end in self.holes:
            gap = " " if self.spans[first] != self.tokens[first] or first == end else ""
            pieces.append(self._joined(start, first) + gap)
            start = end
        pieces.append(self._joined(start, self.index))
        self.holes.clear()
        # A real question mark can only be inside quotes, where its escape means the same.
        return HOLE.join([piece.replace(HOLE, "\\3F") for piece in pieces]).lstrip()

    def skip(self) -> None:
        """Pass one token, or a whole bracketed group."""
        opened: list[int] = []
        while True:
            if self.token in _CLOSERS:
                if len(opened) == MAX_NESTING:
                    raise self.error(f"this is nested more than {MAX_NESTING} deep")
                opened.append(self.index)
            elif opened and self.token in (END, ")", "]", "}", ">"):
                opener = opened.pop()
                if self.token != _CLOSERS[self.tokens[opener]]:
                    raise self.error(f"this `{self.tokens[opener]}` is never closed", opener)
            self.advance()
            if not opened:
                return

    def skip_group(self, opener: str) -> None:
        if self.token != opener:
            raise self.expected(f"`{opener}`")
        self.skip()

    def skip_words(self, words: frozenset[str]) -> None:
        """Pass any of these keywords, each with its arguments if it has some."""
        while self.token in words:
            self.advance()
            if self.token == "(" and self.tokens[self.index - 1] in _TAKE_ARGUMENTS:
                self.skip()

    def string(self) -> str:
        if not self.at_string():
            raise self.expected("a string")
        return self.advance()

    def name(self, sigil: str) -> str:
        token = self.token
        if token[:1] != sigil or not (name := self._names[token]):
            raise self.expected(f"a name that starts with `{sigil}`")
        self.advance()
        return name

    def at_metadata(self) -> bool:
        return self.token[:1] == "!"

    def skip_metadata(self) -> None:
        """Pass a node: `!7`, `!"text"`, `!{...}` or `!DIExpression(...)`."""
        self.accept("distinct")
        if not self.at_metadata():
            raise self.expected("metadata, such as `!0`")
        word = self.advance()
        if word == "!":
            self.skip_group("{")
        elif word[1].isalpha():
            self.skip_group("(")


def _name_in(token: str) -> str:
    """What follows the sigil, or nothing if that is no name."""
    return "" if token[1:] in ("", '""') or token[-1] == ":" else read_name(token[1:])


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
