"""Finds the source files that debug information names."""

import hashlib
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from compilerlab.clang.commands import CELL, Command
from compilerlab.errors import Error, Source
from compilerlab.ir.functions import Module
from compilerlab.llvm.debug_info import SourceFile
from compilerlab.texts import read_source, source


class Sources:
    def __init__(self, command: Command | None = None, beside: Path | None = None) -> None:
        """For a build that has just been made by `command`, or for a .ll file in the folder `beside`."""
        self._command, self._beside = command, beside
        self._found: dict[Path, Source] = {}
        self.problems: dict[str, str] = {}  # For each file that could not be used, why not.

    @classmethod
    def of(cls, module: Module) -> "Sources":
        """Those that a module is located in already, and those that are beside the file that it was read from."""
        places = [function.location for function in module if function.location]
        read_from = next((place.source.name for place in places if not place.source.is_compiled), "")
        sources = cls(beside=Path(read_from).parent)
        for place in places:
            if place.source.is_compiled:
                name = place.source.name
                sources._found[Path(CELL) if name == CELL else Path(name).resolve()] = place.source
        return sources

    def main(self) -> Source:
        """The file that was compiled."""
        assert self._command
        return self._read(self._command.path)

    def find(self, file: SourceFile) -> Source | None:
        command = self._command
        if command and command.text is not None and file.name == CELL:
            # The first line only told Clang what to call the cell.
            cell = source(CELL, "\n" + command.text.partition("\n")[2])
            return self._found.setdefault(Path(CELL), replace(cell, is_compiled=True))
        if file.name == CELL and Path(CELL) in self._found:
            return self._found[Path(CELL)]
        candidates = [Path((command and command.folder) or "", file.folder, file.name)]
        if self._beside:  # The two files may have been moved together, even from another system.
            candidates = [self._beside / file.name, self._beside / PureWindowsPath(file.name).name, *candidates]
        problem = "cannot be found"
        for path in candidates:
            try:
                if not path.is_file():
                    continue
                if command or path.resolve() in self._found or _matches(path, file.checksum):
                    return self._read(path)
                problem = "has changed since it was compiled"
            except (Error, OSError):
                problem = "cannot be read"
        self.problems[file.name] = problem
        return None

    def _read(self, path: Path) -> Source:
        whole = path.resolve()
        if whole not in self._found:
            if self._command and whole == self._command.path.resolve():
                path = self._command.path
            elif whole.is_relative_to(Path.cwd()):
                path = whole.relative_to(Path.cwd())
            self._found[whole] = replace(read_source(path), is_compiled=True)
        return self._found[whole]


def _matches(path: Path, checksum: str) -> bool:
    """A copy with other line ends, as Git makes on Windows, is the same source."""
    if not checksum:
        return True
    text = read_source(path).text.encode(errors="surrogateescape")
    versions = (path.read_bytes(), text, text.replace(b"\n", b"\r\n"))
    return any(hashlib.md5(version, usedforsecurity=False).hexdigest() == checksum for version in versions)
