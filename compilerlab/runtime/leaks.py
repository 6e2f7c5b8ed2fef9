"""Explains what is still alive when a program has finished."""

from collections.abc import Iterator

from compilerlab.analysis.orders import postorder, shortest_path
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.heap import Heap
from compilerlab.runtime.values import Ref, references_in

_LONGEST_CYCLE = 6


def leaks(heap: Heap) -> Iterator[Fault]:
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
