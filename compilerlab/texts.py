"""Turns a file, or a string, into the `Source` that a reader takes."""

import re
from pathlib import Path

import webencodings

from compilerlab.errors import Error, Source

MAX_FILE_BYTES = 32 * 2**20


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
