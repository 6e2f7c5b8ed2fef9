"""The first phase: what can be done to each runtime call by itself."""

from compilerlab.analysis.pointers import is_no_op, strip_casts
from compilerlab.analysis.uses import is_a, is_phi, is_unused, uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import callee_attrs
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Attribute, Global, Literal, Value, literal
from compilerlab.passes.arc import events, handshakes, statistics
from compilerlab.passes.arc.attached import add_stand_in
from compilerlab.passes.arc.kinds import AUTORELEASES
from compilerlab.passes.arc.null_paths import push_up
from compilerlab.passes.arc.provenance import is_identified
from compilerlab.passes.arc.rewriter import Rewriter
from compilerlab.passes.arc.roots import forwarded, is_null_or_undefined, operand_root, root_of
from compilerlab.passes.arc.weak import WEAK_CALLS

_TAIL_CALLS = {op.RETAIN, op.RETAIN_RV, op.CLAIM_RV, op.AUTORELEASE_RV}
_IDLE_ON_NULL = _TAIL_CALLS | {op.RELEASE, op.AUTORELEASE, op.RETAIN_BLOCK}
_IDLE_ON_INERT = _IDLE_ON_NULL | {op.RETAIN_AUTORELEASE, op.RETAIN_AUTORELEASE_RV}
_NEVER_THROW = _TAIL_CALLS | {op.RELEASE, op.AUTORELEASE, op.POOL_PUSH, op.POOL_POP}


def simplify_calls(rewriter: Rewriter) -> None:
    waiting = None  # An `autorelease_rv` whose other half may be just below.
    for instruction in rewriter.instructions():
        opcode = instruction.opcode
        if opcode is op.CALL:
            add_stand_in(rewriter, instruction)
        is_runtime = "runtime" in opcode.traits and opcode is not op.KEEP_RESULT
        if waiting and handshakes.halves_match(rewriter, waiting, instruction):
            if release := handshakes.cancel(rewriter, waiting, instruction):
                simplify(rewriter, release)
            waiting = None
            continue
        if waiting and (is_runtime or _ends_wait(instruction)):
            simplify(rewriter, waiting)
            waiting = None
        if opcode is op.AUTORELEASE_RV:
            waiting = instruction
        elif is_runtime:
            simplify(rewriter, instruction)


def _ends_wait(instruction: Instruction) -> bool:
    """Inlining can leave intrinsics and plain instructions between the halves, but no real call."""
    is_real_call = instruction.opcode is op.CALL and "intrinsic" not in callee_attrs(instruction)
    return instruction.is_terminator or is_real_call


def simplify(rewriter: Rewriter, call: Instruction) -> None:
    if call in rewriter.stand_ins:
        rewriter.seen.add(call.opcode)
        return
    if _delete_if_idle(rewriter, call) or (call.opcode in WEAK_CALLS and _delete_if_slot_is_null(rewriter, call)):
        return
    if call.opcode is op.RETAIN_RV:
        handshakes.demote_retain_rv(rewriter, call)
    elif call.opcode is op.AUTORELEASE_RV:
        handshakes.demote_autorelease_rv(rewriter, call)
    if call.opcode in AUTORELEASES:
        call = _release_at_once(rewriter, call)
    _mark(rewriter, call)
    root = operand_root(call) if call.opcode in _IDLE_ON_NULL else None
    if root and is_null_or_undefined(root):
        rewriter.erase(call)
        rewriter.count(statistics.NO_OPS)
        rewriter.report(events.InertOperand(call, root))
        return
    rewriter.seen.add(call.opcode)
    if root and is_phi(root):
        push_up(rewriter, call, root)


def _delete_if_idle(rewriter: Rewriter, call: Instruction) -> bool:
    if call.opcode is op.BRIDGE:
        rewriter.erase(call)
        rewriter.count(statistics.NO_OPS)
        rewriter.report(events.BridgeDeleted(call))
    elif call.opcode in _IDLE_ON_INERT and is_inert(call.operands[0]):
        rewriter.bypass(call, call.operands[0])
        rewriter.report(events.InertOperand(call, call.operands[0]))
    return not call.placed


def is_inert(operand: Value) -> bool:
    """Whether the value can only be null, or a global that is never freed."""
    pending, seen = [operand], set()
    while pending:
        value = strip_casts(pending.pop())
        if is_phi(value):
            if value not in seen:
                seen.add(value)
                pending += [passed for _, passed in value.inputs()]
        elif not is_null_or_undefined(value) and not (isinstance(value, Global) and "inert" in value.attrs):
            return False
    return True


def _delete_if_slot_is_null(rewriter: Rewriter, call: Instruction) -> bool:
    slots = call.operands[: call.opcode.takes.count("addr")]
    if not any(map(is_null_or_undefined, slots)):
        return False
    trap = call.block.insert(Instruction(op.STORE, (literal(True), literal("poison"))), call)
    rewriter.bypass(call, literal("poison", call.type))
    rewriter.report(events.NullSlot(call, trap))
    return True


def _release_at_once(rewriter: Rewriter, autorelease: Instruction) -> Instruction:
    """An autorelease keeps an object alive for later users. If it can have none, a release will do."""
    operand = autorelease.operands[0]
    if not is_unused(autorelease) or not _has_no_other_user(operand):
        rewriter.report(events.AutoreleaseNeeded(autorelease))
        return autorelease
    release = rewriter.insert(op.RELEASE, operand, autorelease, imprecise=True, nounwind=True)
    rewriter.erase(autorelease)
    rewriter.count(statistics.AUTORELEASES)
    rewriter.report(events.ReleasedAtOnce(autorelease, release))
    return release


def _has_no_other_user(value: Value) -> bool:
    """LLVM's `FindSingleUseIdentifiedObject`."""
    while not isinstance(value, Literal):
        users = [user for user, _ in uses(value)]
        if len(users) != 1:
            return is_identified(value) and all(is_unused(user) and root_of(user) is value for user in users)
        is_fused = is_a(value, op.RETAIN_AUTORELEASE, op.RETAIN_AUTORELEASE_RV)
        if not is_no_op(value) and (is_fused or not forwarded(value)):
            return is_identified(value)
        value = value.operands[0]
    return False


def _mark(rewriter: Rewriter, call: Instruction) -> None:
    """Tell the code generator what is true of every such call."""
    marks: dict[str, Attribute | None] = {}
    tail = call.attrs.get("tail")
    if call.opcode in _TAIL_CALLS and tail not in (True, "never"):
        marks["tail"] = True
    elif call.opcode is op.AUTORELEASE and tail:
        marks["tail"] = None  # As a tail call it could pass for half of a handshake.
    if call.opcode in _NEVER_THROW and "nounwind" not in call.attrs:
        marks["nounwind"] = True
    if marks:
        call.set(**marks)
        rewriter.report(events.Marked(call, marks))
