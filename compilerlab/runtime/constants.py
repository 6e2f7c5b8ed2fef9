"""The values of constants, and what global variables hold at the start."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from compilerlab.ir import layout
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.integers import signed
from compilerlab.ir.values import Constant, Global, Literal, Text, Value
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.faults import Fault, Unsupported
from compilerlab.runtime.heap import Allocation
from compilerlab.runtime.values import POISON, UNDEF, Aggregate, Marker, Ref

if TYPE_CHECKING:
    from compilerlab.runtime.machine import Machine

_WORDS = {"null": None, "poison": POISON}


def value_of(machine: Machine, constant: Value) -> Any:
    if isinstance(constant, Literal):
        return _WORDS.get(constant.value, UNDEF) if isinstance(constant.value, str) else constant.value
    if isinstance(constant, Text):
        return constant.name
    if isinstance(constant, Global):
        return _address_of(machine, constant)
    return _built(machine, constant) if isinstance(constant, Constant) else UNDEF


def _address_of(machine: Machine, value: Global) -> Any:
    seen = set()
    while "alias" in value.attrs and value.operands and value not in seen:
        seen.add(value)
        if not isinstance(target := value.operands[0], Global):
            return value_of(machine, target)
        value = target
    return Ref("global", f"@{value.name}")


def _built(machine: Machine, constant: Constant) -> Any:
    form, memory = constant.form, machine.memory
    if form == "aggregate" and (size := layout.size_of(constant.type, machine.module)) is not None:
        return Aggregate(tuple(_laid_out(machine, constant).pieces(0, size, memory.as_number)))
    operands = [value_of(machine, operand) for operand in constant.operands] if form else []
    if form == "label" and operands:
        return Ref("label", f"{operands[0]}:{constant.attrs.get('block')}")
    if form == "offset" and "bytes" in constant.attrs and operands:
        return memory.moved(operands[0], constant.attrs["bytes"])
    word, _, variant = {"inttoptr": "convert.inttoptr"}.get(form, form).partition(".")
    opcode = op.OPCODES.get(word)
    if opcode and opcode is not op.OFFSET and "pure" in opcode.traits and len(operands) == len(opcode.takes):
        instruction = Instruction(opcode, constant.operands, type=constant.type, attrs={"variant": variant})
        return machine.perform(instruction, operands)
    return Marker(f"`{constant.name}`")  # It may be passed around, and is refused where its value is needed.


def _laid_out(machine: Machine, holder: Value) -> ByteStore:
    store, memory = ByteStore(0), machine.memory
    for start, constant in layout.contents(holder, machine.module):
        if isinstance(constant, Text):
            for offset, byte in enumerate(constant.bytes, start):
                store[offset], store.sizes[offset] = signed(byte, 8), 1
        elif (value := value_of(machine, constant)) is not UNDEF or not isinstance(holder, Global):
            for offset, size, piece in memory.pieces_of(value, constant.type):
                store.write(start + offset, size, piece, memory.as_number)
    return store


def variable_at(machine: Machine, ref: Ref) -> Global | None:
    return machine.module.globals.get(ref.label[1:]) if ref.kind == "global" else None


def initialize(machine: Machine, ref: Ref) -> None:
    """Give a global variable its memory, when it is first used."""
    variable, heap = variable_at(machine, ref), machine.heap
    if variable is None or isinstance(variable, Function):
        raise Fault("bad access", f"{ref} is no memory that can be read or written")
    if "ifunc" in variable.attrs or variable.attrs.get("initial") == "other":
        raise Unsupported(f"the initializer of {ref}", machine.at)
    if not is_made_of_bytes(variable.type):
        heap.adopt(ref, Allocation())
        return
    size = layout.number(variable.attrs, "size") if "size" in variable.attrs else None
    store = _laid_out(machine, variable)
    if "initial" in variable.attrs:  # The way to give a global a number in format 0.1.
        store.write(0, 8, layout.number(variable.attrs, "initial"), machine.memory.as_number)
    heap.adopt(ref, Allocation(size=size), store)
    if "external" in variable.attrs:
        machine.surroundings.importing(machine, ref, variable)
    heap.allocations[ref] = heap.allocations[ref]._replace(is_constant="constant" in variable.attrs)


def is_made_of_bytes(address: ir.Type) -> bool:
    """Whether memory from outside that has this address can be bytes. Tuples and enums have no layout."""
    held = ir.pointee(address)
    return isinstance(held, (ir.Integer, ir.Float, ir.Foreign)) or ir.is_pointer(held)
