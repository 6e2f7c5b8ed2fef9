"""Asks Z3, an SMT solver, for numbers under which some facts hold. Alive2 checks LLVM's rewrites in the same way."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import z3

from compilerlab.checker.logic.exact import Exact, formula_of, vector_of
from compilerlab.checker.logic.labels import Contents, Formula, Location
from compilerlab.checker.logic.models import Facts, Model, constant, label_of
from compilerlab.ir import arithmetic
from compilerlab.ir.integers import wrap
from compilerlab.runtime.terms import BITS_OF, FAILS, IS_POISON, SELECT, Term, subterms
from compilerlab.runtime.values import Undefined

# Z3 counts its own work, so with a limit on that and not on time, a verdict is the same on every machine.
_MOST_WORK = 6_000_000
_WORK_FOR_A_WISH = 200_000
_WIDEST_OPERAND = 128
_SMALL = 100


class TooHard(Exception):
    """The solver has given up."""


class _Translation(NamedTuple):
    vector: Any
    is_poison: Any
    fails: Any = False


class Solver:
    def __init__(self) -> None:
        self.work = 0
        self._translations: dict[Term, _Translation] = {}
        self._functions: dict[Hashable, Any] = {}

    def model(self, facts: Facts, wishes: Sequence[Term] | None = None) -> Model | None:
        """None if the facts cannot all hold. With `wishes`, it meets those that it can, with small numbers."""
        terms, solver = list(subterms(*facts, *(wishes or ()))), z3.SolverFor("QF_UFBV")
        for term in terms:
            if term not in self._translations:
                self._translations[term] = self._translate(term)
            if isinstance(term.label, Location):  # No object is near null, or near the end of memory.
                solver.add(z3.UGE(self._vector(term), 1 << 32), z3.ULE(self._vector(term), -(1 << 48)))
        solver.add(*(self._vector(fact) == int(truth) for fact, truth in facts.items()))
        answer = self._check(solver, _MOST_WORK)
        if answer == z3.unknown:
            raise TooHard
        if answer == z3.unsat:
            return None
        if wishes is None:
            return Model()
        found, unknowns = solver.model(), [term for term in terms if label_of(term)]
        for wish in (*(self._vector(wish) == 1 for wish in wishes), *self._smallness(unknowns)):
            solver.push()
            solver.add(wish)
            if z3.is_true(found.eval(wish, model_completion=True)):
                continue
            if self._check(solver, _WORK_FOR_A_WISH) == z3.sat:
                found = solver.model()
            else:
                solver.pop()
        return self._read(found, unknowns)

    def _check(self, solver: Any, most_work: int) -> Any:
        before = _work_done(solver)
        solver.set("rlimit", most_work)
        answer = solver.check()
        self.work += max(_work_done(solver) - before, 0)
        return answer

    def _smallness(self, unknowns: list[Term]) -> list[Any]:
        numbers = [term for term in unknowns if term.bits >= 8 and not isinstance(term.label, (Location, Formula))]
        return [z3.ULE(self._vector(term), most) for term in numbers[:20] for most in (_SMALL, 3)]

    def _read(self, found: Any, unknowns: list[Term]) -> Model:
        def value(operand: Any, user: Term) -> int:
            if not isinstance(operand, Term):
                return constant(operand, user)
            return int(wrap(found.eval(self._vector(operand), model_completion=True).as_long(), operand.bits))

        model = Model()
        for term in unknowns:
            operands = tuple(value(operand, term) for operand in term.operands)
            model.set(label_of(term), term.bits, operands, value(term, term))
        return model

    def _vector(self, term: Term) -> Any:
        return self._translations[term].vector

    def _translate(self, term: Term) -> _Translation:
        """Its operands have been translated already."""
        name, bits = term.operation.name, term.bits
        numbers = [self._number(operand, term) for operand in term.operands]
        poisons = [self._is_poison(operand) for operand in term.operands]
        if name == SELECT:
            holds = formula_of(numbers[0] != 0)
            vector = z3.If(holds, vector_of(numbers[1], bits), vector_of(numbers[2], bits))
            return _Translation(vector, z3.Or(poisons[0], z3.If(holds, poisons[1], poisons[2])))
        if name == BITS_OF:
            return _Translation(vector_of(numbers[0], bits), z3.BoolVal(False))
        if name in (IS_POISON, FAILS):
            formula = poisons[0] if name == IS_POISON else formula_of(self._translations[term.operands[0]].fails)
            return _Translation(z3.If(formula, z3.BitVecVal(1, 1), z3.BitVecVal(0, 1)), z3.BoolVal(False))
        inherited = z3.Or(*poisons) if poisons else z3.BoolVal(False)
        if label := label_of(term):
            return _Translation(self._unknown(label, bits, numbers), inherited)
        outcome = arithmetic.evaluate(term.operation, numbers)
        return _Translation(
            vector_of(outcome.value, bits), z3.Or(inherited, formula_of(outcome.is_poison)), outcome.fails
        )

    def _number(self, operand: Any, user: Term) -> Any:
        if not isinstance(operand, Term):
            return constant(operand, user)
        number = Exact(self._vector(operand))
        return number.unsigned(1) if operand.bits == 1 else number

    def _is_poison(self, operand: Any) -> Any:
        if isinstance(operand, Term):
            return self._translations[operand].is_poison
        return z3.BoolVal(isinstance(operand, Undefined))

    def _unknown(self, label: Hashable, bits: int, numbers: list[Any]) -> Any:
        if not isinstance(label, Contents):
            function = self._function(label, [_WIDEST_OPERAND for _ in numbers], bits)
            return function(*(vector_of(number, _WIDEST_OPERAND) for number in numbers))
        byte_at, address = self._function(label, [64], 8), vector_of(numbers[0], 64)
        parts = [byte_at(address + index) for index in reversed(range(bits // 8))]
        return z3.Concat(*parts) if len(parts) > 1 else parts[0]

    def _function(self, label: Hashable, operand_bits: list[int], bits: int) -> Any:
        key = label, len(operand_bits), bits
        if key not in self._functions:
            self._functions[key] = z3.Function(f"f{len(self._functions)}", *map(z3.BitVecSort, (*operand_bits, bits)))
        return self._functions[key]


def _work_done(solver: Any) -> int:
    statistics = solver.statistics()
    return int(statistics.get_key_value("rlimit count")) if "rlimit count" in statistics.keys() else 0  # noqa: SIM118
