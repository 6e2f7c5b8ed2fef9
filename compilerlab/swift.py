"""Gets a module from a `.sil` file, or from a Swift program by way of the user's own `swiftc`."""

import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from compilerlab.analysis.verifier import verify
from compilerlab.compilers import Compiler, file_argument, split_flags
from compilerlab.errors import Error, Source
from compilerlab.ir.functions import Module
from compilerlab.sil.reader import read_module
from compilerlab.texts import MAX_FILE_BYTES, read_source

SWIFT = Compiler(
    "Swift",
    "SWIFTC",
    "swiftc",
    "Install Swift from https://www.swift.org/install, or with `xcode-select --install` on macOS, or set SWIFTC to one "
    "that you have. A .sil file that was made elsewhere needs no Swift.",
)
_WITH_LINES = ["-g", "-Xllvm", "-sil-print-debuginfo"]
_STAGES = ("-emit-silgen", "-emit-sil")


def read_sil(text: Source, folder: Path | None = None) -> Module:
    """The Swift files that it names are looked for in `folder`, or else beside it."""

    def source_of(name: str) -> str:
        home = folder or Path(text.name).parent
        for path in (home / name, home / PureWindowsPath(name).name):  # They may have been moved together.
            try:
                if path.suffix == ".swift" and path.is_file():
                    return read_source(path).text
            except (Error, OSError, ValueError):
                continue
        return ""

    return read_module(text, source_of)


def compile_swift(path: Path, flags: str | Sequence[str] | None, cell: str | None) -> Module:
    """Raw SIL, which is in ownership form, unless the flags ask for another stage."""
    if cell is None:
        read_source(path)  # A missing file gets our usual error, with or without Swift.
        return _compile(path, split_flags(flags or []), Path())
    with tempfile.TemporaryDirectory() as folder:
        # The magic's own line is put back, so that Swift's line numbers are the cell's.
        Path(folder, path).write_text("\n" + cell, encoding="utf-8", errors="surrogateescape")
        return _compile(path, split_flags(flags or []), Path(folder))


def _compile(path: Path, flags: list[str], folder: Path) -> Module:
    if not any(stage in flags for stage in _STAGES):
        flags = [*flags, _STAGES[0]]
    if "-module-name" not in flags:
        flags = [*flags, "-module-name", path.stem if re.fullmatch(r"[a-z_]\w*", path.stem, re.ASCII) else "main"]
    output = SWIFT.run([file_argument(path), *_WITH_LINES, *flags, "-o", "-"], folder=folder)
    sys.stderr.write(output.err)
    if len(output.out) > MAX_FILE_BYTES:
        raise Error(f"the SIL of {path} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    module = read_sil(Source(f"<SIL of {path}>", output.out), folder)
    verify(module)
    return module
