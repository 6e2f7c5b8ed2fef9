"""Making and freeing slots on the stack, and objects, boxes and arrays on the heap."""

from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.layout import number
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.heap import Allocation
from compilerlab.runtime.machine import Machine, runs
from compilerlab.runtime.values import Ref, show


@runs(op.ALLOC_STACK)
def _alloc_stack(m: Machine, i: Instruction, count: Any = 1) -> Ref:
    if isinstance(i.type, ir.Address):
        slot = m.heap.allocate("slot", i.spelling, Allocation(i, length=m.known(count)))
        m.frame.slots += (slot,)
        return slot
    if "size" in i.attrs:
        return m.new_slot(i.spelling, number(i.attrs, "size"))
    if m.known(count) < 0:
        raise Fault("undefined behaviour", f"an array cannot have {m.known(count)} elements")
    return m.new_slot(i.spelling, m.known(count) * number(i.attrs, "stride", m.memory.size_of(i.types[0])))


def is_scoped(m: Machine, slot: Ref) -> bool:
    """A slot that has a `dealloc_stack` must reach one, in stack order. Any other lasts as long as its frame."""
    made_at = m.heap.allocations[slot].at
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
    m.surroundings.forgetting(m, slot)
    m.heap.free(slot, i)
    frame.slots = frame.slots[:place] + frame.slots[place + 1 :]


@runs(op.STACK_SAVE)
def stack_save(m: Machine, i: Instruction) -> Ref:
    """The mark is a slot of its own, so that restoring to one that is gone is caught like any second free."""
    m.frame.slots += (mark := m.heap.allocate("slot", i.spelling, Allocation(i)),)
    return mark


@runs(op.STACK_RESTORE)
def stack_restore(m: Machine, i: Instruction, mark: Any) -> None:
    m.heap.touch(mark, "restored to")
    if mark not in m.frame.slots:
        raise Fault("stack misuse", f"{show(mark)} is not a mark in this frame")
    m.free_slots(m.frame.slots.index(mark) + (i.opcode is op.CALL))  # LLVM may restore to one mark again.


@runs(op.ALLOC_OBJECT)
def _alloc_object(m: Machine, i: Instruction, deinit: Any = None) -> Ref:
    return m.heap.allocate("object", str(i.type), Allocation(i, deinit))


@runs(op.ALLOC_BOX, op.ALLOC_ARRAY)
def _alloc_box(m: Machine, i: Instruction, count: Any = 1) -> Ref:
    kind = "box" if i.opcode is op.ALLOC_BOX else "array"
    return m.heap.allocate(kind, kind, Allocation(i, length=m.known(count)))


@runs(op.DEALLOC)
def _dealloc(m: Machine, i: Instruction, ref: Any) -> None:
    m.heap.touch(ref, "released")
    if m.heap.counts.get(ref) != 1 or ref in m.heap.deaths:
        raise Fault("use after free", f"{show(ref)} is freed, but this is not the one reference to it", ref)
    m.heap.free(ref, i)
