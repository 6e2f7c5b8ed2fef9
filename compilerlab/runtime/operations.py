"""What each opcode does: counting, allocation, memory and values. `control.py` has calls and terminators."""

from collections.abc import Callable
from typing import Any, TypeVar

from compilerlab.ir import arithmetic
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.faults import Fault, Unsupported
from compilerlab.runtime.heap import Birth
from compilerlab.runtime.machine import OPERATIONS, Machine, Request
from compilerlab.runtime.values import FRESH, UNDEF, Address, Record, Ref, Uncounted, is_counted, show

F = TypeVar("F", bound=Callable[..., Any])


def runs(*opcodes: op.Opcode) -> Callable[[F], F]:
    def register(operation: F) -> F:
        OPERATIONS.update(dict.fromkeys(opcodes, operation))
        return operation

    return register


@runs(*op.OPCODES.values())
def _unknown(m: Machine, i: Instruction, *operands: Any) -> Any:
    if "symbolic" in i.opcode.traits or i.is_terminator:
        raise Unsupported(f"`{i.opcode}`", i)
    return m.surroundings.compute(m, i, operands)


# Counting. The return handshake only saves time, so its halves run as the plain calls.


@runs(op.RETAIN, op.RETAIN_RV, op.RETAIN_BLOCK)
def _retain(m: Machine, i: Instruction, ref: Any) -> Any:
    if i.opcode is op.RETAIN_BLOCK and isinstance(ref, Ref) and ref.kind == "slot":
        raise Unsupported("the copying of a block from the stack", i)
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


@runs(op.BRIDGE, op.CAST, op.SPECIALIZE, op.KEEP_RESULT, op.DEBUG, op.CLEANUP_PAD, op.CATCH_PAD)
def _same(m: Machine, i: Instruction, *values: Any) -> Any:
    return values[0] if values and i.type != ir.TOKEN else None


@runs(op.STORE_STRONG)
def _store_strong(m: Machine, i: Instruction, slot: Any, ref: Any) -> None:
    _assign(m, i, m.retain(ref), slot)


@runs(op.POOL_PUSH)
def _pool_push(m: Machine, i: Instruction) -> Ref:
    m.pools += ([],)
    return Ref("pool", "pool", len(m.pools) - 1)


@runs(op.POOL_POP)
def _pool_pop(m: Machine, i: Instruction, token: Any) -> None:
    if not isinstance(token, Ref) or token.kind != "pool":
        raise Unsupported("the popping of a pool that it did not push", i)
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
    held = m.read(slot)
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


@runs(op.UNOWNED_RETAIN, op.UNOWNED_RELEASE)
def _count_unowned(m: Machine, i: Instruction, reference: Uncounted | None) -> None:
    m.count_unowned(reference, 1 if i.opcode is op.UNOWNED_RETAIN else -1)


@runs(op.RETAIN_UNOWNED)
def _retain_unowned(m: Machine, i: Instruction, reference: Uncounted | None) -> Any:
    if reference and reference.target in m.heap.deaths:
        raise Fault("trap", f"an unowned reference is read after {reference.target} died", reference.target)
    return m.retain(reference.target) if reference else None


# Allocation


def _length(i: Instruction, count: Any) -> int:
    if not isinstance(count, int):
        raise Unsupported("an array whose size is not known", i)
    return count


@runs(op.ALLOC_STACK)
def _alloc_stack(m: Machine, i: Instruction, count: Any = 1) -> Ref:
    # LLVM's addresses do not say what they point into, so its slots get no bounds.
    length = _length(i, count) if isinstance(i.type, ir.Address) else None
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
    return m.heap.allocate(kind, kind, Birth(i, length=_length(i, count)))


@runs(op.DEALLOC)
def _dealloc(m: Machine, i: Instruction, ref: Any) -> None:
    m.heap.touch(ref, "released")
    if m.heap.counts.get(ref) != 1 or ref in m.heap.deaths:
        raise Fault("use after free", f"{show(ref)} is freed, but this is not the one reference to it", ref)
    m.heap.free(ref, i)


