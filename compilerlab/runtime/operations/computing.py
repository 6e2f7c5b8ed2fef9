"""Numbers, and comparisons and conversions of pointers. What each operation means is in `ir/arithmetic.py`."""

from dataclasses import replace
from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.arithmetic import DEFINITIONS, Operation, bits_of, evaluate
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.integers import unsigned
from compilerlab.runtime.faults import Fault, Trap
from compilerlab.runtime.machine import Machine, runs
from compilerlab.runtime.numbers import apply, both, compute, either, resize, select
from compilerlab.runtime.surroundings import Request
from compilerlab.runtime.terms import BITS_OF, FAILS, Term, is_poison, may_be_poison, term
from compilerlab.runtime.values import NOWHERE, POISON, Address, Piece, Ref, Undefined

_INTEGERS, _PLAIN = {int}, {int, float}
_POINTERS = {Ref, Address, type(None)}
_DIVISIONS = ("div", "rem", "udiv", "urem")
_SIGNS = {"add": "+", "sub": "-", "mul": "×", "div": "/", "rem": "%", "shl": "<<", "lshr": ">>", "ashr": ">>"}


@runs(op.ADD, op.SUB, op.MUL, op.DIV, op.REM, op.UDIV, op.UREM, op.SHL, op.LSHR, op.ASHR, op.AND, op.OR, op.XOR)
@runs(op.FADD, op.FSUB, op.FMUL, op.FDIV, op.FREM, op.FNEG, op.FCMP)
def calculate(m: Machine, i: Instruction, *operands: Any) -> Any:
    operation = m.operations[i]
    plain = _INTEGERS if operation and operation.name in DEFINITIONS else _PLAIN
    if operation is None or not plain.issuperset(map(type, operands)):
        if operation is None or not all(type(value) in (*plain, Term, Undefined) for value in operands):
            return m.surroundings.compute(m, i, operands)
        _check_unknown(m, operation, operands)
        return apply(operation, *operands)
    value, gives_poison, fails = evaluate(operation, operands)
    if fails:
        raise _failure(operation, operands)
    return replace(POISON, cause=_why_poison(operation, operands), at=i) if gives_poison else value


def _check_unknown(m: Machine, operation: Operation, operands: tuple[Any, ...]) -> None:
    """An operation that can fail acts on its operands, so they must be defined. Then it may still fail."""
    if "checked" not in operation.flags and operation.name not in _DIVISIONS:
        return
    first, last = operands[0], m.defined(operands[-1])
    if "checked" in operation.flags:
        m.defined(first)
    if isinstance(first, Undefined):  # It could be the one number whose quotient overflows.
        first = -(1 << (operation.bits - 1))
    if isinstance(first, int) and isinstance(last, int):
        fails: Any = int(evaluate(operation, (first, last)).fails)
    elif operation.name in _DIVISIONS and isinstance(last, int) and last not in (0, -1) and operation.bits > 1:
        fails = 0
    else:
        fails = term(Operation(FAILS, operation.bits, 1), term(operation, first, last))
        if operation.name in ("div", "rem") and may_be_poison(first):
            fails = either(fails, both(is_poison(first), compute("cmp.eq", operation.bits, last, -1)))
    m.surroundings.rule_out(m, fails, _failure(operation, operands))


def _failure(operation: Operation, operands: tuple[Any, ...]) -> Fault:
    kind = Trap if "checked" in operation.flags else Fault
    if operands[-1] == 0 and operation.name in _DIVISIONS:
        return kind("trap", "division by zero")
    return kind("trap", f"overflow: {_sum_text(operation, operands)} does not fit in {operation.bits} bits")


def _sum_text(operation: Operation, operands: tuple[Any, ...]) -> str:
    if operation.name in _SIGNS:
        return f" {_SIGNS[operation.name]} ".join(map(str, operands))
    return f"`{operation.name}` of {' and '.join(map(str, operands))}"


