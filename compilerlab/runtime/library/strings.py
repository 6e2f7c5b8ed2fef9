"""`string.h`. A name that ends in `_chk` is what Apple's headers call. It is also told the room, which we know."""

from collections.abc import Callable
from itertools import count
from typing import Any

from compilerlab.ir.integers import signed
from compilerlab.runtime.library.process import Process, provides
from compilerlab.runtime.library.stdlib import allocate
from compilerlab.runtime.operations.builtins import forbid_overlap


@provides("memcpy", "p:ppn")
@provides("__memcpy_chk", "p:ppnn")
def _memcpy(c: Process, to: Any, source: Any, size: int, *room: int) -> Any:
    forbid_overlap(c.machine, to, source, size)
    return _memmove(c, to, source, size)


@provides("memmove", "p:ppn")
@provides("__memmove_chk", "p:ppnn")
def _memmove(c: Process, to: Any, source: Any, size: int, *room: int) -> Any:
    c.memory.copy(to, source, size)
    return to


@provides("memset", "p:pin")
@provides("__memset_chk", "p:pinn")
def _memset(c: Process, to: Any, byte: int, size: int, *room: int) -> Any:
    c.memory.fill(to, signed(byte, 8), size)
    return to


@provides("strlen", "i:p")
@provides("strnlen", "i:pn")
def _length(c: Process, text: Any, most: int | None = None) -> int:
    return len(c.string(text, most))


@provides("stpcpy", "p:pp")
def _copy_and_give_end(c: Process, to: Any, source: Any) -> Any:
    text = c.string(source)
    forbid_overlap(c.machine, to, source, len(text) + 1)
    c.put(to, text + b"\0")
    return c.memory.moved(to, len(text))


@provides("strcpy", "p:pp")
@provides("__strcpy_chk", "p:ppn")
def _strcpy(c: Process, to: Any, source: Any, *room: int) -> Any:
    _copy_and_give_end(c, to, source)
    return to


@provides("strncpy", "p:ppn")
@provides("__strncpy_chk", "p:ppnn")
def _strncpy(c: Process, to: Any, source: Any, size: int, *room: int) -> Any:
    text = c.string(source, size)
    c.put(to, text)
    c.memory.fill(c.memory.moved(to, len(text)), 0, size - len(text))
    return to


@provides("strncat", "p:ppn")
@provides("__strncat_chk", "p:ppnn")
def _strncat(c: Process, to: Any, source: Any, most: int | None, *room: int) -> Any:
    c.put(c.memory.moved(to, _length(c, to)), c.string(source, most) + b"\0")
    return to


@provides("strcat", "p:pp")
@provides("__strcat_chk", "p:ppn")
def _strcat(c: Process, to: Any, source: Any, *room: int) -> Any:
    return _strncat(c, to, source, None)


@provides("strdup", "p:p")
@provides("strndup", "p:pn")
def _duplicate(c: Process, source: Any, most: int | None = None) -> Any:
    text = c.string(source, most) + b"\0"
    copy = allocate(c, len(text))
    c.put(copy, text)
    return copy


# Comparing


def _difference(c: Process, a: Any, b: Any, most: int | None, end: int | None, fold: Callable[[int], int] = int) -> int:
    """That of the first two bytes that differ. It stops at the byte `end`."""
    for index in count() if most is None else range(most):
        first, second = fold(c.byte(a, index)), fold(c.byte(b, index))
        if first != second or first == end:
            return first - second
    return 0


@provides("memcmp bcmp", "i:ppn")
def _memcmp(c: Process, a: Any, b: Any, size: int) -> int:
    return _difference(c, a, b, size, None)


@provides("strcmp strcoll", "i:pp")
@provides("strncmp", "i:ppn")
def _strcmp(c: Process, a: Any, b: Any, most: int | None = None) -> int:
    return _difference(c, a, b, most, 0)


@provides("strcasecmp", "i:pp")
@provides("strncasecmp", "i:ppn")
def _strcasecmp(c: Process, a: Any, b: Any, most: int | None = None) -> int:
    return _difference(c, a, b, most, 0, lambda byte: bytes([byte]).lower()[0])


# Searching


def _found(c: Process, text: Any, index: int) -> Any:
    return None if index < 0 else c.memory.moved(text, index)


@provides("memchr", "p:pin")
def _memchr(c: Process, data: Any, byte: int, size: int) -> Any:
    return _found(c, data, next((index for index in range(size) if c.byte(data, index) == byte % 256), -1))


@provides("strchr", "p:pi")
def _strchr(c: Process, text: Any, character: int) -> Any:
    return _found(c, text, (c.string(text) + b"\0").find(character % 256))


@provides("strrchr", "p:pi")
def _strrchr(c: Process, text: Any, character: int) -> Any:
    return _found(c, text, (c.string(text) + b"\0").rfind(character % 256))


@provides("strstr", "p:pp")
def _strstr(c: Process, text: Any, part: Any) -> Any:
    return _found(c, text, c.string(text).find(c.string(part)))


@provides("strspn", "i:pp")
def _span(c: Process, text: Any, characters: Any) -> int:
    accepted = c.string(characters)
    return next(index for index in count() if c.byte(text, index) not in accepted)


@provides("strcspn", "i:pp")
def _span_without(c: Process, text: Any, characters: Any) -> int:
    rejected = c.string(characters) + b"\0"
    return next(index for index in count() if c.byte(text, index) in rejected)


@provides("strpbrk", "p:pp")
def _strpbrk(c: Process, text: Any, characters: Any) -> Any:
    index = _span_without(c, text, characters)
    return c.memory.moved(text, index) if c.byte(text, index) else None


@provides("strtok", "p:pp")
def _strtok(c: Process, text: Any, separators: Any) -> Any:
    text = text or c.state.get("strtok")
    start = c.memory.moved(text, _span(c, text, separators))
    end = c.state["strtok"] = c.memory.moved(start, _span_without(c, start, separators))
    if c.byte(end):
        c.put(end, b"\0")
        c.state["strtok"] = c.memory.moved(end, 1)
    return start if start != end else None
