"""Strong, weak and unowned references, and pools.

The return handshake only saves time, so its halves run as the plain calls.
"""

from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.faults import Fault, Trap, Unsupported
from compilerlab.runtime.machine import Machine, builtin, runs
from compilerlab.runtime.operations.memory import assign
from compilerlab.runtime.values import Ref, Uncounted, is_counted


@runs(op.RETAIN, op.RETAIN_RV)
def _retain(m: Machine, i: Instruction, ref: Any) -> Any:
    return m.retain(ref)


@runs(op.RELEASE)
def _release(m: Machine, i: Instruction, ref: Any) -> None:
    m.release(ref)


@runs(op.AUTORELEASE, op.AUTORELEASE_RV)
def _autorelease(m: Machine, i: Instruction, ref: Any) -> Any:
    m.heap.touch(ref, "autoreleased")
    if is_counted(ref):
        m.pools[-1].append(ref)
    return ref


@runs(op.RETAIN_AUTORELEASE, op.RETAIN_AUTORELEASE_RV)
def _retain_autorelease(m: Machine, i: Instruction, ref: Any) -> Any:
    return _autorelease(m, i, m.retain(ref))


@runs(op.KEEP_ALIVE, op.CLAIM_RV)
def _touch(m: Machine, i: Instruction, *values: Any) -> Any:
    for value in values:
        m.heap.touch(value)
    return values[0] if values else None


@runs(op.STORE_STRONG)
def _store_strong(m: Machine, i: Instruction, slot: Any, ref: Any) -> None:
    assign(m, i, m.retain(ref), slot)


@runs(op.POOL_PUSH)
@builtin("pool_push")
def _pool_push(m: Machine, i: Instruction) -> Ref:
    m.pools += ([],)
    return Ref("pool", "pool", len(m.pools) - 1)


@runs(op.POOL_POP)
@builtin("pool_pop")
def _pool_pop(m: Machine, i: Instruction, token: Any) -> None:
    if not isinstance(token, Ref) or token.kind != "pool":
        token = Ref("pool", "the caller's pool")
    if token.number >= len(m.pools):
        raise Fault("stack misuse", "this pool has been popped already")
    m.drain(token.number)


@runs(op.COPY_VALUE)
def _copy_value(m: Machine, i: Instruction, value: Any) -> Any:
    return m.copy_value(value)


@runs(op.DESTROY_VALUE)
def _destroy_value(m: Machine, i: Instruction, value: Any) -> None:
    m.destroy_values([value])


# Weak and unowned references


@runs(op.INIT_WEAK, op.STORE_WEAK)
def _store_weak(m: Machine, i: Instruction, slot: Any, ref: Any) -> Any:
    m.heap.touch(ref)
    m.write(slot, Uncounted("weak", ref, ref in m.heap.deaths) if is_counted(ref) else ref)
    return ref


@runs(op.LOAD_WEAK, op.LOAD_WEAK_RETAINED)
def _load_weak(m: Machine, i: Instruction, slot: Any) -> Any:
    held = m.defined(m.read(slot), "the weak reference")
    if isinstance(held, Uncounted):
        is_alive = held.target in m.heap.cells and (held.late or held.target not in m.heap.deaths)
        held = held.target if is_alive else None
    return _autorelease(m, i, m.retain(held)) if i.opcode is op.LOAD_WEAK else m.retain(held)


@runs(op.COPY_WEAK, op.MOVE_WEAK)
def _copy_weak(m: Machine, i: Instruction, to: Any, source: Any) -> None:
    m.write(to, m.read(source))
    if i.opcode is op.MOVE_WEAK:
        m.write(source, None)


@runs(op.DESTROY_WEAK)
def _destroy_weak(m: Machine, i: Instruction, slot: Any) -> None:
    m.write(slot, None)


@runs(op.TO_UNOWNED)
def _to_unowned(m: Machine, i: Instruction, ref: Any) -> Uncounted | None:
    return Uncounted("unowned", ref) if ref else None


def _unowned(i: Instruction, value: Any) -> Uncounted | None:
    if value is None or isinstance(value, Uncounted):
        return value
    raise Unsupported("on an unowned reference that no `to_unowned` made", i)


@runs(op.UNOWNED_RETAIN, op.UNOWNED_RELEASE)
def _count_unowned(m: Machine, i: Instruction, value: Any) -> None:
    m.count_unowned(_unowned(i, value), 1 if i.opcode is op.UNOWNED_RETAIN else -1)


@runs(op.RETAIN_UNOWNED)
def _retain_unowned(m: Machine, i: Instruction, value: Any) -> Any:
    reference = _unowned(i, value)
    if reference and reference.target in m.heap.deaths:
        raise Trap("trap", f"an unowned reference is read after {reference.target} died", reference.target)
    return m.retain(reference.target) if reference else None
