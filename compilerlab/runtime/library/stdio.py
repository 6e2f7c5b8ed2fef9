"""`stdio.h`: writing to standard output, to standard error and to strings."""

from collections.abc import Callable
from typing import Any

from compilerlab.ir import types as ir
from compilerlab.runtime import varargs
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.library.formats import NextArgument, formatted
from compilerlab.runtime.library.process import Process, provides
from compilerlab.runtime.values import Ref, show

STDOUT, STDERR = Ref("stream", "stdout"), Ref("stream", "stderr")
VARIABLES = {"stdout": STDOUT, "stderr": STDERR, "__stdoutp": STDOUT, "__stderrp": STDERR}  # The last two are Apple's.

_KINDS = {ir.Integer: "an integer", ir.Float: "a double"}


def _send(c: Process, stream: Any, data: bytes) -> int:
    if stream not in (STDOUT, STDERR):
        raise Fault("bad access", f"{show(stream)} is not a stream that can be written to")
    c.write(stream.label, data)
    return len(data)


@provides("putchar", "i:i")
@provides("putc fputc", "i:ip")
def _put_character(c: Process, character: int, stream: Any = STDOUT) -> int:
    _send(c, stream, bytes([character % 256]))
    return character % 256


@provides("puts", "i:p")
def _puts(c: Process, text: Any) -> int:
    return _send(c, STDOUT, c.string(text) + b"\n")


@provides("fputs", "i:pp")
def _fputs(c: Process, text: Any, stream: Any) -> int:
    _send(c, stream, c.string(text))
    return 1


@provides("fwrite", "i:pnnp")
def _fwrite(c: Process, data: Any, size: int, count: int, stream: Any) -> int:
    _send(c, stream, bytes(c.byte(data, index) for index in range(size * count)))
    return count if size else 0


@provides("fflush", "i:p")
@provides("setbuf", "v:pp")
@provides("setvbuf", "i:ppin")
def _buffering(c: Process, *settings: Any) -> int:
    return 0  # Nothing is ever held back.


def _passed(c: Process, values: tuple[Any, ...]) -> NextArgument:
    """Takes a format's arguments from the call itself."""
    operands = c.call.arguments[len(c.call.arguments) - len(values) :]
    remaining = iter(zip(values, operands, strict=True))

    def next_argument(wanted: ir.Type) -> Any:
        value, operand = next(remaining, (None, None))
        kind = _KINDS.get(type(wanted), "a pointer")
        if operand is None:
            raise Fault("undefined behaviour", f"the format asks for {kind}, but no argument is left")
        given = operand.type
        if ir.is_pointer(given) and isinstance(wanted, ir.Integer):
            value = c.memory.as_number(value, c.memory.pointer_size)
        elif isinstance(given, ir.Integer) and isinstance(wanted, ir.Integer):
            if given.bits < wanted.bits:
                message = f"the format asks for an integer of {wanted.bits} bits, but {operand.spelling} is {given}"
                raise Fault("undefined behaviour", message)
        elif not ir.fits(given, wanted):
            raise Fault("undefined behaviour", f"the format asks for {kind}, but {operand.spelling} is {given}")
        return c.machine.defined(value, operand.spelling)

    return next_argument


def _printer(name: str, parameters: str) -> Callable[[Callable[..., object]], Callable[..., object]]:
    """Provide a function of the `printf` family, with its twin that takes a `va_list`.

    `parameters` are those before the format. What is decorated takes them, and then the finished text.
    """

    def register(deliver: Callable[..., object]) -> Callable[..., object]:
        def finish(c: Process, arguments: tuple[Any, ...], next_argument: NextArgument) -> int:
            text = formatted(c, arguments[len(parameters)], next_argument)
            deliver(c, *arguments[: len(parameters)], text)
            return len(text)

        @provides(name, f"i:{parameters}p*")
        def direct(c: Process, *arguments: Any) -> int:
            return finish(c, arguments, _passed(c, arguments[len(parameters) + 1 :]))

        @provides(name.replace("__", "__v", 1) if name.startswith("__") else f"v{name}", f"i:{parameters}pp")
        def with_list(c: Process, *arguments: Any) -> int:
            va_list = varargs.received(c.machine, arguments[-1])
            return finish(c, arguments, lambda type: c.machine.defined(varargs.take_next(c.machine, va_list, type)))

        return deliver

    return register


@_printer("printf", "")
def _printf(c: Process, text: bytes) -> None:
    _send(c, STDOUT, text)


_printer("fprintf", "p")(_send)


# Apple's headers call versions that are also told the room, so as to check it. Here every access is checked anyway.
@_printer("sprintf", "p")
@_printer("__sprintf_chk", "pin")
def _sprintf(c: Process, buffer: Any, *rest: Any) -> None:
    c.put(buffer, rest[-1] + b"\0")


@_printer("snprintf", "pn")
@_printer("__snprintf_chk", "pnin")
def _snprintf(c: Process, buffer: Any, room: int, *rest: Any) -> None:
    if room:
        c.put(buffer, rest[-1][: room - 1] + b"\0")
