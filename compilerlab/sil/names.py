"""The way back to the Swift program: its names, from SIL's comments, and its lines, from SIL's locations."""

import re
from collections.abc import Callable, Iterable

from compilerlab.errors import Origin
from compilerlab.sil.outline import MARK
from compilerlab.sil.statements import Statement

# Given a file's name as SIL has it, the text of that file, or nothing.
Sources = Callable[[str], str]

_COMMENTED = re.compile(rf"((?:^//.*\n)+)(?:{MARK}|sil_global .*?@)([^\s:]+)", re.MULTILINE)
_PLACE = re.compile(r", (loc .*|scope \d+)$")


def readable_names(kept: str) -> dict[str, str]:
    """Swift prints a symbol's name in a comment above it. Any further comments are of the form `// Isolation: ...`."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for comments, symbol in _COMMENTED.findall(kept):
        if symbol.startswith("$"):  # Others are not mangled, and a comment on them may be any remark.
            name = first = _PLACE.sub("", comments.partition("\n")[0].removeprefix("//").strip()) or symbol
            overload = 1
            while name in taken:
                overload += 1
                name = f"{first} #{overload}"
            names[symbol] = name
            taken.add(name)
    return names


class Origins:
    def __init__(self, sources: Sources, statements: Iterable[Statement]) -> None:
        declarations: dict[str, list[Statement]] = {}
        for statement in statements:
            if statement.position and statement.variable_name.isidentifier() and statement.variable_name != "self":
                declarations.setdefault(statement.position[0], []).append(statement)
        self._sources, self._declarations = sources, declarations
        self._lines: dict[str, list[str]] = {}

    def of(self, statement: Statement) -> Origin | None:
        if not statement.position or not statement.position[1] or statement.position[0].startswith("<"):
            return None
        file, line, column = statement.position
        if file not in self._lines:
            lines = self._sources(file).split("\n")
            self._lines[file] = lines if self._is_unchanged(file, lines) else []
        return Origin(file, line, column, _line(self._lines[file], line))

    def _is_unchanged(self, file: str, lines: list[str]) -> bool:
        """The program may have been edited since. Then its variables are no longer on the lines that SIL gives."""
        declarations = self._declarations.get(file, [])
        moved = [s for s in declarations if s.position and s.variable_name not in _line(lines, s.position[1])]
        # Swift declares these itself.
        return all(statement.variable_name in ("error", "value", "newValue", "oldValue") for statement in moved)


def _line(lines: list[str], number: int) -> str:
    return lines[number - 1] if number <= len(lines) else ""
