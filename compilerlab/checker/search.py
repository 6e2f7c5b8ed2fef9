"""Tries the world's choices until one shows a difference, or none is left.

There are three searches. The first runs the original alone, to learn how many references each origin
hands over. In the second the world drops all that it can, which finds faults of memory. In the third it
drops nothing, so that nothing excuses a difference in behaviour. Code that counts nothing needs only the third.

The rarer choices, such as two pointers being one object, multiply with the size of a function. So they get only a
part of the budget, and the verdict says how far the search got.
"""

import heapq
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from itertools import count

from compilerlab.checker.choices import Choices
from compilerlab.checker.code import Code
from compilerlab.checker.executions import Execution, OriginalFails
from compilerlab.checker.fingerprints import fingerprint
from compilerlab.checker.loops import TooManyTrips
from compilerlab.checker.outside import Abandoned
from compilerlab.checker.policy import Policy
from compilerlab.checker.replays import Witness, confirm
from compilerlab.errors import Error
from compilerlab.ir.functions import Function
from compilerlab.limits import TRIPS
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.values import Ref

MAX_WORK = 600_000  # Steps of the interpreter, with each stretch between calls counting as `_STRETCH` more.
WORK_FOR_RARE_CHOICES = 40_000
_MORE_FOR_A_PROGRAM = 10  # A whole program is one long execution, in which a step costs much less.
_STRETCH = 40
_MOST_GIVEN = 3
_MOST_REPLAYS = 20


class _OutOfBudget(Exception):
    pass


