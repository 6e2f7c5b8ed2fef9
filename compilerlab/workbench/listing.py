"""A function's text, as a learner typed it, kept in step with edits made by clicking."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from compilerlab.errors import Error, Source
from compilerlab.ir.functions import Block, Function, Module
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.parser import parse_module
from compilerlab.ir.printer import FULL

_COMMENT = re.compile(r'^(?:"[^"\n]*"|[^";/\n]|/(?!/))*+([;/].*)', re.MULTILINE)


class Listing:
    """`text` holds the function and whatever the learner declared. `context` is the rest of its module."""

    def __init__(self, text: str, context: str) -> None:
        self.text = text
        self.module = parse_module(Source("<workbench>", f"{text}\n{context}"))
        typed = [f for f in self.module if f.location and f.location.offset < len(text)]
        if not typed:
            raise Error("the text must define a function, as in `func @f() { ret }`")
        self.function = typed[0]
        own = len(re.findall(r"^\s*(?:func|declare|global)\s+@", text, re.MULTILINE))
        self._own = list(self.module.globals.values())[:own]

    def reprinted(self, typed: dict[Instruction | Block, str] | None = None) -> str:
        """The text of the function as it is now, with the comments that it had.

        `typed` gives a line to put in place of an instruction, or at the end of a block.
        """
        comments = {self.text.count("\n", 0, found.start()) + 1: found for found in _COMMENT.finditer(self.text)}
        lines = []
        for owner, line in self._lines(typed or {}):
            number = owner.location.line if owner and owner.location else 0
            beside = comments.pop(number, None)
            lines += [f"  {comments.pop(above)[1]}" for above in list(comments) if above < number]
            lines.append(f"{line}  {beside[1]}" if beside else line)
        return "\n".join([*lines, *(comment[1] for comment in comments.values())]) + "\n"

    def _lines(
        self, typed: dict[Instruction | Block, str]
    ) -> Iterator[tuple[Function | Block | Instruction | None, str]]:
        for value in self._own:
            if not isinstance(value, Function):
                yield None, FULL.variable(value)
            elif value.is_declaration:
                yield value, FULL.function(value)
            else:
                yield value, f"func {FULL.header(value)} {{"
                for block in value.blocks:
                    yield block, FULL.label(block)
                    yield from ((i, f"  {typed.get(i) or FULL.instruction(i)}") for i in block.instructions)
                    if block in typed:
                        yield None, f"  {typed[block]}"
                yield None, "}"


def inherit_origins(new: Function, old: Function) -> None:
    """Our text leaves out the lines of Swift, so each instruction that still reads the same takes its old one."""
    before, after = list(old.instructions()), list(new.instructions())
    if not any(instruction.location and instruction.location.origin for instruction in before):
        return
    texts = [[FULL.instruction(instruction) for instruction in version] for version in (before, after)]
    for start, new_start, count in SequenceMatcher(None, texts[0], texts[1], autojunk=False).get_matching_blocks():
        for was, now in zip(before[start : start + count], after[new_start:], strict=False):
            if was.location and now.location:
                now.location = now.location._replace(origin=was.location.origin)


def context_of(function: Function) -> str:
    """The text of a function's module, without the function."""
    rest = Module(function.module.attrs)
    rest.globals = {name: value for name, value in function.module.globals.items() if value is not function}
    return str(rest)
