"""What each operation on numbers means. The interpreter, constant folding and the checker's solver all use this.

An integer operation is worked out exactly, and then cut to its width. If the cut loses something, the instruction's
flags say what follows: with `checked` it traps, with `nsw` or `nuw` it gives poison, and otherwise it wraps. Poison is
a value that may be passed around, but that a program must never act on.

No definition branches on a number. Each uses `choose`, so that the same lines run on the solver's terms.
"""

import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

from compilerlab.ir import floats
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import builtin_called
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.integers import Number, Truth, choose, quotient, signed, unsigned, wrap
from compilerlab.ir.types import Float, Integer, Type
from compilerlab.ir.values import Literal, literal

# With one of these, an operation gives poison where it would otherwise give a number.
POISON_FLAGS = frozenset({"nsw", "nuw", "exact", "disjoint", "nneg", "samesign"})
_FLAGS = POISON_FLAGS | {"checked"}


class Operation(NamedTuple):
    """All that decides what an instruction computes from its operands."""

    name: str  # Such as "add", "cmp.lt", "convert.zext" or "smax".
    bits: int  # The width of the first operand.
    result_bits: int
    flags: frozenset[str] = frozenset()


class Outcome(NamedTuple):
    """If an operation `fails`, then a `checked` one traps, and any other has undefined behaviour."""

    value: Number
    is_poison: Truth = False
    fails: Truth = False


def operation_of(instruction: Instruction) -> Operation | None:
    """The operation, if the instruction makes a number from its `arguments`, and those are numbers too."""
    name = instruction.opcode.name
    if instruction.opcode is op.CALL:
        name = builtin_called(instruction)
    elif instruction.variant:
        name += f".{instruction.variant}"
    types = [value.type for value in (instruction, *instruction.arguments)]
    takes_floats = name in floats.DEFINITIONS
    widths = [type.bits for type in types if isinstance(type, Integer) or (takes_floats and isinstance(type, Float))]
    if len(widths) < max(len(types), 2) or not (takes_floats or name in DEFINITIONS):
        return None
    return Operation(name, widths[1], widths[0], _FLAGS.intersection(instruction.attrs))


def evaluate(operation: Operation, operands: Sequence[Number]) -> Outcome:
    """What an operation gives for operands that are not poison. If one of them is, so is the result."""
    if operation.name not in DEFINITIONS:
        result = floats.DEFINITIONS[operation.name](operation.bits, operation.result_bits, *operands)
        return Outcome(0, is_poison=True) if result is None else Outcome(result)
    if operation.bits == 1:
        operands = [signed(operand, 1) for operand in operands]
    value, is_poison, fails = DEFINITIONS[operation.name](operation, *operands)
    return Outcome(wrap(value, operation.result_bits), is_poison, fails)


def fold(instruction: Instruction, arguments: Sequence[Literal]) -> Literal | None:
    """The literal that an instruction gives for these arguments. None if it would fail or give poison."""
    operation = operation_of(instruction)
    if operation is None or any(isinstance(argument.value, str) for argument in arguments):
        return None
    outcome = evaluate(operation, [argument.value for argument in arguments])
    return None if outcome.is_poison or outcome.fails else literal(outcome.value, instruction.type)


def checked(name: str, a: int, b: int, bits: int = 64) -> int | None:
    """The result of an operation such as "add" or "cmp.lt". None if it overflows or divides by zero."""
    outcome = evaluate(Operation(name, bits, bits, frozenset({"checked"})), (a, b))
    return None if outcome.fails else int(outcome.value)


Definition = Callable[..., Outcome]
Binary = Callable[[Number, Number], Number]


def _overflows(compute: Binary, read: Binary, a: Number, b: Number, bits: int) -> Truth:
    """Whether the exact result does not fit, when all is read as `signed` or as `unsigned`."""
    exact = compute(read(a, bits), read(b, bits))
    return exact != read(exact, bits)


def _may_overflow(compute: Binary) -> Definition:
    def definition(operation: Operation, a: Number, b: Number) -> Outcome:
        exact, flags, bits = compute(a, b), operation.flags, operation.bits
        is_poison = "nsw" in flags and exact != signed(exact, bits)
        if "nuw" in flags:
            is_poison |= _overflows(compute, unsigned, a, b, bits)
        return Outcome(exact, is_poison, "checked" in flags and exact != signed(exact, bits))

    return definition


def _divide(operation: Operation, a: Number, b: Number) -> Outcome:
    name, bits = operation.name, operation.bits
    if name in ("udiv", "urem"):
        a, b = unsigned(a, bits), unsigned(b, bits)
    whole = quotient(a, b)
    remainder = a - whole * b
    fails = b == 0
    # The most negative number has no opposite. Machines fail on its remainder too, but a `checked` one gives 0.
    if name == "div" or (name == "rem" and "checked" not in operation.flags):
        fails |= (a == -(1 << (bits - 1))) & (b == -1)
    is_poison = "exact" in operation.flags and remainder != 0
    return Outcome(whole if name in ("div", "udiv") else remainder, is_poison, fails)


def _shift(operation: Operation, a: Number, b: Number) -> Outcome:
    name, bits, flags = operation.name, operation.bits, operation.flags
    is_poison = unsigned(b, bits) >= bits
    places = unsigned(b, (bits - 1).bit_length() or 1)  # The same as `b`, unless the result is poison anyway.
    if name == "shl":
        for flag, read in (("nsw", signed), ("nuw", unsigned)):
            if flag in flags:
                exact = read(a, bits) << places
                is_poison |= exact != read(exact, bits)
        return Outcome(a << places, is_poison)
    if name == "lshr":
        a = unsigned(a, bits)
    if "exact" in flags:
        is_poison |= (a >> places) << places != a
    return Outcome(a >> places, is_poison)


