"""Memory made of bytes that the world can see, or that is reached at offsets which are not known.

It is a log of what the function has written, on top of contents that are unknown. A read goes back through the log.
Where it cannot tell whether an entry is in the way, its result is a term that says "that value if the addresses are the
same, else what was there before". So whether two pointers share memory is left to the solver, like any other question
about numbers. Only a pointer cannot be such a term, since it must know its object. For that the world chooses.
"""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from typing import TYPE_CHECKING, Any

from compilerlab.analysis.uses import is_a
from compilerlab.checker import events
from compilerlab.checker.accesses import Access, difference, inside, keeps_to, overlap, types_conflict
from compilerlab.checker.logic.labels import Contents
from compilerlab.checker.outside import Abandoned
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.values import Value
from compilerlab.runtime.byte_store import ByteStore, join, part
from compilerlab.runtime.constants import is_made_of_bytes
from compilerlab.runtime.faults import Unsupported
from compilerlab.runtime.numbers import compute, negation, select
from compilerlab.runtime.terms import Term
from compilerlab.runtime.values import EMPTY, Marker, Piece, Ref, Uncounted, is_counted

if TYPE_CHECKING:
    from compilerlab.checker.sides import Side

WEAK_READS = (op.LOAD_WEAK, op.LOAD_WEAK_RETAINED, op.COPY_WEAK, op.MOVE_WEAK)
_LARGEST_VARIABLE = 4096
_NEVER_CHANGES = Contents("constants")


