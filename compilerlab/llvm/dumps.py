"""Rebuilds the IR that LLVM's ARC optimizer met in a build, from what Clang prints before and after the pass.

The optimizer meets one function at a time, between other passes, so no whole module is ever in that state. Clang
can print each function at its turn. But to print one it numbers all of the module's metadata, which takes time in
proportion to the square of the module's size. Debug information triples that, so the functions are printed without.

A second build has debug information, and prints the whole module once, when all functions have had their turn. Few
of a function's lines change between its turn and then. So its two versions are lined up as a diff would, and each
earlier line takes the place in the source, the attributes and the metadata of the later line across from it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher

from compilerlab.ir.names import read_name

BEFORE = ("-mllvm", "-print-before=objc-arc")
AFTER = ("-mllvm", "-print-after=objc-arc")
# This is the first pass to follow the round of functions. Until LLVM 16 it comes before that round.
MODULE = ("-mllvm", "-print-before=deadargelim")

NAME = r'(?:[-\w$.]+|"[^"]*")'
_BANNER = re.compile(r"^(?:; )?\*\*\* IR Dump .*\n", re.MULTILINE)
_DEFINITION = re.compile(rf"^define [^@\n]*@({NAME})\(.*\n(?:(?!}}).*\n)*+}}", re.MULTILINE)
_SYMBOL = re.compile(rf'"[^"]*"|@({NAME})')
_DECLARED = re.compile(rf"^(?:de(?:fine|clare) [^@\n]*)?@({NAME})", re.MULTILINE)
# A reference by number: metadata with the kind that it is attached as, other metadata, or a group of attributes.
_REFERENCE = re.compile(r'"[^"]*"|(?P<kind>,? ![a-zA-Z][-\w.]* )?(?P<number>[!#][0-9]+)')
_PLACE = re.compile(r",? !dbg ![0-9]+")
_RESULT = re.compile(rf"  (%{NAME}) = ")
_LOCAL = re.compile(rf"%{NAME}")
_RECORD = re.compile(r"\s+(#dbg_|(tail )?call void @llvm\.dbg\.)")
_CALL = re.compile(rf"  (%{NAME} = )?(\w*tail )?(call|invoke) (?!.*@llvm\.[\w.]+\()")
_UNSTABLE = re.compile(r", ![a-zA-Z].*| #[0-9]+|(?<=[%!])[0-9]+|tail |noundef |nonnull |\s+; preds.*")
_EMPTY_NODES = ("!clang.", "!invariant.load", "!nonnull", "!noundef")
_CLANG_VERSION = re.compile(r"(?<!Apple )clang version ([0-9]{1,3})\.")


def module_after_round(printed: str, final: str) -> str:
    """From the output of a build with the flags `MODULE`. Failing that, the final module is the nearest."""
    version, dumps = _CLANG_VERSION.search(final), _BANNER.split(printed)[1:]
    is_early = version is not None and int(version[1]) < 16
    return dumps[-1] if dumps and not is_early else final


def definitions(text: str) -> dict[str, str]:
    """The text of each function with a body, by name. If one is printed several times, the last."""
    return {read_name(found[1]): found[0] for found in _DEFINITION.finditer(text)}


def lines_of(function: str) -> list[str]:
    """One for each instruction, although LLVM prints some on several."""
    return re.split(r"\n(?! {10}|    i[0-9]|  \])", function)


def with_bodies(module: str, bodies: Mapping[str, str]) -> str:
    """The module's text, with these earlier versions in place of its own functions."""

    def earlier(found: re.Match[str]) -> str:
        body = bodies.get(read_name(found[1]))
        return found[0] if body is None else _updated(body, found[0])

    text = _DEFINITION.sub(earlier, module)
    # A later pass may have deleted the last use of a global, and then the global.
    gone = {name for body in bodies.values() for name in _SYMBOL.findall(body)} - {"", *_DECLARED.findall(module)}
    declarations = [f"@{name} = external global i8\n" for name in sorted(gone) if not name.startswith("llvm.")]
    return text + "".join(declarations)


def _updated(old: str, new: str) -> str:
    """The old version, with the numbers and the debug information of the new."""
    old_lines = lines_of(old)
    new_lines: list[str] = []
    records = defaultdict(list)  # By the index of the line that they follow.
    for new_line in lines_of(new):
        if _RECORD.match(new_line):
            records[len(new_lines) - 1].append(new_line)
        else:
            new_lines.append(new_line)
    across = _lined_up(old_lines, new_lines)
    numbers = _numbers((old_lines[index], new_lines[other]) for index, other in across.items())
    values = _values(old_lines, new_lines, across)
    scope = dict(_references(new_lines[0])).get("!dbg")
    lines = []
    for index, old_line in enumerate(old_lines):
        line = _translated(old_line, numbers)
        if line is None:
            continue
        place = _PLACE.search(new_lines[across[index]]) if index in across else None
        if index == 0:
            line = f"{line[:-2]}{place[0] if place else ''} {{"
        elif place:
            line += place[0]
        elif scope and _CALL.match(line):  # It must have a place, and this is LLVM's way to say that it is unknown.
            line += f", !dbg !DILocation(line: 0, scope: {scope})"
        lines.append(line)
        following = old_lines[index + 1] if index + 1 < len(old_lines) else ""
        if across.get(index) in records and not re.search(r"^}| = (phi|\w+pad) ", following):
            for record in records[across[index]]:
                if all(name in values for name in _LOCAL.findall(record)):
                    lines.append(_LOCAL.sub(lambda name: values[name[0]], record))
    return "\n".join(lines)


def _lined_up(old: list[str], new: list[str]) -> dict[int, int]:
    """For each old line that is still there, the index of the new one. The first lines are the two headers."""
    ours, theirs = [*map(_identity, old[1:])], [*map(_identity, new[1:])]
    if ours == theirs:
        return {index: index for index in range(len(old))}
    runs = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return {0: 0} | {start + offset: other + offset for start, other, size in runs for offset in range(1, size + 1)}


def _identity(line: str) -> str:
    """What stays the same from pass to pass: the result's name, or else the text less its numbers and hints."""
    named = _RESULT.match(line)
    return named[1] if named and not named[1][1].isdigit() else _UNSTABLE.sub("", line)


def _values(old: list[str], new: list[str], across: Mapping[int, int]) -> dict[str, str]:
    """For each value of the new version that the old one has too, its name there."""
    values = {name: name for name in _LOCAL.findall(old[0])}
    for index, other in across.items():
        if (result := _RESULT.match(old[index])) and (twin := _RESULT.match(new[other])):
            values[twin[1]] = result[1]
    return values


def _numbers(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For each old number of a node or a group of attributes, the new one that most often stands across from it."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for old_line, new_line in pairs:
        if "!" in old_line or "#" in old_line:
            opposite = dict(_references(new_line))
            for role, number in _references(old_line):
                if role in opposite:
                    votes[number][opposite[role]] += 1
    return {number: counts.most_common(1)[0][0] for number, counts in votes.items()}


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


def _translated(line: str, numbers: Mapping[str, str]) -> str | None:
    """The line in the new numbers. None for a hint to the optimizer whose operand is a node that has gone."""
    if "!" not in line and "#" not in line:
        return line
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
        if kind.strip(", ").startswith(_EMPTY_NODES):
            return kind + "!{}"
        is_lost = is_lost or not kind
        return ""

    translated = _REFERENCE.sub(translate, line)
    return None if is_lost else translated
