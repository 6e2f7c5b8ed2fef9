"""Cuts a file into its functions, and those into blocks of statements. All else is kept as the text that it is."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from compilerlab.errors import Error, Location, Source
from compilerlab.sil.statements import (
    BLOCK_HEAD,
    BlockArgument,
    Statement,
    find_targets,
    read_arguments,
    read_statement,
)
from compilerlab.sil.text import STRING, Malformed, is_unfinished, without_comments
from compilerlab.sil.types import FunctionType, function_type

MARK = "\0"  # In what is kept, a function's place is a line of this and its symbol.

_FUNCTION = re.compile(r"^[ \t]*sil[ \t].*", re.MULTILINE)
_SYMBOL = re.compile(rf"{STRING}|@([^\s:]+)\s*:\s*\$")
_LINE = re.compile(r"\S.*")
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")


@dataclass
class BlockText:
    offset: int
    label: str
    arguments: list[BlockArgument]
    statements: list[Statement] = field(default_factory=list)


@dataclass
class FunctionText:
    offset: int
    symbol: str
    words: str  # Its linkage and its attributes.
    type_text: str
    type: FunctionType
    effects: list[str] = field(default_factory=list)
    blocks: list[BlockText] = field(default_factory=list)

    def statements(self) -> Iterator[Statement]:
        for block in self.blocks:
            yield from block.statements


@contextmanager
def located(source: Source, offset: int) -> Iterator[None]:
    try:
        yield
    except Malformed as error:
        raise Error(error.message, Location(source, offset)) from None


def outline(source: Source) -> tuple[list[FunctionText], str]:
    """The functions, and the text around them."""
    if binary := _BINARY.search(source.text):
        advice = "this is a binary file, such as a Swift module, and not SIL's text; `swiftc -emit-silgen` writes that"
        raise Error(advice, Location(source, binary.start()))
    code = without_comments(source.text)
    functions, kept, position = [], [], 0
    while header := _FUNCTION.search(code, position):
        function, end = _function(source, code, header)
        functions.append(function)
        kept += [source.text[position : header.start()], MARK + function.symbol]
        position = end
    if not functions and not re.search(r"^sil_stage +(raw|canonical|lowered)\b", code, re.MULTILINE):
        raise Error(
            "this is not SIL: it has no `sil_stage`, and no function that starts with `sil`", Location(source, 0)
        )
    _check_ending(source, code, position)
    return functions, "".join(kept) + source.text[position:]


def _function(source: Source, code: str, line: re.Match[str]) -> tuple[FunctionText, int]:
    with located(source, line.start()):
        symbol = next((found for found in _SYMBOL.finditer(line[0]) if found[1]), None)
        if not symbol:
            raise Malformed("expected a function's header, as in `sil @name : $@convention(thin) () -> ()`")
        words, rest = line[0][: symbol.start()].strip().removeprefix("sil"), line[0][symbol.end() :].strip()
        type = rest.removesuffix("{").strip()
        function = FunctionText(line.start(), symbol[1], words.strip(), type, function_type(type))
    if not rest.endswith("{"):
        return function, line.end()
    for start, end, text in _lines(code, line.end()):
        if text == "}":
            _find_edges(source, function)
            return function, end
        if text.startswith(("sil ", "sil_")):
            break
        try:
            _add_line(function, text, start)
        except Malformed as error:
            if code[end:].strip():  # Otherwise it is the cut that has spoiled the line.
                raise Error(error.message, Location(source, start)) from None
    where = Location(source, line.start())
    raise Error(f"the body of `@{function.symbol}` has no closing `}}`; has the file been cut short?", where)


def _lines(code: str, position: int) -> Iterator[tuple[int, int, str]]:
    start, text = None, ""
    for line in _LINE.finditer(code, position):
        start, text = start or line.start(), f"{text} {line[0]}".strip()
        if not is_unfinished(text) or line[0].startswith("}"):
            yield start, line.end(), text
            start, text = None, ""


def _add_line(function: FunctionText, text: str, offset: int) -> None:
    if text.endswith(":") and (head := BLOCK_HEAD.match(text)):
        function.blocks.append(BlockText(offset, head[1], read_arguments(head[2])))
    elif text.startswith("[") and not function.blocks:
        function.effects.append(text)
    elif function.blocks:
        function.blocks[-1].statements.append(read_statement(text, offset))
    else:
        raise Malformed("a function's body must start with a label, such as `bb0:`")


def _find_edges(source: Source, function: FunctionText) -> None:
    labels = {block.label for block in function.blocks}
    for block in function.blocks:
        if not block.statements:
            raise Error(
                f"block `{block.label}` is empty; it must end with a terminator", Location(source, block.offset)
            )
        find_targets(block.statements[-1], labels)


def _check_ending(source: Source, code: str, position: int) -> None:
    """A table, a scope or a declaration that is left open at the end."""
    opened = []
    for found in re.compile(rf"{STRING}|[{{}}]").finditer(code, position):
        if found[0] == "{":
            opened.append(found.start())
        elif found[0] == "}" and opened:
            opened.pop()
    if opened:
        raise Error("this `{` is never closed; has the file been cut short?", Location(source, opened[0]))
