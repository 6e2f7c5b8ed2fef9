"""A model gives a number to each unknown. One under which all the facts hold shows that they are possible."""

import random
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from compilerlab.checker.logic.labels import Contents, Formula, Location
from compilerlab.ir import arithmetic
from compilerlab.ir.floats import to_bits
from compilerlab.ir.integers import unsigned, wrap
from compilerlab.runtime.terms import BITS_OF, FAILS, IS_POISON, SELECT, UNKNOWN, Term, subterms
from compilerlab.runtime.values import Undefined

Facts = Mapping[Term, bool]
Key = tuple[Hashable, tuple[int, ...]]  # An unknown's label, and the values of its operands.

_GUESSES = 12
_FAR_APART = 1 << 32


class Model:
    def __init__(self) -> None:
        self.numbers: dict[Key, int] = {}
        self._addresses: dict[Hashable, int] = {}

    def value(self, label: Hashable, bits: int, operands: tuple[int, ...] = ()) -> int:
        """What has not been given a number is 0, except that no two objects are in one place."""
        if isinstance(label, Contents):
            found = bytes(self.numbers.get(key, 0) for key in _bytes(label, bits, operands))
            return int(wrap(int.from_bytes(found, "little"), bits))
        if isinstance(label, Location) and (label, ()) not in self.numbers:
            return self._addresses.setdefault(label, _FAR_APART * (len(self._addresses) + 1024))
        return int(wrap(self.numbers.get((label, operands), 0), bits))

    def has(self, label: Hashable, bits: int, operands: tuple[int, ...] = ()) -> bool:
        keys = _bytes(label, bits, operands) if isinstance(label, Contents) else [(label, operands)]
        return any(key in self.numbers for key in keys)

    def set(self, label: Hashable, bits: int, operands: tuple[int, ...], number: int) -> None:
        if isinstance(label, Contents):
            data = unsigned(number, bits).to_bytes(bits // 8, "little")
            self.numbers.update(zip(_bytes(label, bits, operands), data, strict=True))
        else:
            self.numbers[label, operands] = number

    def evaluate(self, terms: Iterable[Term]) -> dict[Term, tuple[int, bool]]:
        """For each of some terms, which come after their operands, its value and whether it is poison."""
        found: dict[Term, tuple[int, bool]] = {}
        for term in terms:
            values, poisons = zip((0, False), *(_known(operand, term, found) for operand in term.operands), strict=True)
            found[term] = self._step(term, values[1:], poisons[1:], found)
        return found

    def _step(
        self, term: Term, values: tuple[int, ...], poisons: tuple[bool, ...], found: dict[Term, tuple[int, bool]]
    ) -> tuple[int, bool]:
        name = term.operation.name
        if name == SELECT:
            arm = 1 if values[0] else 2
            return values[arm], poisons[0] or poisons[arm]
        if name in (IS_POISON, BITS_OF):
            return int(poisons[0]) if name == IS_POISON else values[0], False
        if name == FAILS:
            risky = term.operands[0]
            operands = [_known(operand, risky, found)[0] for operand in risky.operands]
            return int(arithmetic.evaluate(risky.operation, operands).fails), False
        if label := label_of(term):
            return self.value(label, term.bits, values), any(poisons)
        outcome = arithmetic.evaluate(term.operation, values)
        return outcome.value, any(poisons) or bool(outcome.is_poison)


def label_of(term: Term) -> Hashable:
    """None if the term's value follows from its operands. Floating point counts as unknown, as Z3 is slow at it."""
    name = term.operation.name
    if name in arithmetic.DEFINITIONS or name in (SELECT, IS_POISON, BITS_OF, FAILS):
        return None
    return term.label if name == UNKNOWN else Formula(term.operation)


def constant(operand: Any, user: Term) -> int:
    """The number for an operand that is no term. A float stands as its bits."""
    if not isinstance(operand, float):
        return 0 if isinstance(operand, Undefined) else int(operand)
    bits = user.bits if user.operation.name == SELECT else user.operation.bits
    return int(wrap(to_bits(operand, bits), bits))


def _known(operand: Any, user: Term, found: dict[Term, tuple[int, bool]]) -> tuple[int, bool]:
    return found[operand] if isinstance(operand, Term) else (constant(operand, user), isinstance(operand, Undefined))


def _bytes(label: Hashable, bits: int, operands: tuple[int, ...]) -> list[Key]:
    return [(label, (unsigned(operands[0] + index, 64),)) for index in range(bits // 8)]


def guess(facts: Facts) -> Model | None:
    """Look for a model among the likely numbers: those next to the constants in the facts."""
    terms, model, rng = list(subterms(*facts)), Model(), random.Random(0)
    for _ in range(_GUESSES):
        found = model.evaluate(terms)
        failing = next((fact for fact, truth in facts.items() if bool(found[fact][0]) != truth), None)
        unknowns = [term for term in subterms(failing) if label_of(term)]
        if failing is None:
            for term in filter(label_of, terms):
                model.set(*_entry(term, found), found[term][0])
            return model
        constants = [number for term in subterms(failing) for number in term.operands if isinstance(number, int)]
        chosen = rng.choice(unknowns)
        number = 1 - found[chosen][0] if chosen.bits == 1 else rng.choice(constants or [1]) + rng.choice([0, 0, 1, -1])
        model.set(*_entry(chosen, found), number)
    return None


def _entry(term: Term, found: dict[Term, tuple[int, bool]]) -> tuple[Hashable, int, tuple[int, ...]]:
    return label_of(term), term.bits, tuple(_known(operand, term, found)[0] for operand in term.operands)