class SharedMemory:
    def __init__(self, side: Side) -> None:
        self.side = side
        self.log: tuple[Access, ...] = ()
        self.contents = Contents(0)  # What lies under the log. Each call that may write gives it a new version.
        self.pointer_version = 0  # So does a death, for the pointers in it.
        # The objects in the log that nothing else can overlap, each with contents of its own or the value of any byte.
        self.separate: dict[Ref, Any] = {}
        self.touched: tuple[Access, ...] = ()  # What has been used of the world's objects, and so must be there.
        self._started: frozenset[Ref] = frozenset()

    def copy(self, side: Side) -> SharedMemory:
        twin = copy(self)
        twin.side, twin.separate = side, self.separate.copy()
        return twin

    def is_the_worlds(self, base: Ref) -> bool:
        return self.side.objects.is_outside(base) and base not in self.separate

    def remove(self, entry: Access) -> None:
        self.log = tuple(other for other in self.log if other is not entry)

    def forget(self, base: Ref) -> None:
        self.log = tuple(entry for entry in self.log if entry.base != base)
        self.separate.pop(base, None)

    def forget_shared(self) -> None:
        """A call may have written anything that the world can see."""
        self.log = tuple(entry for entry in self.log if entry.base in self.separate)
        self.contents, self.pointer_version, self.touched = Contents(self.side.outside.round), 0, ()

    def track(self, base: Ref) -> None:
        """From now on keep a slot or a constant in the log, and not in the machine's own bytes."""
        if base not in self.separate and base not in self.side.objects.escaped:
            store = self._as_bytes(base)
            self._take_in(base, [Piece(at, size, store[at]) for at, size in store.sizes.items()], "written")
            self.separate[base] = store.filler
            store.clear()

    def start_with_initializer(self, variable: Ref, how: str) -> None:
        """Let a variable hold what it does when the program starts, unless a call may have changed that."""
        machine = self.side.machine
        store, size = self._as_bytes(variable), machine.heap.allocations[variable].size or 8
        if variable not in self._started and self.contents == Contents(0):
            if size > _LARGEST_VARIABLE:
                raise Unsupported(f"with {variable}, which has more than {_LARGEST_VARIABLE:,} bytes", machine.at)
            self._started |= {variable}
            for at in range(0, size, 8):
                pieces = store.pieces(at, min(8, size - at), machine.memory.as_number)
                self._take_in(variable, [piece._replace(offset=at + piece.offset) for piece in pieces], how)

    def _take_in(self, base: Ref, pieces: list[Piece], how: str) -> None:
        self.log = (*(Access(base, at, size, at % size == 0, "", value, how) for at, size, value in pieces), *self.log)

    def _as_bytes(self, base: Ref) -> ByteStore:
        """A typed slot that holds one plain value can become bytes."""
        machine = self.side.machine
        cells, allocation = machine.heap.cells[base], machine.heap.allocations[base]
        if isinstance(cells, ByteStore):
            return cells
        if not allocation.at or not is_made_of_bytes(allocation.at.type) or allocation.length != 1:
            raise Unsupported(f"with {base} in the hands of an outside function", machine.at)
        store, type = ByteStore(), ir.pointee(allocation.at.type)
        for piece in machine.memory.pieces_of(cells[0], type) if not isinstance(cells.get(0, EMPTY), Marker) else ():
            store.write(*piece, machine.memory.as_number)
        machine.heap.cells[base] = store
        machine.heap.allocations[base] = allocation._replace(length=None, size=machine.memory.size_of(type))
        return store

    # Where things are

    def number_of(self, access: Access) -> Any:
        return self.side.machine.memory.number_of(access.address)

    def distance(self, first: Access, second: Access) -> Any:
        """How far the second starts after the first. None if they are in objects that cannot overlap."""
        if first.base == second.base:
            return difference(second.offset, first.offset)
        objects, bases = self.side.objects, (first.base, second.base)
        if any(base in self.separate for base in bases) or not objects.may_overlap(*bases):
            return None
        if any(map(objects.never_changes, bases)):
            return None
        outside, distance = self.side.outside, difference(self.number_of(second), self.number_of(first))
        meet = overlap(distance, first.size, second.size)
        outside.wish(negation(meet))
        for whole, access in ((first, second), (second, first)):
            self._stay_inside(whole.base, access)
        if meet == 1:
            a, b = sorted((first.address, second.address), key=repr)
            outside.report(events.Overlap(a, b, distance == 0))
        return distance

    def _stay_inside(self, whole: Ref, access: Access) -> None:
        """No pointer into one object reaches a global or a slot that is another."""
        number_of, size = self.side.machine.memory.number_of, self.side.machine.heap.allocations[whole].size
        if size is not None:
            law = keeps_to(number_of(whole), size, number_of(access.base), self.number_of(access), access.size)
            self.side.outside.require(law)

    def _in_the_way(self, access: Access) -> Iterator[tuple[Access, Any]]:
        """The entries that may share a byte with an access, newest first, each with its `distance` to it."""
        self.side.machine.spend(len(self.log))
        for entry in reversed(self.log):
            distance = self.distance(entry, access)
            if distance is None or (isinstance(distance, int) and not -access.size < distance < entry.size):
                continue
            if types_conflict(entry, access) and self.side.is_original and "written" in (entry.how, access.how):
                self.side.outside.require(negation(overlap(distance, entry.size, access.size)))
            yield entry, distance

    # Reading

    def read_number(self, access: Access) -> Any:
        """If the bytes are exactly one entry's, it is that entry's value, whatever kind that is."""
        entries: list[tuple[Access, Any]] = []
        for entry, distance in self._in_the_way(access):
            if entry.how == "fetched" and not isinstance(distance, int):
                continue  # It changed nothing.
            if not entries and distance == 0 and entry.size == access.size:
                return entry.value
            entries.append((entry, distance))
            if isinstance(distance, int) and inside(distance, entry.size, access.size):
                break
        value = self._underneath(access, is_hidden=bool(entries) and isinstance(entries[-1][1], int))
        as_number = self.side.machine.memory.as_number
        for entry, distance in reversed(entries):
            value = _overlaid(value, access, entry._replace(value=as_number(entry.value, entry.size)), distance)
        return value

    def _underneath(self, access: Access, *, is_hidden: bool = False) -> Any:
        side, bits = self.side, 8 * access.size
        contents = self._contents_of(access)
        if not isinstance(contents, Contents):
            return contents
        address = access.offset if access.base in self.separate else self.number_of(access)
        value, model, at = side.outside.unknown(contents, bits, address), side.outside.model, side.machine.at
        if model and at and not is_hidden and isinstance(address, int) and model.has(contents, bits, (address,)):
            side.outside.report(events.NumberIs(events.Place(access.address, at), value, ir.Integer(bits)))
        return value

    def _contents_of(self, access: Access) -> Any:
        if access.base in self.separate:
            return self.separate[access.base]
        return _NEVER_CHANGES if self.side.objects.never_changes(access.base) else self.contents

    def read_pointer(self, access: Access, type: ir.Type) -> Any:
        for entry, distance in self._in_the_way(access):
            if isinstance(distance, int) and (distance != 0 or entry.size != access.size):
                return self.read_number(access)
            if isinstance(distance, int) or self._is_same_place(entry, access, distance):
                return entry.value
        contents = self._contents_of(access)
        return self._fetch(access, type, contents) if isinstance(contents, Contents) else contents

    def _is_same_place(self, entry: Access, access: Access, distance: Term) -> bool:
        outside, is_same = self.side.outside, compute("cmp.eq", 64, distance, 0)
        is_apart = negation(overlap(distance, entry.size, access.size))
        if entry.how == "fetched":  # If both hold one object, the world can say so when it makes up the second.
            outside.wish(is_apart)
            return False
        if entry.size != access.size:
            answer = False
        elif access.base in self.separate:
            answer = self.side.machine.holds(is_same)
        elif is_same in outside.laws or is_apart in outside.laws:
            return is_same in outside.laws
        else:
            answer = outside.allows_coincidence and outside.choose(is_same, (False, True))
            outside.coincidences += answer
        outside.require(is_same if answer else is_apart)
        return answer

    def _fetch(self, access: Access, type: ir.Type, contents: Contents) -> Any:
        """A pointer that the function has not written is for the world to make up."""
        side = self.side
        outside, machine, at = side.outside, side.machine, side.machine.at
        assert at
        where = contents, side.objects.identity(access.base), access.offset
        is_shared = self.is_the_worlds(access.base)
        if contents is _NEVER_CHANGES:  # Such as a selector or a class, which has no count.
            if where not in outside.lasting:
                outside.lasting[where] = outside.add_object(Ref("memory", outside.fresh_name(at)), ir.PTR, at)
            side.references.receive(outside.lasting[where])
            return outside.lasting[where]
        if not is_shared and at.opcode is op.LOAD and is_only_an_address(at):
            type = ir.Address(ir.Integer(8))  # A callee has left it in a slot, and nothing treats it as an object.

        def make_up() -> Any:
            return outside.make_up(type, events.Place(access.address, at), at, [at])

        value = outside.once((where, self.pointer_version), make_up)
        if is_counted(value) and value in machine.heap.deaths:
            raise Abandoned  # If memory had held that object, it could not have died.
        if not outside.model and not outside.policy.code.counts_references:
            outside.require(compute("cmp.eq", 64, self._underneath(access), machine.memory.number_of(value)))
        if is_counted(value) and at.opcode in WEAK_READS:
            value = Uncounted("weak", value)
        side.references.receive(value, in_memory=is_shared)
        self.log += (access._replace(value=value, how="fetched"),)
        return value

    # Writing

    def write(self, access: Access) -> None:
        hidden = [
            entry
            for entry, distance in self._in_the_way(access)
            if isinstance(distance, int) and inside(-distance, access.size, entry.size)
        ]
        if not hidden and self.is_the_worlds(access.base):
            where = self.contents, self.side.objects.identity(access.base), access.offset
            self.side.references.overwritten += ((where, self.pointer_version),)
        self.log = (*(entry for entry in self.log if not any(entry is other for other in hidden)), access)

    def written(self) -> list[Access]:
        return [entry for entry in self.log if entry.how == "written"]


def is_only_an_address(pointer: Value) -> bool:
    """Whether all that is done with a pointer is to read what it points to."""
    return all(is_a(user, op.LOAD) or (is_a(user, op.OFFSET) and is_only_an_address(user)) for user in pointer.users)


def _overlaid(value: Any, access: Access, entry: Access, distance: Any) -> Any:
    """What an access reads, given an entry that may cover some of its bytes, and what it would read without that."""
    if isinstance(distance, Term) and access.size == entry.size and access.is_aligned and entry.is_aligned:
        return select(compute("cmp.eq", 64, distance, 0), entry.value, value, 8 * access.size)

    def byte(holder: Access, whole: Any, index: int) -> Any:
        return part(Piece(0, holder.size, whole), index, index + 1, lambda number, _: number)

    pieces = []
    for index in range(access.size):
        found = byte(access, value, index)
        for source in range(entry.size):
            if (is_there := compute("cmp.eq", 64, distance, source - index)) != 0:
                found = select(is_there, byte(entry, entry.value, source), found, 8)
        pieces.append(Piece(index, 1, found))
    return join(pieces, lambda number, _: number)
