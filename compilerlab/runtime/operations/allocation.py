"""Making and freeing slots on the stack, and objects, boxes and arrays on the heap."""

from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.faults import Fault, Unsupported
from compilerlab.runtime.heap import Birth
from compilerlab.runtime.machine import Machine, runs
from compilerlab.runtime.values import Ref, show


def length_of(i: Instruction, count: Any) -> int:
    if not isinstance(count, int):
        raise Unsupported("an array whose size is not known", i)
    return count


@runs(op.ALLOC_STACK)
def _alloc_stack(m: Machine, i: Instruction, count: Any = 1) -> Ref:
    # LLVM's addresses do not say what they point into, so its slots get no bounds.
    length = length_of(i, count) if isinstance(i.type, ir.Address) else None
    slot = m.heap.allocate("slot", i.spelling, Birth(i, length=length))
    m.frame.slots += (slot,)
    return slot


def is_scoped(m: Machine, slot: Ref) -> bool:
    """A slot that has a `dealloc_stack` must reach one, in stack order. Any other lasts as long as its frame."""
    made_at = m.heap.births[slot].at
    return made_at is not None and any(
        isinstance(u, Instruction) and u.opcode is op.DEALLOC_STACK for u in made_at.users
    )


@runs(op.DEALLOC_STACK)
def _dealloc_stack(m: Machine, i: Instruction, slot: Any) -> None:
    m.heap.touch(slot, "freed")
    frame = m.frame
    if slot not in frame.slots:
        raise Fault("stack misuse", f"{show(slot)} is not a slot of this frame")
    place = frame.slots.index(slot)
    if above := [other for other in frame.slots[place + 1 :] if is_scoped(m, other)]:
        raise Fault("stack misuse", f"{slot} is freed while {above[-1]}, which was made later, is not", above[-1])
    m.heap.free(slot, i)
    frame.slots = frame.slots[:place] + frame.slots[place + 1 :]


@runs(op.STACK_SAVE)
def _stack_save(m: Machine, i: Instruction) -> Ref:
    """The mark is a slot of its own, so that restoring to it twice is caught like any second free."""
    m.frame.slots += (mark := m.heap.allocate("slot", i.spelling, Birth(i)),)
    return mark


@runs(op.STACK_RESTORE)
def _stack_restore(m: Machine, i: Instruction, mark: Any) -> None:
    m.heap.touch(mark, "restored to")
    if mark not in m.frame.slots:
        raise Fault("stack misuse", f"{show(mark)} is not a mark in this frame")
    m.free_slots(m.frame.slots.index(mark))


@runs(op.ALLOC_OBJECT)
def _alloc_object(m: Machine, i: Instruction, deinit: Any = None) -> Ref:
    return m.heap.allocate("object", str(i.type), Birth(i, deinit))


@runs(op.ALLOC_BOX, op.ALLOC_ARRAY)
def _alloc_box(m: Machine, i: Instruction, count: Any = 1) -> Ref:
    kind = "box" if i.opcode is op.ALLOC_BOX else "array"
    return m.heap.allocate(kind, kind, Birth(i, length=length_of(i, count)))


@runs(op.DEALLOC)
def _dealloc(m: Machine, i: Instruction, ref: Any) -> None:
    m.heap.touch(ref, "released")
    if m.heap.counts.get(ref) != 1 or ref in m.heap.deaths:
        raise Fault("use after free", f"{show(ref)} is freed, but this is not the one reference to it", ref)
    m.heap.free(ref, i)
