"""Variable arguments. Clang compiles `va_arg` to plain loads, so they must lie where the target's rules put them.

On most machines they are a row of slots in memory, and a `va_list` starts with a pointer to the next. On x86-64 the
first few arrive in registers, which are saved in an area of their own.
"""

from typing import Any

from compilerlab.ir import layout
from compilerlab.ir import types as ir
from compilerlab.ir.integers import round_up
from compilerlab.runtime.faults import Unsupported
from compilerlab.runtime.machine import Machine

_I32 = ir.Integer(32)
_LIST_SIZES = {"x86_64": 24, "aarch64": 32}
# An x86-64 list has the offsets of the next integer and the next float among the registers, and then two pointers.
_NEXT_INTEGER, _NEXT_FLOAT, _ROW, _REGISTERS = 0, 4, 8, 16
_END_OF_INTEGERS, _END_OF_FLOATS = 48, 176


def _kind_of_list(m: Machine) -> str:
    if "va_list" not in m.module.attrs:
        raise Unsupported("variable arguments, other than for x86-64, 32-bit x86, AArch64 and RISC-V", m.at)
    return str(m.module.attrs["va_list"])


def start(m: Machine, va_list: Any) -> None:
    """Lay out the present call's variable arguments, and point a list at the first."""
    frame, memory = m.frame, m.memory
    call, named = frame.call, len(frame.function.parameters)
    types = [argument.type for argument in call.arguments] if call else []
    copies, aligns = (layout.numbers(call.attrs, name) if call else () for name in ("copies", "copy_aligns"))
    on_x86_64 = _kind_of_list(m) == "x86_64"
    row, registers, end = m.new_slot("variable arguments", None), m.new_slot("registers", _END_OF_FLOATS), 0
    next_register = {_NEXT_INTEGER: 0, _NEXT_FLOAT: _END_OF_INTEGERS}
    first_register = next_register
    for index, (value, type) in enumerate(zip(frame.arguments, types, strict=False)):
        copied = copies[index] if copies else 0
        size = copied or memory.size_of(type)
        field, step, limit = _registers_for(type)
        room = round_up(size, step)
        if on_x86_64 and not copied and type != ir.Foreign("x86_fp80", 10) and next_register[field] + room <= limit:
            memory.store(memory.moved(registers, next_register[field]), value, type)
            next_register = {**next_register, field: next_register[field] + room}
        elif index >= named:
            if isinstance(type, ir.Integer) and size == 16:
                end = round_up(end, size)
            if copied:
                end = round_up(end, aligns[index])
                memory.copy(memory.moved(row, end), value, size)
            else:
                memory.store(memory.moved(row, end), value, type)
            end = round_up(end + size, memory.pointer_size)
        if index < named:
            first_register = next_register
    m.heap.allocations[row] = m.heap.allocations[row]._replace(size=end)
    # On AArch64, the zeros say that no argument is left in a register.
    memory.fill(va_list, 0, _LIST_SIZES.get(_kind_of_list(m), memory.pointer_size))
    memory.store(memory.moved(va_list, _ROW if on_x86_64 else 0), row, ir.PTR)
    if on_x86_64:
        memory.store(memory.moved(va_list, _REGISTERS), registers, ir.PTR)
        for field, offset in first_register.items():
            memory.store(memory.moved(va_list, field), offset, _I32)


def _registers_for(type: ir.Type) -> tuple[int, int, int]:
    """On x86-64: the field of the list that counts them, the size of one, and where they end."""
    if isinstance(type, (ir.Float, ir.Foreign)):
        return _NEXT_FLOAT, 16, _END_OF_FLOATS
    return _NEXT_INTEGER, 8, _END_OF_INTEGERS


def received(m: Machine, argument: Any) -> Any:
    """The address of a list that a function such as `vprintf` is given. One that is a mere pointer comes by value."""
    if _kind_of_list(m) != "pointer":
        return argument
    slot = m.new_slot("va_list", m.memory.pointer_size)
    m.memory.store(slot, argument, ir.PTR)
    return slot


def duplicate(m: Machine, to: Any, source: Any) -> None:
    m.memory.copy(to, source, _LIST_SIZES.get(_kind_of_list(m), m.memory.pointer_size))


def take_next(m: Machine, va_list: Any, type: ir.Type) -> Any:
    memory, cursor = m.memory, va_list
    if _kind_of_list(m) == "x86_64":
        field, step, limit = _registers_for(type)
        offset, cursor = m.defined(memory.load(memory.moved(va_list, field), _I32)), memory.moved(va_list, _ROW)
        if offset < limit:
            memory.store(memory.moved(va_list, field), offset + step, _I32)
            return memory.load(memory.moved(memory.load(memory.moved(va_list, _REGISTERS), ir.PTR), offset), type)
    place = memory.load(cursor, ir.PTR)
    memory.store(cursor, memory.moved(place, round_up(memory.size_of(type), memory.pointer_size)), ir.PTR)
    return memory.load(place, type)
