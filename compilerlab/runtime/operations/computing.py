"""Tuples, structs, enums and numbers. What depends on a value that is not known goes to the surroundings."""

from typing import Any

from compilerlab.ir import arithmetic
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.arithmetic import bits_of
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.machine import Machine, runs
from compilerlab.runtime.surroundings import Request
from compilerlab.runtime.values import UNDEF, Address, Record, Ref


@runs(op.BRIDGE, op.CAST, op.SPECIALIZE, op.KEEP_RESULT, op.DEBUG, op.CLEANUP_PAD, op.CATCH_PAD)
def _same(m: Machine, i: Instruction, *values: Any) -> Any:
    return values[0] if values and i.type != ir.TOKEN else None


@runs(op.TUPLE, op.STRUCT, op.ENUM)
def _record(m: Machine, i: Instruction, *parts: Any) -> Record:
    return Record(parts, int(i.variant) if i.variant else None)


@runs(op.EXTRACT)
def _extract(m: Machine, i: Instruction, record: Any) -> Any:
    if not isinstance(record, Record):
        return m.surroundings.compute(m, i, [record])
    if record.case not in (None, int(i.variant)):
        raise Fault("bad access", f"this asks for the payload of case {i.variant}, but the value is {record}")
    part = record.parts[0 if record.case is not None else int(i.variant) :][:1]
    return part[0] if part else UNDEF


@runs(*(op.OPCODES[name] for name in arithmetic.OPERATIONS))
def _arithmetic(m: Machine, i: Instruction, a: Any, b: Any) -> Any:
    if not isinstance(a, int) or not isinstance(b, int):
        return m.surroundings.compute(m, i, [a, b])
    if b == 0 and i.opcode in (op.DIV, op.REM):
        raise Fault("trap", "division by zero")
    exact = arithmetic.OPERATIONS[i.opcode.name](a, b)
    result = arithmetic.wrap(exact, bits_of(i.type))
    if result != exact and "checked" in i.attrs:
        raise Fault("trap", f"overflow: the result, {exact}, does not fit in {bits_of(i.type)} bits")
    return result


@runs(op.CMP)
def _compare(m: Machine, i: Instruction, a: Any, b: Any) -> Any:
    variant = str(i.attrs["variant"])
    if isinstance(a, int) and isinstance(b, int):
        return arithmetic.compare(variant, a, b, bits_of(i.operands[0].type))
    if variant in ("eq", "ne") and all(isinstance(value, (Ref, Address, type(None))) for value in (a, b)):
        a, b = (Address(value) if isinstance(value, Ref) else value for value in (a, b))
        return int((a == b) == (variant == "eq"))
    return m.surroundings.compute(m, i, [a, b])


@runs(op.CONVERT)
def _convert(m: Machine, i: Instruction, value: Any) -> Any:
    if i.variant in ("ptrtoint", "inttoptr", "addrspacecast"):  # A pointer keeps its identity on the way.
        return value or (0 if i.variant == "ptrtoint" else None)
    if not isinstance(value, int):
        return m.surroundings.compute(m, i, [value])
    return arithmetic.convert(i.variant, value, bits_of(i.operands[0].type), bits_of(i.type))


def is_true(m: Machine, i: Instruction, condition: Any) -> bool:
    if condition is UNDEF:
        raise Fault("uninitialized", f"{i.operands[0].spelling} was never given a value")
    return bool(condition) if isinstance(condition, int) else m.surroundings.choose_edge(m, i, [condition]) == 0


@runs(op.SELECT)
def _select(m: Machine, i: Instruction, condition: Any, yes: Any, no: Any) -> Any:
    return yes if is_true(m, i, condition) else no


@runs(op.TRAP_IF)
def _trap_if(m: Machine, i: Instruction, condition: Any) -> None:
    if is_true(m, i, condition):
        raise Fault("trap", str(i.attrs.get("cause", "the condition of a `trap_if` is true")))


@runs(op.PRINT)
def _print(m: Machine, i: Instruction, value: Any) -> None:
    is_truth = i.operands[0].type == ir.BOOL and isinstance(value, int)
    m.request = Request(i, None, (("true" if value else "false") if is_truth else value,))
