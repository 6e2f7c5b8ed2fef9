"""Memory and counts. A dead allocation is remembered, so that a later touch of it can be explained."""

from collections import Counter
from collections.abc import Hashable
from copy import copy
from typing import Any, NamedTuple

from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.values import COUNTED, EMPTY, Address, Record, Ref, show

MAX_CELLS = 5_000_000


class Birth(NamedTuple):
    """What never changes about an allocation."""

    at: Instruction | None = None
    function: Any = None  # An object's deinit, or what a closure calls.
    conventions: tuple[str, ...] = ()  # Those of a closure's captures.
    length: int | None = None


class Heap:
    def __init__(self) -> None:
        self.cells: dict[Ref, dict[Hashable, Any]] = {}  # Every allocation that may still be touched.
        self.counts: dict[Ref, int] = {}
        self.unowned: dict[Ref, int] = {}
        self.births: dict[Ref, Birth] = {}
        self.deaths: dict[Ref, Instruction | None] = {}  # An object is here from the start of its deinit.
        self.changed: list[Ref] | None = None  # If someone is watching, what has changed since they looked.
        self._numbers: Counter[str] = Counter()
        self._reserved = 0

    def copy(self) -> "Heap":
        twin = copy(self)
        twin.cells = {ref: cells.copy() for ref, cells in self.cells.items()}
        twin.counts, twin.unowned, twin.births = self.counts.copy(), self.unowned.copy(), self.births.copy()
        twin.deaths, twin._numbers = self.deaths.copy(), self._numbers.copy()
        return twin

    def allocate(self, kind: str, label: str, birth: Birth | None = None) -> Ref:
        """A new allocation. If it is counted, its count is one."""
        self._numbers[label] += 1
        return self.adopt(Ref(kind, label, self._numbers[label]), birth or Birth())

    def adopt(self, ref: Ref, birth: Birth) -> Ref:
        if birth.length is not None:
            self._reserved += birth.length
            if birth.length < 0:
                raise Fault("trap", f"an array cannot have {birth.length} elements")
            if self._reserved > MAX_CELLS:
                raise Fault("limit", f"the program's arrays need more than the limit of {MAX_CELLS:,} elements")
        self.cells[ref], self.births[ref] = {}, birth
        if ref.kind in COUNTED:
            self.counts[ref] = 1
        self._note(ref)
        return ref

    def free(self, ref: Ref, at: Instruction | None) -> None:
        del self.cells[ref]
        self.counts.pop(ref, None)
        self.deaths.setdefault(ref, at)
        self._reserved -= self.births[ref].length or 0
        self._note(ref)

    def add(self, ref: Ref, amount: int) -> int:
        """Change a living object's count, and return the new one."""
        count = self.counts[ref] = self.counts[ref] + amount
        if self.changed is not None:
            self.changed.append(ref)
        return count

    def touch(self, pointer: object, verb: str = "used") -> None:
        """Fault if the pointer leads to something that has ended."""
        ref = pointer.base if isinstance(pointer, Address) else pointer
        if isinstance(ref, Ref) and ref not in self.cells and ref in self.deaths:
            if ref.kind == "slot":
                raise Fault("stack misuse", f"the slot {ref} is {verb} after it was freed", ref)
            kind = "double release" if verb == "released" else "use after free"
            raise Fault(kind, f"{ref} is {verb} after it died", ref)

    def address(self, pointer: object) -> Address:
        """Where a pointer leads, once it is known that memory is there."""
        address = Address(pointer) if isinstance(pointer, Ref) else pointer
        if not isinstance(address, Address):
            raise Fault("bad access", f"there is no memory at {show(pointer)}")
        base, cell = address.base, address.cell
        if base not in self.cells:
            self.touch(base)
            self.adopt(base, Birth())  # A global, at its first use.
        length = self.births[base].length
        if length is not None and isinstance(cell, int) and not 0 <= cell < length:
            raise Fault("bad access", f"{base} has {length} elements, and none numbered {cell}", base)
        return address

    def peek(self, address: Address) -> Any:
        value = self.cells[address.base].get(address.cell, EMPTY)
        for part in address.path:
            value = value.parts[part] if isinstance(value, Record) and part < len(value.parts) else EMPTY
        return value

    def poke(self, address: Address, value: Any) -> None:
        cells = self.cells[address.base]
        cells[address.cell] = _replaced(cells.get(address.cell), address.path, value) if address.path else value
        self._note(address.base)

    def _note(self, ref: Ref) -> None:
        if self.changed is not None:
            self.changed.append(ref)


def _replaced(whole: Any, path: tuple[int, ...], value: Any) -> Any:
    if not path:
        return value
    record = whole if isinstance(whole, Record) else Record(())
    parts = [*record.parts, *[EMPTY] * (path[0] + 1 - len(record.parts))]
    parts[path[0]] = _replaced(parts[path[0]], path[1:], value)
    return Record(tuple(parts), record.case)
