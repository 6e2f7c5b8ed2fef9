"""Sends each load and store to the right place: the machine's own bytes if that will do, or else the shared memory."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from compilerlab.checker.accesses import Access, is_multiple
from compilerlab.checker.memory import WEAK_READS
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.layout import number
from compilerlab.runtime.byte_store import AsNumber, Bytes, ByteStore
from compilerlab.runtime.constants import variable_at
from compilerlab.runtime.faults import Unsupported
from compilerlab.runtime.terms import Term
from compilerlab.runtime.values import Address, Piece, Ref, Undefined

if TYPE_CHECKING:
    from compilerlab.checker.sides import Side

_LARGEST_MOVE = 4096
_WORD = 8


def bytes_at(side: Side, address: Address) -> Bytes:
    base, machine, memory = address.base, side.machine, side.memory
    store = machine.heap.cells[base]
    assert isinstance(store, ByteStore)
    variable, policy = variable_at(machine, base), side.outside.policy
    is_private = not side.objects.is_outside(base) and base not in side.objects.escaped
    if variable and policy.code.globals.has_initializer(variable):
        is_private = policy.code.globals.is_constant(variable)
        if policy.starts_afresh and not is_private:
            memory.start_with_initializer(base, "start")
    if not is_private or base in memory.separate:
        return View(side, base)
    if isinstance(address.cell, Term):
        memory.track(base)
        return View(side, base)
    if machine.at and machine.at.opcode in WEAK_READS:
        side.references.looking_at(store.get(address.cell))
    return store


class View(NamedTuple):
    """One object of a `SharedMemory`, as the machine wants it."""

    side: Side
    base: Ref

    def read(self, offset: Any, size: int, type: ir.Type, as_number: AsNumber) -> Any:
        access = self._access(offset, size)
        if not ir.is_pointer(type):
            return self.side.memory.read_number(access)
        value = self.side.memory.read_pointer(access, type)
        self.side.references.looking_at(value)
        return value

    def pieces(self, offset: Any, size: int, as_number: AsNumber) -> list[Piece]:
        return [word._replace(value=self.side.memory.read_number(word.value)) for word in self._words(offset, size)]

    def write(self, offset: Any, size: int, value: Any, as_number: AsNumber) -> None:
        is_filling = size > 2 * _WORD and (value == 0 or isinstance(value, Undefined))
        for access in (
            [word.value for word in self._words(offset, size)] if is_filling else [self._access(offset, size)]
        ):
            self.side.memory.write(access._replace(value=value, how="written"))

    def _words(self, offset: Any, size: int) -> list[Piece]:
        """A range as accesses. They are cut where the function's own stores were, so that those stay whole."""
        machine = self.side.machine
        if size > _LARGEST_MOVE:
            raise Unsupported(f"a move of more than {_LARGEST_MOVE:,} bytes that the world can see", machine.at)
        cuts = {*range(0, size, _WORD), size}
        for entry in self.side.memory.log:
            if entry.base == self.base and isinstance(offset, int) and isinstance(entry.offset, int):
                cuts |= {cut for cut in (entry.offset - offset, entry.offset - offset + entry.size) if 0 < cut < size}
        spans = pairwise(sorted(cuts))
        return [
            Piece(low, high - low, self._access(machine.memory.sum(offset, low), high - low)) for low, high in spans
        ]

    def _access(self, offset: Any, size: int) -> Access:
        """Describe an access by the present instruction, and note what follows from its being made."""
        side, base = self
        at, memory = side.machine.at, side.memory
        access = Access(base, offset, size)
        if base in side.outside.origins and access not in memory.touched:
            memory.touched += (access,)
        if side.objects.is_outside(base) and not side.objects.never_changes(base):
            side.references.clock += 1
        if at is None or at.opcode not in (op.LOAD, op.STORE) or size not in (1, 2, 4, 8):
            return access
        is_aligned = number(at.attrs, "align", size) >= size
        place = offset if base in memory.separate else memory.number_of(access)
        if is_aligned and size > 1 and isinstance(place, Term):
            side.outside.require(is_multiple(place, size))
        return access._replace(is_aligned=is_aligned, alias_class=str(at.attrs.get("alias_class", "")))
