"""What calls and terminators do."""

import inspect
from functools import cache
from itertools import zip_longest
from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir.arithmetic import bits_of
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.layout import numbers
from compilerlab.ir.results import callee_signature
from compilerlab.ir.types import Float, Foreign, Integer, is_generic
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.faults import Fault, Unsupported
from compilerlab.runtime.heap import Allocation
from compilerlab.runtime.machine import BUILTINS, Action, Machine, runs
from compilerlab.runtime.numbers import compute
from compilerlab.runtime.operations.allocation import is_scoped
from compilerlab.runtime.operations.computing import calculate
from compilerlab.runtime.surroundings import Request
from compilerlab.runtime.values import Address, Marker, Record, Ref, show

FOREIGN_ERROR = Marker("an exception")


@runs(op.PARTIAL_APPLY)
def _partial_apply(m: Machine, i: Instruction, callee: Any, *captures: Any) -> Ref:
    """The closure takes its captures over. One that goes by address is moved out of where it was."""
    signature = callee_signature(i)
    assert signature
    conventions = tuple(p.convention for p in signature.parameters[len(signature.parameters) - len(captures) :])
    closure = m.heap.allocate("closure", "closure", Allocation(i, m.retain(callee), conventions))
    for index, (value, convention) in enumerate(zip(captures, conventions, strict=True)):
        m.write(Address(closure, index), m.read(value, take=True) if convention in ("in", "in_guaranteed") else value)
    return closure


@runs(op.CALL, op.INVOKE)
def _call(m: Machine, i: Instruction, callee: Any, *given: Any) -> Any:
    arguments, copies = list(given), list[Ref]()
    while isinstance(callee, Ref) and callee.kind == "closure":
        m.heap.touch(callee, "called")
        allocation = m.heap.allocations[callee]
        arguments += [_capture(m, Address(callee, n), kind, copies) for n, kind in enumerate(allocation.conventions)]
        callee = allocation.function
    function = m.function_at(callee)
    if function and "builtin" in function.attrs and function.is_declaration and _is_followed(m, function):
        m.give(i, result := _call_builtin(m, i, function, arguments))
        return result
    if "copies" in i.attrs:
        arguments = _with_copies(m, i, arguments, copies)
    if function and function.blocks:
        if "recast" in i.attrs or not isinstance(i.operands[0], Function):
            _check_types(i, function)
        m.enter(function, arguments, i).slots = tuple(copies)
        return None
    if "marker" in i.attrs:
        m.give(i, None)
        return None
    if isinstance(callee, Marker):
        raise Unsupported("inline assembly" if callee.name.startswith("`asm") else f"a call of {callee}", i)
    if not function and not m.surroundings.may_be_code(m, m.defined(callee, "the function")):
        raise Fault("bad access", f"{show(callee)} is called")
    for value in (callee, *arguments):
        if not (isinstance(value, Ref) and value.kind == "malloc"):  # The library says more about those.
            m.heap.touch(value, "passed to a call")
    m.frame.slots += tuple(copies)
    m.request = Request(i, callee, tuple(arguments))
    return None


def _is_followed(m: Machine, function: Function) -> bool:
    return m.surroundings.follows_blocks or not str(function.attrs["builtin"]).startswith("block.")


def _call_builtin(m: Machine, i: Instruction, function: Function, arguments: list[Any]) -> Any:
    name = str(function.attrs["builtin"])
    if name in BUILTINS and "recast" not in i.attrs and _accepts(BUILTINS[name], len(arguments)):
        return BUILTINS[name](m, i, *arguments)
    return calculate(m, i, *arguments)


@cache
def _accepts(action: Action, count: int) -> bool:
    """A file may declare one of LLVM's functions with other parameters than it has."""
    try:
        inspect.signature(action).bind(*range(2 + count))
    except TypeError:
        return False
    return True


def _check_types(call: Instruction, function: Function) -> None:
    """C lets a function be called through a pointer of another type. What happens then depends on the machine."""
    pairs = [(a.type, p.type) for a, p in zip(call.arguments, function.type.parameters, strict=False)]
    if call.users:
        pairs.append((function.type.result, call.type))
    for given, wanted in pairs:
        is_number = any(isinstance(type, (Integer, Float, Foreign)) for type in (given, wanted))
        if is_number and given != wanted and not is_generic(given) and not is_generic(wanted):
            message = f"{function.spelling} has the type {function.type}, but this call mixes up {given} and {wanted}"
            raise Fault("undefined behaviour", message)


