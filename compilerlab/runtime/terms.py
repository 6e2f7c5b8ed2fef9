"""Numbers that are not known. Only the checker brings them in, and the machine then computes with them as formulas."""

from collections.abc import Hashable, Iterator
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

from compilerlab.ir.arithmetic import Operation
from compilerlab.ir.floats import to_bits
from compilerlab.runtime.values import Undefined

_SHIFTS = ("shl", "lshr", "ashr")
_MAY_GIVE_POISON = ("abs", "ctlz", "cttz", "convert.fptosi", "convert.fptoui")

# Besides the operations of `ir/arithmetic.py`, a term may be one of these.
UNKNOWN = "unknown"  # Any function of its operands. Its `label` says which, and with no operands it is a variable.
SELECT = "select"
IS_POISON = "is poison"  # Whether its operand is.
FAILS = "fails"  # Whether working out its operand traps, or is undefined.
BITS_OF = "bits of"  # The same as its operand, except that it is never poison.

_NUMBERS = count()


class Term:
    """An operation on numbers, of which some are terms again. Make one with `term`, so that equal ones are one."""

    __slots__ = ("__weakref__", "label", "may_be_poison", "number", "operands", "operation")

    def __init__(self, operation: Operation, operands: tuple[Any, ...], label: Hashable) -> None:
        self.operation, self.operands, self.label = operation, operands, label
        self.number = next(_NUMBERS)  # Older terms have lower ones.
        inherits = operation.name not in (IS_POISON, FAILS, BITS_OF) and any(map(may_be_poison, operands))
        self.may_be_poison = inherits or _makes_poison(operation, operands)

    @property
    def bits(self) -> int:
        return self.operation.result_bits

    def __repr__(self) -> str:
        return "a number that is not known"


_TERMS: WeakValueDictionary[Hashable, Term] = WeakValueDictionary()


def term(operation: Operation, *operands: Any, label: Hashable = None) -> Term:
    # To Python, 0.0 equals -0.0 and a NaN equals nothing.
    key = operation, label, *((to_bits(x, 64),) if isinstance(x, float) else x for x in operands)
    found = _TERMS.get(key)
    if found is None:
        found = _TERMS[key] = Term(operation, operands, label)
    return found


def unknown(label: Hashable, bits: int, *operands: Any) -> Term:
    return term(Operation(UNKNOWN, 64, bits), *operands, label=label)


def may_be_poison(value: object) -> bool:
    return value.may_be_poison if isinstance(value, Term) else isinstance(value, Undefined)


def is_poison(value: object) -> Term | int:
    if isinstance(value, Term) and value.may_be_poison:
        return term(Operation(IS_POISON, value.bits, 1), value)
    return int(isinstance(value, Undefined))


def subterms(*values: object) -> Iterator[Term]:
    """Each term in some values once, after its operands."""
    seen: set[Term] = set()
    pending = [(value, False) for value in reversed(values) if isinstance(value, Term)]
    while pending:
        current, is_ready = pending.pop()
        if is_ready:
            yield current
        elif current not in seen:
            seen.add(current)
            pending.append((current, True))
            pending += [(operand, False) for operand in reversed(current.operands) if isinstance(operand, Term)]


def _makes_poison(operation: Operation, operands: tuple[Any, ...]) -> bool:
    if operation.name in _SHIFTS and not (isinstance(operands[1], int) and 0 <= operands[1] < operation.bits):
        return True
    return operation.name in _MAY_GIVE_POISON or bool(operation.flags - {"checked"})
