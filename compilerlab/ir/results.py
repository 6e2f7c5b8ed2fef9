"""The rules in the opcode table's `gives` column. Each works out a result's type, or None if it cannot."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from compilerlab.ir.types import BOOL, PTR, TOKEN, VOID, Address, Compound, Signature, Type, parts_of, pointee

if TYPE_CHECKING:
    from compilerlab.ir.instructions import Instruction

Rule = Callable[["Instruction"], Type | None]


def callee_signature(instruction: Instruction) -> Signature | None:
    """The type of a call's callee, with the call's type arguments put in."""
    callee = instruction.operands[0].type if instruction.operands else None
    if not isinstance(callee, Signature) or "recast" in instruction.attrs:
        return None
    return callee.applied(instruction.types)


def numbered_part(type: Type, number: str) -> Type | None:
    parts = parts_of(type, "tuple", "struct", "enum")
    return next((part for index, part in enumerate(parts) if str(index) == number), None)


def _callee(instruction: Instruction) -> Type | None:
    signature = callee_signature(instruction)
    return signature.result if signature else None


def _closure(instruction: Instruction) -> Type | None:
    if not (signature := callee_signature(instruction)):
        return None
    left = len(signature.parameters) - len(instruction.operands[1:])
    return replace(signature, parameters=signature.parameters[:left])


def _part(instruction: Instruction) -> Type | None:
    whole = instruction.operands[0].type if instruction.operands else VOID
    if instruction.opcode.takes != ("addr",):
        return numbered_part(whole, instruction.variant)
    part = numbered_part(whole.pointee, instruction.variant) if isinstance(whole, Address) else None
    return Address(part) if part else None


def _of_operand(rule: Callable[[Type], Type | None], index: int = 0) -> Rule:
    return lambda instruction: rule(instruction.operands[index].type) if instruction.operands else None


def _of_type(rule: Callable[[Type], Type]) -> Rule:
    return lambda instruction: rule(instruction.types[0]) if instruction.types else None


RULES: dict[str, Rule] = {
    "": lambda _: VOID,
    "i1": lambda _: BOOL,
    "ptr": lambda _: PTR,
    "token": lambda _: TOKEN,
    "first": _of_operand(lambda type: type),
    "same": _of_operand(lambda type: type, -1),
    "pointee": _of_operand(pointee),
    "contents": _of_operand(lambda type: next(map(Address, parts_of(type, "box", "array")), None)),
    "unowned": _of_operand(lambda type: Compound("unowned", (type,))),
    "referent": _of_operand(lambda type: next(iter(parts_of(type, "unowned")), None)),
    "named": _of_type(lambda type: type),
    "address": _of_type(Address),
    "box": _of_type(lambda type: Compound("box", (type,))),
    "array": _of_type(lambda type: Compound("array", (type,))),
    "meta": _of_type(lambda type: Compound("meta", (type,))),
    "tuple": lambda instruction: Compound("tuple", tuple(operand.type for operand in instruction.operands)),
    "part": _part,
    "callee": _callee,
    "closure": _closure,
}
