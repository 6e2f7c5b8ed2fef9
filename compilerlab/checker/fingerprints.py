"""Tells when two executions have come to the same state, so that only one of them need go on.

Paths multiply, but the states that they lead to do not. Objects and unknowns are numbered in the order
in which they are found from the live values, so their names do not matter, and nor does what is dead.
"""

from collections.abc import Hashable
from typing import Any

from compilerlab.checker.executions import Execution
from compilerlab.checker.sides import Side
from compilerlab.checker.unknowns import Unknown, parts
from compilerlab.runtime.frames import Frame
from compilerlab.runtime.values import Address, Record, Ref, Uncounted


def fingerprint(execution: Execution) -> Hashable:
    """It also tells the world which objects the two versions can still see."""
    outside, sides, survey = execution.outside, execution.sides, _Survey(execution)
    roots = tuple(map(survey.roots, sides))
    objects = tuple(survey.describe(ref) for ref in survey.found)
    alive = [ref for ref in survey.found if all(ref in side.machine.heap.counts for side in sides)]
    outside.visible = tuple(ref for ref in alive if ref in outside.types)
    # An object that has no name left matters only if the function still owns it, or owes it.
    forgotten = {ref for side in sides for ref, n in side.balances().items() if n and ref not in survey.numbers}
    pooled = {ref for side in sides for pool in side.machine.pools for ref in pool if ref not in survey.numbers}
    garbage = frozenset(map(survey.describe, forgotten | pooled))
    facts = frozenset((survey.name(f), truth) for f, truth in outside.facts.items() if survey.is_about_the_living(f))
    fates = frozenset(
        (survey.numbers.get(a), survey.numbers.get(b), drops)
        for (a, b), drops in outside.fates.items()
        if a in survey.numbers and b in survey.numbers
    )
    flags = (
        execution.is_excused,
        execution.has_diverged,
        execution.has_unwound,
        execution.finding and execution.finding.kind,
    )
    return roots, objects, garbage, facts, fates, flags


class _Survey:
    def __init__(self, execution: Execution) -> None:
        self.execution = execution
        self.found: list[Ref] = []
        self.numbers: dict[Hashable, int] = {}

    def name(self, value: Any) -> Hashable:
        kind = type(value)
        if kind is Ref and value.kind != "global":
            if value not in self.numbers:
                self.numbers[value] = len(self.numbers)
                self.found.append(value)
            return (self.numbers[value],)
        if kind is Unknown:
            operands = tuple(map(self.name, value.operands))
            return (value.name, operands) if operands else ("?", self.numbers.setdefault(value, len(self.numbers)))
        if kind is Address:
            return self.name(value.base), value.cell, value.path
        if kind is Uncounted:
            return value.ownership, self.name(value.target), value.late
        same: Hashable = (value.case, *map(self.name, value.parts), "record") if kind is Record else value
        return same

    def is_about_the_living(self, fact: Unknown) -> bool:
        return all(part in self.numbers for part in parts(fact) if isinstance(part, Unknown) and not part.operands)

    def roots(self, side: Side) -> Hashable:
        machine, live, name = side.machine, self.execution.outside.policy.code.live, self.name
        found: list[Hashable] = [name(machine.result), name(machine.error), len(machine.pools)]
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
            if base.kind == "global" and cells:
                found += [base, *((cell, name(value)) for cell, value in cells.items())]
        return tuple(found)

    def describe(self, ref: Ref) -> Hashable:
        policy, origin = self.execution.outside.policy, self.execution.outside.origins.get(ref, ref.label)
        found: list[Hashable] = [
            origin if policy.is_learning or origin in policy.delicate else ref.kind,
            ref in self.execution.early,
        ]
        for side in self.execution.sides:
            heap, pools = side.machine.heap, side.machine.pools
            cells = heap.cells.get(ref)
            count, lent = heap.counts.get(ref), side.lent.get(ref, 0)
            # The world lets go of all its references to an object together, so their number does not matter.
            found += [
                count and count - lent,
                lent > 0,
                ref in side.pinned,
                ref in heap.deaths,
                *(pool.count(ref) for pool in pools),
            ]
            found.append(tuple((cell, self.name(value)) for cell, value in cells.items()) if cells else None)
            found.append(self.name(heap.births[ref].function) if ref in heap.births else None)
        return tuple(found)
