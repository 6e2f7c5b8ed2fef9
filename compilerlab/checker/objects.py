"""Which object is which: across the two versions, behind two pointers, and behind an address that is a number."""

from __future__ import annotations

from collections.abc import Hashable
from copy import copy
from typing import TYPE_CHECKING, Any

from compilerlab.checker.accesses import split
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.runtime.constants import variable_at
from compilerlab.runtime.faults import Unsupported
from compilerlab.runtime.numbers import compute
from compilerlab.runtime.terms import Term
from compilerlab.runtime.values import NOWHERE, Address, Ref, is_counted

if TYPE_CHECKING:
    from compilerlab.checker.sides import Side

_NEAR = 1 << 16  # An address that is no further than this from an object's is taken to be made from it.


class Objects:
    """A slot is the function's own until its address gets out. Then it gets a number, which its twin has too."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.slot_numbers: dict[Ref, int] = {}
        self.escaped: dict[Ref, int] = {}  # What a callee may have kept, with how many objects the world had by then.
        self.exposed: tuple[Ref, ...] = ()  # The slots whose address has been turned into a number.
        self.unaliased: frozenset[Ref] = frozenset()  # The memory of `noalias` parameters.
        self.copies: frozenset[Ref] = frozenset()  # Those of them that the caller never looks at again.
        self._by_address: dict[Any, Ref] = {}

    def copy(self, side: Side) -> Objects:
        twin = copy(self)
        twin.side, twin.slot_numbers = side, self.slot_numbers.copy()
        twin.escaped, twin._by_address = self.escaped.copy(), self._by_address.copy()
        return twin

    def is_outside(self, base: Ref) -> bool:
        return base.kind == "global" or base in self.side.outside.origins

    def identity(self, base: Ref) -> Hashable:
        """The same for an object of one version and its twin in the other."""
        if variable := variable_at(self.side.machine, base):
            return self.side.outside.policy.code.globals.identity(variable)
        return ("slot", self.slot_numbers[base]) if base in self.slot_numbers else base

    def give_number(self, slot: Ref) -> None:
        if slot.kind == "slot":
            self.slot_numbers.setdefault(slot, len(self.slot_numbers))

    def never_changes(self, base: Ref) -> bool:
        variable, at = variable_at(self.side.machine, base), self.side.machine.at
        is_promised = at is not None and "invariant" in at.attrs
        return variable is not None and (is_promised or self.side.outside.policy.code.globals.is_constant(variable))

    def may_overlap(self, a: Ref, b: Ref) -> bool:
        """Whether two objects that have different names may be the same memory. One must be the world's choice."""
        outside = self.side.outside
        if a not in outside.origins or a in self.unaliased:
            a, b = b, a
        if a not in outside.origins or a in self.unaliased:
            return False
        if variable := variable_at(self.side.machine, b):
            return not outside.policy.code.globals.is_hidden(variable)
        if b in outside.origins and b not in self.unaliased:
            return True
        return b in self.escaped and list(outside.origins).index(a) >= self.escaped[b]

    def may_coincide(self, a: Address, b: Address) -> bool:
        if NOWHERE in (a.base, b.base):
            return False
        is_choice = self.side.outside.policy.code.counts_references and is_counted(a.base) and is_counted(b.base)
        if is_choice and a.cell == b.cell == 0:
            return False  # Two objects with counts are one only if the world has chosen so.
        return self.may_overlap(a.base, b.base) or (a.base in self.unaliased) != (b.base in self.unaliased)

    # Pointers as numbers

    def start_of(self, ref: Ref) -> Any:
        outside, machine = self.side.outside, self.side.machine
        if not self.is_outside(ref) and ref not in self.slot_numbers:
            if ref.kind != "slot":
                raise Unsupported(f"the address of {ref} as a number", machine.at)
            outside.inexact = "the address of a local variable is used as a number"
            self.exposed += (ref,)
            self.give_number(ref)
        address = outside.address_of(self.identity(ref), is_fixed=ref not in outside.origins)
        self._by_address[address] = ref
        return address

    def pointer_at(self, number: Any) -> Any:
        side = self.side
        outside, machine = side.outside, side.machine
        if found := self._made_from(number):
            if found[0] in outside.origins and found[0] not in machine.heap.allocations:
                side.references.receive(found[0])  # It had been forgotten, as no pointer led to it.
            return machine.memory.moved(*found)
        if isinstance(number, int) and abs(number) < _NEAR:
            return machine.memory.moved(None, number)
        machine.defined(number, "an address")
        if outside.policy.code.compares_pointers and machine.holds(compute("cmp.eq", 64, number, 0)):
            return None
        assert machine.at
        ref = outside.lasting.get(("object at", number))
        if ref is None or ref in machine.heap.deaths:
            # A constant address, such as a tagged pointer, is no object with a count.
            kind = "object" if machine.at.opcode in (op.CONVERT, op.LOAD, op.EXTRACT_AT) else "memory"
            ref = outside.add_object(Ref(kind, outside.fresh_name(machine.at)), ir.PTR, machine.at)
            outside.lasting["object at", number], outside.addresses[ref] = ref, number
        side.references.receive(ref)
        self._by_address[number] = ref
        return ref

    def _made_from(self, number: Any) -> tuple[Ref, Any] | None:
        """The object whose address a number was made from, and the offset."""
        term, constant = split(number)
        starts = {ref: split(start) for start, ref in self._by_address.items()}
        offsets = {ref: constant - start for ref, (start_term, start) in starts.items() if start_term is term}
        nearest = min(offsets, key=lambda ref: abs(offsets[ref]), default=None)
        if nearest and abs(offsets[nearest]) < _NEAR:
            return nearest, offsets[nearest]
        if isinstance(term, Term) and term.operation.name == "add":
            for start, rest in (term.operands, term.operands[::-1]):
                if start in self._by_address:
                    return self._by_address[start], self.side.machine.memory.sum(rest, constant)
        return (self._by_address[constant], term) if constant in self._by_address else None