def _or(operation: Operation, a: Number, b: Number) -> Outcome:
    return Outcome(a | b, "disjoint" in operation.flags and a & b != 0)


def _compare(holds: Binary, read: Binary) -> Definition:
    def definition(operation: Operation, a: Number, b: Number) -> Outcome:
        truth = holds(read(a, operation.bits), read(b, operation.bits))
        return Outcome(choose(truth, 1, 0), "samesign" in operation.flags and a ^ b < 0)

    return definition


def _zero_extend(operation: Operation, a: Number) -> Outcome:
    return Outcome(unsigned(a, operation.bits), "nneg" in operation.flags and a < 0)


def _truncate(operation: Operation, a: Number) -> Outcome:
    is_poison = "nsw" in operation.flags and a != signed(a, operation.result_bits)
    if "nuw" in operation.flags:
        is_poison |= unsigned(a, operation.bits) != unsigned(a, operation.result_bits)
    return Outcome(a, is_poison)


# The rest are LLVM's intrinsics: functions that the compiler knows by name.


def _on(read: Binary, compute: Binary) -> Definition:
    return lambda operation, a, b: Outcome(compute(read(a, operation.bits), read(b, operation.bits)))


def _overflow_test(compute: Binary, read: Binary) -> Definition:
    return lambda operation, a, b: Outcome(choose(_overflows(compute, read, a, b, operation.bits), 1, 0))


def _saturating(compute: Binary, read: Binary) -> Definition:
    def definition(operation: Operation, a: Number, b: Number) -> Outcome:
        bits = operation.bits
        lowest = -(1 << (bits - 1)) if read is signed else 0
        highest = lowest + (1 << bits) - 1
        exact = compute(read(a, bits), read(b, bits))
        return Outcome(choose(exact < lowest, lowest, choose(exact > highest, highest, exact)))

    return definition


def _absolute(operation: Operation, a: Number, lowest_is_poison: Number) -> Outcome:
    return Outcome(choose(a < 0, -a, a), (lowest_is_poison != 0) & (a == -(1 << (operation.bits - 1))))


def _count_ones(operation: Operation, a: Number) -> Outcome:
    return Outcome(sum((a >> place) & 1 for place in range(operation.bits)))


def _count_zeros(operation: Operation, a: Number, zero_is_poison: Number) -> Outcome:
    """How many zeros come before the first one, from the top (`ctlz`) or from the bottom (`cttz`)."""
    count = bits = operation.bits
    for zeros in reversed(range(bits)):
        place = zeros if operation.name == "cttz" else bits - 1 - zeros
        count = choose((a >> place) & 1 == 1, zeros, count)
    return Outcome(count, (zero_is_poison != 0) & (a == 0))


def _reverse(unit: int) -> Definition:
    def definition(operation: Operation, a: Number) -> Outcome:
        result = 0
        for place in range(0, operation.bits, unit):
            result = (result << unit) | unsigned(a >> place, unit)
        return Outcome(result)

    return definition


def _funnel_shift(operation: Operation, high: Number, low: Number, count: Number) -> Outcome:
    """Shifts two numbers as one, and keeps one half. With the same number twice, it rotates."""
    bits = operation.bits
    count = unsigned(count, bits)
    places = unsigned(count - quotient(count, bits) * bits, (bits - 1).bit_length() or 1)
    both = (high << bits) | unsigned(low, bits)
    return Outcome((both << places) >> bits if operation.name == "fshl" else both >> places)


DEFINITIONS: dict[str, Definition] = {
    **dict.fromkeys(("div", "rem", "udiv", "urem"), _divide),
    **dict.fromkeys(("shl", "lshr", "ashr"), _shift),
    "and": lambda _, a, b: Outcome(a & b),
    "or": _or,
    "xor": lambda _, a, b: Outcome(a ^ b),
    "cmp.eq": _compare(operator.eq, signed),
    "cmp.ne": _compare(operator.ne, signed),
    "convert.zext": _zero_extend,
    "convert.sext": lambda _, a: Outcome(a),
    "convert.trunc": _truncate,
    "abs": _absolute,
    "ctpop": _count_ones,
    "ctlz": _count_zeros,
    "cttz": _count_zeros,
    "bswap": _reverse(8),
    "bitreverse": _reverse(1),
    "fshl": _funnel_shift,
    "fshr": _funnel_shift,
}
for _name in ("lt", "le", "gt", "ge"):
    DEFINITIONS[f"cmp.{_name}"] = _compare(getattr(operator, _name), signed)
    DEFINITIONS[f"cmp.u{_name}"] = _compare(getattr(operator, _name), unsigned)
for _name in ("add", "sub", "mul"):
    DEFINITIONS[_name] = _may_overflow(getattr(operator, _name))
for _sign, _read in (("s", signed), ("u", unsigned)):
    DEFINITIONS[f"{_sign}max"] = _on(_read, lambda a, b: choose(a > b, a, b))
    DEFINITIONS[f"{_sign}min"] = _on(_read, lambda a, b: choose(a < b, a, b))
    DEFINITIONS[f"{_sign}cmp"] = _on(_read, lambda a, b: choose(a < b, -1, choose(a > b, 1, 0)))
    for _name in ("add", "sub", "mul"):
        DEFINITIONS[f"{_sign}{_name}.sat"] = _saturating(getattr(operator, _name), _read)
        DEFINITIONS[f"{_sign}{_name}.overflows"] = _overflow_test(getattr(operator, _name), _read)


def bits_of(type: Type) -> int:
    """Whatever is not a number is taken to be as wide as a pointer usually is."""
    return type.bits if isinstance(type, (Integer, Float)) else 64
