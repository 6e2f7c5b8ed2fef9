"""Calls Clang for LLVM IR: as the user's flags alone would make it, or with all that it takes to explain it."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from compilerlab.clang.commands import Command
from compilerlab.compilers import CLANG, CompilerError, Output
from compilerlab.errors import Error
from compilerlab.llvm import dumps

# Version 5 of DWARF has a checksum of each source, by which a saved .ll file can tell that its source has changed.
_WITH_SOURCE = ("-gdwarf-5", "-gcolumn-info", "-fno-discard-value-names")
# They would give a source a name by which it cannot be found.
_RENAMING = ("-fdebug-prefix-map=", "-ffile-prefix-map=", "-fdebug-compilation-dir=", "-ffile-compilation-dir=")


class WatchedBuild(NamedTuple):
    final: str  # The module when every pass has run.
    dumps: dumps.Dumps
    warnings: str


def plain_build(command: Command) -> Output:
    return _build(command, command.flags)


def build_with_lines(command: Command) -> Output:
    return _build(command, [*_with_source(command), "-gline-tables-only"])


def watched_build(command: Command) -> WatchedBuild:
    """A build with debug information, in which Clang prints each function before and after the ARC optimizer."""
    flags = [*_with_source(command), "-g", *dumps.FLAGS]
    with TemporaryDirectory(prefix="compilerlab-") as folder:
        try:  # Clang prints to standard error a word at a time, which takes twice as long as printing to files.
            final, warnings = _build(command, [*flags, "-mllvm", f"-ir-dump-directory={folder}"])
        except CompilerError as error:
            if "-ir-dump-directory" not in error.message:
                raise
            final, printed = _build(command, flags)  # Before Clang 18 there is no choice.
            return WatchedBuild(final, dumps.read_dumps(printed, final), printed.partition("*** IR Dump")[0])
        # Each file's name starts with the number of its pass.
        files = sorted(Path(folder).iterdir(), key=lambda file: int(file.name.partition("-")[0]))
        printed = "".join(file.read_text(encoding="utf-8", errors="surrogateescape") for file in files)
    return WatchedBuild(final, dumps.read_dumps(printed, final), warnings)


def _with_source(command: Command) -> list[str]:
    return [*(flag for flag in command.flags if not flag.startswith(_RENAMING)), *_WITH_SOURCE]


def _build(command: Command, flags: Sequence[str]) -> Output:
    arguments = [*flags, "-S", "-emit-llvm", "-o", "-", *command.input_arguments()]
    try:
        output = CLANG.run(arguments, command.text or "", command.folder)
    except CompilerError:
        _require_clang()
        raise
    if "target triple" not in output.out:
        _require_clang()
        raise Error(f"`{command}` made no LLVM IR; leave out the flag that asks for something else")
    return output


def _require_clang() -> None:
    if "clang" not in CLANG.run(["--version"]).out:
        name = " ".join(CLANG.command())
        raise Error(f"`{name}` is not Clang, and only Clang makes LLVM IR. {CLANG.advice}") from None
