"""Weak references: loads whose answer is already known, and slots that nobody reads.

A weak slot changes when it is stored to, and also when its object dies, which any opaque call may bring
about. So an earlier value is reused only within a block, and only if no such call lies between.
"""

from compilerlab.analysis.aliasing import Alias, alias
from compilerlab.analysis.uses import is_a, is_unused, uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.opcodes import Kind
from compilerlab.passes.arc import events
from compilerlab.passes.arc.kinds import AUTORELEASES, kind_of
from compilerlab.passes.arc.rewriter import Rewriter

_LOADS = (op.LOAD_WEAK, op.LOAD_WEAK_RETAINED)
_STORES = (op.STORE_WEAK, op.INIT_WEAK)
WEAK_CALLS = frozenset({*_LOADS, *_STORES, op.COPY_WEAK, op.MOVE_WEAK, op.DESTROY_WEAK})


def simplify_weak(rewriter: Rewriter) -> None:
    for load in rewriter.instructions():
        if load.opcode is op.LOAD_WEAK and is_unused(load):
            load.erase()
            rewriter.report(events.WeakLoadUnused(load))
        elif load.opcode in _LOADS:
            _forward(rewriter, load)
    for destroy in rewriter.instructions():
        if destroy.opcode is op.DESTROY_WEAK and is_a(slot := destroy.operands[0], op.ALLOC_STACK):
            _delete_if_unread(rewriter, slot)


def _forward(rewriter: Rewriter, load: Instruction) -> None:
    slot, earlier = load.operands[0], load.prev
    while earlier:
        if earlier.opcode in _LOADS + _STORES:
            answer = alias(slot, earlier.operands[0], rewriter.function)
            if answer is Alias.MUST:
                _reuse(rewriter, load, earlier)
                return
            if answer is Alias.MAY:
                rewriter.report(events.WeakLoadKept(load, earlier, may_alias=True))
                return
        elif not _leaves_slots_alone(earlier):
            break
        earlier = earlier.prev
    rewriter.report(events.WeakLoadKept(load, earlier))


def _leaves_slots_alone(instruction: Instruction) -> bool:
    is_mild = kind_of(instruction) in (Kind.NONE, Kind.USER) and instruction.opcode not in AUTORELEASES
    return is_mild or instruction.opcode is op.POOL_PUSH


def _reuse(rewriter: Rewriter, load: Instruction, earlier: Instruction) -> None:
    value = earlier if earlier.opcode in _LOADS else earlier.operands[1]
    retain = None
    if load.opcode is op.LOAD_WEAK_RETAINED:
        # After a store this retains the store's result, not the stored value. Provenance takes the two
        # for different objects, which is how LLVM can come to release the object too early.
        retain = rewriter.insert(op.RETAIN, earlier, load, tail=True)
    rewriter.bypass(load, value)
    rewriter.report(events.WeakLoadForwarded(load, earlier, value, retain))


def _delete_if_unread(rewriter: Rewriter, slot: Instruction) -> None:
    users = list(dict.fromkeys(user for user, _ in uses(slot)))
    writers = [user for user in users if is_a(user, *_STORES, op.DESTROY_WEAK)]
    if len(writers) < len(users) or any(slot in writer.operands[1:] for writer in writers):
        return
    for writer in writers:
        rewriter.bypass(writer, writer.operands[-1])
    slot.erase()
    rewriter.report(events.WeakSlotUnread(slot, writers))
