"""Machine integers, seen as whole numbers that are cut back to a width.

A value is kept as its signed reading, except that an `i1` is 0 or 1. Each function here also takes a `Symbolic`
number, so that `arithmetic.py`, which is built from them, serves the checker's solver as well as the interpreter.
"""

from typing import Any, Protocol

Number = Any  # An `int`, or a `Symbolic` one.
Truth = Any  # A `bool`, or what comparing `Symbolic` numbers gives. Combine them with `&` and `|`.


class Symbolic(Protocol):
    """A number that is not known. It has Python's operators, and like Python's integers it never overflows."""

    def signed(self, bits: int) -> Number: ...

    def unsigned(self, bits: int) -> Number: ...

    def quotient(self, dividend: Number, divisor: Number) -> Number: ...

    def choose(self, yes: Number, no: Number) -> Number: ...


def signed(value: Number, bits: int) -> Number:
    """The low bits of a number, read in two's complement."""
    if not isinstance(value, int):
        return value.signed(bits)
    half = 1 << (bits - 1)
    return value if -half <= value < half else (value + half) % (2 * half) - half


def unsigned(value: Number, bits: int) -> Number:
    """The low bits of a number, read as never negative."""
    return value % (1 << bits) if isinstance(value, int) else value.unsigned(bits)


def wrap(value: Number, bits: int) -> Number:
    """A number as a register of that width keeps it."""
    return unsigned(value, 1) if bits == 1 else signed(value, bits)


def quotient(dividend: Number, divisor: Number) -> Number:
    """Python's `//` rounds down, while this rounds towards zero, as C does. For a divisor of 0 it means nothing."""
    for number in (dividend, divisor):
        if not isinstance(number, int):
            return number.quotient(dividend, divisor)
    size = abs(dividend) // abs(divisor) if divisor else 0
    return size if (dividend < 0) == (divisor < 0) else -size


def choose(condition: Truth, yes: Number, no: Number) -> Number:
    """An `if` that also works when the condition is not known."""
    if isinstance(condition, int):
        return yes if condition else no
    return condition.choose(yes, no)


def round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment if alignment > 0 else size
