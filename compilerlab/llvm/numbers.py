"""The many spellings of a number in LLVM IR. Those of floats changed in LLVM 23."""

import math
import re
from fractions import Fraction

from compilerlab.ir import floats

_DECIMAL = re.compile(r"[-+]?[0-9]{1,400}\.[0-9]{0,1100}([eE][-+]?[0-9]{1,4})?")
_HEXADECIMAL = re.compile(r"[-+]?0x[0-9A-Fa-f]+\.[0-9A-Fa-f]*[pP][-+]?[0-9]{1,5}")
_BITS = re.compile(r"(f?)0x([KLMHR]?)([0-9A-Fa-f]{1,32})")
_SPECIAL = re.compile(r"([-+])(inf|qnan|nan|snan)")
_INTEGER = re.compile(r"([us])0x([0-9A-Fa-f]{1,1000})")

HAVE_PAYLOADS = ("+nan", "-nan", "+snan", "-snan")


def is_float(word: str) -> bool:
    return any(pattern.fullmatch(word) for pattern in (_DECIMAL, _HEXADECIMAL, _BITS, _SPECIAL))


def read_hexadecimal_integer(word: str) -> int | None:
    """`u0xFF` is 255. In `s0xFF` the highest one is the sign."""
    if not (found := _INTEGER.fullmatch(word)):
        return None
    value = int(found[2], 16)
    return value - (1 << value.bit_length()) if value and found[1] == "s" else value


def read_float(word: str, bits: int, payload: int = 0) -> float:
    """The value of a word that `is_float`."""
    if found := _BITS.fullmatch(word):
        # Without the `f`, even a `float` is written as the bits of the `double` of the same value.
        return floats.from_bits(int(found[3], 16), bits if found[1] else 64)
    sign = -1.0 if word[0] == "-" else 1.0
    if found := _SPECIAL.fullmatch(word):
        quiet_bit = 1 << (51 if bits == 64 else 22)
        fraction = {"inf": 0, "snan": payload}.get(found[2], quiet_bit | payload)
        return floats.from_bits(floats.to_bits(sign * math.inf, bits) | fraction, bits)
    if _DECIMAL.fullmatch(word):
        return math.copysign(floats.nearest(Fraction(word), bits), sign)
    try:
        return floats.nearest(float.fromhex(word), bits)
    except OverflowError:
        return sign * math.inf


def write_float(value: float) -> str:
    """A spelling that every version of LLVM reads."""
    if not math.isfinite(value):
        return f"0x{floats.to_bits(value, 64):016X}"
    text = repr(value)
    return text if "." in text else text.replace("e", ".0e")
