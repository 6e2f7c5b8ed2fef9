"""Cuts one line of a function into its parts, with no need to know the instruction.

Wherever `%name` stands is an operand, and in a terminator a label is a successor. What is left is the template,
in which they are numbered: `struct_extract %0 : $Bool, #Bool._value`. Swift 6.0 gives the type after most operands,
and later versions leave it out.
"""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from compilerlab.sil.text import STRING, Malformed, bracketed, end_of_type
from compilerlab.sil.types import UNKNOWN, FunctionType, function_type

_HEAD = re.compile(r"(?:(%\w+|\([^()]*\)) *= *)?([a-z][a-z_0-9]*)\b((?: *\[[a-z_][^\]$]*\])*)")
_PLACE = re.compile(rf", *(?:loc (?:\* )?({STRING}):(\d+):(\d+)(?: *, *scope \d+)?|scope \d+)$")
_OPERAND = re.compile(rf"{STRING}|(%\w+|\bundef\b)( *: *\$)?")
_LABEL = re.compile(rf"{STRING}|(?<![\w$#.@%!])(\w+)(?![\w.!])")
_VARIABLE = re.compile(rf", (?:(?:let|var), )?\(?name ({STRING})")
_DECLARING = ("debug_value", "alloc_stack", "alloc_box")
_ARGUMENT = re.compile(r"(%\w+) *: *((?:@\w+ +)*)\$(.+)")
BLOCK_HEAD = re.compile(r"(\w+) *(\(.*\))? *:$")


class Operand(NamedTuple):
    name: str  # With its `%`, or else `undef`.
    type: str = UNKNOWN


class BlockArgument(NamedTuple):
    name: str
    type: str
    words: str  # Such as `@closureCapture @guaranteed`.


@dataclass
class Statement:
    offset: int
    results: list[str]
    word: str  # The name of the instruction.
    flags: str  # What stands in square brackets straight after that.
    rest: str  # The template, from there on.
    place: str = ""  # Its location and its scope, as they were written.
    position: tuple[str, int, int] | None = None  # In the Swift source.
    variable: str = ""  # All that it tells a debugger.
    operands: list[Operand] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)

    def has(self, flag: str) -> bool:
        return f"[{flag}]" in self.flags or f"[{flag}]" in self.rest

    @property
    def variable_name(self) -> str:
        """Nothing for a mere piece of a variable."""
        found = _VARIABLE.match(self.variable)
        return found[1][1:-1] if found and "fragment" not in self.variable else ""


def read_statement(text: str, offset: int) -> Statement:
    head = _HEAD.match(text)
    if not head:
        raise Malformed("expected an instruction, a label or the `}` that ends the function")
    statement = Statement(offset, re.findall(r"%\w+", head[1] or ""), head[2], head[3], "")
    rest = text[head.end() :]
    if place := _PLACE.search(rest):
        rest, statement.place = rest[: place.start()], place[0]
        statement.position = (place[1][1:-1], int(place[2]), int(place[3])) if place[1] else None
    if statement.word in _DECLARING and (variable := _VARIABLE.search(rest)):
        rest, statement.variable = rest[: variable.start()], rest[variable.start() :]

    def numbered(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        type = rest[found.end() : end_of_type(rest, found.end())].strip() if found[2] else UNKNOWN
        statement.operands.append(Operand(found[1], type))
        return f"%{len(statement.operands) - 1}{found[2] or ''}"

    statement.rest = _OPERAND.sub(numbered, rest).rstrip()
    return statement


def find_targets(terminator: Statement, labels: Container[str]) -> None:
    def numbered(found: re.Match[str]) -> str:
        if not found[1] or not (found[1] in labels or re.fullmatch(r"bb\d+", found[1])):
            return found[0]
        terminator.targets.append(found[1])
        return f"^{len(terminator.targets) - 1}"

    terminator.rest = _LABEL.sub(numbered, terminator.rest)


def read_arguments(text: str | None) -> list[BlockArgument]:
    arguments = []
    for item in bracketed(text, 0)[0] if text else []:
        found = _ARGUMENT.fullmatch(item)
        if not found:
            raise Malformed(f"expected an argument such as `%0 : $Int`, but found `{item[:40]}`")
        arguments.append(BlockArgument(found[1], found[3], found[2].strip()))
    return arguments


class Call(NamedTuple):
    type: str  # The callee's.
    substitutions: str  # Such as `<Int>`.


def callee_type(statement: Statement) -> FunctionType:
    return function_type(*read_call(statement))


def read_call(statement: Statement) -> Call:
    """Of `apply`, `try_apply`, `begin_apply` or `partial_apply`."""
    rest = statement.rest.lstrip()
    if not rest.startswith("%0"):
        raise Malformed(f"`{statement.word}` needs a function to call")
    start = bracketed(rest, 2)[1] if rest.startswith("<", 2) else 2
    typed = re.compile(r" *: *\$").match(rest, bracketed(rest, start)[1]) if rest.startswith("(", start) else None
    if not typed:
        raise Malformed(f"`{statement.word}` needs its arguments in parentheses, and then the function's type")
    return Call(rest[typed.end() : end_of_type(rest, typed.end())].strip(), rest[2:start])
