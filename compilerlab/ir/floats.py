"""What each floating-point operation means, by IEEE 754.

Python's `float` is an `f64`. An `f32` is kept as the `f64` of the same value, and is rounded after each operation.
That is exact, as an `f64` has more than twice the digits. Python raises where the standard gives an infinity or a
NaN (not a number), so those cases are spelled out.
"""

import math
import operator
import struct
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from compilerlab.ir.integers import signed, unsigned, wrap
from compilerlab.ir.opcodes import FCMP

INVALID = math.inf - math.inf  # The NaN that the hardware makes. Its sign shows when it is printed.

_EXTRA_DIGITS = 29  # How many more bits an `f64` has after the point.


def to_bits(value: float, bits: int) -> int:
    pattern = int.from_bytes(struct.pack(">d", value))
    if bits == 64:
        return pattern
    if math.isnan(value):  # The hardware's conversion could change a NaN's payload.
        return (pattern >> 63 << 31) | 0x7F800000 | (pattern >> _EXTRA_DIGITS & 0x7FFFFF)
    return int.from_bytes(struct.pack(">f", value))


def from_bits(pattern: int, bits: int) -> float:
    pattern = unsigned(pattern, bits)
    if bits == 32 and unsigned(pattern, 31) > 0x7F800000:
        pattern, bits = (pattern >> 31 << 63) | (0x7FF << 52) | (unsigned(pattern, 23) << _EXTRA_DIGITS), 64
    return float(struct.unpack(">d" if bits == 64 else ">f", pattern.to_bytes(bits // 8))[0])


def nearest(exact: float | Fraction, bits: int) -> float:
    """The closest value of that width, or an infinity."""
    try:
        wide = float(exact)
        if bits == 64 or not math.isfinite(wide):
            return wide
        if wide != exact and to_bits(wide, 64) % 2 == 0:
            # Rounding twice goes wrong if the first lands halfway between two `f32`s. An odd last bit never does.
            wide = math.nextafter(wide, math.inf if exact > wide else -math.inf)
        return from_bits(to_bits(wide, 32), 32)
    except OverflowError:
        return math.inf if exact > 0 else -math.inf


def _divide(a: float, b: float) -> float:
    return a / b if b != 0 else a * math.copysign(math.inf, b)


def _fused(bits: int, _: int, a: float, b: float, c: float) -> float:
    """`a * b + c`, rounded only once."""
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    return nearest(exact or a * b + c, bits)  # A fraction has no sign for zero.


def _whole(rounding: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(rounding(x), x) if math.isfinite(x) else x


def _away_from_zero(x: float) -> int:
    return math.floor(abs(Fraction(x)) + Fraction(1, 2))


def _ignoring_nan(pick: Callable[[float, float], float]) -> Callable[[float, float], float]:
    return lambda a, b: b if math.isnan(a) else pick(a, b)


def _logarithm(log: Callable[[float], float]) -> Callable[[float], float]:
    return lambda x: -math.inf if x == 0 else log(x)


def _power(x: float, y: float) -> float:
    try:
        return math.pow(x, y)
    except (OverflowError, ValueError):
        if x < 0 and y % 1:
            return INVALID
        return math.copysign(math.inf, x) if y % 2 == 1 else math.inf


def _rounded(name: str, function: Callable[..., float]) -> "Definition":
    def definition(_: int, bits: int, *operands: float) -> float:
        try:
            return nearest(function(*operands), bits)
        except ValueError:
            return INVALID
        except OverflowError:
            return math.copysign(math.inf, operands[0]) if name in ("sinh", "ldexp") else math.inf

    return definition


def _compare(variant: str) -> "Definition":
    """A comparison with a NaN is "unordered". The variants that start with `u` are true of that, the rest false."""
    holds = getattr(operator, variant[1:], lambda a, b: variant in ("ord", "true"))
    when_unordered = variant[0] == "u" or variant == "true"
    return lambda _, __, a, b: int(when_unordered if math.isnan(a) or math.isnan(b) else holds(a, b))


def _to_integer(read: Callable[[int, int], int]) -> "Definition":
    def definition(_: int, bits: int, x: float) -> int | None:
        fits = math.isfinite(x) and read(int(x), bits) == int(x)
        return wrap(int(x), bits) if fits else None

    return definition


def _is_of_class(bits: int, _: int, x: float, classes: int) -> int:
    """`classes` has a bit for each of: two kinds of NaN, and then from -infinity through the zeros to infinity."""
    if math.isnan(x):
        is_quiet = to_bits(x, 64) >> 51 & 1
        return classes >> is_quiet & 1
    smallest_normal = 2.0 ** (-126 if bits == 32 else -1022)
    rank = (x != 0) + (abs(x) >= smallest_normal) + math.isinf(x)
    return classes >> (6 + rank if math.copysign(1, x) > 0 else 5 - rank) & 1


# The functions of C's `math.h`. LLVM has many of them as intrinsics too.
MATH: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "hypot")},
    **{name: getattr(math, name) for name in ("sinh", "cosh", "tanh", "exp", "exp2", "expm1", "sqrt", "cbrt")},
    **{name: getattr(math, name) for name in ("fabs", "fmod", "copysign", "ldexp")},
    **{name: _logarithm(getattr(math, name)) for name in ("log", "log2", "log10")},
    **{name: _whole(getattr(math, name)) for name in ("floor", "ceil", "trunc")},
    **dict.fromkeys(("rint", "nearbyint"), _whole(round)),
    "round": _whole(_away_from_zero),
    "pow": _power,
    "fmin": _ignoring_nan(min),
    "fmax": _ignoring_nan(max),
}
_BASIC: dict[str, Callable[..., float]] = {
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "fdiv": _divide,
    "frem": math.fmod,
    "fneg": operator.neg,
    "convert.fpext": float,
    "convert.fptrunc": float,
}

# Each takes the widths of its first operand and of its result, and then the operands. None stands for poison.
Definition = Callable[..., Any]
DEFINITIONS: dict[str, Definition] = {
    **{name: _rounded(name, function) for name, function in (_BASIC | MATH).items()},
    **{f"fcmp.{variant}": _compare(variant) for variant in FCMP.variants},
    "convert.fptosi": _to_integer(signed),
    "convert.fptoui": _to_integer(unsigned),
    "convert.sitofp": lambda bits, to, n: nearest(signed(n, bits), to),
    "convert.uitofp": lambda bits, to, n: nearest(unsigned(n, bits), to),
    "fma": _fused,
    "fmuladd": lambda bits, _, a, b, c: nearest(nearest(a * b, bits) + c, bits),
    "is.fpclass": _is_of_class,
}
