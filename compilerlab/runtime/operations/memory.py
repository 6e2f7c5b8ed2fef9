"""Reading and writing memory, and working out addresses."""

from typing import Any

from compilerlab.ir import layout
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.arithmetic import bits_of
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime import varargs
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.faults import Unsupported
from compilerlab.runtime.machine import Machine, runs
from compilerlab.runtime.numbers import compute, resize
from compilerlab.runtime.operations.aggregates import pair
from compilerlab.runtime.values import EMPTY, FRESH, Address, Record, Ref, Undefined

# For `atomic.NAME`, the operation that makes the new value.
_UPDATES = {"max": "smax", "min": "smin"} | {
    n: n for n in ("add", "sub", "and", "or", "xor", "umax", "umin", "fadd", "fsub")
}


@runs(op.LOAD)
def _load(m: Machine, i: Instruction, pointer: Any) -> Any:
    value = m.surroundings.loaded(m, i, pointer, m.memory.load(pointer, i.type))
    if "take" in i.attrs:
        m.write(pointer, EMPTY)
    return m.copy_value(value) if "copy" in i.attrs else value


@runs(op.STORE)
def _store(m: Machine, i: Instruction, value: Any, pointer: Any) -> None:
    m.memory.store(pointer, value, i.operands[0].type)
    m.surroundings.stored(m, i, pointer, value)


@runs(op.ATOMIC)
def _atomic(m: Machine, i: Instruction, pointer: Any, operand: Any) -> Any:
    """There is only one thread, so nothing can come between the load and the store."""
    if i.variant != "xchg" and (i.variant not in _UPDATES or not isinstance(i.type, (ir.Integer, ir.Float))):
        raise Unsupported(f"`{i!r}`", i)
    old = m.surroundings.loaded(m, i, pointer, m.memory.load(pointer, i.type))
    new = operand if i.variant == "xchg" else compute(_UPDATES[i.variant], bits_of(i.type), old, operand)
    m.memory.store(pointer, new, i.type)
    return old


@runs(op.COMPARE_SWAP)
def _compare_swap(m: Machine, i: Instruction, pointer: Any, expected: Any, new: Any) -> Any:
    type = i.operands[1].type
    old = m.defined(m.surroundings.loaded(m, i, pointer, m.memory.load(pointer, type)))
    if old == expected:
        m.memory.store(pointer, new, type)
    return pair(m, old, type, int(old == expected))


@runs(op.VA_ARG)
def _va_arg(m: Machine, i: Instruction, va_list: Any) -> Any:
    return varargs.take_next(m, va_list, i.type)


@runs(op.ASSIGN)
def assign(m: Machine, i: Instruction, value: Any, pointer: Any) -> None:
    old = None if m.heap.peek(m.memory.address(pointer)) is FRESH else m.defined(m.read(pointer), "the old value")
    m.write(pointer, value)
    m.destroy_values([old])


@runs(op.COPY_ADDR)
def _copy_addr(m: Machine, i: Instruction, source: Any, to: Any) -> None:
    value = m.read(source, take=True) if "take" in i.attrs else m.copy_value(m.read(source))
    if "init" in i.attrs:
        m.write(to, value)
    else:
        assign(m, i, value, to)


def _elements(m: Machine, i: Instruction, pointer: Any, count: Any) -> list[Any]:
    stride = m.memory.size_of(ir.pointee(i.operands[0].type)) if _points_to_bytes(m, pointer) else 1
    return [m.memory.moved(pointer, index * stride) for index in range(m.known(count))]


@runs(op.DESTROY_ADDR)
def _destroy_addr(m: Machine, i: Instruction, pointer: Any, count: Any = 1) -> None:
    m.destroy_values([m.read(element, take=True) for element in _elements(m, i, pointer, count)])


@runs(op.ZERO)
def _zero(m: Machine, i: Instruction, pointer: Any, count: Any = 1) -> None:
    zero = _zero_of(ir.pointee(i.operands[0].type))
    m.spend(max(m.known(count), 0) // 4)
    for element in _elements(m, i, pointer, count):
        m.memory.store(element, zero, ir.pointee(i.operands[0].type))


def _zero_of(type: ir.Type) -> Any:
    if parts := ir.parts_of(type, "tuple", "struct"):
        return Record(tuple(map(_zero_of, parts)))
    if parts := ir.parts_of(type, "enum"):
        return Record((_zero_of(parts[0]),), 0)
    if isinstance(type, ir.Float):
        return 0.0
    return 0 if isinstance(type, ir.Integer) else None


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
    if undefined := next((value for value in (pointer, *indices) if isinstance(value, Undefined)), None):
        return undefined.spread()
    if "strides" not in i.attrs and len(indices) == 1 and not _points_to_bytes(m, pointer):
        return m.memory.moved(pointer, m.known(indices[0]))  # It counts cells.
    strides = layout.strides(i)
    if strides is None:
        if any(index != 0 for index in indices):
            raise Unsupported(f"`{i!r}`, as it has no `strides` to say how far each index moves", i)
        return pointer
    distance = layout.number(i.attrs, "bytes")
    for index, stride, operand in zip(indices, strides, i.operands[1:], strict=True):
        if isinstance(index, int):
            distance = m.memory.sum(distance, stride * (-index if operand.type == ir.BOOL else index))
        else:
            steps = resize(index, bits_of(operand.type), 64, "sext")
            distance = m.memory.sum(distance, compute("mul", 64, steps, stride))
    if distance != 0 and not _points_to_bytes(m, pointer):
        raise Unsupported(f"an offset in bytes into {pointer}, which is a typed place", i)
    return m.memory.moved(pointer, distance)


def _points_to_bytes(m: Machine, pointer: Any) -> bool:
    """What has no memory, or none yet, is taken to."""
    base = pointer.base if isinstance(pointer, Address) else pointer
    return base not in m.heap.cells or isinstance(m.heap.cells[base], ByteStore)


@runs(op.FIELD)
def _field(m: Machine, i: Instruction, ref: Any) -> Address:
    return Address(m.memory.address(ref).base, i.variant)


@runs(op.CONTENTS)
def _contents(m: Machine, i: Instruction, ref: Any) -> Any:
    m.heap.touch(ref)
    return Address(ref) if isinstance(ref, Ref) else ref  # What is no allocation faults when it is used.


@runs(op.PART_ADDR)
def _part_addr(m: Machine, i: Instruction, pointer: Any) -> Address:
    address, is_enum = m.memory.address(pointer), ir.parts_of(ir.pointee(i.operands[0].type), "enum")
    return address._replace(path=(*address.path, 0 if is_enum else int(i.variant)))


@runs(op.INJECT)
def _inject(m: Machine, i: Instruction, pointer: Any) -> None:
    old = m.heap.peek(m.memory.address(pointer))
    has_payload = ir.parts_of(ir.pointee(i.operands[0].type), "enum")[int(i.variant)] != ir.VOID
    m.write(pointer, Record(old.parts if has_payload and isinstance(old, Record) else (), int(i.variant)))
