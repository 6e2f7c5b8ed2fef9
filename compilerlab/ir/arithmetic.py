"""What the integer opcodes compute, for the interpreter and for constant folding alike.

An integer is kept as its signed value, except that an `i1` is 0 or 1.
"""

import operator
from collections.abc import Callable

from compilerlab.ir.types import Integer, Type


def _quotient(a: int, b: int) -> int:
    """Python's `//` rounds down, while C's rounds towards zero."""
    return a // b if (a < 0) == (b < 0) else -(-a // b)


OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": _quotient,
    "rem": lambda a, b: a - b * _quotient(a, b),
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}


def wrap(value: int, bits: int) -> int:
    half = 1 << bits - 1
    return value & 1 if bits == 1 else (value + half) % (2 * half) - half


def compare(variant: str, a: int, b: int, bits: int = 64) -> int:
    if variant[0] == "u":
        return int(COMPARISONS[variant[1:]](a % (1 << bits), b % (1 << bits)))
    return int(COMPARISONS[variant](-a, -b) if bits == 1 else COMPARISONS[variant](a, b))


def convert(variant: str, value: int, from_bits: int, to_bits: int) -> int:
    if variant == "zext":
        return value % (1 << from_bits)
    return wrap(-value if variant == "sext" and from_bits == 1 else value, to_bits)


def checked(name: str, a: int, b: int, bits: int = 64) -> int | None:
    """The result of an opcode such as "add" or "cmp.lt". None if it overflows or divides by zero."""
    if name.startswith("cmp."):
        return compare(name[4:], a, b, bits)
    if name in ("div", "rem") and b == 0:
        return None
    exact = OPERATIONS[name](a, b)
    return exact if exact == wrap(exact, bits) else None


def bits_of(type: Type) -> int:
    """Whatever is not an integer is as wide as a pointer."""
    return type.bits if isinstance(type, Integer) else 64
