"""What the world can see of a version where it has stopped, and whether the new one differs from the original in that.

Where a difference depends on unknown numbers, the world is asked to decide. So the search meets it if it can happen.
"""

from collections.abc import Iterator
from typing import Any

from compilerlab.checker import stories
from compilerlab.checker.accesses import Access, any_of, difference, inside
from compilerlab.checker.calls import reaches_shared_memory
from compilerlab.checker.events import Finding
from compilerlab.checker.likeness import Likeness
from compilerlab.checker.sides import Side
from compilerlab.ir import types as ir
from compilerlab.ir.effects import promised, reads, writes
from compilerlab.runtime.library.process import FUNCTIONS
from compilerlab.runtime.numbers import both, compute, negation
from compilerlab.runtime.values import EMPTY, Address, Ref, Uncounted

# A compiler knows what these do, and may call another of them, or none, in place of one.
_PRINTING = {"printf", "fprintf", "puts", "fputs", "putchar", "putc", "fputc", "fwrite"}
_MUST_BE_CALLED = _PRINTING | {"exit", "abort", "rand", "srand", "atexit", "qsort", "fflush", "__assert_fail"}


def find_difference(before: Side, after: Side) -> Finding | None:
    """Both versions have stopped: at a call, at a `print`, or at their end."""
    outside, likeness, at = before.outside, Likeness(before, after), after.machine.at
    if outside.can_happen(_stops_differ(before, after, likeness)):
        _excuse_library_calls(before, after)
        kind = "other calls" if before.machine.request or after.machine.request else "other result"
        return Finding(stories.kind_of_ending(after) or kind, stories.two_stops(before, after), None, at)
    if outside.can_happen(_volatile_accesses_differ(before, after, likeness)):
        return Finding("other volatile accesses", stories.two_volatile_lists(before, after), None, at)
    # Memory does not depend on when references go, so one world is enough for it. No one sees it after a trap.
    if before.ending or outside.policy.is_hostile:
        return None
    for place, old, new in _memory_in_view(before, after, likeness):
        if outside.can_happen(likeness.differ(old, new)):
            kind = "other calls" if before.machine.request else "other result"
            return Finding(kind, stories.two_contents(before, after, place, old, new), None, at)
    for access in after.memory.touched:
        if outside.can_happen(negation(_is_known_to_exist(access, before))):
            return Finding("bad access", stories.new_access(access), None, at)
    return None


def _stops_differ(before: Side, after: Side, likeness: Likeness) -> Any:
    old, new = before.machine, after.machine
    if before.ending or after.ending:
        return int(type(before.ending) is not type(after.ending))
    if old.request and new.request:
        for a, b in zip(old.request.instruction.arguments, new.request.instruction.arguments, strict=False):
            if isinstance(a.type, (ir.Integer, ir.Float)) and a.type != b.type:
                return 1
        return likeness.any_differ(*((request.callee, *request.arguments) for request in (old.request, new.request)))
    if old.request or new.request or (old.error is None) != (new.error is None):
        return 1
    return likeness.differ(old.result, new.result) if old.error is None else likeness.differ(old.error, new.error)


def _excuse_library_calls(before: Side, after: Side) -> None:
    requests = [side.machine.request for side in (before, after)]
    names = [request.callee.label[1:] if request and isinstance(request.callee, Ref) else "" for request in requests]
    if names[0] == names[1]:
        return
    is_known = any(name in FUNCTIONS and name not in _MUST_BE_CALLED for name in names)
    allocates = any(request and request.callee and promised(request.instruction, "allocates") for request in requests)
    if is_known or allocates or set(names) <= _PRINTING:
        before.outside.inexact = "the two make other calls of the C library, which may come to the same"


def _volatile_accesses_differ(before: Side, after: Side, likeness: Likeness) -> Any:
    if [(v.verb, v.type) for v in before.volatile] != [(v.verb, v.type) for v in after.volatile]:
        return 1
    old, new = ([part for v in side.volatile for part in (v.place, v.value)] for side in (before, after))
    return likeness.any_differ(old, new)


