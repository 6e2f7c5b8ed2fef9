"""Attached calls: a handshake written as a bundle on the call, so that nothing can come between the two.

The other phases understand only separate instructions. So for the length of the pass, each such call
is followed by a stand-in: the `retain_rv` or `claim_rv` that the bundle asks for.
"""

from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Bundle, Instruction
from compilerlab.ir.surgery import split_edge
from compilerlab.ir.types import VOID
from compilerlab.passes.arc import events
from compilerlab.passes.arc.rewriter import Rewriter

_TAGS = (op.RETAIN_RV.name, op.CLAIM_RV.name, "attached")


def attached_bundle(call: Instruction) -> Bundle | None:
    if not call.bundles or call.type == VOID:
        return None
    return next((bundle for bundle in call.bundles if bundle.tag in _TAGS), None)


def add_stand_in(rewriter: Rewriter, call: Instruction) -> None:
    """Put a stand-in where the call's result first exists, if the call has an attached handshake."""
    bundle = attached_bundle(call)
    if bundle is None:
        return
    block, before = call.block, call.next
    if call.is_terminator:
        block = call.successors[0].block
        if len(block.predecessors) > 1:
            block = split_edge(call, 0, f"{call.block.name}.{block.name}_crit_edge")
        before = block.instructions.first
    opcode = op.OPCODES.get(bundle.tag, op.CALL)
    stand_in = Instruction(opcode, (*bundle.values, call), type=call.type, location=call.location)
    block.insert(stand_in, before)
    rewriter.stand_ins[stand_in] = call
    rewriter.report(events.StandInAdded(stand_in, call))


def erase_retain(rewriter: Rewriter, retain: Instruction) -> None:
    """Erase a retain for good. For a stand-in, that means taking the bundle off its call."""
    if call := rewriter.stand_ins.pop(retain, None):
        keepers = [user for user in call.users if is_a(user, op.KEEP_RESULT)]
        if keepers:
            keepers[-1].erase()
        call.update(bundles=tuple(bundle for bundle in call.bundles if bundle.tag not in _TAGS))
    rewriter.erase(retain)


def remove_stand_ins(rewriter: Rewriter) -> None:
    for stand_in, call in rewriter.stand_ins.items():
        rewriter.erase(stand_in)
        rewriter.report(events.StandInRemoved(stand_in, call))
