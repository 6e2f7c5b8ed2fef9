"""Compares when objects die in the two versions, and what each version still owns at its end.

An imprecise release lets an object die at another time. The world may notice that, say through a weak reference, and
the two versions may then go different ways. From there on only faults of memory count.
"""

from collections import Counter
from collections.abc import Hashable

from compilerlab.checker.events import Finding
from compilerlab.checker.references import DURING_THE_CALL, Death
from compilerlab.checker.sides import Side
from compilerlab.ir import types as ir
from compilerlab.runtime.values import Ref, references_in


class Lifetimes:
    def __init__(self) -> None:
        self.early: frozenset[Ref] = frozenset()  # What has died in the new version while the original had it.
        self.is_excused = False  # An imprecise release has made an object die at another time.
        self.has_diverged = False  # And the two versions have behaved differently since.

    def compare_deaths(self, before: Side, after: Side) -> Finding | None:
        """Both have stopped. It looks at the deaths since they last did."""
        old_deaths, new_deaths = ({death.ref: death for death in side.references.deaths} for side in (before, after))
        # With `call; release`, a death during the call comes before the original's release for certain. A death after
        # the call may be at that very release, so it joins `self.early` below, and counts only from the next call on.
        surely_dead = self.early | {ref for ref, death in new_deaths.items() if _is_by_the_call(death)}
        for ref in old_deaths | new_deaths:
            old, new = old_deaths.get(ref), new_deaths.get(ref)
            if old and new and old.clock == new.clock:
                continue
            if new and not new.is_knock_on:
                outlives = ref not in before.machine.heap.deaths
                if outlives or (old and _is_by_the_call(new)):
                    self.early |= {ref}
            # Only a precise release promises a time, and only the original's promises count.
            self.is_excused |= not (old and old.is_precise)
        too_soon = [ref for ref in before.references.precisely_released if ref in surely_dead]
        if self.has_diverged or not too_soon:
            return None
        message = f"{too_soon[0]} dies early: the original keeps it alive until a precise release"
        return Finding("early death", message, too_soon[0], after.machine.heap.deaths[too_soon[0]])


def _is_by_the_call(death: Death) -> bool:
    return death.clock == DURING_THE_CALL and not death.is_knock_on


def final_balance(side: Side) -> Counter[Ref]:
    """A result whose type is a class goes to the caller with a reference. LLVM's `ptr` does not say."""
    balance = side.references.balances()
    if not isinstance(side.function.type.result, (ir.Pointer, ir.Foreign)):
        balance.subtract(ref for ref in references_in(side.machine.result) if isinstance(ref, Ref))
    return balance


def compare_balances(before: Side, after: Side, *, has_diverged: bool) -> Finding | None:
    origins, at = before.outside.origins, after.machine.at
    excess: Counter[Hashable] = Counter()
    examples: dict[Hashable, Ref] = {}
    old_balance, new_balance = final_balance(before), final_balance(after)
    if any(ref not in origins and ref.kind != "object" and ref != before.machine.result for ref in +old_balance):
        return None  # The original leaks a closure or a box. A pass may take that apart, so that its contents leak.
    for balance, sign in ((old_balance, -1), (new_balance, 1)):
        for ref, count in balance.items():
            # A pass may remove allocations, so the two versions need not number their own objects alike.
            key: Hashable = ref if ref in origins else ref.label
            if count:
                excess[key], examples[key] = excess[key] + sign * count, ref
    for key, count in excess.items():
        if count:
            kind, word = ("leak", "more") if count > 0 else ("extra release", "fewer")
            message = f"{examples[key]} is left with {abs(count)} {word} in its count than it should have"
            return Finding(kind, message, examples[key], at)
    old, new = (
        Counter(ref.label for ref in side.machine.heap.counts if ref.kind == "object" and ref not in origins)
        for side in (before, after)
    )
    if new - old and not has_diverged:
        return Finding("leak", f"a cycle still keeps a {min(new - old)} alive", None, at)
    return None
