"""Finds the answers in a submission, without running it.

Only the statements that an answer depends on are ever run. So cells that were deleted, duplicated or
reordered do no harm, and nor does a stray loop or a syntax error somewhere else.
"""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from compilerlab import files
from compilerlab.errors import Error

_OUR_MAGIC = re.compile(r"\s*%%(ir|llvm|mini) +(\w+)(.*)\n")
# A line of IR inside a string starts with `%` too, but goes on with `=`.
_LINE_MAGIC = re.compile(r"^([ \t]*)(?:!|%(?![\w.]+ *[=:])).*", re.MULTILINE)
_READERS = {"ir": "parse", "llvm": "parse_llvm", "mini": "compile"}
_NEXT_STATEMENT = re.compile(r"^(?=def |class |import |from |\w+ *=)", re.MULTILINE)


class Statement(NamedTuple):
    source: str
    tree: ast.stmt
    binds: frozenset[str]  # What it defines or changes.
    needs: frozenset[str]


class Submission:
    def __init__(self, path: Path) -> None:
        self.syntax_errors: list[tuple[str, str]] = []  # The text, and what is wrong with it.
        self.statements = [statement for cell in _cells(path) for statement in self._parse(cell)]

    def _parse(self, cell: str, *, whole: bool = True) -> Iterator[Statement]:
        try:
            with warnings.catch_warnings(action="ignore"):
                trees = ast.parse(cell).body
            yield from [Statement(ast.unparse(tree), tree, *_names(tree)) for tree in trees]
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            if not whole:
                self.syntax_errors.append((cell, str(error)))
            elif (without_magics := _LINE_MAGIC.sub(r"\1pass", cell)) != cell and _is_python(without_magics):
                yield from self._parse(without_magics, whole=False)
            else:
                for piece in _NEXT_STATEMENT.split(cell):
                    yield from self._parse(piece, whole=False)

    def literal(self, name: str) -> Any:
        """The last value written out for a name, not counting a blank. Raises ValueError if that is computed."""
        for statement in reversed(self.statements):
            if (
                name in statement.binds
                and isinstance(statement.tree, (ast.Assign, ast.AnnAssign))
                and statement.tree.value
            ):
                value = ast.literal_eval(statement.tree.value)
                if value not in ("", None, Ellipsis):
                    return value
        return None

    def program_for(self, name: str, starter: str) -> list[str]:
        """The statements that make an answer. A copy of the untouched starter never hides a real one."""
        given = list(self._parse(starter))
        untouched = {statement.source for statement in given if name in statement.binds}
        own = [statement for statement in self.statements if statement.source not in untouched]
        if not any(name in statement.binds for statement in own):
            return []
        # What the starter imported or defined is there even if its cell has gone.
        candidates, needed = [statement for statement in given if name not in statement.binds] + own, {name, "*"}
        while more := {n for statement in candidates if statement.binds & needed for n in statement.needs} - needed:
            needed |= more
        return [statement.source for statement in candidates if statement.binds & needed]


def _is_python(text: str) -> bool:
    try:
        return bool(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _cells(path: Path) -> list[str]:
    if path.suffix.lower() not in (".ipynb", ".py"):
        raise Error("it is neither a .ipynb nor a .py file")
    text = files.read_source(path).text
    if path.suffix.lower() == ".py":
        return [text]
    try:
        sources = ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise Error(f"it is not a whole notebook ({type(error).__name__}: {error})") from None
    return [_without_cell_magic(source.replace("\r\n", "\n")) for source in sources]


def _without_cell_magic(cell: str) -> str:
    if not (magic := _OUR_MAGIC.match(cell)):
        return re.sub(r"\A\s*%%.*", "", cell)
    options = ", 'shared'" if "shared" in magic[3] else ""
    return f"{magic[2]} = cl.{_READERS[magic[1]]}({cell[magic.end() :]!r}{options})"


def _names(tree: ast.stmt) -> tuple[frozenset[str], frozenset[str]]:
    """Calling a method of a name, or assigning to a part of it, counts as changing it."""
    needs = frozenset(
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    )
    binds, pending = set(), list[ast.AST]([tree])
    while pending:
        node = pending.pop()
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            binds.add(node.name)
            continue
        if isinstance(node, ast.alias):
            binds.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            binds.add(node.id)
        elif (
            isinstance(node, (ast.Attribute, ast.Subscript))
            and isinstance(node.value, ast.Name)
            and node.value.id != "cl"
        ):
            binds.add(node.value.id)
        pending += ast.iter_child_nodes(node)
    return frozenset(binds), needs