# Memory


@runs(op.LOAD)
def _load(m: Machine, i: Instruction, pointer: Any) -> Any:
    return m.read(pointer, take="take" in i.attrs)


@runs(op.STORE)
def _store(m: Machine, i: Instruction, value: Any, pointer: Any) -> None:
    m.write(pointer, value)


@runs(op.ASSIGN)
def _assign(m: Machine, i: Instruction, value: Any, pointer: Any) -> None:
    old = None if m.heap.peek(m.heap.address(pointer)) is FRESH else m.read(pointer)
    m.write(pointer, value)
    m.destroy_values([old])


@runs(op.COPY_ADDR)
def _copy_addr(m: Machine, i: Instruction, source: Any, to: Any) -> None:
    value = m.read(source, take=True) if "take" in i.attrs else m.copy_value(m.read(source))
    (_store if "init" in i.attrs else _assign)(m, i, value, to)


def _elements(m: Machine, i: Instruction, pointer: Any, count: Any) -> list[Any]:
    return [_offset(m, i, pointer, index) for index in range(_length(i, count))]


@runs(op.DESTROY_ADDR)
def _destroy_addr(m: Machine, i: Instruction, pointer: Any, count: Any = 1) -> None:
    m.destroy_values([m.read(element, take=True) for element in _elements(m, i, pointer, count)])


@runs(op.ZERO)
def _zero(m: Machine, i: Instruction, pointer: Any, count: Any = 1) -> None:
    zero = _zero_of(ir.pointee(i.operands[0].type))
    m.steps += _length(i, count) // 4  # Or a loop could do a great deal of work in few steps.
    for element in _elements(m, i, pointer, count):
        m.write(element, zero)


def _zero_of(type: ir.Type) -> Any:
    if parts := ir.parts_of(type, "tuple", "struct"):
        return Record(tuple(map(_zero_of, parts)))
    if parts := ir.parts_of(type, "enum"):
        return Record((_zero_of(parts[0]),), 0)
    return 0 if isinstance(type, ir.Integer) else 0.0 if type == ir.FLOAT else None


@runs(op.MARK_UNINIT)
def _mark_uninit(m: Machine, i: Instruction, pointer: Any) -> Any:
    m.write(pointer, FRESH)
    return pointer


@runs(op.MARK_ESCAPE)
def _mark_escape(m: Machine, i: Instruction, *pointers: Any) -> None:
    for pointer in pointers:
        m.read(pointer)


@runs(op.OFFSET)
def _offset(m: Machine, i: Instruction, pointer: Any, *indices: Any) -> Any:
    """Cells have no size. One index counts cells, and any other offset is a cell's name."""
    if not any(index != 0 for index in indices) or not isinstance(pointer, (Ref, Address)):
        return pointer
    base, cell, _ = Address(pointer) if isinstance(pointer, Ref) else pointer
    if len(indices) == 1 and isinstance(cell, int) and isinstance(indices[0], int):
        return Address(base, cell + indices[0]) if cell + indices[0] else base
    return Address(base, (cell, *indices))


@runs(op.FIELD)
def _field(m: Machine, i: Instruction, ref: Any) -> Address:
    return Address(m.heap.address(ref).base, i.variant)


@runs(op.CONTENTS)
def _contents(m: Machine, i: Instruction, ref: Any) -> Any:
    m.heap.touch(ref)
    return Address(ref) if ref else None


# Tuples, structs and enums


@runs(op.TUPLE, op.STRUCT, op.ENUM)
def _record(m: Machine, i: Instruction, *parts: Any) -> Record:
    return Record(parts, int(i.variant) if i.variant else None)


