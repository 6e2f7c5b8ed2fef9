"""Decides where a statement ends: at a `;`, before a `}`, and at a line end that could finish one.

A line goes on if it is inside round or square brackets, ends in an operator, or if the next line starts
with something that no statement can start with.
"""

from collections.abc import Iterator

from lark import Token
from lark.lark import PostLex

_CAN_END = {"NAME", "NUMBER", "STRING", "TRUE", "FALSE", "NIL", "RPAR", "RSQB", "RBRACE", "BREAK", "CONTINUE", "RETURN"}
_CONTINUES = {"else", "catch", "throws", "->", ".", "?", ":", "=", "&&", "||", "==", "!=", "<", "<=", ">", ">="}
_CONTINUES |= {"+", "*", "/", "%"}
_OPENS_BLOCK = {"if", "else", "while", "switch", "do", "catch", "defer", "autoreleasepool", "func", "class", "deinit"}


class StatementEnds(PostLex):
    always_accept = ("NEWLINE",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        brackets = ["{"]
        awaiting_brace: list[int] = []  # The depths at which a heading, such as `if x`, has yet to get its `{`.
        last: Token | None = None
        can_end, line_end = False, None
        for token in stream:
            if token.type == "NEWLINE":
                line_end = line_end or token
                continue
            is_heading = awaiting_brace[-1:] == [len(brackets)]
            goes_on = token in _CONTINUES or (token == "{" and is_heading)
            if line_end and can_end and brackets[-1] == "{" and not goes_on:
                yield Token.new_borrow_pos("_END", "\n", line_end)
            elif token in ("}", "case", "default"):
                yield Token.new_borrow_pos("_END", token, token)
            if token == ";" and brackets[-1] == "{":
                yield Token.new_borrow_pos("_END", token, token)
            else:
                yield token
            if token in _OPENS_BLOCK and not is_heading:
                awaiting_brace.append(len(brackets))
            elif token in ("(", "[", "{"):
                if token == "{" and is_heading:
                    awaiting_brace.pop()
                brackets.append(token)
            elif token in (")", "]", "}") and len(brackets) > 1:
                brackets.pop()
            # The `?` of `Node?` touches its name, while that of `a ? b : c` has a space before it.
            can_end = token.type in _CAN_END or (token == "?" and last is not None and last.end_pos == token.start_pos)
            last, line_end = token, None
