"""The last phase: a function that only passes on what a call returned need not retain and autorelease it.

    %x = call @make()           %x = call @make()
    retain %x             =>    ret %x
    autorelease %x
    ret %x

The object is in a pool already, which keeps it alive for our caller as it did for us.
"""

from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import is_pointer
from compilerlab.passes.arc import events, statistics
from compilerlab.passes.arc.attached import erase_retain
from compilerlab.passes.arc.dependencies import changes_count, needs_alive, single_dependency
from compilerlab.passes.arc.events import ReturnObstacle
from compilerlab.passes.arc.kinds import AUTORELEASES, RETAINS
from compilerlab.passes.arc.rewriter import Rewriter
from compilerlab.passes.arc.roots import operand_root


def simplify_returns(rewriter: Rewriter) -> None:
    if is_pointer(rewriter.function.type.result):
        for block in rewriter.function.blocks:
            if is_a(ret := block.terminator, op.RET):
                _simplify_return(rewriter, ret)


def _simplify_return(rewriter: Rewriter, ret: Instruction) -> None:
    root, provenance = operand_root(ret), rewriter.provenance
    autorelease = single_dependency(ret, root, needs_alive, provenance)
    if not is_a(autorelease, *AUTORELEASES) or operand_root(autorelease) is not root:
        return
    retain = single_dependency(autorelease, root, changes_count, provenance)
    if not is_a(retain, *RETAINS) or operand_root(retain) is not root:
        if isinstance(retain, Instruction) and retain is not root:
            obstacle = ReturnObstacle.CHANGE_BEFORE_AUTORELEASE
            rewriter.report(events.ReturnPairKept(root, None, autorelease, obstacle, retain))
        return
    above = single_dependency(retain, root, changes_count, provenance)
    is_handshake = retain.opcode is op.RETAIN_RV and autorelease.opcode is op.AUTORELEASE_RV
    if not is_a(root, op.CALL):
        obstacle = ReturnObstacle.NOT_FROM_CALL
    elif above is not root:
        obstacle = ReturnObstacle.CHANGE_BEFORE_RETAIN
    elif is_handshake and root.attrs.get("tail") not in (True, "must"):
        obstacle = ReturnObstacle.NOT_TAIL_CALL  # Without the pair, the object would really go into the pool.
    else:
        erase_retain(rewriter, retain)
        rewriter.erase(autorelease)
        rewriter.count(statistics.RETURNS)
        rewriter.report(events.ReturnPairDeleted(root, retain, autorelease))
        return
    rewriter.report(events.ReturnPairKept(root, retain, autorelease, obstacle, above))
