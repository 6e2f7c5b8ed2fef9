"""Works out what SIL's text leaves unsaid: the types of some values, and which values are trivial.

Swift knows both from its declarations, most of which are in its library and not in the file. So we go by evidence.
A type is stated at a use, or follows from the instruction. A value is not trivial if its type is one that the
file counts somewhere, or if it is itself copied, borrowed or consumed. With no evidence it is taken to be trivial,
so the verifier may miss a fault in it, but never invents one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from compilerlab.analysis.orders import reverse_postorder
from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.ownership import Ownership, is_scope, stated_ownership, uses_of
from compilerlab.ir.values import Value, is_constant
from compilerlab.sil import meanings
from compilerlab.sil.outline import located
from compilerlab.sil.statements import Statement, callee_type, read_call
from compilerlab.sil.text import end_of_type
from compilerlab.sil.types import UNKNOWN, CountedTypes, ir_type, is_known, parts_of_tuple, sil_type

if TYPE_CHECKING:
    from compilerlab.sil.bodies import Body

_COUNTED = (Ownership.OWNED, Ownership.GUARANTEED)


def infer_types(body: Body) -> None:
    for instruction, statement in body.statements.items():
        if statement.word in meanings.CALLS:
            _type_operands_of_call(instruction, statement)
    for instruction, statement in _in_order(body):
        results = instruction.results or [instruction]
        if any(sil_type(result.type) == UNKNOWN for result in results) and (statement.results or statement.targets):
            with located(body.source, statement.offset):
                types = _result_types(instruction, statement)
            for result, type in zip(results, types, strict=False):
                _settle(result, type)


def _in_order(body: Body) -> list[tuple[Instruction, Statement]]:
    """Each definition before its uses."""
    instructions = (i for block in reverse_postorder(body.function) for i in block.instructions)
    return [
        (instruction, body.statements[instruction]) for instruction in instructions if instruction in body.statements
    ]


def _settle(value: Value, type: str) -> None:
    if not is_constant(value) and not is_known(sil_type(value.type)) and type != UNKNOWN:
        value.type = ir_type(type)


def _type_operands_of_call(call: Instruction, statement: Statement) -> None:
    callee = call.operands[0]
    _settle(callee, read_call(statement).type)
    if isinstance(callee, Function) and "generic" not in callee.attrs:
        given = call.operands[1 : len(statement.operands)]
        for value, parameter in zip(reversed(given), reversed(callee.type.parameters), strict=False):
            _settle(value, sil_type(parameter.type))


def _result_types(instruction: Instruction, statement: Statement) -> list[str]:
    word, rest = statement.word, statement.rest
    operands = [sil_type(value.type) for value in instruction.operands] or [UNKNOWN]
    if word in ("apply", "try_apply", "begin_apply"):
        callee, type = instruction.operands[0], callee_type(statement)
        if word == "begin_apply":
            return [entry.type for entry in type.yields]
        return [sil_type(callee.type.result) if isinstance(callee, Function) and not type.is_generic else type.result]
    if word == "destructure_tuple":
        return parts_of_tuple(operands[0]) or []
    if word == "tuple_extract" and instruction.variant.isdecimal():
        return (parts_of_tuple(operands[0]) or [])[int(instruction.variant) :]
    if word == "tuple":
        parts = operands[: len(instruction.operands)]
        return [f"({', '.join(parts)})"] if all(map(is_known, parts)) and "$(" not in rest else []
    first = re.search(r"(?<!: )\$", rest)
    first_type = rest[first.end() : end_of_type(rest, first.end())].partition(" (%")[0] if first else UNKNOWN
    match meanings.RESULT_TYPES.get(word):
        case "same":
            return operands
        case "pointee":
            return [operands[0].removeprefix("*")]
        case "first":
            return [first_type.removesuffix(" ()")]
        case "slot":
            return [f"*{first_type}"]
        case "address":
            return [f"*{UNKNOWN}"]
    target = re.search(r" to (?:\[[^\]]*\] )*\$", rest)  # As every cast has.
    return [rest[target.end() : end_of_type(rest, target.end())]] if target else []


def infer_ownership(bodies: list[Body], counted: CountedTypes) -> None:
    """Mark the values that would take the kind of their operands, but are trivial."""
    evident: set[Value] = set()
    for body in bodies:
        for value in _evidently_counted(body):
            evident.add(value)
            counted.add(sil_type(value.type))
        for statement in body.statements.values():
            if statement.word in meanings.CALLS:
                type = callee_type(statement)
                for entry in (*type.arguments, *type.results, *type.yields):
                    if entry.convention in ("owned", "guaranteed"):
                        counted.add(entry.type)
    for body in bodies:
        _find_scopes(body)
        for instruction, statement in reversed(_in_order(body)):
            for result in instruction.results or [instruction]:
                if result in evident or sil_type(result.type) in counted:
                    if statement.word in meanings.PARTS:
                        evident.add(instruction.operands[0])  # What has a counted part is counted.
                elif statement.word in meanings.PARTS:
                    kept = {key: value for key, value in result.attrs.items() if key not in ("owned", "guaranteed")}
                    result.attrs = {**kept, "trivial": True}


def _evidently_counted(body: Body) -> Iterator[Value]:
    for block in body.function.blocks:
        for value in (*block.arguments, *block.instructions):
            if stated_ownership(value.attrs) in _COUNTED and not is_scope(value):
                yield value
        for edge in block.terminator.successors if block.terminator else []:
            pairs = zip(edge.block.arguments, edge.arguments, strict=False)
            yield from (value for phi, value in pairs if stated_ownership(phi.attrs) in _COUNTED)
    for instruction, statement in body.statements.items():
        word, operands = statement.word, instruction.operands
        if word in meanings.NEED_COUNTED or (word == "store" and not statement.has("trivial")):
            yield from operands[:1]
        elif word == "load_borrow" or (word == "load" and not statement.has("trivial")):
            yield instruction
        elif word == "return" and [entry.convention for entry in body.text.type.results] == ["owned"]:
            yield from operands
        elif word in meanings.CALLS:
            entries = callee_type(statement).arguments
            pairs_of_call = zip(reversed(operands[1 : len(statement.operands)]), reversed(entries), strict=False)
            yield from (value for value, entry in pairs_of_call if entry.convention in ("owned", "guaranteed"))


def _find_scopes(body: Body) -> None:
    """Some guaranteed values are borrows only if something ends them, and `borrowed` renames a reborrow."""
    for instruction, statement in body.statements.items():
        if statement.word == "borrowed" and instruction.operands and is_scope(instruction.operands[0]):
            roles = ["end"] + ["borrow"] * (len(instruction.operands) - 1)
            instruction.attrs = {**instruction.attrs, "uses": " ".join(roles), "guaranteed": True, "scope": True}
    phis = [argument for block in body.function.blocks for argument in block.arguments if not argument.is_parameter]
    conversions = [i for i, statement in body.statements.items() if statement.word == "unchecked_ownership_conversion"]
    for value in (*phis, *conversions):
        if "guaranteed" in value.attrs and any(is_a(use.user, op.END_BORROW) for use in uses_of(value)):
            value.attrs = {**value.attrs, "scope": True}
