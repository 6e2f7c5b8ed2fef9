"""Reads and writes files. The suffix says which language a file is in."""

import os
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from compilerlab.analysis.verifier import verify
from compilerlab.errors import Error, Source
from compilerlab.ir.functions import Module
from compilerlab.ir.parser import parse_module
from compilerlab.llvm.migration import migrate
from compilerlab.llvm.reader import read_module
from compilerlab.llvm.writer import write_module
from compilerlab.texts import MAX_FILE_BYTES as MAX_FILE_BYTES
from compilerlab.texts import read_source as read_source
from compilerlab.texts import source as source

Flags = str | Sequence[str] | None


def mini_reader(cleanups: str) -> Callable[[Source], Module]:
    def reader(text: Source) -> Module:
        from compilerlab.mini.lowering.functions import compile_source  # Lark is slow to import.

        return compile_source(text, cleanups)

    return reader


def _with_clang(path: Path, flags: Flags, cell: str | None) -> Module:
    from compilerlab.clang import commands, loading

    if cell is None:
        return loading.load(commands.command_for(path, flags))
    return loading.load(commands.command_for_cell(cell, path.suffix, flags))


def _with_swift(path: Path, flags: Flags, cell: str | None) -> Module:
    from compilerlab.swift import compile_swift

    return compile_swift(path, flags, cell)


def _read_sil(text: Source) -> Module:
    from compilerlab.swift import read_sil

    return read_sil(text)


def _write_sil(module: Module) -> str:
    from compilerlab.sil import writer

    return writer.write_module(module)


# Languages that the user's own compiler turns into IR. Each is given a path, flags, and the text if it is a cell's.
COMPILERS: dict[str, Callable[[Path, Flags, str | None], Module]] = dict.fromkeys((".c", ".m", ".mm"), _with_clang)
COMPILERS[".swift"] = _with_swift
READERS: dict[str, Callable[[Source], Module]] = {
    ".ll": read_module,
    ".ir": lambda text: migrate(parse_module(text), text.name),
    ".mini": mini_reader("inline"),
    ".sil": _read_sil,
}
WRITERS: dict[str, Callable[[Module], str]] = {".ll": write_module, ".ir": str, ".sil": _write_sil}

_BITCODE = "LLVM bitcode; turn it into text with `llvm-dis`"
_OBJECTIVE_C = "C or Objective-C, which belongs in a .c or .m file, or in a %%c or %%objc cell"
_SIL = "Swift's SIL, which belongs in a .sil file or a %%sil cell"
_BINARY_SIL = "a binary Swift module; `swiftc -emit-silgen FILE.swift` writes SIL as text"
_BY_SUFFIX = {".bc": _BITCODE, ".swiftmodule": _BINARY_SIL, ".sib": _BINARY_SIL}
_BY_CONTENT = {
    r"\A(BC\udcc0\udcde|\udcde\udcc0\x17\x0b)": _BITCODE,
    r"^(#import |#include |@interface \w|@implementation \w)": _OBJECTIVE_C,
    r"^sil(_stage)? ": _SIL,
}


def read(text: Source, reader: Callable[[Source], Module]) -> Module:
    """Read and verify a module. If the text is in some other language, say what to do about that."""
    try:
        module = reader(text)
    except Error:
        for pattern, advice in _BY_CONTENT.items():
            is_as_expected = advice is _SIL and reader is _read_sil
            if re.search(pattern, text.text, re.MULTILINE) and not is_as_expected:
                raise Error(f"{text.name} looks like {advice}") from None
        raise
    verify(module)
    return module


def load(path: Path, cleanups: str = "inline", flags: Flags = None) -> Module:
    suffix = path.suffix.lower()
    if suffix in _BY_SUFFIX:
        raise Error(f"{path} is {_BY_SUFFIX[suffix]}")
    if suffix in COMPILERS:
        return COMPILERS[suffix](path, flags, None)
    if suffix not in READERS:
        raise Error(f"cannot tell what {path} holds: its name must end in {', '.join([*READERS, *COMPILERS])}")
    if flags:
        raise Error(f"{path} is read without a compiler, so it takes no flags")
    return read(read_source(path), mini_reader(cleanups) if suffix == ".mini" else READERS[suffix])


def save(module: Module, path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise Error(f"cannot tell what to write to {path}: its name must end in {' or '.join(WRITERS)}")
    write_whole(path, WRITERS[path.suffix.lower()](module))


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Error(f"cannot make the folder {path}: {error.strerror}") from None


def write_whole(path: Path, text: str | bytes) -> None:
    """Write beside the file and then rename, so that a failure never leaves half of it."""
    data = text if isinstance(text, bytes) else text.encode(errors="surrogateescape")
    try:
        if path.exists() and not path.is_file():  # Such as /dev/null, which must not be replaced.
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".{os.getpid()}.compilerlab-draft")
        try:
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from None
