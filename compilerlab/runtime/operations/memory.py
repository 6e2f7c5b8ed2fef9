"""Reading and writing memory, and working out addresses."""

from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.machine import Machine, runs
from compilerlab.runtime.operations.allocation import length_of
from compilerlab.runtime.values import FRESH, Address, Record, Ref


@runs(op.LOAD)
def _load(m: Machine, i: Instruction, pointer: Any) -> Any:
    return m.read(pointer, take="take" in i.attrs)


@runs(op.STORE)
def _store(m: Machine, i: Instruction, value: Any, pointer: Any) -> None:
    m.write(pointer, value)


@runs(op.ASSIGN)
def assign(m: Machine, i: Instruction, value: Any, pointer: Any) -> None:
    old = None if m.heap.peek(m.heap.address(pointer)) is FRESH else m.read(pointer)
    m.write(pointer, value)
    m.destroy_values([old])


@runs(op.COPY_ADDR)
def _copy_addr(m: Machine, i: Instruction, source: Any, to: Any) -> None:
    value = m.read(source, take=True) if "take" in i.attrs else m.copy_value(m.read(source))
    (_store if "init" in i.attrs else assign)(m, i, value, to)


def _elements(m: Machine, i: Instruction, pointer: Any, count: Any) -> list[Any]:
    return [_offset(m, i, pointer, index) for index in range(length_of(i, count))]


@runs(op.DESTROY_ADDR)
def _destroy_addr(m: Machine, i: Instruction, pointer: Any, count: Any = 1) -> None:
    m.destroy_values([m.read(element, take=True) for element in _elements(m, i, pointer, count)])


@runs(op.ZERO)
def _zero(m: Machine, i: Instruction, pointer: Any, count: Any = 1) -> None:
    zero = _zero_of(ir.pointee(i.operands[0].type))
    m.steps += length_of(i, count) // 4  # Or a loop could do a great deal of work in few steps.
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
    return Address(ref) if isinstance(ref, Ref) else ref  # What is no allocation faults when it is used.


@runs(op.PART_ADDR)
def _part_addr(m: Machine, i: Instruction, pointer: Any) -> Address:
    address, is_enum = m.heap.address(pointer), ir.parts_of(ir.pointee(i.operands[0].type), "enum")
    return address._replace(path=(*address.path, 0 if is_enum else int(i.variant)))


@runs(op.INJECT)
def _inject(m: Machine, i: Instruction, pointer: Any) -> None:
    old = m.heap.peek(m.heap.address(pointer))
    has_payload = ir.parts_of(ir.pointee(i.operands[0].type), "enum")[int(i.variant)] != ir.VOID
    m.write(pointer, Record(old.parts if has_payload and isinstance(old, Record) else (), int(i.variant)))
