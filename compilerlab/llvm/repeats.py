"""Compilers repeat themselves: nine in ten of Clang's instructions have the very text of an earlier one.

So what each line turned out to be is kept. When it comes again it is copied, with the values that its names have
in the present function. Wherever there is any doubt, the line is read afresh.
"""

from collections.abc import Callable, Container
from typing import NamedTuple

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.scanner import Scanner
from compilerlab.ir.scope import Scope
from compilerlab.ir.values import Value, is_constant

_LONGEST_LINE = 400


class _Line(NamedTuple):
    instruction: Instruction
    operands: tuple[Value, ...]
    tokens: int


class Repeats:
    def __init__(self, scanner: Scanner, first_words: Container[str]) -> None:
        """`first_words` are those that an instruction can start with."""
        self._scanner, self._first_words = scanner, first_words
        self._lines: dict[str, _Line] = {}

    def read(self, scope: Scope, read_afresh: Callable[[Scope], Instruction]) -> Instruction:
        """The instruction at the scanner's place."""
        scanner, start = self._scanner, self._scanner.index
        offset = scanner.offset(start)
        text, is_whole, _ = scanner.source.text[offset : offset + _LONGEST_LINE].partition("\n")
        if is_whole and text in self._lines and (copy := self._copy(self._lines[text], scope)):
            return copy
        instruction = read_afresh(scope)
        is_plain = not instruction.is_terminator and not any(bundle.values for bundle in instruction.bundles)
        if is_whole and is_plain and scanner.offset(scanner.index - 1) < offset + len(text):
            self._lines[text] = _Line(instruction, instruction.operands, scanner.index - start)
        return instruction

    def _copy(self, line: _Line, scope: Scope) -> Instruction | None:
        end = self._scanner.index + line.tokens
        after = self._scanner.tokens[end : end + 2]
        if len(after) < 2 or not (after[0] in self._first_words or (after[0][:1] == "%" and after[1] == "=")):
            return None  # The instruction may go on in the next line.
        operands = []
        for earlier in line.operands:
            value = earlier if is_constant(earlier) else scope.defined(earlier.name)
            if value is None or value.type is not earlier.type:
                return None
            operands.append(value)
        self._scanner.seek(end)
        old = line.instruction
        return Instruction(
            old.opcode, tuple(operands), type=old.type, types=old.types, bundles=old.bundles, attrs=old.attrs
        )
