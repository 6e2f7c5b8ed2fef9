"""Tells when two executions have come to the same state, so that only one of them need go on.

Paths multiply, but the states that they lead to do not. Objects and unknowns are numbered in the order
in which they are found from the live values, so their names do not matter, and nor does what is dead.
"""

from collections.abc import Hashable
from typing import Any

from compilerlab.checker.executions import Execution
from compilerlab.checker.logic.labels import Contents, Formula, Location
from compilerlab.checker.logic.models import label_of
from compilerlab.checker.sides import Side
from compilerlab.ir.effects import writes
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.frames import Frame
from compilerlab.runtime.terms import Term, subterms
from compilerlab.runtime.values import Address, Aggregate, Record, Ref, Uncounted, Undefined


def fingerprint(execution: Execution) -> Hashable:
    """It also tells the world which objects the two versions can still see, and lets it forget the rest."""
    outside, sides, survey = execution.outside, execution.sides, _Survey(execution)
    roots = tuple(map(survey.roots, sides))
    objects = tuple(survey.describe(ref) for ref in survey.found)
    alive = [ref for ref in survey.found if all(ref in side.machine.heap.counts for side in sides)]
    outside.visible = tuple(ref for ref in alive if ref in outside.types)
    living = set(survey.found)
    nameless = _still_matter(execution) - living
    garbage = frozenset(map(survey.describe, nameless))
    for side in sides:
        side.references.forget_all_but({*survey.found, *nameless})
    fates = frozenset(
        (survey.name(cause), survey.name(ref), drops)
        for (cause, ref), drops in outside.fates.items()
        if cause in living and ref in living
    )
    lasting = [
        label for fact in outside.facts for label in outside.policy.oracle.labels_in(fact) if _lasts(label, living)
    ]
    facts = outside.policy.oracle.projected({*survey.labels, *lasting}, outside.facts)
    known = frozenset((survey.name(fact), truth) for fact, truth in facts.items())
    lifetimes, finding = execution.lifetimes, execution.finding
    flags = lifetimes.is_excused, lifetimes.has_diverged, execution.has_unwound, finding and finding.kind
    return roots, objects, garbage, fates, known, tuple(survey.terms), flags, bool(outside.inexact)


def _still_matter(execution: Execution) -> set[Ref]:
    """An object that has no name left matters only if the function still owns it, or owes it."""
    if not execution.outside.policy.code.counts_references:
        return set()
    unbalanced = {ref for side in execution.sides for ref, count in side.references.balances().items() if count}
    return unbalanced | {ref for side in execution.sides for pool in side.machine.pools for ref in pool}


def _lasts(label: Hashable, living: set[Ref]) -> bool:
    """Whether an unknown that no value mentions now could turn up again."""
    if isinstance(label, Location):
        return label.object in living
    return label == Contents("constants") or (isinstance(label, Formula) and isinstance(label.name, str))


class _Survey:
    def __init__(self, execution: Execution) -> None:
        self.execution = execution
        self.found: list[Ref] = []
        self.labels: dict[Hashable, int] = {}
        self.terms: list[Hashable] = []  # Each term, with its operands as places in this list.
        self._numbers: dict[Hashable, int] = {}

    def name(self, value: Any) -> Hashable:
        kind = type(value)
        if kind is Ref and value.kind != "global":
            if value not in self._numbers:
                self._numbers[value] = len(self.found)
                self.found.append(value)
            return (self._numbers[value],)
        if kind is Term:
            return "term", self._term(value)
        if kind is Address:
            return self.name(value.base), self.name(value.cell), value.path
        if kind is Uncounted:
            return value.ownership, self.name(value.target), value.late
        if kind is Undefined:
            return "undefined", value.is_poison, value.mask, self.name(value.bits)
        if kind is Aggregate:
            return "aggregate", *((offset, size, self.name(part)) for offset, size, part in value.pieces)
        if kind is Record:
            return "record", value.case, *map(self.name, value.parts)
        same: Hashable = repr(value) if kind is float else value
        return same

    def _term(self, whole: Term) -> int:
        for term in subterms(whole) if whole not in self._numbers else ():
            if term not in self._numbers:
                described = term.operation, self._label(label_of(term)), *map(self.name, term.operands)
                self._numbers[term] = len(self.terms)
                self.terms.append(described)
        return self._numbers[whole]

    def _label(self, label: Hashable) -> Hashable:
        if label is None:
            return None
        number = self.labels.setdefault(label, len(self.labels))
        if isinstance(label, Location):
            return "address", self.name(label.object)
        return label if isinstance(label, Formula) or label == Contents("constants") else number

    def roots(self, side: Side) -> Hashable:
        machine, live, name = side.machine, self.execution.outside.policy.code.live, self.name
        found: list[Hashable] = [name(machine.result), name(machine.error), len(machine.pools), side.ending is None]
        waiting = machine.request.instruction if machine.request else None
        if machine.request:
            found += map(name, (machine.request.callee, *machine.request.arguments))
        for item in reversed(machine.stack):
            if isinstance(item, Frame):
                site = item.next or waiting
                values = live(item.function)[site] if site else ()
                found += [site, *(name(item.values[value]) for value in values if value is not waiting)]
                waiting = item.call
            else:
                found += [item.action, name(item.subject)]
        for base, cells in machine.heap.cells.items():
            if base.kind == "global" and cells and not isinstance(cells, ByteStore):
                found += [base, *((cell, name(value)) for cell, value in cells.items())]
        memory = side.memory
        found += [self._label(memory.contents), side.references.exposed_pools]
        found += [(name(entry.address), entry.size, name(entry.value), entry.how) for entry in memory.log]
        if side.is_original and machine.request and "other" not in writes(machine.request.instruction):
            found += [(name(access.address), access.size) for access in memory.touched]  # It outlasts this call.
        return tuple(found)

    def describe(self, ref: Ref) -> Hashable:
        outside = self.execution.outside
        origin = outside.origins.get(ref, ref.label)
        tells_origins_apart = outside.policy.is_learning or origin in outside.policy.delicate
        found: list[Hashable] = [origin if tells_origins_apart else ref.kind, ref in self.execution.lifetimes.early]
        for side in self.execution.sides:
            heap, references = side.machine.heap, side.references
            count, lent = heap.counts.get(ref), references.lent.get(ref, 0)
            # The world lets go of all its references to an object together, so their number does not matter.
            found += [count and count - lent, lent > 0, ref in references.pinned, ref in heap.deaths]
            found += [pool.count(ref) for pool in side.machine.pools]
            found.append(tuple((cell, self.name(value)) for cell, value in heap.cells.get(ref, {}).items()))
            found.append(self.name(heap.allocations[ref].function) if ref in heap.allocations else None)
            contents = side.memory.separate.get(ref)
            found += [self._label(contents) if isinstance(contents, Contents) else None, ref in side.objects.escaped]
        return tuple(found)
