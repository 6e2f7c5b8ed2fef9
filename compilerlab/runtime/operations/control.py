"""What calls and terminators do."""

from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.results import callee_signature
from compilerlab.ir.types import VOID
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.heap import Birth
from compilerlab.runtime.machine import Machine, runs
from compilerlab.runtime.operations.allocation import is_scoped
from compilerlab.runtime.operations.computing import is_true
from compilerlab.runtime.surroundings import Request
from compilerlab.runtime.values import UNDEF, Address, Marker, Record, Ref, show

FOREIGN_ERROR = Marker("an exception")


@runs(op.PARTIAL_APPLY)
def _partial_apply(m: Machine, i: Instruction, callee: Any, *captures: Any) -> Ref:
    """The closure takes its captures over. One that goes by address is moved out of where it was."""
    signature = callee_signature(i)
    assert signature
    conventions = tuple(p.convention for p in signature.parameters[len(signature.parameters) - len(captures) :])
    closure = m.heap.allocate("closure", "closure", Birth(i, m.retain(callee), conventions))
    for index, (value, convention) in enumerate(zip(captures, conventions, strict=True)):
        m.write(Address(closure, index), m.read(value, take=True) if convention in ("in", "in_guaranteed") else value)
    return closure


@runs(op.CALL, op.INVOKE)
def _call(m: Machine, i: Instruction, callee: Any, *given: Any) -> Any:
    arguments, copies = list(given), list[Ref]()
    while isinstance(callee, Ref) and callee.kind == "closure":
        m.heap.touch(callee, "called")
        birth = m.heap.births[callee]
        arguments += [_capture(m, Address(callee, n), kind, copies) for n, kind in enumerate(birth.conventions)]
        callee = birth.function
    function = m.function_at(callee)
    if function and function.blocks:
        m.enter(function, arguments, i).slots = tuple(copies)
    elif function and "intrinsic" in function.attrs and function.attrs.get("kind") == "none" and i.type == VOID:
        m.give(i, None)  # Such as `llvm.lifetime.start`, which is a note to the optimizer.
    elif function and "intrinsic" in function.attrs:
        m.give(i, result := m.surroundings.compute(m, i, [callee, *arguments]))
        return result
    elif callee is None or callee is UNDEF:
        raise Fault("bad access", f"{show(callee)} is called")
    else:
        for value in (callee, *arguments):
            m.heap.touch(value, "passed to a call")
        m.frame.slots += tuple(copies)
        m.request = Request(i, callee, tuple(arguments))
    return None


def _capture(m: Machine, cell: Address, convention: str, copies: list[Ref]) -> Any:
    """A call only borrows its closure, so a callee that consumes a capture gets a copy."""
    if convention == "in_guaranteed":
        return cell
    value = m.copy_value(m.read(cell)) if convention in ("owned", "in") else m.read(cell)
    if convention != "in":
        return value
    copies.append(m.heap.allocate("slot", "copy", Birth(m.at)))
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
    m.take_edge(i, 0 if is_true(m, i, condition) else 1)


@runs(op.SWITCH)
def _switch(m: Machine, i: Instruction, subject: Any, *cases: Any) -> None:
    if isinstance(subject, int):
        m.take_edge(i, cases.index(subject) + 1 if subject in cases else 0)
    else:
        m.take_edge(i, m.surroundings.choose_edge(m, i, [subject, *cases]))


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
