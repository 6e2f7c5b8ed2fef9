"""The calls that can go after a look at their operand, or at the few instructions before them."""

from compilerlab.analysis.aliasing import Alias, alias
from compilerlab.analysis.uses import is_a, uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import callee_attrs
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import literal
from compilerlab.passes.arc.kinds import AUTORELEASES, RETAINS
from compilerlab.passes.arc.peepholes import is_inert
from compilerlab.passes.arc.roots import is_null_or_undefined, operand_root, twins
from compilerlab.passes.arc.weak import WEAK_CALLS
from compilerlab.passes.arc_plus import events
from compilerlab.passes.arc_plus.editor import Editor
from compilerlab.passes.arc_plus.regions import just_before

_FUSED = (op.RETAIN_AUTORELEASE, op.RETAIN_AUTORELEASE_RV)
_COUNTING = (*RETAINS, *AUTORELEASES, *_FUSED, op.RELEASE, op.CLAIM_RV, op.RETAIN_BLOCK)
_WEAK_STORES = (op.INIT_WEAK, op.STORE_WEAK)
_WEAK_LOADS = (op.LOAD_WEAK, op.LOAD_WEAK_RETAINED)


def idle_calls(editor: Editor) -> None:
    for call in editor.find(op.BRIDGE, *_COUNTING):
        if call.opcode is op.BRIDGE or is_inert(call.operands[0]):
            editor.delete(call)
            editor.report(events.Idle(call))


def inlined_handshakes(editor: Editor) -> None:
    """The callee's reference passes straight to the caller, which is what the runtime would try."""
    for caller_half in editor.find(op.RETAIN_RV):
        callee_half = next((i for i in just_before(caller_half) if not _is_bookkeeping(i)), None)
        root = operand_root(caller_half)
        if not is_a(callee_half, op.AUTORELEASE_RV) or operand_root(callee_half) not in (root, *twins(root)):
            continue
        editor.delete(caller_half, callee_half)
        editor.report(events.HandshakeCancelled(callee_half, caller_half))


def _is_bookkeeping(instruction: Instruction) -> bool:
    """Whether it becomes no machine code, and so does not come between the halves of a handshake."""
    return instruction.opcode in (op.CAST, op.BR, op.KEEP_RESULT) or "lifetime" in callee_attrs(instruction)


def missing_weak_slots(editor: Editor) -> None:
    """A weak call on a null slot is undefined. As in LLVM, a store to `poison` stays to say so."""
    for call in editor.find(*WEAK_CALLS):
        if any(map(is_null_or_undefined, call.operands[: call.opcode.takes.count("addr")])):
            store = call.block.insert(Instruction(op.STORE, (literal(True), literal("poison"))), call)
            call.replace_uses(literal("poison", call.type))
            editor.delete(call)
            editor.report(events.NoSlot(call, store))


def known_weak_loads(editor: Editor) -> None:
    """A weak slot changes only when it is written, or when its object dies."""
    for load in editor.find(op.LOAD_WEAK_RETAINED):
        earlier = _last_access(editor, load)
        if earlier is None:
            continue
        value = earlier if earlier.opcode in _WEAK_LOADS else earlier.operands[1]
        if value.type == load.type:
            attrs = {key: load.attrs[key] for key in ("nounwind", "debug_loc") if key in load.attrs}
            retain = Instruction(op.RETAIN, (value,), bundles=load.bundles, attrs=attrs, location=load.location)
            load.block.insert(retain, load)
            load.replace_uses(value)
            editor.delete(load)
            editor.report(events.WeakLoadKnown(load, earlier, retain))


def _last_access(editor: Editor, load: Instruction) -> Instruction | None:
    """The last load or store of the same slot, if nothing since can have changed the slot."""
    for earlier in just_before(load):
        if earlier.opcode in (*_WEAK_LOADS, *_WEAK_STORES):
            answer = alias(load.operands[0], earlier.operands[0], editor.function)
            if answer is Alias.MUST:
                return earlier
            if answer is Alias.MAY and earlier.opcode in _WEAK_STORES:
                return None
        elif "pure" not in earlier.opcode.traits and earlier.opcode not in (*RETAINS, op.BR, op.COND_BR):
            return None
    return None


def unread_weak_slots(editor: Editor) -> None:
    for slot in editor.find(op.ALLOC_STACK):
        writers = []
        for user, index in uses(slot):
            if is_a(user, *_WEAK_STORES, op.DESTROY_WEAK) and index == 0:
                writers.append(user)
            elif not (is_a(user, op.CALL) and "lifetime" in callee_attrs(user)):
                break
        else:
            if writers:
                editor.delete(*writers)
                editor.report(events.SlotUnread(slot, writers))
