"""Whether a value of the new version will do in place of one of the original's. LLVM says that it *refines* it.

Where the original's value is undefined, anything will do. Elsewhere it must be the same, and not poison.
"""

import math
from collections.abc import Sequence
from typing import Any

from compilerlab.checker.accesses import any_of
from compilerlab.checker.sides import Side
from compilerlab.ir.arithmetic import Operation
from compilerlab.ir.floats import nearest, to_bits
from compilerlab.ir.integers import unsigned
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.numbers import both, compute, either, negation
from compilerlab.runtime.terms import BITS_OF, Term, is_poison, term
from compilerlab.runtime.values import Address, Aggregate, Record, Ref, Uncounted, Undefined, base_of

_NUMBERS = (int, float, Term, Undefined)


class Likeness:
    def __init__(self, before: Side, after: Side) -> None:
        self.before, self.after = before, after
        self._met: set[tuple[Ref, Ref]] = set()

    def any_differ(self, old: Sequence[Any], new: Sequence[Any]) -> Any:
        return any_of(list(map(self.differ, old, new))) if len(old) == len(new) else 1

    def differ(self, old: Any, new: Any) -> Any:
        """0, 1, or a term for the condition under which the new value will not do."""
        if isinstance(old, Undefined) and old.mask == -1:
            return 0
        if isinstance(old, Record) and isinstance(new, Record):
            return 1 if old.case != new.case else self.any_differ(old.parts, new.parts)
        if isinstance(old, Aggregate):
            return self._aggregates(old, new)
        if isinstance(old, Uncounted) and isinstance(new, Uncounted):
            return 1 if old.ownership != new.ownership else self.differ(old.target, new.target)
        if isinstance(old, _NUMBERS) and isinstance(new, _NUMBERS):
            return self._numbers(old, new)
        if all(value is None or isinstance(value, (Ref, Address, *_NUMBERS)) for value in (old, new)):
            return self._pointers(old, new)
        return int(old != new)

    def _numbers(self, old: Any, new: Any) -> Any:
        if isinstance(old, float) and isinstance(new, float):  # Which NaN an operation gives is not fixed.
            return int(to_bits(old, 64) != to_bits(new, 64) and not (math.isnan(old) and math.isnan(new)))
        if old is new or (isinstance(old, int) and isinstance(new, int)):
            return int(old != new)
        masks = [value.mask if isinstance(value, Undefined) else 0 for value in (old, new)]
        if masks[1] & ~masks[0]:
            return negation(is_poison(old)) if isinstance(old, Term) else 1
        old, new = (value.bits if isinstance(value, Undefined) else value for value in (old, new))
        bits = next((value.bits for value in (old, new) if isinstance(value, Term)), None)
        if bits is None:
            return int(self._plain_numbers_differ(old, new, masks[0]))
        a, b = (compute("and", bits, _bits_of(value, bits), ~masks[0]) for value in (old, new))
        is_other = 0 if a is b else compute("cmp.ne", bits, a, b)
        return both(negation(is_poison(old)), either(is_poison(new), is_other))

    @staticmethod
    def _plain_numbers_differ(old: Any, new: Any, undefined: int) -> bool:
        """Memory does not say how wide a float in it is, so one that meets an integer is tried at both widths."""
        if isinstance(old, int) and isinstance(new, int):
            return bool((old ^ new) & ~undefined)
        return all(unsigned((_bits_of(old, bits) ^ _bits_of(new, bits)) & ~undefined, bits) for bits in (32, 64))

    def _aggregates(self, old: Aggregate, new: Any) -> Any:
        if not isinstance(new, Aggregate):
            return any_of([self.differ(piece.value, new) for piece in old.pieces])
        store, as_number = ByteStore(), self.after.machine.memory.as_number
        for piece in new.pieces:
            store.write(*piece, as_number)
        return any_of(
            [self.differ(value, store.read(offset, size, None, as_number)) for offset, size, value in old.pieces]
        )

    def _pointers(self, old: Any, new: Any) -> Any:
        before, after = self.before, self.after
        a, b = base_of(old), base_of(new)
        if a and a.kind == "slot" and a not in before.machine.heap.cells:
            return 0  # It dangles, so it is of no use to anyone.
        if a and b:
            x, y = (value if isinstance(value, Address) else Address(value) for value in (old, new))
            if not before.objects.is_outside(a) and a not in before.objects.slot_numbers:
                return either(self._own_objects(a, b), self._places(x, y))
            if before.objects.identity(a) == after.objects.identity(b):
                return self._places(x, y)
            if not before.objects.may_coincide(x, y):
                return 1
        elif not isinstance(old, _NUMBERS) and not isinstance(new, _NUMBERS):
            return int(old != new)  # At least one is null.
        if any(base and not side.objects.is_outside(base) for base, side in ((a, before), (b, after))):
            return negation(is_poison(old))
        size = before.machine.memory.pointer_size
        return self._numbers(before.machine.memory.as_number(old, size), after.machine.memory.as_number(new, size))

    def _places(self, old: Address, new: Address) -> Any:
        if old.path != new.path or isinstance(old.cell, str) or isinstance(new.cell, str):
            return int(old[1:] != new[1:])
        return self._numbers(old.cell, new.cell)

    def _own_objects(self, old: Ref, new: Ref) -> Any:
        """A pass may remove allocations, so the two versions need not number theirs alike. What is in them counts."""
        if (
            self.after.objects.is_outside(new)
            or old.kind != new.kind
            or (old.kind == "object" and old.label != new.label)
        ):
            return 1
        if (old, new) in self._met or old.kind == "closure":
            return 0
        self._met.add((old, new))
        a, b = (side.machine.heap.cells.get(ref, {}) for side, ref in ((self.before, old), (self.after, new)))
        return any_of([self.differ(value, b[cell]) if cell in b else 1 for cell, value in a.items()])


def _bits_of(value: Any, bits: int) -> Any:
    if isinstance(value, Term) and value.may_be_poison:
        return term(Operation(BITS_OF, bits, bits), value)
    return to_bits(nearest(value, bits), bits) if isinstance(value, float) else value
