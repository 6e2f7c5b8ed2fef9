"""Z3's bit vectors, dressed as Python's integers, so that the definitions in `ir/arithmetic.py` run on them unchanged.

A bit vector wraps and an integer does not. So each result here is made wide enough for the exact answer, and Z3 trims
the bits that turn out not to matter.
"""

import operator
from collections.abc import Callable
from typing import Any

import z3


class Condition:
    def __init__(self, formula: Any) -> None:
        self.formula = formula

    def __and__(self, other: Any) -> "Condition":
        return Condition(z3.And(self.formula, formula_of(other)))

    def __or__(self, other: Any) -> "Condition":
        return Condition(z3.Or(self.formula, formula_of(other)))

    __rand__, __ror__ = __and__, __or__

    def choose(self, yes: Any, no: Any) -> "Exact":
        return Exact(z3.If(self.formula, *_alike(yes, no)))


def formula_of(truth: Any) -> Any:
    return truth.formula if isinstance(truth, Condition) else z3.BoolVal(bool(truth))


def width_of(number: Any) -> int:
    return int(number.width if isinstance(number, Exact) else number.bit_length() + 1)


def vector_of(number: Any, width: int) -> Any:
    """The low bits of a number, or all of it with its sign repeated."""
    if not isinstance(number, Exact):
        return z3.BitVecVal(number, width)
    if width == number.width:
        return number.vector
    return (
        z3.Extract(width - 1, 0, number.vector)
        if width < number.width
        else z3.SignExt(width - number.width, number.vector)
    )


def _alike(a: Any, b: Any, spare: int = 0) -> tuple[Any, Any]:
    width = max(width_of(a), width_of(b)) + spare
    return vector_of(a, width), vector_of(b, width)


def _operators(compute: Callable[[Any, Any], Any], spare: int = 0) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """The methods for `exact + other` and for `other + exact`."""

    def forwards(a: Any, b: Any) -> "Exact":
        return Exact(compute(*_alike(a, b, spare)))

    return forwards, lambda a, b: forwards(b, a)


def _comparison(holds: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda a, b: Condition(holds(*_alike(a, b)))


def _product(a: Any, b: Any) -> "Exact":
    width = width_of(a) + width_of(b)
    return Exact(vector_of(a, width) * vector_of(b, width))


def _shift_left(number: Any, places: Any) -> "Exact":
    most = (1 << (places.width - 1)) - 1 if isinstance(places, Exact) else places
    return Exact(operator.lshift(*_alike(number, places, most)))


class Exact:
    """A number that is not known, as a vector of bits in two's complement. See `ir.integers.Symbolic`."""

    def __init__(self, vector: Any) -> None:
        self.vector, self.width = vector, vector.size()

    __add__, __radd__ = _operators(operator.add, 1)
    __sub__, __rsub__ = _operators(operator.sub, 1)
    __and__, __rand__ = _operators(operator.and_)
    __or__, __ror__ = _operators(operator.or_)
    __xor__, __rxor__ = _operators(operator.xor)
    __rshift__, __rrshift__ = _operators(operator.rshift)
    __mul__ = __rmul__ = _product
    __lshift__ = _shift_left
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __rlshift__(self, number: int) -> "Exact":
        return _shift_left(number, self)

    def __neg__(self) -> Any:
        return 0 - self

    def signed(self, bits: int) -> "Exact":
        return Exact(vector_of(self, min(bits, self.width)))

    def unsigned(self, bits: int) -> "Exact":
        return Exact(z3.ZeroExt(1, vector_of(self, bits)))

    def quotient(self, dividend: Any, divisor: Any) -> "Exact":
        a, b = _alike(dividend, divisor, 1)
        return Exact(z3.If(b == 0, z3.BitVecVal(0, b.size()), a / b))
