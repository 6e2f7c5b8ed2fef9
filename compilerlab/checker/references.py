"""The references that the world holds, as one version meets them, and how it lets them go.

What the world holds of an object is counted in each version's own heap, so the same object can die in one version and
not in the other. The world holds a reference in one of three ways: in memory that it can see, in a pool that it can
drain, or in some way that the function knows nothing of, which is called `lent` here.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from compilerlab.checker import events
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.constants import is_made_of_bytes
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.heap import Allocation
from compilerlab.runtime.machine import Machine
from compilerlab.runtime.values import Ref, Uncounted, is_counted, references_in

if TYPE_CHECKING:
    from compilerlab.checker.sides import Side

PLENTY = 1000  # References that the world holds where an object is not to die.
DURING_THE_CALL = -1
_STRAY = "what a call autoreleased"


class Death(NamedTuple):
    """`clock` counts the looks at shared memory since the last call. Only those could tell two times apart."""

    ref: Ref
    clock: int
    is_precise: bool = False
    is_knock_on: bool = False  # It was dropped by another's death.


class Holding(NamedTuple):
    """A value that the world has in memory or in a pool, and the way to take it out."""

    value: Any
    remove: Callable[[], object]


class References:
    def __init__(self, side: Side) -> None:
        self.side = side
        self.lent: dict[Ref, int] = {}
        self.pinned: frozenset[Ref] = frozenset()  # What the caller has promised to keep alive.
        self.exposed_pools: frozenset[int] = frozenset({0})  # Those that a callee could drain, by depth.
        self.start_round()

    def start_round(self) -> None:
        self.deaths: list[Death] = []
        self.precisely_released: list[Ref] = []
        self.found_dead: list[Ref] = []  # By a weak load.
        self.overwritten: tuple[Hashable, ...] = ()  # The world's places that were stored to without being read.
        self.clock = 0

    def copy(self, side: Side) -> References:
        twin = copy(self)
        twin.side, twin.lent = side, self.lent.copy()
        twin.start_round()
        return twin

    # Getting

    def receive(self, value: Any, *, owned: bool | None = None, in_memory: bool = False) -> None:
        """Count in a value from outside. With no convention to say if it is `owned`, go by the original."""
        heap, outside = self.side.machine.heap, self.side.outside
        if isinstance(value, Ref) and value.kind == "memory" and value not in heap.cells:
            self._adopt(value)
        for reference in references_in(value):
            ref = reference.target if isinstance(reference, Uncounted) else reference
            given = outside.policy.given.get(outside.origins[ref], 0) if owned is None else int(owned)
            if ref not in heap.counts:
                self._adopt(ref)
                heap.add(ref, -1)  # A new allocation starts at one, but here every reference is counted in below.
            if isinstance(reference, Uncounted):
                heap.unowned[ref], given, in_memory = PLENTY, 0, False
            # In a hostile world the one reference that we know of is the only one, if the object has such.
            is_alone = (given or in_memory) and outside.drops(ref, None)
            lent = PLENTY if outside.policy.is_learning else int(not is_alone)
            # One for each holder: the world out of sight, the function, and the memory that it was loaded from.
            heap.add(ref, lent + given + int(in_memory))
            if lent:
                self.lent[ref] = self.lent.get(ref, 0) + lent

    def inherit_overwritten(self) -> None:
        """To store over a reference is to take it over. If the other version read the place, we know which it was."""
        for place in self.overwritten:
            value = self.side.outside.memo.get(place)
            if is_counted(value) and value not in self.side.machine.heap.deaths:
                self.receive(value, in_memory=True)

    def _adopt(self, ref: Ref) -> None:
        machine, type = self.side.machine, self.side.outside.types[ref]
        holds_bytes = isinstance(type, (ir.Pointer, ir.Address)) and is_made_of_bytes(type)
        machine.heap.adopt(ref, Allocation(machine.at), ByteStore() if holds_bytes else None)

    def hold(self, value: Any) -> None:
        """The world takes over the references in a value."""
        for ref in references_in(value):
            if isinstance(ref, Ref):
                self.lent[ref] = self.lent.get(ref, 0) + 1

    def in_memory(self, only: Ref | None = None) -> list[Holding]:
        """What is in the memory of the world's objects, or of one."""
        side, found = self.side, []
        for base, cells in side.machine.heap.cells.items():
            if cells and only in (None, base) and side.objects.is_outside(base):
                named = [cell for cell in cells if isinstance(cell, str) or not isinstance(cells, ByteStore)]
                found += [Holding(cells[cell], partial(cells.pop, cell)) for cell in named]
        for entry in side.memory.log:
            if only in (None, entry.base) and is_counted(entry.value) and side.memory.is_the_worlds(entry.base):
                found.append(Holding(entry.value, partial(side.memory.remove, entry)))
        return found

    def _in_exposed_pools(self) -> Iterator[Holding]:
        """A pool cannot be drained from under one that the function has kept to itself."""
        pools = self.side.machine.pools
        for depth in reversed(range(len(pools))):
            if depth not in self.exposed_pools:
                return
            yield from [Holding(ref, partial(pools[depth].remove, ref)) for ref in pools[depth]]

    def take_over(self, holdings: list[Holding]) -> None:
        """It is no longer known where the world keeps these."""
        for value, remove in holdings:
            remove()
            self.hold(value)

    def forget_all_but(self, needed: set[Ref]) -> None:
        """What becomes of an object that the function can neither reach nor owes anything makes no difference."""
        heap, origins = self.side.machine.heap, self.side.outside.origins
        for ref in [ref for ref in heap.cells if ref in origins and ref not in needed and not heap.cells[ref]]:
            self.lent.pop(ref, None)
            for table in (heap.counts, heap.cells, heap.allocations):
                table.pop(ref, None)

    # Losing

    def undergo_call(self, arguments: Sequence[Any], result: Any, *, only_arguments: bool) -> None:
        """A callee may drop any reference that the world holds, but what it returns is alive."""
        heap = self.side.machine.heap
        self.exposed_pools |= {token.number for token in arguments if isinstance(token, Ref) and token.kind == "pool"}
        if not self.side.outside.policy.is_hostile:
            return
        kept = [ref for ref in references_in(result) if isinstance(ref, Ref) and ref in heap.counts]
        for ref in kept:
            heap.add(ref, 1)
        self.clock = DURING_THE_CALL
        self._let_go(None, arguments, only_arguments=only_arguments)
        self.clock = 0
        self._put_in_pool()
        for ref in kept:
            heap.touch(ref, "released")  # If it has died all the same, its count had been used up.
            heap.add(ref, -1)

    def _put_in_pool(self) -> None:
        """A callee may autorelease something. Its death at the pop gives the world another chance to let go."""
        machine = self.side.machine
        if len(machine.pools) > 1 and not any(ref.label == _STRAY for ref in machine.pools[-1]):
            stray = machine.heap.allocate("object", _STRAY, Allocation(machine.at))
            self.side.outside.origins[stray] = None
            machine.pools[-1].append(stray)

    def _let_go(self, cause: Ref | None, arguments: Sequence[Any] = (), *, only_arguments: bool = False) -> None:
        """The hostile world's chance: during a call, or when the object `cause` dies."""
        side = self.side
        machine, heap, outside = side.machine, side.machine.heap, side.outside
        if not outside.policy.is_hostile:
            return
        holdings = [holding for holding in self.in_memory() if is_counted(holding.value)]
        if cause is None and not only_arguments:
            holdings += [holding for holding in self._in_exposed_pools() if holding.value in outside.origins]
        dropped = self._choose_what_to_drop(holdings, cause, arguments if only_arguments else None)
        if emptied := [holding for holding in holdings if holding.value in dropped]:
            self.take_over(emptied)
            side.memory.pointer_version += 1
        dead = [ref for ref in dropped if self._drop(ref, cause)]
        for ref in dead:  # A callee keeps its own arguments alive until it returns.
            self.deaths.append(Death(ref, 0 if ref in arguments else self.clock, is_knock_on=cause is not None))
            self.take_over(self.in_memory(ref))
            heap.free(ref, machine.at)
        if cause or outside.policy.delicate:  # Otherwise all has been dropped already.
            for ref in dead:
                self._let_go(ref)

    def _choose_what_to_drop(
        self, holdings: list[Holding], cause: Ref | None, among: Sequence[Any] | None
    ) -> list[Ref]:
        side, heap, dropped = self.side, self.side.machine.heap, []
        for ref, held in (Counter(self.lent) + Counter(holding.value for holding in holdings)).items():
            is_dying = ref in heap.deaths and ref in heap.counts
            if ref in self.pinned or is_dying or (among is not None and ref not in among):
                continue
            is_last_owner = heap.counts.get(ref) == held
            if side.outside.drops(ref, cause, would_end_original=side.is_original and is_last_owner):
                dropped.append(ref)
        return dropped

    def _drop(self, ref: Ref, cause: Ref | None) -> bool:
        """Returns whether that has killed an object of the world's."""
        machine, outside, count = self.side.machine, self.side.outside, self.lent.pop(ref)
        if machine.heap.counts.get(ref, 0) < count:
            message = f"{ref} is released by its owner outside, but its count has been used up"
            raise Fault("double release", message, ref)
        if ref not in outside.origins:  # It has a deinit of ours to run.
            machine.later(Machine.release, [ref] * count)
        is_dead = ref in outside.origins and not machine.heap.add(ref, -count)
        outside.report(events.Dropped(ref, cause or machine.at))
        return is_dead

    def releasing(self, ref: Ref) -> None:
        if _is_precise(self.side.machine.at):
            self.precisely_released.append(ref)

    def dying(self, ref: Ref) -> None:
        if ref.kind == "object":
            self.deaths.append(Death(ref, self.clock, _is_precise(self.side.machine.at)))
        if ref in self.side.outside.origins:
            self.take_over(self.in_memory(ref))
            self._let_go(ref)

    def looking_at(self, value: Any) -> None:
        """A weak reference is a look at shared memory, wherever it is kept."""
        if isinstance(value, Uncounted):
            self.clock += 1
            if value.target in self.side.machine.heap.deaths:
                self.found_dead.append(value.target)

    def balances(self) -> Counter[Ref]:
        """For each object, its count less every reference that is accounted for. Balanced code leaves none."""
        machine = self.side.machine
        held = [holding.value for holding in self.in_memory()]
        for base, cells in machine.heap.cells.items():
            if cells and base.kind != "slot" and not self.side.objects.is_outside(base):
                held += cells.values()
        balances = Counter(machine.heap.counts)
        balances.subtract(self.lent)
        balances.subtract(ref for pool in machine.pools for ref in pool)
        balances.subtract(ref for value in held for ref in references_in(value) if isinstance(ref, Ref))
        return balances


def _is_precise(at: Instruction | None) -> bool:
    return at is not None and at.opcode is op.RELEASE and "imprecise" not in at.attrs
