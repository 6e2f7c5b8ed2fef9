"""The two questions that the checker has about numbers: can these facts hold together, and with which numbers?"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from compilerlab.checker.logic.models import Facts, Model, guess, label_of
from compilerlab.errors import Error
from compilerlab.runtime.terms import UNKNOWN, Term, subterms

if TYPE_CHECKING:
    from compilerlab.checker.logic.solver import Solver

_SOLVER_WORK_PER_STEP = 25  # So that the two kinds of work take about as long.


class Oracle:
    """Remembers its answers, since many executions ask the same."""

    def __init__(self) -> None:
        self._steps = 0
        self._answers: dict[Hashable, bool] = {}
        self._labels: dict[Term, frozenset[Hashable]] = {}

    @cached_property
    def _solver(self) -> "Solver":
        from compilerlab.checker.logic.solver import Solver  # Z3 is slow to load, and most checks do without it.

        return Solver()

    @property
    def work(self) -> int:
        """In steps of the interpreter."""
        return self._steps + (self._solver.work // _SOLVER_WORK_PER_STEP if "_solver" in vars(self) else 0)

    def is_possible(self, facts: Facts, condition: Term, truth: bool) -> bool:
        """Whether a condition can be so. The facts themselves are known to be possible."""
        return self.are_possible({**self.bearing_on(self.labels_in(condition), facts), condition: truth})

    def are_possible(self, facts: Facts) -> bool:
        key = frozenset(facts.items())
        if key not in self._answers:
            self._steps += 20 * len(facts)
            self._answers[key] = bool(guess(facts) or self._ask(facts, None))
        return self._answers[key]

    def witness(self, facts: Facts, wishes: Sequence[Term]) -> Model | None:
        """Numbers under which the facts hold, and as many of the wishes as can."""
        return guess({**dict.fromkeys(wishes, True), **facts}) or self._ask(facts, wishes)

    def _ask(self, facts: Facts, wishes: Sequence[Term] | None) -> Model | None:
        from compilerlab.checker.logic.solver import TooHard

        self._steps += 1000
        try:
            return self._solver.model(facts, wishes)
        except TooHard:
            raise Error("its arithmetic is too hard for the solver") from None

    def labels_in(self, term: Term) -> frozenset[Hashable]:
        """The unknowns that a term depends on."""
        if term not in self._labels:
            self._labels[term] = frozenset(filter(None, map(label_of, subterms(term))))
        return self._labels[term]

    def projected(self, labels: set[Hashable], facts: Facts) -> dict[Term, bool]:
        """The facts that still say something, once all unknowns but some are gone for good.

        That a number is equal, or not, to one which is gone and is mentioned nowhere else says nothing of it.
        """
        facts = self.bearing_on(labels, facts)
        mentions = Counter(label for fact in facts for label in self.labels_in(fact))

        def is_free(operand: object, other: object) -> bool:
            label = label_of(operand) if isinstance(operand, Term) and operand.operation.name == UNKNOWN else None
            is_on_both_sides = isinstance(other, Term) and label in self.labels_in(other)
            return label is not None and label not in labels and mentions[label] == 1 and not is_on_both_sides

        def says_nothing(fact: Term) -> bool:
            is_equation = fact.operation.name in ("cmp.eq", "cmp.ne")
            return is_equation and (is_free(*fact.operands) or is_free(*reversed(fact.operands)))

        return self.bearing_on(labels, {fact: truth for fact, truth in facts.items() if not says_nothing(fact)})

    def bearing_on(self, labels: Iterable[Hashable], facts: Facts) -> dict[Term, bool]:
        """The facts that say something of some unknowns, if only through other unknowns."""
        known, found, size = set(labels), dict[Term, bool](), -1
        while len(found) > size:
            size = len(found)
            for fact, truth in facts.items():
                if fact not in found and not known.isdisjoint(self.labels_in(fact)):
                    found[fact] = truth
                    known |= self.labels_in(fact)
        return {fact: truth for fact, truth in facts.items() if fact in found}
