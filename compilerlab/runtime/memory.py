"""Loads and stores.

There are two kinds of memory. A typed place, such as a field or a box, is a *cell* that holds one whole value. What
LLVM's `ptr` points into is *bytes*, which may be read as any type, and at any offset within the object's size.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from compilerlab.ir import floats
from compilerlab.ir import types as ir
from compilerlab.ir.integers import signed
from compilerlab.ir.layout import pointer_size, size_of
from compilerlab.runtime import constants
from compilerlab.runtime.byte_store import Bytes, ByteStore, join
from compilerlab.runtime.faults import Fault, Unsupported
from compilerlab.runtime.numbers import compute, either, resize
from compilerlab.runtime.terms import Term
from compilerlab.runtime.values import EMPTY, FRESH, NOWHERE, Address, Aggregate, Piece, Ref, Undefined, show

if TYPE_CHECKING:
    from compilerlab.runtime.machine import Machine

BYTE = ir.Integer(8)

_BYTES_PER_STEP = 16  # Moving memory counts as steps too, or a short program could take very long.


class Memory:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.pointer_size = pointer_size(machine.module)

    def address(self, pointer: object) -> Address:
        """Where a pointer leads, once it is known that memory is there."""
        address = Address(pointer) if isinstance(pointer, Ref) else pointer
        if isinstance(address, Undefined):
            raise self.machine.use_of(address, "the address")
        if not isinstance(address, Address) or address.base is NOWHERE:
            raise Fault("bad access", f"there is no memory at {show(pointer)}")
        if address.base not in self.machine.heap.cells:
            self.machine.heap.touch(address.base)
            constants.initialize(self.machine, address.base)
        return address

    def holds_bytes(self, address: Address) -> bool:
        is_named = address.path or isinstance(address.cell, str)
        return not is_named and isinstance(self.machine.heap.cells[address.base], ByteStore)

    def load(self, pointer: object, type: ir.Type) -> Any:
        address = self.address(pointer)
        if not self.holds_bytes(address):
            return self._read_cell(address)
        size = self.size_of(type)
        source = self._bytes(address, size, "read")
        if isinstance(type, ir.Foreign):
            return Aggregate(tuple(source.pieces(address.cell, size, self.as_number)))
        value = self.as_type(source.read(address.cell, size, type, self.as_number), size, type)
        if isinstance(value, Undefined) and not value.cause:
            cause = f"it was read from {address}, where nothing had been written"
            return replace(value, cause=cause, at=self.machine.at, subject=address.base, is_computed=True)
        return value

    def store(self, pointer: object, value: Any, type: ir.Type) -> None:
        machine, address = self.machine, self.address(pointer)
        if not self.holds_bytes(address):
            machine.surroundings.accessing(machine, address, value)
            machine.heap.poke(address, value)
        else:
            self._write(address, self.size_of(type), self.pieces_of(value, type))

    def _read_cell(self, address: Address) -> Any:
        machine = self.machine
        machine.surroundings.accessing(machine, address, EMPTY)
        value = machine.heap.peek(address)
        if value is EMPTY:
            value = machine.surroundings.unwritten(machine, address)
        if value is EMPTY or value is FRESH:
            raise Fault("uninitialized", f"{address} is read, but {self._why_empty(address, value)}", address.base)
        return value

    def _why_empty(self, address: Address, value: object) -> str:
        if value is FRESH or address.cell not in self.machine.heap.cells[address.base]:
            return "nothing has been written there"
        # A part is empty too if only another part has been written.
        return "it holds no value" if address.path else "its value has been taken or destroyed"

    # Bytes

    def copy(self, to: object, source: object, size: int) -> None:
        """All is read before any is written, so the two may overlap."""
        if size:
            address = self.address(source)
            pieces = self._bytes(address, size, "read").pieces(address.cell, size, self.as_number)
            self._write(self.address(to), size, pieces)

    def fill(self, to: object, byte: Any, size: int) -> None:
        if size == 0:
            return
        address = self.address(to)
        if byte == 0 or isinstance(byte, Undefined):
            self._write(address, size, [Piece(0, size, byte)])
        else:
            self._bytes(address, size, "written")
            self.machine.spend(size)
            self._write(address, size, [Piece(offset, 1, byte) for offset in range(size)])

    def _write(self, address: Address, size: int, pieces: list[Piece] | tuple[Piece, ...]) -> None:
        target = self._bytes(address, size, "written")
        for offset, length, value in pieces:
            target.write(self.sum(address.cell, offset), length, value, self.as_number)
        self.machine.heap.note(address.base)

    def _bytes(self, address: Address, size: int, verb: str) -> Bytes:
        """The object's bytes, once it is known that this access to them is allowed."""
        machine, (base, offset, _) = self.machine, address
        allocation = machine.heap.allocations[base]
        if not self.holds_bytes(address):
            raise Unsupported(f"an access to the bytes of {base}, which is a typed place", machine.at)
        if "big_endian" in machine.module.attrs:
            raise Unsupported("code for a big-endian machine", machine.at)
        if allocation.is_constant and verb == "written":
            raise Fault("bad access", f"{base} is a constant, and cannot be written", base)
        if base in machine.heap.out_of_scope and verb == "written":
            raise Fault("stack misuse", f"the slot {base} is written after its scope has ended", base)
        if isinstance(offset, Term):
            machine.defined(offset, "the address")
        room = allocation.size
        if room is not None and not (isinstance(offset, int) and 0 <= offset <= room - size):
            is_outside = either(int(size > room), compute("cmp.ugt", 64, offset, room - size))
            message = f"{base} has {room:,} bytes, but {size:,} are {verb} at offset {show(offset)}"
            machine.surroundings.rule_out(machine, is_outside, Fault("bad access", message, base))
        if size > _BYTES_PER_STEP:
            machine.spend(size // _BYTES_PER_STEP)
        return machine.surroundings.bytes_at(machine, address)

    def size_of(self, type: ir.Type) -> int:
        size = size_of(type, self.machine.module)
        if size is None:
            raise Unsupported(f"an access to a {type}, whose size is not known", self.machine.at)
        return size

    # The same bytes as another type

    def pieces_of(self, value: Any, type: ir.Type) -> tuple[Piece, ...]:
        if isinstance(value, Aggregate):
            return value.pieces
        size = self.size_of(type)
        if isinstance(type, ir.Integer) and type.bits % 8:
            value = resize(self.as_number(value, size), type.bits, 8 * size)
        return (Piece(0, size, value),)

    def from_pieces(self, pieces: list[Piece], type: ir.Type) -> Any:
        if isinstance(type, ir.Foreign):
            return Aggregate(tuple(pieces))
        return self.as_type(join(pieces, self.as_number), self.size_of(type), type)

    def as_type(self, value: Any, size: int, type: ir.Type) -> Any:
        if isinstance(type, ir.Integer):
            return resize(self.as_number(value, size), 8 * size, type.bits)
        if isinstance(type, ir.Float) and not isinstance(value, float):
            number = self.as_number(value, size)
            return floats.from_bits(number, type.bits) if isinstance(number, int) else number
        return self.pointer_at(value) if isinstance(value, (int, float, Term)) and ir.is_pointer(type) else value

    def as_number(self, value: Any, size: int) -> Any:
        """The integer that has a value's bytes."""
        if isinstance(value, (int, Term, Undefined)):
            return value
        if isinstance(value, float):
            return signed(floats.to_bits(value, 8 * size), 8 * size)
        return resize(self.number_of(value), 64, 8 * size)

    def number_of(self, pointer: object) -> Any:
        address = Address(pointer) if isinstance(pointer, Ref) else pointer
        if address is None:
            return 0
        if not isinstance(address, Address) or address.path or isinstance(address.cell, str):
            raise Unsupported(f"an instruction that needs the bytes of {show(pointer)}", self.machine.at)
        start = 0 if address.base is NOWHERE else self.machine.surroundings.start_of(self.machine, address.base)
        return self.sum(start, address.cell)

    def pointer_at(self, number: Any) -> Any:
        if isinstance(number, float):
            number = self.as_number(number, self.pointer_size)
        return None if number == 0 else self.machine.surroundings.pointer_at(self.machine, number)

    def moved(self, pointer: Any, distance: Any) -> Any:
        """The pointer that is some bytes, or cells, further on. At the start of an object it is the object."""
        if not isinstance(pointer, (Ref, Address)) and pointer is not None:
            return pointer  # It faults when it is used.
        base, offset, path = pointer if isinstance(pointer, Address) else Address(pointer or NOWHERE)
        if distance == 0:
            return pointer
        if path or isinstance(offset, str):
            return Address(base, f"{offset}+{show(distance)}")
        offset = self.sum(offset, distance)
        if offset == 0:
            return None if base is NOWHERE else base
        return offset if isinstance(offset, Undefined) else Address(base, offset)

    @staticmethod
    def sum(a: Any, b: Any) -> Any:
        return signed(a + b, 64) if isinstance(a, int) and isinstance(b, int) else compute("add", 64, a, b)
