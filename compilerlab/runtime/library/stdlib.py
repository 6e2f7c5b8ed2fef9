"""`stdlib.h`, with `assert.h` and `errno.h`."""

import re
from collections import deque
from functools import cmp_to_key
from typing import Any, NoReturn

from compilerlab.ir import types as ir
from compilerlab.ir.arithmetic import bits_of
from compilerlab.ir.integers import signed
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.faults import Fault, Trap, Unsupported
from compilerlab.runtime.heap import Allocation
from compilerlab.runtime.library.process import Exit, Process, provides
from compilerlab.runtime.values import UNDEF, Address, Ref, show

ENOMEM, EDOM, ERANGE = 12, 33, 34

_TOO_LARGE = 1 << 46  # No machine has addresses for this many bytes.
_DIGITS = b"0123456789abcdefghijklmnopqrstuvwxyz"
_FLOAT = re.compile(rb"\s*([-+]?((0x)|([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf(inity)?|nan))", re.IGNORECASE)


# The heap


@provides("malloc", "p:n")
def allocate(c: Process, size: int, filler: Any = UNDEF) -> Ref | None:
    if size >= _TOO_LARGE:
        c.set_errno(ENOMEM)
        return None
    return c.machine.heap.allocate("malloc", "malloc", Allocation(c.call, size=size), ByteStore(filler))


@provides("calloc", "p:nn")
def _calloc(c: Process, count: int, size: int) -> Ref | None:
    return allocate(c, count * size, 0)


@provides("realloc", "p:pn")
def _realloc(c: Process, old: Any, size: int) -> Ref | None:
    """It always moves the block, so a program that keeps the old pointer is always caught."""
    if old is None:
        return allocate(c, size)
    _require_block(c, old)
    new = allocate(c, size) if size else None
    if new:
        c.memory.copy(new, old, min(size, c.machine.heap.allocations[old].size or 0))
    if new or not size:
        _free(c, old)
    return new


@provides("free", "v:p")
def _free(c: Process, block: Any) -> None:
    is_made_up = isinstance(block, Ref) and block.kind == "object" and c.machine.heap.allocations[block].size is None
    if block is not None and not is_made_up:
        _require_block(c, block)
        c.machine.heap.free(block, c.call)


def _require_block(c: Process, pointer: Any) -> None:
    base = pointer.base if isinstance(pointer, Address) else pointer
    if not isinstance(pointer, Ref) or pointer.kind != "malloc":
        subject = base if isinstance(base, Ref) else None
        raise Fault("bad access", f"{show(pointer)} is freed, but it is not what a call of `malloc` gave", subject)
    if pointer in c.machine.heap.deaths:
        raise Fault("double free", f"{pointer} is freed a second time", pointer)


# Ending


@provides("exit", "v:i")
def _exit(c: Process, status: int) -> NoReturn:
    raise Exit(status)


@provides("atexit", "i:p")
def _atexit(c: Process, function: Any) -> int:
    c.at_exit.append(function)
    return 0


@provides("abort", "v:")
def _abort(c: Process) -> NoReturn:
    raise Trap("trap", "the program calls `abort`")


@provides("__assert_fail", "v:ppip")
def _assertion_fails(c: Process, condition: Any, file: Any, line: int, function: Any) -> NoReturn:
    text, name = (c.string(pointer).decode(errors="replace") for pointer in (condition, file))
    raise Trap("trap", f"the assertion `{text}` on line {line} of {name} fails")


@provides("__assert_rtn", "v:ppip")
def _apple_assertion_fails(c: Process, function: Any, file: Any, line: int, condition: Any) -> None:
    _assertion_fails(c, condition, file, line, function)


@provides("__errno_location __error", "p:")
def _errno(c: Process) -> Ref:
    return c.errno


# Numbers


@provides("abs labs llabs", "i:i")
def _absolute(c: Process, number: int) -> int:
    return abs(number)