def _why_poison(operation: Operation, operands: tuple[Any, ...]) -> str:
    name, bits = operation.name, operation.bits
    if name in ("shl", "lshr", "ashr") and unsigned(operands[1], bits) >= bits:
        return f"a number of {bits} bits was shifted by {operands[1]} places"
    if name.startswith("convert.fpto"):
        return f"{operands[0]} does not fit in an integer of {operation.result_bits} bits"
    alone = {flag: operation._replace(flags=frozenset({flag})) for flag in sorted(operation.flags)}
    broken = [flag for flag in alone if evaluate(alone[flag], operands).is_poison]
    if not broken:
        return f"`{name}` has no result for {operands[0]}"
    if name in ("add", "sub", "mul", "shl"):
        return f"{_sum_text(operation, operands)} overflowed {bits} bits, which `{broken[0]}` promises never happens"
    return f"{_sum_text(operation, operands)} broke the promise of its flag `{broken[0]}`"


@runs(op.CMP)
def _compare(m: Machine, i: Instruction, a: Any, b: Any) -> Any:
    if type(a) not in _POINTERS or type(b) not in _POINTERS:
        if m.operations[i] is None and Undefined in (type(a), type(b)):
            return (a if isinstance(a, Undefined) else b).spread()
        return calculate(m, i, a, b)
    variant = i.variant
    x, y = (value if isinstance(value, Address) else Address(value or NOWHERE) for value in (a, b))
    is_named = any(address.path or isinstance(address.cell, str) for address in (x, y))
    if variant in ("eq", "ne") and (is_named or (x.base != y.base and not m.surroundings.may_coincide(m, x, y))):
        return int((x == y) == (variant == "eq"))
    if x.base == y.base and x.base is not NOWHERE and not is_named:
        return compute(f"cmp.{variant.removeprefix('u')}", 64, x.cell, y.cell)  # An offset may be negative.
    return compute(f"cmp.{variant}", 64, m.memory.number_of(a), m.memory.number_of(b))


@runs(op.CONVERT)
def _convert(m: Machine, i: Instruction, value: Any) -> Any:
    variant = i.variant
    if variant == "addrspacecast":
        return value
    if variant == "inttoptr" and isinstance(value, (int, Term)):
        return m.memory.pointer_at(resize(value, bits_of(i.operands[0].type), 64))
    if variant in ("ptrtoint", "ptrtoaddr"):
        return resize(m.memory.as_number(value, 8), 64, bits_of(i.type))
    return value if variant == "inttoptr" else calculate(m, i, value)


@runs(op.SELECT)
def _select(m: Machine, i: Instruction, condition: Any, yes: Any, no: Any) -> Any:
    if isinstance(condition, Term):
        if isinstance(i.type, (ir.Integer, ir.Float)) and all(isinstance(arm, (int, float, Term)) for arm in (yes, no)):
            return select(condition, yes, no, i.type.bits)
        if m.holds(is_poison(condition)):
            return POISON
    if isinstance(condition, Undefined):
        return yes if yes == no and not condition.is_poison else condition.spread()
    return yes if m.holds(condition) else no


@runs(op.FREEZE)
def _freeze(m: Machine, i: Instruction, value: Any) -> Any:
    if not may_be_poison(value):
        return value
    if isinstance(value, Term):
        same = term(Operation(BITS_OF, value.bits, value.bits), value)
        return select(is_poison(value), m.surroundings.arbitrary(m, i), same, value.bits)
    size = m.memory.size_of(i.type)
    bits = i.type.bits if isinstance(i.type, (ir.Integer, ir.Float)) else 8 * size
    chosen = compute("and", bits, m.surroundings.arbitrary(m, i), value.mask)
    number = compute("or", bits, chosen, compute("and", bits, value.bits, ~value.mask))
    return number if isinstance(i.type, ir.Integer) else m.memory.from_pieces([Piece(0, size, number)], i.type)


@runs(op.TRAP_IF)
def _trap_if(m: Machine, i: Instruction, condition: Any) -> None:
    if condition != 0:
        cause = str(i.attrs.get("cause", "the condition of a `trap_if` is true"))
        m.surroundings.rule_out(m, m.defined(condition), Trap("trap", cause))


@runs(op.PRINT)
def _print(m: Machine, i: Instruction, value: Any) -> None:
    m.request = Request(i, None, (m.defined(value),))