def _memory_in_view(before: Side, after: Side, likeness: Likeness) -> Iterator[tuple[Address, Any, Any]]:
    """Each place that either version has written and the world can now see, with what it holds in both."""
    request = before.machine.request
    if request and request.callee is None:
        return
    places = reads(request.instruction) | writes(request.instruction) if request else frozenset({"other"})
    sees_shared = not request or reaches_shared_memory(before, request, places)

    def is_seen(side: Side, base: Ref) -> bool:
        if base not in side.memory.separate:
            return sees_shared
        if request:
            return base in side.handed and bool(places)
        return base in side.objects.unaliased - side.objects.copies

    old, new = ([entry for entry in side.memory.written() if is_seen(side, entry.base)] for side in (before, after))
    if not _are_plainly_the_same(old, new, likeness):
        for entry in old:
            if twin := _twin(entry, before, after):
                yield entry.address, _read(before, entry, entry.value), _read(after, twin, entry.value)
        for entry in new:
            if twin := _twin(entry, after, before):
                yield twin.address, _read(before, twin, entry.value), _read(after, entry, entry.value)
    for address, type in (before.fields_written | after.fields_written).items() if sees_shared else ():
        if all(address.base in side.machine.heap.cells for side in (before, after)):
            yield address, _field(before, address, type), _field(after, address, type)


def _are_plainly_the_same(old: list[Access], new: list[Access], likeness: Likeness) -> bool:
    return len(old) == len(new) and all(
        a.size == b.size and likeness.any_differ((a.address, a.value), (b.address, b.value)) == 0
        for a, b in zip(old, new, strict=True)
    )


def _twin(access: Access, side: Side, other: Side) -> Access | None:
    """The same bytes in the other version, if they are still there."""
    base = access.base
    if base in side.objects.slot_numbers:
        slots = (
            slot for slot, number in other.objects.slot_numbers.items() if number == side.objects.slot_numbers[base]
        )
        base = next(slots, base)
    elif base.kind == "global":
        if base.label[1:] not in other.function.module.globals:
            side.outside.doubt = f"only one of the two modules has {base}"
            return None
        other.bytes_at(other.machine, other.machine.memory.address(base))
    elif base not in other.machine.heap.allocations:
        other.references.receive(base)
    return access._replace(base=base) if base in other.machine.heap.cells else None


def _read(side: Side, access: Access, like: Any) -> Any:
    is_pointer = isinstance(like, (Ref, Address, Uncounted)) or like is None
    return side.memory.read_pointer(access, ir.PTR) if is_pointer else side.memory.read_number(access)


def _field(side: Side, address: Address, type: ir.Type) -> Any:
    value = side.machine.heap.peek(address)
    if value is EMPTY and address not in side.fields_written and side.machine.at:
        return side.worlds_value(address, type, side.machine.at)
    return value


def _is_known_to_exist(access: Access, before: Side) -> Any:
    """An object has no holes, so all is there from the first byte that the original has touched to the last."""
    if access in before.memory.touched or isinstance(before.outside.types[access.base], ir.Address):
        return 1
    known = [*before.memory.touched, Access(access.base, 0, before.outside.extents.get(access.base, 0))]
    ours = [(difference(access.offset, old.offset), old.size) for old in known if old.base == access.base and old.size]
    starts_within = any_of([compute("cmp.ge", 64, distance, 0) for distance, _ in ours])
    ends_within = any_of([compute("cmp.le", 64, distance, size - access.size) for distance, size in ours])
    if both(starts_within, ends_within) == 1:
        return 1
    number_of = before.memory.number_of
    others = [old for old in known if old.base != access.base]
    elsewhere = [inside(difference(number_of(access), number_of(old)), old.size, access.size) for old in others]
    return any_of([both(starts_within, ends_within), *elsewhere])
