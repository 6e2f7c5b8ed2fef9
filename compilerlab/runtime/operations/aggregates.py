"""Values with parts: our tuples, structs and enums, and imported aggregates, which are bytes."""

from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.layout import number, numbers
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.machine import Machine, runs
from compilerlab.runtime.values import UNDEF, Aggregate, Marker, Record

_PLAIN_BYTES = (ir.Integer, ir.Float, ir.Foreign)


@runs(op.MOVE_VALUE, op.BEGIN_BORROW, op.END_BORROW)
@runs(op.BRIDGE, op.SPECIALIZE, op.KEEP_RESULT, op.DEBUG, op.CLEANUP_PAD, op.CATCH_PAD, op.FENCE)
def _same(m: Machine, i: Instruction, *values: Any) -> Any:
    return values[0] if values and i.type != ir.TOKEN else None


@runs(op.CAST)
def _cast(m: Machine, i: Instruction, value: Any) -> Any:
    source = i.operands[0].type
    if not isinstance(source, _PLAIN_BYTES) or not isinstance(i.type, _PLAIN_BYTES) or source == i.type:
        return value
    return _part_of(m, value, source, 0, i.type)


@runs(op.TUPLE, op.STRUCT, op.ENUM)
def _record(m: Machine, i: Instruction, *parts: Any) -> Record:
    return Record(parts, int(i.variant) if i.variant else None)


@runs(op.EXTRACT)
def _extract(m: Machine, i: Instruction, record: Any) -> Any:
    if not isinstance(record, Record):
        return m.surroundings.compute(m, i, [record])
    if record.case not in (None, int(i.variant)):
        raise Fault("bad access", f"this asks for the payload of case {i.variant}, but the value is {record}")
    return _part(record, int(i.variant) if record.case is None else 0)


@runs(op.DESTRUCTURE)
def _destructure(m: Machine, i: Instruction, record: Any) -> None:
    if not isinstance(record, Record):
        record = m.surroundings.compute(m, i, [record])
    m.frame.values.update((result, _part(record, index)) for index, result in enumerate(i.results))


def _part(record: Record, index: int) -> Any:
    return record.parts[index] if index < len(record.parts) else UNDEF


@runs(op.EXTRACT_AT)
def _extract_at(m: Machine, i: Instruction, whole: Any) -> Any:
    if isinstance(whole, Marker):
        return m.surroundings.compute(m, i, [whole])
    return _part_of(m, whole, i.operands[0].type, number(i.attrs, "bytes"), i.type)


@runs(op.INSERT_AT)
def _insert_at(m: Machine, i: Instruction, whole: Any, value: Any) -> Aggregate:
    store = _spread(m, whole, i.type)
    for offset, size, piece in m.memory.pieces_of(value, i.operands[1].type):
        store.write(number(i.attrs, "bytes") + offset, size, piece, m.memory.as_number)
    return Aggregate(tuple(store.pieces(0, m.memory.size_of(i.type), m.memory.as_number)))


@runs(op.SHUFFLE)
def _shuffle(m: Machine, i: Instruction, first: Any, second: Any) -> Aggregate:
    """The lanes are numbered through both vectors. A negative one is undefined."""
    lanes, type = numbers(i.attrs, "lanes"), i.operands[0].type
    stride, size = m.memory.size_of(i.type) // max(len(lanes), 1), m.memory.size_of(type)
    pieces = []
    for index, lane in enumerate(lanes):
        store = _spread(m, first if lane * stride < size else second, type) if lane >= 0 else ByteStore()
        found = store.pieces(lane * stride % size, stride, m.memory.as_number)
        pieces += [piece._replace(offset=index * stride + piece.offset) for piece in found]
    return Aggregate(tuple(pieces))


def pair(m: Machine, first: Any, type: ir.Type, truth: Any) -> Aggregate:
    """LLVM's `{ type, i1 }`, in which an operation gives its result and says how it went."""
    (value,), (flag,) = m.memory.pieces_of(first, type), m.memory.pieces_of(truth, ir.BOOL)
    return Aggregate((value, flag._replace(offset=1 << (value.size - 1).bit_length())))


def _part_of(m: Machine, whole: Any, whole_type: ir.Type, offset: int, type: ir.Type) -> Any:
    pieces = _spread(m, whole, whole_type).pieces(offset, m.memory.size_of(type), m.memory.as_number)
    return m.memory.from_pieces(pieces, type)


def _spread(m: Machine, whole: Any, type: ir.Type) -> ByteStore:
    store = ByteStore()
    for piece in m.memory.pieces_of(whole, type):
        store.write(*piece, m.memory.as_number)
    return store
