"""Calls Clang for LLVM IR: as the user's flags alone would make it, or with all that it takes to explain it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from compilerlab.clang.commands import Command
from compilerlab.compilers import CLANG, CompilerError, Output
from compilerlab.errors import Error
from compilerlab.llvm import dumps

# Version 5 of DWARF has a checksum of each source, by which a saved .ll file can tell that its source has changed.
_WITH_SOURCE = ("-gdwarf-5", "-gcolumn-info", "-fno-discard-value-names", "-fdebug-compilation-dir=.")
# They would give a source a name by which it cannot be found.
_RENAMING = ("-fdebug-prefix-map=", "-ffile-prefix-map=", "-fdebug-compilation-dir=", "-ffile-compilation-dir=")


class DebugBuild(NamedTuple):
    final: str  # The module when every pass has run,
    module: str  # and just after the ARC optimizer has run on its last function.
    warnings: str


def plain_build(command: Command) -> Output:
    return _build(command, command.flags)


def build_edited(command: Command, text: str) -> Output:
    """A plain build, in which Clang sees this text in place of the file's. The file is not touched."""
    with TemporaryDirectory(prefix="compilerlab-") as folder:
        path, stand_in, overlay = command.path.absolute(), Path(folder, "source"), Path(folder, "overlay.json")
        stand_in.write_bytes(text.encode(errors="surrogateescape"))
        entry = {"type": "file", "name": str(path), "external-contents": str(stand_in)}
        layout = {"version": 0, "use-external-names": False, "roots": [entry]}
        overlay.write_bytes(json.dumps(layout, ensure_ascii=False).encode(errors="surrogateescape"))
        flags = [*command.flags, "-ivfsoverlay", str(overlay), "-ferror-limit=0", "-fno-color-diagnostics"]
        return _build(replace(command, path=path), flags)


def build_with_lines(command: Command) -> Output:
    return _build(command, [*_with_source(command), "-gline-tables-only"])


def debug_build(command: Command) -> DebugBuild:
    (final, warnings), printed = _printing(command, [*_with_source(command), "-g", *dumps.MODULE])
    return DebugBuild(final, dumps.module_after_round(printed, final), warnings)


def watched_build(command: Command, moment: Sequence[str]) -> dict[str, str]:
    """The text of each function at `dumps.BEFORE` or `dumps.AFTER` the ARC optimizer."""
    flags = [*command.flags, "-g0", "-fno-discard-value-names", *moment]
    return dumps.definitions(_printing(command, flags)[1])


def _printing(command: Command, flags: list[str]) -> tuple[Output, str]:
    """A build, and the IR that it printed on the way."""
    flags = [flag for flag in flags if not flag.startswith("-fembed-bitcode")]  # It forbids `-mllvm`.
    with TemporaryDirectory(prefix="compilerlab-") as folder:
        try:  # Clang prints to standard error a word at a time, which takes twice as long as printing to files.
            output = _build(command, [*flags, "-mllvm", f"-ir-dump-directory={folder}"])
        except CompilerError as error:
            if "-ir-dump-directory" not in error.message:
                raise
            final, printed = _build(command, flags)  # Before Clang 18 there is no choice.
            return Output(final, printed.partition("*** IR Dump")[0]), printed
        # Each file's name starts with the number of its pass.
        files = sorted(Path(folder).iterdir(), key=lambda file: int(file.name.partition("-")[0]))
        return output, "".join(file.read_text(encoding="utf-8", errors="surrogateescape") for file in files)


def _with_source(command: Command) -> list[str]:
    return [*(flag for flag in command.flags if not flag.startswith(_RENAMING)), *_WITH_SOURCE]


def _build(command: Command, flags: Sequence[str]) -> Output:
    arguments = [*flags, "-S", "-emit-llvm", "-o", "-", *command.input_arguments()]
    try:
        output = CLANG.run(arguments, command.text or "", command.folder, command.clang)
    except CompilerError:
        _require_clang(command.clang)
        raise
    if "target triple" not in output.out:
        _require_clang(command.clang)
        raise Error(f"`{command}` made no LLVM IR; leave out the flag that asks for something else")
    return output


def _require_clang(found: Sequence[str]) -> None:
    if "clang" not in CLANG.run(["--version"], found=found).out:
        name = " ".join(found)
        raise Error(f"`{name}` is not Clang, and only Clang makes LLVM IR. {CLANG.advice}") from None
