"""Tries the world's choices until one shows a difference, or none is left.

There are three searches. The first runs the original alone, to learn how many references each origin
hands over. In the second the world drops all that it can, which finds memory faults. In the third it
drops nothing, so that nothing excuses a difference in behaviour.
"""

import heapq
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from compilerlab.checker import unknowns
from compilerlab.checker.choices import Choices
from compilerlab.checker.executions import Execution, OriginalFails
from compilerlab.checker.fingerprints import fingerprint
from compilerlab.checker.outside import Abandoned
from compilerlab.checker.policy import Code, Policy
from compilerlab.errors import Error
from compilerlab.ir.functions import Function
from compilerlab.limits import TRIPS
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.values import Ref

MAX_WORK = 2_000_000  # Steps of the interpreter, with each stretch between calls counting as `_STRETCH` more.
_STRETCH = 40
_MOST_GIVEN = 3

Script = tuple[int, ...]


class Found(NamedTuple):
    policy: Policy
    script: Script
    numbers: dict[unknowns.Unknown, int]


class Search:
    """After `run`, `finished` is how many executions counted, and `doubt` why "ok" would claim too much."""

    def __init__(self, before: Function, after: Function, trips: int = TRIPS, aliases: int | None = None) -> None:
        self.before, self.after, code = before, after, Code(before, after)
        self.policy = Policy(code, trips, (2 if code.compares_objects else 1) if aliases is None else aliases)
        self.work = self.finished = 0
        self.doubt, self.failure = "", ""
        self._delicate: set[Hashable] = set()
        self._original_can_fault = False

    def run(self) -> Found | None:
        """Raises `Error` if it cannot model something, or runs out of budget."""
        given: dict[Hashable, int] = {}
        for execution, _ in self._explore(replace(self.policy, is_learning=True, aliases=0), None):
            for ref, owed in execution.owed.items():
                origin = execution.outside.origins.get(ref)
                given[origin] = min(max(given.get(origin, 0), owed), _MOST_GIVEN)
        self.finished, calm = 0, replace(self.policy, given=given)
        # The simplest worlds come first, so that the counterexample is a simple one.
        for aliases in sorted({0, calm.aliases}):
            if aliases and not (calm.code.can_tell_aliases or self._original_can_fault):
                break  # One object's death may drop any other, which is all that being the same could do.
            policy = replace(calm, is_hostile=True, aliases=aliases, delicate=frozenset(self._delicate))
            while not (found := self._look(policy)) and self._delicate != policy.delicate:
                policy = replace(policy, delicate=frozenset(self._delicate))
            if found := found or self._look(replace(calm, aliases=aliases)):
                return found
        return None

    def _look(self, policy: Policy) -> Found | None:
        for execution, script in self._explore(policy, self.after):
            if finding := execution.finding:
                numbers = unknowns.witness(execution.outside.facts, finding.unknowns)
                if numbers is not None:
                    return Found(policy, script, numbers)
                self.doubt = f"{finding.message}, but no numbers were found that bring that about"
        return None

    def _explore(self, policy: Policy, after: Function | None) -> Iterator[tuple[Execution, Script]]:
        """Every execution that ends, less those that come to a state that a cheaper one has been in."""
        order, cheapest = count(), dict[Hashable, tuple[int, int]]()
        queue: list[tuple[int, int, int, Execution, Script]] = [(0, 0, 0, Execution(self.before, after, policy), ())]
        while queue:
            *_, parent, script = heapq.heappop(queue)
            for execution, made in self._successors(parent):
                if execution.is_over:
                    yield execution, (*script, *made)
                    continue
                key, cost = fingerprint(execution), (execution.outside.aliases, execution.sides[0].trips)
                known = cheapest.get(key)
                if known is None or cost[0] < known[0] or cost[1] < known[1]:
                    cheapest[key] = cost
                    heapq.heappush(queue, (*cost, next(order) + 1, execution, (*script, *made)))

    def _successors(self, parent: Execution) -> Iterator[tuple[Execution, list[int]]]:
        script: list[int] | None = []
        while script is not None:
            execution = parent.copy(choices := Choices(script))
            sides = list(execution.sides)
            try:
                execution.advance()
                self.finished += execution.is_over
                yield execution, choices.made
            except OriginalFails as failure:
                self._learn_from(failure.args[0], execution)
                if execution.is_over and execution.outside.policy.is_learning:
                    yield execution, choices.made
            except Abandoned:
                pass
            self._note_delicate(sides[0].found_dead, execution)
            self.work += _STRETCH + sum(
                new.machine.steps - old.machine.steps for old, new in zip(parent.sides, sides, strict=True)
            )
            if self.work > MAX_WORK:
                raise Error(f"there are too many executions to try within the budget of {MAX_WORK:,} steps")
            script = choices.next_script()

    def _learn_from(self, fault: Fault | None, execution: Execution) -> None:
        if not execution.outside.policy.is_hostile:
            self.failure = f"{fault.kind}: {fault.message}" if fault else "its counts do not balance"
        if fault and fault.subject:
            self._original_can_fault = True
            self._note_delicate([fault.subject], execution)

    def _note_delicate(self, refs: list[Ref], execution: Execution) -> None:
        if execution.outside.policy.is_hostile:
            self._delicate.update(execution.outside.origins[ref] for ref in refs if ref in execution.outside.origins)
