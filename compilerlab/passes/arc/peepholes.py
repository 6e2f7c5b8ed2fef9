"""The first phase: what can be done to each runtime call by itself."""

from compilerlab.analysis.pointers import is_no_op, strip_casts
from compilerlab.analysis.uses import is_a, is_phi, is_unused, uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import callee_attrs
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Attribute, Global, Literal, Value, literal
from compilerlab.passes.arc import handshakes, statistics
from compilerlab.passes.arc.attached import add_stand_in
from compilerlab.passes.arc.kinds import AUTORELEASES
from compilerlab.passes.arc.null_paths import push_up
from compilerlab.passes.arc.provenance import is_identified
from compilerlab.passes.arc.rewriter import Rewriter
from compilerlab.passes.arc.roots import forwarded, is_null_or_undefined, operand_root, root_of
from compilerlab.passes.arc.weak import WEAK_CALLS
from compilerlab.tracing import Sentence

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
    if _delete_if_idle(rewriter, call) or _delete_if_slot_is_null(rewriter, call):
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
        rewriter.tell("removed", Sentence("The operand of {} is {:v}, so it does nothing.", call, root), call)
        return
    rewriter.seen.add(call.opcode)
    if root:
        push_up(rewriter, call, root)


def _delete_if_idle(rewriter: Rewriter, call: Instruction) -> bool:
    if call.opcode is op.BRIDGE:
        rewriter.erase(call)
        rewriter.count(statistics.NO_OPS)
        template = "{} mattered only to the front end's ownership rules. At run time it does nothing."
    elif call.opcode in _IDLE_ON_INERT and is_inert(call.operands[0]):
        rewriter.bypass(call, call.operands[0])
        template = "{0} does nothing: {1:v} can only be null, or an object that is never freed (an inert one)."
        template = "{} does nothing: there is no object." if isinstance(call.operands[0], Literal) else template
    else:
        return False
    rewriter.tell("removed", Sentence(template, call, call.operands[0]), call)
    return True


def is_inert(operand: Value) -> bool:
    pending, seen = [operand], set()
    while pending:
        value = strip_casts(pending.pop())
        if is_phi(value):
            pending += [] if value in seen else [passed for _, passed in value.inputs()]
            seen.add(value)
        elif not is_null_or_undefined(value) and not (isinstance(value, Global) and "inert" in value.attrs):
            return False
    return True


def _delete_if_slot_is_null(rewriter: Rewriter, call: Instruction) -> bool:
    if call.opcode not in WEAK_CALLS:
        return False
    slots = call.operands[: call.opcode.takes.count("addr")]
    if not any(map(is_null_or_undefined, slots)):
        return False
    trap = call.block.insert(Instruction(op.STORE, (literal(True), literal("poison"))), call)
    rewriter.bypass(call, literal("poison", call.type))
    template = "{} has no slot to work on, which is undefined behaviour. {} is LLVM's sign for “never runs”."
    rewriter.tell("removed", Sentence(template, call, trap), call)
    return True


def _release_at_once(rewriter: Rewriter, autorelease: Instruction) -> Instruction:
    """An autorelease keeps an object alive for later users. If it can have none, a release will do."""
    operand = autorelease.operands[0]
    if not is_unused(autorelease) or not _has_no_other_user(operand):
        template = "{:v} may have other users, so it must live until the pool is popped."
        rewriter.narrator.decide(autorelease, "kept", Sentence(template, operand))
        return autorelease
    release = rewriter.insert(op.RELEASE, operand, autorelease, imprecise=True, nounwind=True)
    rewriter.erase(autorelease)
    rewriter.count(statistics.AUTORELEASES)
    template = "Nothing else uses {:v}, so it need not wait for the pool: {} becomes a `release`."
    sentence = Sentence(template, operand, autorelease)
    rewriter.tell("removed", sentence, autorelease)
    rewriter.narrator.decide(release, "added", sentence)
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
    reasons = []
    tail = call.attrs.get("tail")
    if call.opcode in _TAIL_CALLS and tail not in (True, "never"):
        marks["tail"] = True
        reasons.append("needs nothing in this frame, so it is marked `tail`")
    elif call.opcode is op.AUTORELEASE and tail:
        marks["tail"] = None
        reasons.append("could pass for half of a handshake as a tail call, so it loses that mark")
    if call.opcode in _NEVER_THROW and "nounwind" not in call.attrs:
        marks["nounwind"] = True
        reasons.append("never throws, so it is marked `nounwind`")
    if marks:
        call.set(**marks)
        about = operand_root(call) if call.opcode in _IDLE_ON_NULL else None
        rewriter.narrator.say(Sentence("{} {}.", call, ". It ".join(reasons)), call, about)
