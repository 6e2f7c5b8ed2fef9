"""`math.h`. Most of it is `ir/floats.py`, under C's names. A name that ends in `f` is the version for `float`."""

import math
from typing import Any

from compilerlab.ir import floats
from compilerlab.ir import types as ir
from compilerlab.ir.arithmetic import bits_of
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.library.process import INT, Process, provides
from compilerlab.runtime.library.stdlib import EDOM, ERANGE

_PARAMETERS = {**dict.fromkeys(("atan2", "hypot", "fmod", "copysign", "pow", "fmin", "fmax"), "ff"), "ldexp": "fi"}
_MAY_UNDERFLOW = ("exp", "exp2", "pow", "ldexp")


def _provide(name: str, parameters: str) -> None:
    @provides(f"{name} {name}f", f"f:{parameters}")
    def function(c: Process, *operands: float) -> float:
        bits = bits_of(c.call.arguments[0].type)
        result: float = floats.DEFINITIONS[name](bits, bits, *operands)
        if math.isnan(result) and not any(map(math.isnan, operands)):
            c.set_errno(EDOM)
        elif all(map(math.isfinite, operands)):
            has_vanished = result == 0 and operands[0] != 0 and name in _MAY_UNDERFLOW
            if math.isinf(result) or has_vanished:
                c.set_errno(ERANGE)
        return result


for _name in floats.MATH:
    _provide(_name, _PARAMETERS.get(_name, "f"))
_provide("fma", "fff")


@provides("lround lroundf llround llroundf", "i:f")
def _round_to_integer(c: Process, x: float) -> int:
    number: int | None = floats.DEFINITIONS["convert.fptosi"](64, bits_of(c.call.type), floats.MATH["round"](x))
    if number is None:
        raise Fault("undefined behaviour", f"{x} does not fit in an integer of {bits_of(c.call.type)} bits")
    return number


@provides("modf modff", "f:fp")
def _modf(c: Process, x: float, whole: Any) -> float:
    fraction, integral = math.modf(x)
    c.memory.store(whole, integral, ir.Float(bits_of(c.call.arguments[0].type)))
    return fraction


@provides("frexp frexpf", "f:fp")
def _frexp(c: Process, x: float, exponent: Any) -> float:
    fraction, power = math.frexp(x)
    c.memory.store(exponent, power, INT)
    return fraction
