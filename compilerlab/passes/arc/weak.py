"""Weak references: loads whose answer is already known, and slots that nobody reads.

A weak slot changes when it is stored to, and also when its object dies, which any opaque call may bring
about. So an earlier value is reused only within a block, and only if no such call lies between.
"""

from compilerlab.analysis.aliasing import Alias, alias
from compilerlab.analysis.uses import is_a, is_unused, uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.opcodes import Kind
from compilerlab.passes.arc.kinds import AUTORELEASES, kind_of
from compilerlab.passes.arc.rewriter import Rewriter
from compilerlab.tracing import Sentence

_LOADS = (op.LOAD_WEAK, op.LOAD_WEAK_RETAINED)
_STORES = (op.STORE_WEAK, op.INIT_WEAK)
WEAK_CALLS = frozenset({*_LOADS, *_STORES, op.COPY_WEAK, op.MOVE_WEAK, op.DESTROY_WEAK})


def simplify_weak(rewriter: Rewriter) -> None:
    for load in rewriter.instructions():
        if load.opcode is op.LOAD_WEAK and is_unused(load):
            load.erase()
            rewriter.tell("removed", Sentence("Nothing uses the result of {}.", load), load)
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
                reason = Sentence("{} may or may not be about the same slot, so the slot is read again.", earlier)
                break
        elif not _leaves_slots_alone(earlier):
            reason = Sentence("{} may have changed {:v}, so the slot is read again.", earlier, slot)
            break
        earlier = earlier.prev
    else:
        reason = Sentence("Nothing earlier in {} tells what {:v} holds.", load.block, slot)
    rewriter.narrator.say(Sentence("{} stays. {}", load, reason), load, slot)
    rewriter.narrator.decide(load, "kept", reason)


def _leaves_slots_alone(instruction: Instruction) -> bool:
    is_mild = kind_of(instruction) in (Kind.NONE, Kind.USER) and instruction.opcode not in AUTORELEASES
    return is_mild or instruction.opcode is op.POOL_PUSH


def _reuse(rewriter: Rewriter, load: Instruction, earlier: Instruction) -> None:
    value = earlier if earlier.opcode in _LOADS else earlier.operands[1]
    sentence = Sentence("The slot has not changed since {}, so {} would only find {:v}.", earlier, load, value)
    retain = None
    if load.opcode is op.LOAD_WEAK_RETAINED:
        # After a store this retains the store's result, not the stored value. Provenance takes the two
        # for different objects, which is how LLVM can come to release the object too early.
        retain = rewriter.insert(op.RETAIN, earlier, load, tail=True)
        sentence = Sentence("{} The load also retained, so {} takes its place.", sentence, retain)
    rewriter.bypass(load, value)
    rewriter.tell("removed", sentence, load)
    if retain:
        rewriter.narrator.decide(retain, "added", sentence)


def _delete_if_unread(rewriter: Rewriter, slot: Instruction) -> None:
    users = list(dict.fromkeys(user for user, _ in uses(slot)))
    writers = [user for user in users if is_a(user, *_STORES, op.DESTROY_WEAK)]
    if len(writers) < len(users) or any(slot in writer.operands[1:] for writer in writers):
        return
    for writer in writers:
        rewriter.bypass(writer, writer.operands[-1])
    slot.erase()
    sentence = Sentence("Nothing ever reads the weak slot {:v}, so it goes, with {}.", slot, writers)
    rewriter.tell("removed", sentence, *writers, slot)
