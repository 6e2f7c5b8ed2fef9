"""Numbers that come from outside. They stay symbolic, and a branch on one adds a fact about it.

A branch goes both ways unless the facts plainly rule one out, so some paths may be impossible. A
counterexample is therefore reported only with actual numbers that make all its facts true.
"""

import random
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from compilerlab.ir import arithmetic

MAX_DEPTH = 60
_TRIES = 3000


@dataclass(frozen=True, slots=True)
class Unknown:
    """An atom, which has a name and no operands, or an operation such as "add" or "cmp.lt" on other values."""

    name: str
    operands: tuple[Hashable, ...] = ()
    bits: int = 64
    depth: int = 0

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.operands))})" if self.operands else self.name

    @property
    def is_free(self) -> bool:
        """Whether it can be given any value: an atom, or an operation that we know nothing about."""
        is_known = self.name in arithmetic.OPERATIONS or self.name.startswith(("cmp.", "convert."))
        return not is_known or not all(isinstance(operand, (int, Unknown)) for operand in self.operands)


Facts = Mapping[Unknown, bool]


def parts(value: object) -> Iterator[Any]:
    yield value
    for operand in value.operands if isinstance(value, Unknown) else ():
        yield from parts(operand)


def evaluate(value: Any, numbers: Mapping[Unknown, int]) -> Any:
    if not isinstance(value, Unknown) or value in numbers:
        return numbers[value] if isinstance(value, Unknown) else value
    operands = [evaluate(operand, numbers) for operand in value.operands]
    family, _, variant = value.name.partition(".")
    bits = next(operand.bits for operand in value.operands if isinstance(operand, Unknown))
    if family == "cmp":
        return arithmetic.compare(variant, operands[0], operands[1], bits)
    if family == "convert":
        return arithmetic.convert(variant, operands[0], bits, value.bits)
    return arithmetic.wrap(arithmetic.OPERATIONS[family](*operands), value.bits)


def outcomes(condition: Unknown, facts: Facts) -> list[bool]:
    """The ways that a condition can go. Comparisons of one value with constants are judged exactly."""
    if condition in facts:
        return [facts[condition]]
    subject = condition.operands[0] if condition.name.startswith("cmp.") else None
    if not isinstance(subject, Unknown) or not isinstance(condition.operands[1], int):
        return [False, True]
    related = {
        fact: truth
        for fact, truth in facts.items()
        if fact.name.startswith("cmp.") and fact.operands[0] == subject and isinstance(fact.operands[1], int)
    }
    near = [n for fact in (condition, *related) for n in _around(fact.operands[1], subject.bits)]
    possible = (n for n in near if all(evaluate(fact, {subject: n}) == truth for fact, truth in related.items()))
    return sorted({bool(evaluate(condition, {subject: n})) for n in possible})


def _around(constant: Any, bits: int) -> list[int]:
    return [arithmetic.wrap(n, bits) for n in (constant - 1, constant, constant + 1, 0, -1, 1 << bits - 1)]


def witness(facts: Facts, different: tuple[Any, ...] = ()) -> dict[Unknown, int] | None:
    """Numbers under which the facts hold and the two `different` values differ, if any can be found."""
    everything = [part for value in (*facts, *different) for part in parts(value)]
    free = list(dict.fromkeys(part for part in everything if isinstance(part, Unknown) and part.is_free))
    constants = [n for part in everything if isinstance(part, int) for n in (part - 1, part, part + 1)]
    goals = {**facts, **({Unknown("cmp.ne", different, 1): True} if different else {})}
    numbers, rng = dict.fromkeys(free, 0), random.Random(0)
    for _ in range(_TRIES):  # Each try changes one unknown that a failing goal depends on.
        failing = next((goal for goal, truth in goals.items() if not _holds(goal, truth, numbers)), None)
        if failing is None:
            return numbers
        unknown = rng.choice([part for part in parts(failing) if part in numbers])
        number = rng.choice([*constants, rng.randint(-9, 9), rng.randint(-99, 99)])
        numbers[unknown] = arithmetic.wrap(number, unknown.bits)
    return None


def _holds(goal: Unknown, truth: bool, numbers: Mapping[Unknown, int]) -> bool:
    try:
        return bool(evaluate(goal, numbers)) == truth
    except ZeroDivisionError:
        return False
