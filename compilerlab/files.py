"""Reads and writes files. The suffix says which language a file is in."""

import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

import webencodings

from compilerlab.analysis.verifier import verify
from compilerlab.errors import Error, Source
from compilerlab.ir.functions import Module
from compilerlab.ir.parser import parse_module
from compilerlab.llvm.migration import migrate
from compilerlab.llvm.reader import read_module
from compilerlab.llvm.writer import write_module

MAX_FILE_BYTES = 32 * 2**20

CLANG_COMMAND = (
    "clang -target arm64-apple-macos13 -fobjc-arc -fblocks -O1 -mllvm -enable-objc-arc-opts=false "
    "-fno-discard-value-names -S -emit-llvm"
)


def mini_reader(cleanups: str) -> Callable[[Source], Module]:
    def reader(text: Source) -> Module:
        from compilerlab.mini.lowering.functions import compile_source  # Lark is slow to import.

        return compile_source(text, cleanups)

    return reader


READERS: dict[str, Callable[[Source], Module]] = {
    ".ll": read_module,
    ".ir": lambda text: migrate(parse_module(text), text.name),
    ".mini": mini_reader("inline"),
}
WRITERS: dict[str, Callable[[Module], str]] = {".ll": write_module, ".ir": str}

_BITCODE = "LLVM bitcode; turn it into text with `llvm-dis`"
_OBJECTIVE_C = f"Objective-C; turn it into LLVM IR with `{CLANG_COMMAND} FILE.m`"
_SIL = "Swift's SIL, which compilerlab does not read; docs/sil.md gives our opcode for each of SIL's"
_BY_SUFFIX = {".bc": _BITCODE, ".m": _OBJECTIVE_C, ".mm": _OBJECTIVE_C, ".sil": _SIL}
_BY_CONTENT = {
    r"\A(BC\udcc0\udcde|\udcde\udcc0\x17\x0b)": _BITCODE,
    r"^(#import |#include |@interface \w|@implementation \w)": _OBJECTIVE_C,
    r"^sil(_stage)? ": _SIL,
}


def read_source(path: Path) -> Source:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
        if len(raw) > MAX_FILE_BYTES:
            raise Error(f"{path} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
        text, _ = webencodings.decode(raw, "utf-8", errors="surrogateescape")
    except (OSError, UnicodeError) as error:
        raise Error(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    return source(str(path), text)


def source(name: str, text: str) -> Source:
    if not isinstance(text, str):
        raise Error(f"expected text, but was given {type(text).__name__}; `cl.load` reads a file")
    return Source(name, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))


def read(text: Source, reader: Callable[[Source], Module]) -> Module:
    """Read and verify a module. If the text is in some other language, say what to do about that."""
    try:
        module = reader(text)
    except Error:
        for pattern, advice in _BY_CONTENT.items():
            if re.search(pattern, text.text, re.MULTILINE):
                raise Error(f"{text.name} looks like {advice}") from None
        raise
    verify(module)
    return module


def load(path: Path, cleanups: str = "inline") -> Module:
    suffix = path.suffix.lower()
    if suffix in _BY_SUFFIX:
        raise Error(f"{path} is {_BY_SUFFIX[suffix]}")
    if suffix not in READERS:
        raise Error(f"cannot tell what {path} holds: its name must end in {', '.join(READERS)}")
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
