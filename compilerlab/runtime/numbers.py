"""Applies an operation to what the machine has: plain numbers, terms, or numbers with undefined bits.

C reads memory that it never wrote all the time, and harmlessly: padding, or the neighbours of a bit field. So it is
no fault to have undefined bits, but only to act on them. They are followed bit by bit, as MemorySanitizer does.
"""

from dataclasses import replace
from typing import Any

from compilerlab.ir.arithmetic import Operation, evaluate
from compilerlab.ir.integers import unsigned, wrap
from compilerlab.runtime.terms import SELECT, Term, term
from compilerlab.runtime.values import POISON, Undefined

_MOVE_BITS = ("shl", "lshr", "ashr", "bswap", "convert.zext", "convert.sext", "convert.trunc")
_COMMUTE = ("fadd", "fmul")


def apply(operation: Operation, *operands: Any) -> Any:
    """The result, if the operation does not fail."""
    kinds = set(map(type, operands))
    if Undefined in kinds:
        return _with_undefined(operation, operands)
    if Term in kinds:
        return _with_terms(operation, operands)
    outcome = evaluate(operation, operands)
    return POISON if outcome.is_poison else outcome.value


def compute(name: str, bits: int, *operands: Any) -> Any:
    """A short way to `apply` an operation that has no flags."""
    operands = tuple(wrap(operand, bits) if isinstance(operand, int) else operand for operand in operands)
    return apply(Operation(name, bits, 1 if name.startswith("cmp.") else bits), *operands)


def resize(value: Any, bits: int, to: int, extension: str = "zext") -> Any:
    if bits == to:
        return value
    return apply(Operation(f"convert.{extension if to > bits else 'trunc'}", bits, to), value)


def select(condition: Any, yes: Any, no: Any, bits: int) -> Any:
    if isinstance(condition, int):
        return yes if condition else no
    return condition if isinstance(condition, Undefined) else term(Operation(SELECT, 1, bits), condition, yes, no)


def either(a: Any, b: Any) -> Any:
    """Logical or, of truths that may be terms."""
    return 1 if 1 in (a, b) else compute("or", 1, a, b)


def both(a: Any, b: Any) -> Any:
    return 0 if 0 in (a, b) else compute("and", 1, a, b)


def negation(truth: Any) -> Any:
    return compute("xor", 1, truth, 1)


def _with_terms(operation: Operation, operands: tuple[Any, ...]) -> Any:
    """A few rules keep terms small, and let equal things look equal."""
    name, first, last = operation.name, operands[0], operands[-1]
    if name in ("add", "or", "xor") and 0 in operands:
        return last if first == 0 else first
    if name == "and" and wrap(-1, operation.bits) in operands:
        return first if isinstance(first, Term) else last
    if (name in ("sub", "shl", "lshr", "ashr") and last == 0) or (name == "mul" and last == 1):
        return first
    opposite = Operation("convert.zext", operation.result_bits, operation.bits)
    if name == "convert.trunc" and not operation.flags and first.operation == opposite:
        return first.operands[0]
    if name in _COMMUTE and (isinstance(first, float) or (isinstance(last, Term) and last.number < first.number)):
        operands = last, first
    return term(operation, *operands)


def _with_undefined(operation: Operation, operands: tuple[Any, ...]) -> Any:
    undefined = [operand for operand in operands if isinstance(operand, Undefined)]
    if poison := next((operand for operand in undefined if operand.is_poison), None):
        return poison
    masks = [operand.mask if isinstance(operand, Undefined) else 0 for operand in operands]
    numbers = [operand.bits if isinstance(operand, Undefined) else operand for operand in operands]
    plain = operation._replace(flags=frozenset())
    mask = wrap(_undefined_bits(plain, numbers, masks), operation.result_bits)
    if unsigned(~mask, operation.result_bits) == 0:
        return undefined[0].spread()
    result = apply(plain, *numbers)
    if mask == 0 or isinstance(result, Undefined):
        return result
    return replace(undefined[0], mask=mask, bits=result, is_computed=True)


def _undefined_bits(operation: Operation, numbers: list[Any], masks: list[int]) -> int:
    """A mask of the bits of a result that depend on the undefined bits of its operands."""
    name, either_mask = operation.name, masks[0] | masks[-1]
    if name in ("and", "or"):
        # Whatever it meets, a 0 decides an `and`, and a 1 decides an `or`.
        for number, mask in zip(numbers, masks, strict=True):
            if isinstance(number, int):
                either_mask &= mask | (number if name == "and" else ~number)
        return either_mask
    if name == "xor":
        return either_mask
    if name in ("add", "sub", "mul"):
        return either_mask | -either_mask  # A carry moves only to the left.
    if name in _MOVE_BITS and not any(masks[1:]) and all(isinstance(number, int) for number in numbers[1:]):
        return int(evaluate(operation, [wrap(masks[0], operation.bits), *numbers[1:]]).value)
    if name.startswith("cmp.") and all(isinstance(number, int) for number in numbers):
        return 0 if _is_decided(operation, numbers, masks) else -1
    return -1


def _is_decided(comparison: Operation, numbers: list[int], masks: list[int]) -> bool:
    if comparison.name in ("cmp.eq", "cmp.ne"):
        return bool(unsigned((numbers[0] ^ numbers[1]) & ~masks[0] & ~masks[1], comparison.bits))
    sign = 0 if comparison.name.startswith("cmp.u") else 1 << (comparison.bits - 1)
    # The least and the greatest that each operand can be. An undefined sign is 1 in the least.
    a, b = (
        [wrap(number & ~mask | filling & mask, comparison.bits) for filling in (sign, ~sign)]
        for number, mask in zip(numbers, masks, strict=True)
    )
    return bool(evaluate(comparison, [a[0], b[1]]).value == evaluate(comparison, [a[1], b[0]]).value)