def _with_copies(m: Machine, call: Instruction, arguments: list[Any], copies: list[Ref]) -> list[Any]:
    """C passes a large struct by value as the address of a copy, which lasts as long as the call."""
    passed = []
    for value, size in zip_longest(arguments, numbers(call.attrs, "copies")[: len(arguments)]):
        if size:
            copies.append(m.heap.allocate("slot", "copy", Allocation(call, size=size), ByteStore()))
            m.memory.copy(copies[-1], value, size)
        passed.append(copies[-1] if size else value)
    return passed


def _capture(m: Machine, cell: Address, convention: str, copies: list[Ref]) -> Any:
    """A call only borrows its closure, so a callee that consumes a capture gets a copy."""
    if convention == "in_guaranteed":
        return cell
    value = m.copy_value(m.read(cell)) if convention in ("owned", "in") else m.read(cell)
    if convention != "in":
        return value
    copies.append(m.heap.allocate("slot", "copy", Allocation(m.at)))
    m.write(copies[-1], value)
    return copies[-1]


def _leave(m: Machine) -> Instruction | None:
    if left := [slot for slot in m.frame.slots if is_scoped(m, slot)]:
        raise Fault("stack misuse", f"this path leaves the function without a `dealloc_stack` of {left[-1]}", left[-1])
    return m.leave()


@runs(op.RET)
def _return(m: Machine, i: Instruction, result: Any = None) -> None:
    if call := _leave(m):
        m.give(call, result)
    elif not m.stack:
        m.result, m.error = result, None


@runs(op.THROW, op.RESUME)
def _throw(m: Machine, i: Instruction, error: Any) -> None:
    m.unwind(_leave(m), error if i.opcode is op.THROW else FOREIGN_ERROR)


@runs(op.LANDING_PAD)
def _landing_pad(m: Machine, i: Instruction, *clauses: Any) -> Any:
    return m.error


@runs(op.BR, op.CATCH_RET, op.CLEANUP_RET)
def _branch(m: Machine, i: Instruction, *pad: Any) -> None:
    if i.successors:
        m.take_edge(i, 0)
    else:
        m.unwind(m.leave(), FOREIGN_ERROR)


@runs(op.COND_BR)
def _cond_br(m: Machine, i: Instruction, condition: Any) -> None:
    holds = condition if isinstance(condition, int) else m.holds(m.defined(condition))
    m.take_edge(i, 0 if holds else 1)


@runs(op.SWITCH)
def _switch(m: Machine, i: Instruction, subject: Any, *cases: Any) -> None:
    if isinstance(subject, int):
        m.take_edge(i, cases.index(subject) + 1 if subject in cases else 0)
    else:
        bits, subject = bits_of(i.operands[0].type), m.defined(subject)
        matches = (edge for edge, case in enumerate(cases, 1) if m.holds(compute("cmp.eq", bits, subject, case)))
        m.take_edge(i, next(matches, 0))


@runs(op.INDIRECT_BR)
def _indirect_br(m: Machine, i: Instruction, label: Any) -> None:
    if isinstance(label, Address):  # A table may hold the distances between labels.
        label = m.memory.pointer_at(m.memory.number_of(label))
    targets = [Ref("label", f"@{i.block.function.name}:{edge.block.name}") for edge in i.successors]
    if label not in targets:
        raise Fault("bad access", f"{show(label)} is not a label that this jump can go to")
    m.take_edge(i, targets.index(label))


@runs(op.SWITCH_ENUM)
def _switch_enum(m: Machine, i: Instruction, subject: Any) -> None:
    value = m.read(subject) if isinstance(subject, (Ref, Address)) else subject
    if not isinstance(value, Record):
        m.take_edge(i, m.surroundings.choose_edge(m, i, [value]))
    elif value.case is None:
        raise Fault("uninitialized", "this enum has a payload, but no `inject` has set its case")
    else:
        m.take_edge(i, value.case)


@runs(op.CATCH_SWITCH)
def _catch_switch(m: Machine, i: Instruction, parent: Any) -> None:
    m.take_edge(i, m.surroundings.choose_edge(m, i, []))


@runs(op.UNREACHABLE)
def _unreachable(m: Machine, i: Instruction) -> None:
    raise Fault("trap", "control has reached `unreachable`")