@runs(op.EXTRACT)
def _extract(m: Machine, i: Instruction, record: Any) -> Any:
    if not isinstance(record, Record):
        return m.surroundings.compute(m, i, [record])
    if record.case not in (None, int(i.variant)):
        raise Fault("bad access", f"this asks for the payload of case {i.variant}, but the value is {record}")
    part = record.parts[0 if record.case is not None else int(i.variant) :][:1]
    return part[0] if part else UNDEF


@runs(op.PART_ADDR)
def _part_addr(m: Machine, i: Instruction, pointer: Any) -> Address:
    address, is_enum = m.heap.address(pointer), ir.parts_of(ir.pointee(i.operands[0].type), "enum")
    return address._replace(path=(*address.path, 0 if is_enum else int(i.variant)))


@runs(op.INJECT)
def _inject(m: Machine, i: Instruction, pointer: Any) -> None:
    old = m.heap.peek(m.heap.address(pointer))
    has_payload = ir.parts_of(ir.pointee(i.operands[0].type), "enum")[int(i.variant)] != ir.VOID
    m.write(pointer, Record(old.parts if has_payload and isinstance(old, Record) else (), int(i.variant)))


# Numbers


def bits_of(type: ir.Type) -> int:
    return type.bits if isinstance(type, ir.Integer) else 64


@runs(*(op.OPCODES[name] for name in arithmetic.OPERATIONS))
def _arithmetic(m: Machine, i: Instruction, a: Any, b: Any) -> Any:
    if not isinstance(a, int) or not isinstance(b, int):
        return m.surroundings.compute(m, i, [a, b])
    if b == 0 and i.opcode in (op.DIV, op.REM):
        raise Fault("trap", "division by zero")
    exact = arithmetic.OPERATIONS[i.opcode.name](a, b)
    result = arithmetic.wrap(exact, bits_of(i.type))
    if result != exact and "checked" in i.attrs:
        raise Fault("trap", f"overflow: the result, {exact}, does not fit in {bits_of(i.type)} bits")
    return result


@runs(op.CMP)
def _compare(m: Machine, i: Instruction, a: Any, b: Any) -> Any:
    variant = str(i.attrs["variant"])
    if isinstance(a, int) and isinstance(b, int):
        return arithmetic.compare(variant, a, b, bits_of(i.operands[0].type))
    if variant in ("eq", "ne") and all(isinstance(value, (Ref, Address, type(None))) for value in (a, b)):
        a, b = (Address(value) if isinstance(value, Ref) else value for value in (a, b))
        return int((a == b) == (variant == "eq"))
    return m.surroundings.compute(m, i, [a, b])


@runs(op.CONVERT)
def _convert(m: Machine, i: Instruction, value: Any) -> Any:
    if i.variant in ("ptrtoint", "inttoptr", "addrspacecast"):  # A pointer keeps its identity on the way.
        return value or (0 if i.variant == "ptrtoint" else None)
    if not isinstance(value, int):
        return m.surroundings.compute(m, i, [value])
    return arithmetic.convert(i.variant, value, bits_of(i.operands[0].type), bits_of(i.type))


def is_true(m: Machine, i: Instruction, condition: Any) -> bool:
    if condition is UNDEF:
        raise Fault("uninitialized", f"{i.operands[0].spelling} was never given a value")
    return bool(condition) if isinstance(condition, int) else m.surroundings.choose_edge(m, i, [condition]) == 0


@runs(op.SELECT)
def _select(m: Machine, i: Instruction, condition: Any, yes: Any, no: Any) -> Any:
    return yes if is_true(m, i, condition) else no


@runs(op.TRAP_IF)
def _trap_if(m: Machine, i: Instruction, condition: Any) -> None:
    if is_true(m, i, condition):
        raise Fault("trap", str(i.attrs.get("cause", "the condition of a `trap_if` is true")))


@runs(op.PRINT)
def _print(m: Machine, i: Instruction, value: Any) -> None:
    is_truth = i.operands[0].type == ir.BOOL and isinstance(value, int)
    m.request = Request(i, None, (("false", "true")[value] if is_truth else value,))
