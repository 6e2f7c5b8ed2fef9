"""A shortcut for the reader, which would give the same result without it.

Compilers repeat themselves: nine in ten of Clang's instructions have the very text of an earlier one. So what each
line turned out to be is kept, and when it comes again it is copied, with the values that its names have now.
With debug information each has a place of its own, so that is left out of the comparison.
"""

import re
from collections.abc import Container
from typing import NamedTuple

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.scope import Scope
from compilerlab.ir.values import Value, is_constant
from compilerlab.llvm.tokens import Tokens

_LONGEST_LINE = 400
_PLACE = re.compile(r', !dbg (![0-9]+)(?=[^"]*$)')


class _Line(NamedTuple):
    instruction: Instruction
    operands: tuple[Value, ...]  # As they were read. The instruction's own may since have been replaced.
    token_count: int


class LineCache:
    def __init__(self, tokens: Tokens, first_words: Container[str]) -> None:
        """`first_words` are those that an instruction can start with."""
        self._tokens, self._first_words = tokens, first_words
        self._lines: dict[str, _Line] = {}

    def recall(self, scope: Scope) -> Instruction | None:
        """Pass the instruction at the cursor and return it, if its line is known and there is no doubt about it."""
        tokens = self._tokens
        key, place = _without_place(self._rest_of_line(tokens.index))
        line = self._lines.get(key)
        if line is None or not self._starts_statement(tokens.index + line.token_count):
            return None
        operands = []
        for earlier in line.operands:
            value = earlier if is_constant(earlier) else scope.defined(earlier.name)
            if value is None or value.type is not earlier.type:
                return None
            operands.append(value)
        tokens.seek(tokens.index + line.token_count)
        old = line.instruction
        attrs = {**old.attrs, "debug_loc": place} if place else old.attrs
        return Instruction(
            old.opcode, tuple(operands), type=old.type, types=old.types, bundles=old.bundles, attrs=attrs
        )

    def remember(self, start: int, instruction: Instruction) -> None:
        """Note the instruction that was just read, from token `start`."""
        tokens, text = self._tokens, self._rest_of_line(start)
        is_on_one_line = tokens.offset(tokens.index - 1) < tokens.offset(start) + len(text)
        names_only_operands = not instruction.is_terminator and not any(b.values for b in instruction.bundles)
        key, place = _without_place(text)
        if is_on_one_line and names_only_operands and place in ("", instruction.attrs.get("debug_loc")):
            self._lines[key] = _Line(instruction, instruction.operands, tokens.index - start)

    def _rest_of_line(self, index: int) -> str:
        """Nothing if it is long."""
        text, start = self._tokens.source.text, self._tokens.offset(index)
        return text[start : max(start, text.find("\n", start, start + _LONGEST_LINE))]

    def _starts_statement(self, index: int) -> bool:
        """If not, the instruction before may go on in this line."""
        tokens = self._tokens.tokens
        return tokens[index] in self._first_words or (tokens[index][:1] == "%" and tokens[index + 1] == "=")


def _without_place(line: str) -> tuple[str, str]:
    """A line with a gap for the node of its `!dbg`, and that node. In a string or a comment it would be no node."""
    found = _PLACE.search(line) if ";" not in line else None
    return (f"{line[: found.start(1)]}\n{line[found.end(1) :]}", found[1]) if found else (line, "")
