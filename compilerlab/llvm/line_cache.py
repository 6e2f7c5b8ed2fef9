"""A shortcut for the reader, which would give the same result without it.

Compilers repeat themselves: most of Clang's instructions differ from an earlier one only in the local values that they
name, and in their place in the source. So what each line turned out to be is kept under its shape, which is its text
with gaps for those. When the shape comes again the instruction is copied, and the gaps are filled.
"""

import re
from collections.abc import Callable, Container
from typing import NamedTuple

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.scope import Scope
from compilerlab.ir.values import Value, is_constant
from compilerlab.llvm.tokens import Tokens

_LONGEST_LINE = 400
_PLACE = re.compile(r', !dbg (![0-9]+)(?=[^"]*$)')
_LOCAL = re.compile(r"%([-\w$.]+)", re.ASCII)

Shape = tuple[str, ...]


class _Known(NamedTuple):
    instruction: Instruction
    operands: list[tuple[Value, int | None]]  # Each as it was read, and its gap unless it is a constant.
    token_count: int


class LineCache:
    def __init__(self, tokens: Tokens, first_words: Container[str]) -> None:
        """`first_words` are those that an instruction can start with."""
        self._tokens, self._first_words = tokens, first_words
        self._known: dict[Shape, _Known] = {}

    def read(self, scope: Scope, read_afresh: Callable[[], Instruction]) -> Instruction:
        """Pass the instruction at the cursor, and return it."""
        tokens = self._tokens
        text, start, offset = tokens.source.text, tokens.index, tokens.offset(tokens.index)
        line = text[offset : max(offset, text.find("\n", offset, offset + _LONGEST_LINE))]  # Nothing if it is long.
        shape, named, place = _take_apart(line, scope)
        known = self._known.get(shape)
        if known and self._starts_statement(start + known.token_count) and (copy := _fill(known, named, place)):
            tokens.seek(start + known.token_count)
            return copy

        instruction = read_afresh()
        is_on_one_line = tokens.offset(tokens.index - 1) < offset + len(line)
        is_its_place = place in ("", instruction.attrs.get("debug_loc"))
        if is_on_one_line and is_its_place and _gaps_are_operands(line, named, instruction):
            operands = [(value, named.index(value) if value in named else None) for value in instruction.operands]
            self._known[shape] = _Known(instruction, operands, tokens.index - start)
        return instruction

    def _starts_statement(self, index: int) -> bool:
        """If not, the instruction before may go on in this line."""
        tokens = self._tokens.tokens
        return tokens[index] in self._first_words or (tokens[index][:1] == "%" and tokens[index + 1] == "=")


def _take_apart(line: str, scope: Scope) -> tuple[Shape, list[Value], str]:
    """A line's shape, the values for its gaps, and the node of its `!dbg`."""
    place = ""
    if "!dbg" in line and ";" not in line and (found := _PLACE.search(line)):  # In a comment it would be no node.
        line, place = f"{line[: found.start(1)]}\n{line[found.end(1) :]}", found[1]
    pieces, named = _LOCAL.split(line), []
    for index in range(1, len(pieces), 2):
        if value := scope.defined(pieces[index]):  # Any other name, such as a type's, is part of the shape.
            named.append(value)
            pieces[index] = ""
    return tuple(pieces), named, place


def _gaps_are_operands(line: str, named: list[Value], instruction: Instruction) -> bool:
    """Whether each gap is plainly one operand. A name in a comment is none, and an edge or a bundle is not copied."""
    if instruction.is_terminator or any(bundle.values for bundle in instruction.bundles):
        return False
    if '%"' in line or "\\" in line:  # An operand could be spelled so, and its gap be in a comment.
        return False
    local = [value for value in instruction.operands if not is_constant(value)]
    return len(local) == len(named) == len(set(named)) and set(local) == set(named)


def _fill(known: _Known, named: list[Value], place: str) -> Instruction | None:
    """A copy with these values. If one has another type, the reader itself must look at the line."""
    operands = []
    for earlier, gap in known.operands:
        value = earlier if gap is None else named[gap]
        if value.type is not earlier.type:
            return None
        operands.append(value)
    old = known.instruction
    attrs = {**old.attrs, "debug_loc": place} if place else old.attrs
    return Instruction(old.opcode, tuple(operands), type=old.type, types=old.types, bundles=old.bundles, attrs=attrs)
