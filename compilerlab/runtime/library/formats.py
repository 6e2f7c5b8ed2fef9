"""What `printf` makes of a format and its arguments."""

import math
import re
from collections.abc import Callable
from typing import Any

from compilerlab.ir import types as ir
from compilerlab.ir.integers import signed, unsigned
from compilerlab.runtime.faults import Unsupported
from compilerlab.runtime.library.process import INT, Process

NextArgument = Callable[[ir.Type], Any]  # Gives the next variable argument, which must be of that kind.

_CONVERSION = re.compile(r"%([-+ #0']*)(\*|[0-9]{0,9})(?:\.(\*|[0-9]{0,9}))?(hh|ll|[hljztLq]?)(.?)", re.DOTALL)
_BASES = {"d": "d", "i": "d", "u": "d", "o": "o", "x": "x", "X": "X", "b": "b"}


def formatted(c: Process, template: Any, next_argument: NextArgument) -> bytes:
    def convert(found: re.Match[str]) -> str:
        flags, stated_width, stated_precision, length, letter = found.groups()
        width = next_argument(INT) if stated_width == "*" else int(stated_width or 0)
        precision = None
        if stated_precision is not None:
            precision = next_argument(INT) if stated_precision == "*" else int(stated_precision or 0)
            precision = precision if precision >= 0 else None
        c.machine.spend((abs(width) + (precision or 0)) // 16)
        prefix, zero_pads = "", False
        if letter in _BASES:
            prefix, body = _integer(_integer_argument(c, length, letter, next_argument), flags, precision, letter)
            zero_pads = precision is None
        elif letter and letter in "fFeEgGaA" and length != "L" and not (letter in "aA" and precision is not None):
            value = next_argument(ir.FLOAT)
            prefix, body = _float(value, flags, precision, letter)
            zero_pads = math.isfinite(value)
        elif letter == "c" and not length:
            body = chr(unsigned(next_argument(INT), 8))
        elif letter == "s" and not length:
            body = c.string(next_argument(ir.PTR), precision).decode("latin-1")
        elif letter == "p":
            number = unsigned(c.memory.number_of(next_argument(ir.PTR)), 64)
            body = hex(number) if number else "(nil)"
        elif letter == "%":
            return "%"
        else:
            raise Unsupported(f"the conversion `{found[0]}` in a format", c.call)
        if "-" in flags or width < 0:
            return (prefix + body).ljust(abs(width))
        if "0" in flags and zero_pads:
            body = body.rjust(width - len(prefix), "0")
        return (prefix + body).rjust(width)

    # In Latin-1 each byte is one character, so widths count bytes, as they do in C.
    return _CONVERSION.sub(convert, c.string(template).decode("latin-1")).encode("latin-1")


def _integer_argument(c: Process, length: str, letter: str, next_argument: NextArgument) -> int:
    long = 8 * c.memory.pointer_size
    bits = {"hh": 8, "h": 16, "": 32, "l": long, "z": long, "t": long}.get(length, 64)
    value = next_argument(ir.Integer(max(bits, 32)))
    return int(signed(value, bits) if letter in "di" else unsigned(value, bits))


def _sign(is_negative: bool, flags: str) -> str:
    return "-" if is_negative else next((flag for flag in "+ " if flag in flags), "")


def _integer(value: int, flags: str, precision: int | None, letter: str) -> tuple[str, str]:
    """What goes before any zeros that pad a number, and what goes after."""
    digits = "" if precision == 0 == value else format(abs(value), _BASES[letter])
    digits = digits.rjust(precision or 0, "0")
    if letter in "di":
        return _sign(value < 0, flags), digits
    if "#" in flags and letter == "o" and not digits.startswith("0"):
        return "", f"0{digits}"
    return f"0{letter}" if "#" in flags and letter in "xXb" and value else "", digits


def _float(value: float, flags: str, precision: int | None, letter: str) -> tuple[str, str]:
    prefix, size = _sign(math.copysign(1, value) < 0, flags), abs(value)
    if letter in "aA" and math.isfinite(size):
        fraction, _, exponent = size.hex().removeprefix("0x").partition("p")
        prefix, body = f"{prefix}0x", f"{fraction.rstrip('0').rstrip('' if '#' in flags else '.')}p{exponent}"
    else:
        alternate = "#" if "#" in flags else ""
        body = format(size, f"{alternate}.{6 if precision is None else precision}{letter.lower().replace('a', 'f')}")
    return (prefix.upper(), body.upper()) if letter.isupper() else (prefix, body)
