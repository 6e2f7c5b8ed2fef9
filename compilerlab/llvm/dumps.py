"""Rebuilds the IR that LLVM's ARC optimizer met in a build, from what Clang prints before and after the pass.

The optimizer meets one function at a time, between other passes, so no whole module is ever in that state.
Clang can print the whole module at each function's turn, but that takes time in proportion to their product.
So it prints each function alone, and the module once, when all have had their turn.

A function that is printed alone says `!dbg !57` and `#3`, but not what those are, and the numbers change as the
build goes on. Few of its lines change between its turn and the printing of the module, though. So the two
versions are lined up as a diff would, and each old number takes the meaning of the new one across from it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

from compilerlab.ir.names import read_name

# The second pass is the first to follow the round of functions. Until LLVM 16 it comes before that round.
FLAGS = ("-mllvm", "-print-before=objc-arc,deadargelim", "-mllvm", "-print-after=objc-arc")

NAME = r'(?:[-\w$.]+|"[^"]*")'
_BANNER = re.compile(r"^(?:; )?\*\*\* IR Dump (Before|After) (\w+).*\n", re.MULTILINE)
_DEFINITION = re.compile(rf"^define [^@\n]*@({NAME})\(.*\n(?:(?!}}).*\n)*+}}", re.MULTILINE)
_SYMBOL = re.compile(rf'"[^"]*"|@({NAME})')
_DECLARED = re.compile(rf"^(?:de(?:fine|clare) [^@\n]*)?@({NAME})", re.MULTILINE)
# A reference by number: metadata with the kind that it is attached as, other metadata, or a group of attributes.
_REFERENCE = re.compile(r'"[^"]*"|(?P<kind>,? ![a-zA-Z][-\w.]* )?(?P<number>[!#][0-9]+)')
_RESULT = re.compile(r"\s*(%[-a-zA-Z$._][-\w$.]*) = ")
_UNSTABLE = re.compile(r",? ![a-zA-Z][-\w.]* ![0-9]+| #[0-9]+|(?<=[%!])[0-9]+|tail |noundef |nonnull |\s+; preds.*")
_EMPTY_NODES = ("!clang.", "!invariant.load", "!nonnull", "!noundef")


class Dumps(NamedTuple):
    """The texts of the functions at their last turn, by name, and of a whole module from after that."""

    before: dict[str, str]
    after: dict[str, str]
    module: str


def read_dumps(printed: str, final: str) -> Dumps:
    before: dict[str, str] = {}
    after: dict[str, str] = {}
    module = final
    _, *pieces = _BANNER.split(printed)
    for moment, name, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if name != "ObjCARCOptPass":
            module = text if after else final
        elif moment == "Before":
            before.update(definitions(text))
        else:
            after.update(definitions(text))
    return Dumps(before, after, module)


def definitions(text: str) -> dict[str, str]:
    """The text of each function with a body, by name."""
    return {read_name(found[1]): found[0] for found in _DEFINITION.finditer(text)}


def symbols(text: str) -> set[str]:
    """The globals that some text mentions."""
    return {read_name(name) for name in _SYMBOL.findall(text) if name}


def with_bodies(module: str, bodies: Mapping[str, str]) -> str:
    """The module's text, with these earlier versions in place of its own functions."""

    def earlier(found: re.Match[str]) -> str:
        body = bodies.get(read_name(found[1]))
        return found[0] if body is None else _renumbered(body, found[0])

    text = _DEFINITION.sub(earlier, module)
    # A later pass may have deleted the last use of a global, and then the global.
    gone = {name for body in bodies.values() for name in _SYMBOL.findall(body)} - {"", *_DECLARED.findall(module)}
    declarations = [f"@{name} = external global i8\n" for name in sorted(gone) if not name.startswith("llvm.")]
    return text + "".join(declarations)


def _renumbered(old: str, new: str) -> str:
    old_lines, new_lines = old.split("\n"), new.split("\n")
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for old_line, new_line in _lined_up(old_lines, new_lines):
        across = dict(_references(new_line))
        for role, number in _references(old_line):
            if role in across:
                votes[number][across[role]] += 1
    numbers = {number: counts.most_common(1)[0][0] for number, counts in votes.items()}
    scope = dict(_references(new_lines[0])).get("!dbg")
    lines = (_translated(line, numbers, scope) for line in old_lines)
    return "\n".join(line for line in lines if line is not None)


def _lined_up(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    """The pairs of lines that are one instruction. The first is that of the two headers."""
    yield old[0], new[0]
    matcher = SequenceMatcher(None, [*map(_identity, old[1:])], [*map(_identity, new[1:])], autojunk=False)
    for old_start, new_start, size in matcher.get_matching_blocks():
        for offset in range(1, size + 1):
            yield old[old_start + offset], new[new_start + offset]


def _identity(line: str) -> str:
    """What stays the same from pass to pass: the result's name, or else the text less its numbers and hints."""
    named = _RESULT.match(line)
    return named[1] if named else _UNSTABLE.sub("", line)


def _references(line: str) -> Iterator[tuple[str, str]]:
    """Each number, with the part that it plays in the line."""
    position = 0
    for kind, number in _REFERENCE.findall(line):
        if kind:
            yield kind.strip(", "), number
        elif number.startswith("#"):
            yield "attributes", number
        elif number:
            position += 1
            yield f"argument {position}", number


def _translated(line: str, numbers: Mapping[str, str], scope: str | None) -> str | None:
    """The line in the new numbers. None for a debug record, or a like hint, whose nodes have all gone."""
    is_lost = False

    def translate(found: re.Match[str]) -> str:
        nonlocal is_lost
        kind, number = found["kind"] or "", found["number"]
        if number is None:
            return found[0]
        if number in numbers:
            return kind + numbers[number]
        if number.startswith("#"):
            return "nounwind" if "@llvm.objc." in line else ""
        if "!dbg" in kind and scope:
            return f"{kind}!DILocation(line: 0, scope: {scope})"  # LLVM's way to say that the place is not known.
        if kind.strip(", ").startswith(_EMPTY_NODES):
            return kind + "!{}"
        is_lost = is_lost or not kind
        return ""

    translated = _REFERENCE.sub(translate, line)
    return None if is_lost else translated
