"""Memory and counts. A dead allocation is remembered, so that a later touch of it can be explained."""

from copy import copy
from typing import Any, NamedTuple

from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.faults import Fault, Trap
from compilerlab.runtime.values import COUNTED, EMPTY, Address, Record, Ref

MAX_CELLS = 5_000_000


class Allocation(NamedTuple):
    """What never changes about a piece of memory."""

    at: Instruction | None = None
    function: Any = None  # An object's deinit, or what a closure calls.
    conventions: tuple[str, ...] = ()  # Those of a closure's captures.
    length: int | None = None  # In cells.
    size: int | None = None  # In bytes.
    is_constant: bool = False


Cells = dict[Any, Any]  # A typed place's values by name or number, or else a `ByteStore`.


class Heap:
    def __init__(self) -> None:
        self.cells: dict[Ref, Cells] = {}  # Every allocation that may still be touched.
        self.counts: dict[Ref, int] = {}
        self.unowned: dict[Ref, int] = {}
        self.allocations: dict[Ref, Allocation] = {}
        self.deaths: dict[Ref, Instruction | None] = {}  # An object is here from the start of its deinit.
        self.out_of_scope: dict[Ref, Instruction] = {}  # Slots that are still there, and where their scope ended.
        self.changed: list[Ref] | None = None  # If someone is watching, what has changed since they looked.
        self._numbers: dict[str, int] = {}
        self._reserved = 0

    def copy(self) -> "Heap":
        twin = copy(self)
        twin.cells = {ref: cells.copy() for ref, cells in self.cells.items()}
        twin.counts, twin.unowned, twin.allocations = self.counts.copy(), self.unowned.copy(), self.allocations.copy()
        twin.deaths, twin.out_of_scope, twin._numbers = (
            self.deaths.copy(),
            self.out_of_scope.copy(),
            self._numbers.copy(),
        )
        return twin

    def allocate(self, kind: str, label: str, allocation: Allocation | None = None, cells: Cells | None = None) -> Ref:
        """New memory. If it is counted, its count is one. With nothing more said, it is any number of zero bytes."""
        number = self._numbers[label] = self._numbers.get(label, 0) + 1
        return self.adopt(Ref(kind, label, number), allocation or Allocation(), cells if allocation else ByteStore(0))

    def adopt(self, ref: Ref, allocation: Allocation, cells: Cells | None = None) -> Ref:
        if allocation.length is not None:
            self._reserved += allocation.length
            if allocation.length < 0:
                raise Trap("trap", f"an array cannot have {allocation.length} elements")
            if self._reserved > MAX_CELLS:
                raise Fault("limit", f"the program's arrays need more than the limit of {MAX_CELLS:,} elements")
        self.cells[ref], self.allocations[ref] = {} if cells is None else cells, allocation
        if ref.kind in COUNTED:
            self.counts[ref] = 1
        self.note(ref)
        return ref

    def free(self, ref: Ref, at: Instruction | None) -> None:
        del self.cells[ref]
        self.counts.pop(ref, None)
        self.deaths.setdefault(ref, self.out_of_scope.pop(ref, at))
        self._reserved -= self.allocations[ref].length or 0
        self.note(ref)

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
            raise Fault(kind, f"{ref} is {verb} after it {'was freed' if ref.kind == 'malloc' else 'died'}", ref)

    def peek(self, address: Address) -> Any:
        """What a cell holds, or EMPTY."""
        self._check_bounds(address)
        value = self.cells[address.base].get(address.cell, EMPTY)
        for part in address.path:
            value = value.parts[part] if isinstance(value, Record) and part < len(value.parts) else EMPTY
        return value

    def poke(self, address: Address, value: Any) -> None:
        self._check_bounds(address)
        cells = self.cells[address.base]
        cells[address.cell] = _replaced(cells.get(address.cell), address.path, value) if address.path else value
        self.note(address.base)

    def _check_bounds(self, address: Address) -> None:
        base, cell, _ = address
        length = self.allocations[base].length
        if length is not None and isinstance(cell, int) and not 0 <= cell < length:
            raise Fault("bad access", f"{base} has {length} elements, and none numbered {cell}", base)

    def note(self, ref: Ref) -> None:
        """Tell whoever is watching that an allocation has changed."""
        if self.changed is not None:
            self.changed.append(ref)


def _replaced(whole: Any, path: tuple[int, ...], value: Any) -> Any:
    if not path:
        return value
    record = whole if isinstance(whole, Record) else Record(())
    parts = [*record.parts, *[EMPTY] * (path[0] + 1 - len(record.parts))]
    parts[path[0]] = _replaced(parts[path[0]], path[1:], value)
    return Record(tuple(parts), record.case)