@provides("strtol strtoll __isoc23_strtol __isoc23_strtoll", "i:ppi")
@provides("atoi atol atoll", "i:p")
def _read_signed(c: Process, text: Any, end: Any = None, base: int = 10) -> int:
    half = 1 << (bits_of(c.call.type) - 1)
    number = _read_integer(c, text, end, base)
    if not -half <= number < half:
        c.set_errno(ERANGE)
    return max(-half, min(number, half - 1))


@provides("strtoul strtoull __isoc23_strtoul __isoc23_strtoull", "i:ppi")
def _read_unsigned(c: Process, text: Any, end: Any, base: int) -> int:
    number = _read_integer(c, text, end, base)
    if abs(number) >> bits_of(c.call.type):
        c.set_errno(ERANGE)
        return -1
    return number


def _read_integer(c: Process, text: Any, end: Any, base: int) -> int:
    if base == 1 or not 0 <= base <= len(_DIGITS):
        raise Fault("undefined behaviour", f"there are no numbers in base {base}")
    data = c.string(text).lower()
    start = re.match(rb"\s*([-+]?)(0x(?=[0-9a-f]))?" if base in (0, 16) else rb"\s*([-+]?)()", data)
    assert start
    rest = data[start.end() :]
    if base == 0:
        base = 16 if start[2] else {b"0": 8}.get(rest[:1], 10)
    digits = rest[: len(rest) - len(rest.lstrip(_DIGITS[:base]))]
    if end is not None:
        c.memory.store(end, c.memory.moved(text, start.end() + len(digits) if digits else 0), ir.PTR)
    return int(start[1] + (digits.lstrip(b"0")[:200] or b"0"), base)  # Any more digits overflow just the same.


@provides("strtod", "f:pp")
@provides("atof", "f:p")
def _read_float(c: Process, text: Any, end: Any = None) -> float:
    found = _FLOAT.match(c.string(text))
    if found and found[3]:
        raise Unsupported("`strtod` on a hexadecimal number", c.call)
    if end is not None:
        c.memory.store(end, c.memory.moved(text, found.end() if found else 0), ir.PTR)
    value = float(found[1]) if found else 0.0
    if found and found[4] and found[4].strip(b"0.") and not 2.0**-1022 <= abs(value) < float("inf"):
        c.set_errno(ERANGE)
    return value


@provides("srand", "v:n")
def _seed(c: Process, seed: int) -> None:
    """glibc's generator, so that a program prints here what it prints on Linux."""
    numbers = [signed(seed or 1, 32)]
    while len(numbers) < 31:
        numbers.append(16807 * numbers[-1] % (2**31 - 1))
    c.state["rand"] = deque(numbers[3:] + numbers[:3], maxlen=31)
    for _ in range(310):
        _random(c)


@provides("rand", "i:")
def _random(c: Process) -> int:
    if "rand" not in c.state:
        _seed(c, 1)
    recent = c.state["rand"]
    recent.append((recent[-31] + recent[-3]) % 2**32)
    return int(recent[-1] >> 1)


# Sorting and searching


@provides("qsort", "v:pnnp")
def _sort(c: Process, array: Any, count: int, size: int, compare: Any) -> None:
    c.machine.spend(count)
    places = [c.memory.moved(array, index * size) for index in range(count)]
    in_order = sorted(places, key=cmp_to_key(lambda a, b: c.machine.defined(c.call_back(compare, a, b))))
    element = ir.Foreign("element", size)
    for place, value in zip(places, [c.memory.load(place, element) for place in in_order], strict=True):
        c.memory.store(place, value, element)


@provides("bsearch", "p:ppnnp")
def _search(c: Process, key: Any, array: Any, count: int, size: int, compare: Any) -> Any:
    low, high = 0, count
    while low < high:
        middle = (low + high) // 2
        place = c.memory.moved(array, middle * size)
        order = c.machine.defined(c.call_back(compare, key, place))
        if order == 0:
            return place
        low, high = (low, middle) if order < 0 else (middle + 1, high)
    return None