class Search:
    """After `run`, `reached` is the widest world that it got through, and `finished` how many executions counted.

    `doubt` is why "ok" would claim too much.
    """

    def __init__(self, before: Function, after: Function, trips: int = TRIPS, aliases: int | None = None) -> None:
        self.before, self.after, code = before, after, Code(before, after)
        self.reached = Policy(code, trips, 0, starts_afresh=code.is_whole_program)
        usual = 2 if code.compares_objects else 1
        self.aliases = usual if aliases is None else aliases
        self.work = self.finished = self._replays = 0
        self.doubt = self.failure = self._unfinished = ""
        self._must_be_wide = aliases is not None
        self._limit = MAX_WORK * (_MORE_FOR_A_PROGRAM if code.is_whole_program or self._must_be_wide else 1)
        self._delicate: set[Hashable] = set()
        self._original_can_fault = False

    def run(self) -> Witness | None:
        """Makes the three searches in a plain world, or in a less thorough one if that takes long. Then it makes them
        with coincidences, and last with the globals as they start, if the rewrite has changed that.

        Raises `Error` if it cannot model something, or runs out of budget.
        """
        plain, limit = self.reached, self._limit
        found, is_done = None, False
        try:
            with self._briefly() if plain.code.counts_references else nullcontext():
                found, is_done = self._search(plain), True
            if not is_done:
                self._delicate.clear()
                found = self._search(replace(plain, is_thorough=False))
            if not found and self.aliases and self.reached.is_thorough:
                with self._briefly():
                    found = self._search_with_coincidences()
            if not found and plain.code.changed_variables:
                found = self._look(replace(self.reached, starts_afresh=True))
            self.doubt = self.doubt or self._unfinished
        except _OutOfBudget:
            raise Error(f"there are too many executions to try within the budget of {limit:,} steps") from None
        return found

    @contextmanager
    def _briefly(self) -> Iterator[None]:
        """Give up on what is inside if it takes long, unless the caller has asked for it."""
        limit, code = self._limit, self.reached.code
        if self._must_be_wide or code.is_whole_program:
            yield
            return
        self._limit = min(limit, self._work_so_far + WORK_FOR_RARE_CHOICES)
        with suppress(_OutOfBudget):
            yield
        self._limit = limit

    @property
    def _work_so_far(self) -> int:
        return self.work + self.reached.oracle.work

    def _search(self, policy: Policy) -> Witness | None:
        if policy.code.counts_references and not policy.aliases:
            policy = replace(policy, given=self._learn(policy))
            self.finished = 0
        found = (self._look_in_hostile_world(policy) if policy.code.counts_references else None) or self._look(policy)
        self.reached = policy
        return found

    def _search_with_coincidences(self) -> Witness | None:
        """The two bounds multiply, so loops get half the trips."""
        policy = replace(self.reached, aliases=self.aliases, trips=(self.reached.trips + 1) // 2)
        if policy.code.can_tell_aliases or self._original_can_fault:
            return self._search(policy)
        self.reached = policy  # One object's death may drop any other, which is all that being the same could do.
        return None

    def _learn(self, policy: Policy) -> dict[Hashable, int]:
        given: dict[Hashable, int] = {}
        for execution in self._explore(replace(policy, is_learning=True), None):
            for ref, owed in execution.owed.items():
                origin = execution.outside.origins.get(ref)
                given[origin] = min(max(given.get(origin, 0), owed), _MOST_GIVEN)
        return given

    def _look_in_hostile_world(self, calm: Policy) -> Witness | None:
        """Each time that the original turns out to depend on more of the world's references, it starts again."""
        earlier = self._unfinished
        while True:
            policy = replace(calm, is_hostile=True, delicate=frozenset(self._delicate))
            self._unfinished = earlier  # What the last round left was in a world that even the original cannot bear.
            found = self._look(policy)
            if found or self._delicate == policy.delicate:
                return found

    def _look(self, policy: Policy) -> Witness | None:
        for execution in self._explore(policy, self.after):
            if execution.finding:
                with suppress(Abandoned):
                    witness, doubt = confirm(self.before, self.after, execution)
                    if witness:
                        return witness
                    self.doubt, self._replays = doubt or self.doubt, self._replays + bool(doubt)
                if self._replays == _MOST_REPLAYS:
                    raise Error(self.doubt)
        return None

    def _explore(self, policy: Policy, after: Function | None) -> Iterator[Execution]:
        """Every execution that ends, less those that come to a state that a cheaper one has been in."""
        order, cheapest = count(), dict[Hashable, tuple[int, int]]()
        queue = [(0, 0, next(order), Execution(self.before, after, policy))]
        while queue:
            for execution in self._successors(heapq.heappop(queue)[-1]):
                if execution.is_over:
                    yield execution
                    continue
                key, cost = fingerprint(execution), (execution.outside.coincidences, execution.sides[0].loops.trips)
                known = cheapest.get(key)
                if known is None or cost[0] < known[0] or cost[1] < known[1]:
                    cheapest[key] = cost
                    heapq.heappush(queue, (*cost, next(order), execution))
                else:
                    self._left_unfinished(execution)

    def _successors(self, parent: Execution) -> Iterator[Execution]:
        script: list[int] | None = []
        while script is not None:
            execution = parent.copy(choices := Choices(script))
            sides = list(execution.sides)
            try:
                execution.advance()
                self.finished += execution.is_over
                self.doubt = self.doubt or execution.outside.doubt
                yield execution
            except OriginalFails as failure:
                self._learn_from(failure.args[0], execution)
                if execution.is_over and execution.outside.policy.is_learning:
                    yield execution
            except TooManyTrips:
                self._left_unfinished(execution)
            except Abandoned:
                pass
            self._note_delicate(sides[0].references.found_dead, execution)
            steps = (new.machine.steps - old.machine.steps for old, new in zip(parent.sides, sides, strict=True))
            frames_copied = sum(len(side.machine.stack) for side in parent.sides)
            self.work += _STRETCH + sum(steps) + frames_copied
            if self._work_so_far > self._limit:
                raise _OutOfBudget
            script = choices.next_script()

    def _left_unfinished(self, execution: Execution) -> None:
        """A difference cannot be called harmless just because the original was not followed to its end."""
        if execution.finding and not self._unfinished:
            message = execution.finding.message
            self._unfinished = f"{message}, but the original does not finish within the bounds after that"

    def _learn_from(self, fault: Fault | None, execution: Execution) -> None:
        if not execution.outside.policy.is_hostile:
            self.failure = f"{fault.kind}: {fault.message}" if fault else "its counts do not balance, or it never ends"
        if fault and fault.subject:
            self._original_can_fault = True
            self._note_delicate([fault.subject], execution)

    def _note_delicate(self, refs: list[Ref], execution: Execution) -> None:
        if execution.outside.policy.is_hostile:
            self._delicate.update(execution.outside.origins[ref] for ref in refs if ref in execution.outside.origins)
