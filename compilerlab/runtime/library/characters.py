"""`ctype.h`. In glibc's header each test is a macro that looks in a table, so the tables are here too."""

import string
from collections.abc import Callable
from typing import Any

from compilerlab.ir import types as ir
from compilerlab.ir.integers import signed
from compilerlab.runtime.library.process import INT, Process, provides

_GRAPHIC = string.ascii_letters + string.digits + string.punctuation
# For each class, its bit in glibc's table, and its characters.
_CLASSES = {
    "blank": (0x1, " \t"),
    "cntrl": (0x2, "".join(map(chr, [*range(32), 127]))),
    "punct": (0x4, string.punctuation),
    "alnum": (0x8, string.ascii_letters + string.digits),
    "upper": (0x100, string.ascii_uppercase),
    "lower": (0x200, string.ascii_lowercase),
    "alpha": (0x400, string.ascii_letters),
    "digit": (0x800, string.digits),
    "xdigit": (0x1000, string.hexdigits),
    "space": (0x2000, string.whitespace),
    "print": (0x4000, _GRAPHIC + " "),
    "graph": (0x8000, _GRAPHIC),
}
_FIRST, _END = -128, 256  # A table has an entry for each `char`, signed or not.


def _classes(code: int) -> int:
    return sum(bit for bit, members in _CLASSES.values() if 0 <= code < _END and chr(code) in members)


def _to_upper(code: int) -> int:
    return code - 32 if ord("a") <= code <= ord("z") else _as_unsigned(code)


def _to_lower(code: int) -> int:
    return code + 32 if ord("A") <= code <= ord("Z") else _as_unsigned(code)


def _as_unsigned(code: int) -> int:
    return code % 256 if _FIRST <= code < -1 else code  # -1 is the end of a file.


def _provide_test(name: str, bit: int) -> None:
    provides(f"is{name}", "i:i")(lambda c, code: _classes(code) & bit)


def _provide_table(name: str, type: ir.Integer, entry: Callable[[int], int]) -> None:
    @provides(f"__ctype_{name}_loc", "p:")
    def pointer_to_table(c: Process) -> Any:
        table = c.static(
            f"the table for `{name}`", type, lambda: [signed(entry(n), type.bits) for n in range(_FIRST, _END)]
        )
        return c.static(f"the pointer for `{name}`", ir.PTR, lambda: [c.memory.moved(table, -_FIRST * type.bits // 8)])


for _name, (_bit, _) in _CLASSES.items():
    _provide_test(_name, _bit)
provides("toupper __toupper", "i:i")(lambda c, code: _to_upper(code))
provides("tolower __tolower", "i:i")(lambda c, code: _to_lower(code))
_provide_table("b", ir.Integer(16), _classes)
_provide_table("toupper", INT, _to_upper)
_provide_table("tolower", INT, _to_lower)
