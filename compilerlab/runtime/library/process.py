"""The table of the library's functions, and what they share during one run."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from compilerlab.ir import types as ir
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.integers import signed, unsigned, wrap
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.heap import Allocation
from compilerlab.runtime.machine import Machine
from compilerlab.runtime.memory import BYTE
from compilerlab.runtime.values import Ref

INT = ir.Integer(32)

F = TypeVar("F", bound=Callable[..., Any])


class Exit(Exception):
    """The program has called `exit`."""

    def __init__(self, status: int) -> None:
        self.status = status


class Entry(NamedTuple):
    """A signature is a letter for the result, a colon, and one for each parameter.

    The letters are `i` for a signed integer, `n` for an unsigned one, `f` for a float, `p` for a pointer and `v` for
    nothing. A final `*` stands for any further arguments.
    """

    implementation: Callable[..., Any]
    result: str
    parameters: str

    def fits(self, call: Instruction) -> bool:
        """A program may give one of the library's names to a quite different function."""
        given, wanted = "".join(_letter(value.type) for value in call.arguments), self.parameters.replace("n", "i")
        is_right = given.startswith(wanted[:-1]) if wanted.endswith("*") else given == wanted
        return is_right and _letter(call.type) in ("v", self.result)


FUNCTIONS: dict[str, Entry] = {}


def provides(names: str, signature: str) -> Callable[[F], F]:
    """Make a Python function, which takes the process and then the arguments, the meaning of some C functions."""

    def register(implementation: F) -> F:
        FUNCTIONS.update(dict.fromkeys(names.split(), Entry(implementation, *signature.split(":"))))
        return implementation

    return register


def _letter(type: ir.Type) -> str:
    return "p" if ir.is_pointer(type) else {ir.Integer: "i", ir.Float: "f", ir.Unit: "v"}.get(type.__class__, "?")


class Process:
    def __init__(self, machine: Machine, write: Callable[[str, bytes], None], finish: Callable[[], None]) -> None:
        """`write` takes the name of a stream and some bytes. `finish` runs the machine until its stack is empty."""
        self.machine, self.memory = machine, machine.memory
        self.write, self.finish = write, finish
        self.state: dict[str, Any] = {}  # What a function keeps from one call to the next.
        self.at_exit: list[Any] = []

    @property
    def call(self) -> Instruction:
        assert self.machine.request
        return self.machine.request.instruction

    def perform(self, entry: Entry, arguments: Iterable[Any]) -> Any:
        call, values = self.call, list(arguments)
        for index, letter in enumerate(entry.parameters.rstrip("*")):
            type, value = (
                call.arguments[index].type,
                self.machine.defined(values[index], call.arguments[index].spelling),
            )
            values[index] = unsigned(value, type.bits) if letter == "n" and isinstance(type, ir.Integer) else value
        result = entry.implementation(self, *values)
        return wrap(result, call.type.bits) if isinstance(call.type, ir.Integer) else result

    def call_back(self, function: Any, *arguments: Any) -> Any:
        """Run one of the program's functions to its end."""
        with self.machine.aside():
            self.machine.enter(self.machine.defined_function(function), arguments)
            self.finish()
            return self.machine.result

    def byte(self, pointer: Any, index: int = 0) -> int:
        self.machine.spend(1)
        address = self.memory.moved(pointer, index)
        return int(unsigned(self.machine.defined(self.memory.load(address, BYTE), "a character"), 8))

    def string(self, pointer: Any, most: int | None = None) -> bytes:
        """The bytes up to the first zero."""
        found = bytearray()
        while len(found) != most and (byte := self.byte(pointer, len(found))):
            found.append(byte)
        return bytes(found)

    def put(self, pointer: Any, data: bytes) -> None:
        self.machine.spend(len(data))
        for index, byte in enumerate(data):
            self.memory.store(self.memory.moved(pointer, index), signed(byte, 8), BYTE)

    def static(self, name: str, type: ir.Type, values: Callable[[], list[Any]]) -> Ref:
        """An array of the library's own, which is made when it is first needed."""
        ref = Ref("library", name)
        if ref not in self.machine.heap.cells:
            listed, size = values(), self.memory.size_of(type)
            self.machine.heap.adopt(ref, Allocation(size=size * len(listed)), ByteStore(0))
            for index, value in enumerate(listed):
                self.memory.store(self.memory.moved(ref, index * size), value, type)
        return ref

    @property
    def errno(self) -> Ref:
        return self.static("errno", INT, lambda: [0])

    def set_errno(self, code: int) -> None:
        self.memory.store(self.errno, code, INT)
