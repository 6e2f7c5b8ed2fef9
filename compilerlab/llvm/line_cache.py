"""A shortcut for the reader, which would give the same result without it.

Compilers repeat themselves: most of Clang's instructions differ from an earlier one only in the local values that they
name, and in their place in the source. So what each line turned out to be is kept under its shape, which is its text
with gaps for those. When the shape comes again the instruction is copied, and the gaps are filled.
"""

import re
from collections.abc import Callable, Container
from functools import lru_cache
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
    def __init__(self, tokens: Tokens, first_words: Container[str], types: frozenset[str]) -> None:
        """`first_words` are those that an instruction can start with, and `types` are the module's names for types."""
        self._tokens, self._first_words, self._types = tokens, first_words, types
        self._known: dict[Shape, _Known] = {}

    def read(self, scope: Scope, read_afresh: Callable[[], Instruction]) -> Instruction:
        """Pass the instruction at the cursor, and return it."""
        tokens = self._tokens
        text, start, offset = tokens.source.text, tokens.index, tokens.offset(tokens.index)
        end = text.find("\n", offset, offset + _LONGEST_LINE)
        if end < 0:
            return read_afresh()
        line = text[offset:end]
        shape, names, place = _take_apart(line, self._types)
        known = self._known.get(shape)
        if known and self._starts_statement(start + known.token_count) and (copy := _fill(known, names, place, scope)):
            tokens.seek(start + known.token_count)
            return copy

        instruction = read_afresh()
        if instruction.is_terminator:  # Its edges would not be copied.
            return instruction
        named = [scope.defined(name) for name in names]
        is_on_one_line = tokens.offset(tokens.index - 1) < end
        is_its_place = place in ("", instruction.attrs.get("debug_loc"))
        if is_on_one_line and is_its_place and _gaps_are_operands(line, named, instruction):
            operands = [(value, named.index(value) if value in named else None) for value in instruction.operands]
            self._known[shape] = _Known(instruction, operands, tokens.index - start)
        return instruction

    def _starts_statement(self, index: int) -> bool:
        """If not, the instruction before may go on in this line."""
        tokens = self._tokens.tokens
        return tokens[index] in self._first_words or (tokens[index][:1] == "%" and tokens[index + 1] == "=")


@lru_cache(maxsize=4096)  # Many lines come again word for word.
def _take_apart(line: str, types: frozenset[str]) -> tuple[Shape, tuple[str, ...], str]:
    """A line's shape, the names in its gaps, and the node of its `!dbg`."""
    place = ""
    if "!dbg" in line and ";" not in line and (found := _PLACE.search(line)):  # In a comment it would be no node.
        line, place = f"{line[: found.start(1)]}\n{line[found.end(1) :]}", found[1]
    pieces, names = _LOCAL.split(line), []
    for index in range(1, len(pieces), 2):
        if f"%{pieces[index]}" not in types:  # A type's name is part of the shape.
            names.append(pieces[index])
            pieces[index] = ""
    return tuple(pieces), tuple(names), place


def _gaps_are_operands(line: str, named: list[Value | None], instruction: Instruction) -> bool:
    """Whether each gap is plainly one operand. A name in a comment is none, and a bundle's values are not copied."""
    if any(bundle.values for bundle in instruction.bundles):
        return False
    if '%"' in line or "\\" in line:  # An operand could be spelled so, and its gap be in a comment.
        return False
    local = [value for value in instruction.operands if not is_constant(value)]
    return len(local) == len(named) == len(set(named)) and set(local) == set(named)


def _fill(known: _Known, names: tuple[str, ...], place: str, scope: Scope) -> Instruction | None:
    """A copy with these values. If one is not defined yet, or has another type, the reader must look at the line."""
    operands = []
    for earlier, gap in known.operands:
        value = earlier if gap is None else scope.defined(names[gap])
        if value is None or value.type is not earlier.type:
            return None
        operands.append(value)
    old = known.instruction
    attrs = {**old.attrs, "debug_loc": place} if place else old.attrs
    return Instruction(old.opcode, tuple(operands), type=old.type, types=old.types, bundles=old.bundles, attrs=attrs)
