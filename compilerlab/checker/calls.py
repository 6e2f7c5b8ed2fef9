"""What a call of an outside function does to one version: which of its memory the callee sees, and may change."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from compilerlab.analysis.uses import is_a, next_real
from compilerlab.checker.logic.labels import Contents
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.effects import callee_attrs, promised, writes
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.layout import numbers
from compilerlab.runtime.surroundings import Request
from compilerlab.runtime.values import Aggregate, Ref, base_of, is_counted, show

if TYPE_CHECKING:
    from compilerlab.checker.sides import Side

_STACK_BLOCK = Ref("global", "@_NSConcreteStackBlock")


class Rights(NamedTuple):
    """What a callee may do with some memory of the function's own, besides reading it."""

    may_write: bool = True
    may_keep: bool = True


def never_returns(call: Instruction) -> bool:
    following = call.successors[0].block.instructions.first if call.successors else next_real(call)
    return bool(promised(call, "noreturn")) or is_a(following, op.UNREACHABLE)


def handed_over(side: Side, request: Request) -> dict[Ref, Rights]:
    """The slots and `noalias` memory that a callee has a way to, in the order in which it would find them."""
    call, memory, objects = request.instruction, side.memory, side.objects
    keeps_none = f"{call.attrs.get('nocapture', '')} {callee_attrs(call).get('nocapture', '')}".split()
    only_reads = numbers(call.attrs, "only_reads") + numbers(callee_attrs(call), "only_reads")
    pending = [(v, Rights(n not in only_reads, str(n) not in keeps_none)) for n, v in enumerate(request.arguments)]
    shared = [entry for entry in memory.written() if entry.base not in memory.separate]
    # Two versions may store the same things in another order.
    pending += [(entry.value, Rights()) for entry in sorted(shared, key=lambda entry: repr(entry.address))]
    pending += [(slot, Rights()) for slot in objects.exposed]
    found: dict[Ref, Rights] = {}
    for value, rights in pending:
        if isinstance(value, Aggregate):
            pending += [(piece.value, Rights()) for piece in value.pieces]
        base = base_of(value)
        if (
            base is None
            or base not in side.machine.heap.cells
            or not (base.kind == "slot" or base in objects.unaliased)
        ):
            continue
        memory.track(base)
        objects.give_number(base)
        held = sorted((entry for entry in memory.log if entry.base == base), key=lambda entry: repr(entry.offset))
        if base not in found:
            pending += [(entry.value, Rights()) for entry in held]
        if any(entry.value == _STACK_BLOCK for entry in held):  # Nobody writes into a block, or keeps one uncopied.
            rights = Rights(False, False)
        earlier = found.get(base, rights)
        found[base] = Rights(rights.may_write or earlier.may_write, rights.may_keep or earlier.may_keep)
    return found


def touch_what_is_handed(side: Side) -> None:
    """A callee may use the objects in a slot that it is given, such as a block's captures."""
    for entry in side.memory.written():
        if entry.base in side.handed and is_counted(entry.value):
            side.machine.heap.touch(entry.value, "passed to a call")


def reaches_shared_memory(side: Side, request: Request, places: frozenset[str]) -> bool:
    """`places` are those that the call reads, or those that it writes."""
    if "other" in places or "args" not in places:
        return "other" in places
    bases = [base for base in map(base_of, request.arguments) if base and not side.objects.never_changes(base)]
    if all(base in side.memory.separate for base in bases):
        return False
    if not side.outside.policy.code.counts_references:
        side.outside.inexact = f"it is not known how far {show(request.callee)} reaches through its arguments"
    return True


def undergo(side: Side, request: Request, result: Any) -> None:
    """All that the callee may have changed is now unknown, and the world has had a chance to drop references."""
    call, memory, outside = request.instruction, side.memory, side.outside
    places = writes(call)
    if places:  # A count is in memory, so a call that writes none cannot drop a reference.
        is_shared = reaches_shared_memory(side, request, places)
        if is_shared:
            side.references.take_over(side.references.in_memory())
            side.fields_written = {}
            memory.forget_shared()
        for base, (may_write, may_keep) in side.handed.items():
            if base in memory.separate and may_keep and is_shared:
                memory.forget(base)
                side.objects.escaped[base] = side.objects_before_call
            elif base in memory.separate and may_write:
                memory.forget(base)
                memory.separate[base] = Contents((outside.round, side.objects.identity(base)))
        side.references.undergo_call(request.arguments, result, only_arguments=places == {"args"})
    is_left_open = isinstance(call.type, ir.Pointer) and call.opcode is not op.RETAIN_BLOCK
    side.references.receive(result, owned=None if is_left_open else True)
