"""Explains what is still alive when a program has finished."""

from collections.abc import Iterable, Iterator
from typing import Any

from compilerlab.analysis.orders import postorder, shortest_path
from compilerlab.errors import counted
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.frames import Frame
from compilerlab.runtime.heap import Heap
from compilerlab.runtime.machine import Machine
from compilerlab.runtime.values import Address, Aggregate, Ref, references_in

_LONGEST_CYCLE = 6


def leaked_blocks(machine: Machine) -> Iterator[Fault]:
    """Memory from `malloc` that nothing leads to any more. As for LeakSanitizer, what is still in reach is no leak."""
    heap = machine.heap

    def blocks_in(values: Iterable[Any]) -> list[Ref]:
        found = []
        for value in values:
            if isinstance(value, Aggregate):
                found += blocks_in(piece.value for piece in value.pieces)
            base = value.base if isinstance(value, Address) else value
            base = machine.addresses.find(value)[0] if isinstance(value, int) else base
            if isinstance(base, Ref) and base.kind == "malloc" and base in heap.cells:
                found.append(base)
        return found

    def held_by(ref: Ref) -> list[Ref]:
        return blocks_in(heap.cells[ref].values())

    blocks = [ref for ref in heap.cells if ref.kind == "malloc"]
    if not blocks:
        return
    roots = blocks_in([machine.result])
    roots += [block for ref in heap.cells if ref.kind != "malloc" for block in held_by(ref)]
    roots += [
        block for frame in machine.stack if isinstance(frame, Frame) for block in blocks_in(frame.values.values())
    ]
    explained = set(postorder(roots, held_by))
    for ref in reversed(postorder(reversed(blocks), held_by)):
        if ref not in explained:
            lost = postorder([ref], lambda holder: [held for held in held_by(holder) if held not in explained])
            explained.update(lost)
            others = f", with {counted(len(lost) - 1, 'more block')} that it leads to" if len(lost) > 1 else ""
            size = counted(heap.allocations[ref].size or 0, "byte")
            yield Fault("leak", f"{ref}, of {size}, is never freed{others}; no pointer to it is left", ref)


def leaked_objects(heap: Heap) -> Iterator[Fault]:
    """One fault for each cause. An object that only a leaked one holds is not a cause."""

    def held_by(ref: Ref) -> list[Ref]:
        found = (held for value in heap.cells[ref].values() for held in references_in(value))
        return [held for held in found if isinstance(held, Ref) and held in heap.counts]

    explained: set[Ref] = set()
    # In reverse postorder, an object comes before those that it holds, unless they hold it too.
    for ref in reversed(postorder(heap.counts, held_by)):
        if ref in explained:
            continue
        kept = postorder([ref], lambda holder: [held for held in held_by(holder) if held not in explained])
        explained.update(kept)
        holder = next((other for other in kept if ref in held_by(other)), None)
        if holder:
            names = [str(member) for member in (*shortest_path(ref, holder, held_by), ref)]
            if len(names) > _LONGEST_CYCLE:
                names[_LONGEST_CYCLE // 2 : -_LONGEST_CYCLE // 2] = ["..."]
            message = f"{ref} is kept alive by the cycle {' -> '.join(names)}; make one of these references weak"
        else:
            message = f"{ref} still has a count of {heap.counts[ref]} at the end, so a release is missing"
        yield Fault("leak", message, ref)
    if not explained:
        for ref in (ref for ref, count in heap.unowned.items() if count):
            yield Fault("leak", f"an unowned reference to {ref} is never released, so its memory stays", ref)
