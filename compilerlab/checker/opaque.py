"""Results that the checker knows only as some function of the operands: pure calls, and what it does not model."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

from compilerlab.checker.accesses import any_of
from compilerlab.checker.logic.labels import Formula, Input
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.effects import is_removable, promised, reads, writes
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.faults import Unsupported
from compilerlab.runtime.numbers import both, compute
from compilerlab.runtime.surroundings import Request
from compilerlab.runtime.terms import Term
from compilerlab.runtime.values import Marker, Piece, base_of, show

if TYPE_CHECKING:
    from compilerlab.checker.sides import Side

_TYPES = (ir.Integer, ir.Float, ir.Foreign, ir.Pointer)


def is_unseen(request: Request) -> bool:
    """Whether the world cannot tell if a call is made at all."""
    call = request.instruction
    if call.opcode is not op.CALL or not is_removable(call):
        return False
    takes_slot = any(base and base.kind == "slot" for base in map(base_of, request.arguments))
    is_plain = all(isinstance(value.type, _TYPES) for value in (call, *call.arguments))
    return not call.users or (is_plain and not takes_slot and not writes(call))


def pure_result(side: Side, request: Request) -> Any:
    """A pure function gives the same answer to the same arguments, and the same memory if it reads any."""
    call, outside, name = request.instruction, side.outside, show(request.callee)
    made = outside.lasting.get(("called", name), ())
    if side.is_original:
        outside.lasting["called", name] = made if request.arguments in made else (*made, request.arguments)
    elif not promised(call, "speculatable") and outside.can_happen(_differs_from_all(request.arguments, made)):
        outside.doubt = f"only the new version calls {name} with those arguments, for which it may be undefined"
    if not call.users:
        return None
    version = None
    if reads(call):
        stores = tuple((entry.address, entry.size, entry.value) for entry in side.memory.written())
        version, key = side.memory.contents, ("memories seen by", name, side.memory.contents)
        seen = outside.lasting.get(key, ())
        if stores not in seen:
            seen = outside.lasting[key] = (*seen, stores)
        if len(seen) > 1:
            outside.inexact = f"it is not known which memory {name} reads"
        return _result(side, (name, version, seen.index(stores)), call, request.arguments)
    return _result(side, name, call, request.arguments)


def _differs_from_all(arguments: Sequence[Any], earlier: Sequence[Sequence[Any]]) -> Any:
    def differ(a: Any, b: Any) -> Any:
        bits = next((value.bits for value in (a, b) if isinstance(value, Term)), None)
        are_integers = isinstance(a, (int, Term)) and isinstance(b, (int, Term))
        return compute("cmp.ne", bits, a, b) if bits and are_integers and a is not b else int(a != b)

    is_new = 1
    for others in earlier:
        is_new = both(is_new, any_of(list(map(differ, arguments, others))))
    return is_new


def unmodelled_result(side: Side, instruction: Instruction, operands: Sequence[Any]) -> Any:
    """Such as arithmetic on vectors. Two versions that do the same with it are still seen to agree."""
    if not is_removable(instruction) or not isinstance(instruction.type, _TYPES):
        raise Unsupported(f"`{instruction!r}`", instruction)
    side.outside.inexact = f"`{instruction!r}` is not modelled"
    callee = instruction.operands[0].name if instruction.opcode is op.CALL else instruction.attrs.get("llvm")
    return _result(side, (instruction.opcode, instruction.variant, callee), instruction, operands)


def _result(side: Side, name: Hashable, instruction: Instruction, values: Sequence[Any]) -> Any:
    outside, memory, type = side.outside, side.machine.memory, instruction.type
    operands = []
    for value, operand in zip(values, instruction.arguments, strict=True):
        for _, size, part in memory.pieces_of(value, operand.type):
            is_opaque = isinstance(part, (Marker, str))
            operands.append(outside.unknown(Input(str(part)), 64) if is_opaque else memory.as_number(part, size))
    if isinstance(type, ir.Integer):
        return outside.unknown(Formula(name), type.bits, *operands)
    pieces, size = [], memory.size_of(type)
    for offset in range(0, size, 8):
        length = min(8, size - offset)
        pieces.append(Piece(offset, length, outside.unknown(Formula((name, offset)), 8 * length, *operands)))
    return memory.from_pieces(pieces, type)
