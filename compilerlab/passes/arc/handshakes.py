"""The return handshake.

A function returns an object that it does not own by ending with `autorelease_rv`, and its caller starts
with `retain_rv`. If the two run back to back, the runtime skips both and the pool never hears of the
object. A half that cannot meet its partner is turned into the plain call, which other phases know more
about. Where inlining has put both halves into one block, they cancel.
"""

from compilerlab.analysis.pointers import is_no_op
from compilerlab.analysis.uses import is_a, uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import is_call
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Literal, Value
from compilerlab.passes.arc import events, statistics
from compilerlab.passes.arc.rewriter import Rewriter
from compilerlab.passes.arc.roots import operand_root, twins


def demote_retain_rv(rewriter: Rewriter, retain: Instruction) -> None:
    source = operand_root(retain)
    if _directly_follows(retain, source):
        return
    retain.update(opcode=op.RETAIN)
    rewriter.count(statistics.PEEPHOLES)
    rewriter.report(events.RetainRvDemoted(retain, source))


def _directly_follows(retain: Instruction, call: Value) -> bool:
    if not isinstance(call, Instruction) or not is_call(call):
        return False
    above = retain.prev
    while above and (is_no_op(above) or above.opcode is op.DEBUG):
        above = above.prev
    if above or call.opcode is not op.INVOKE:
        return above is call
    return call.successors[0].block is retain.block and not retain.block.arguments


def demote_autorelease_rv(rewriter: Rewriter, autorelease: Instruction) -> None:
    root = operand_root(autorelease)
    if isinstance(root, Literal):
        return
    names = [root, *twins(root)]
    for name in names:
        for user, _ in uses(name):
            if is_a(user, op.RET, op.RETAIN_RV):
                return
            if is_a(user, op.CAST):
                names.append(user)
    autorelease.update(opcode=op.AUTORELEASE)
    autorelease.set(tail=None)
    rewriter.count(statistics.PEEPHOLES)
    rewriter.report(events.AutoreleaseRvDemoted(autorelease, root))


def halves_match(rewriter: Rewriter, callee_half: Instruction, caller_half: Instruction) -> bool:
    if caller_half.opcode not in (op.RETAIN_RV, op.CLAIM_RV) or caller_half in rewriter.stand_ins:
        return False
    root = operand_root(caller_half)
    return operand_root(callee_half) in (root, *twins(root))


def cancel(rewriter: Rewriter, callee_half: Instruction, caller_half: Instruction) -> Instruction | None:
    """Delete both halves. A `claim_rv` also drops the object, so it leaves a release, which is returned."""
    callee_half.replace_uses(callee_half.operands[0])
    rewriter.erase(callee_half)
    release = None
    if caller_half.opcode is op.CLAIM_RV:
        release = rewriter.insert(op.RELEASE, caller_half.operands[0], caller_half, tail=True)
    caller_half.replace_uses(caller_half.operands[0])
    rewriter.erase(caller_half)
    rewriter.count(statistics.PEEPHOLES)
    rewriter.report(events.HandshakeCancelled(callee_half, caller_half, release))
    return release
