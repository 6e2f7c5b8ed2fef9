"""What an instruction can do to an object: use it, or change its count.

These two questions are all that the optimizer asks of the code between a retain and a release.
"""

from typing import Literal, NamedTuple

from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import is_call, promised, reads, writes
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.opcodes import Kind
from compilerlab.ir.values import Value
from compilerlab.passes.arc.provenance import Provenance

RETAINS = (op.RETAIN, op.RETAIN_RV)
AUTORELEASES = (op.AUTORELEASE, op.AUTORELEASE_RV)
_ARGUMENTS = frozenset({"args"})


def kind_of(instruction: Instruction) -> Kind:
    """The opcode's kind, or a milder one if a call's attributes allow it."""
    if instruction.opcode not in (op.CALL, op.INVOKE, op.OTHER):
        return instruction.opcode.kind
    stated = promised(instruction, "kind")
    if stated == "none":
        return op.NONE
    # A count lives in memory, so a call that writes none cannot change it.
    return op.USER if stated == "user" or not writes(instruction) else instruction.opcode.kind


def used_operand(instruction: Instruction, root: Value, provenance: Provenance) -> Value | None:
    """The operand through which the instruction needs the object alive, if there is one."""
    if instruction.opcode is op.STORE:
        # Writing a pointer down does not look at the object. Writing into the object does.
        address = provenance.underlying(instruction.operands[1])
        return address if provenance.may_be_counted(address) and provenance.related(address, root) else None
    if instruction.opcode is op.CMP and not provenance.may_be_counted(instruction.operands[1]):
        return None  # Nor does a comparison with null.
    return _related_argument(instruction, root, provenance)


def _related_argument(instruction: Instruction, root: Value, provenance: Provenance) -> Value | None:
    for value in instruction.arguments:
        if provenance.may_be_counted(value) and provenance.related(root, value):
            return value
    return None


def touches_only_arguments(call: Instruction) -> bool:
    return writes(call) <= _ARGUMENTS and reads(call) <= _ARGUMENTS


def can_alter(instruction: Instruction, root: Value, provenance: Provenance) -> bool:
    """Whether it could change the object's count. Most calls could change any object's."""
    if kind_of(instruction) in (op.NONE, op.USER) or not writes(instruction):
        return False
    if is_call(instruction) and touches_only_arguments(instruction):
        return _related_argument(instruction, root, provenance) is not None
    return True


def can_decrement(instruction: Instruction, root: Value, provenance: Provenance) -> bool:
    """Even a release of another object can: that object's `dealloc` may release ours."""
    return instruction.opcode.kind is op.OPAQUE and can_alter(instruction, root, provenance)


class Effect(NamedTuple):
    is_inert: bool  # The walks carry every sequence across it unchanged.
    threatens: Literal["", "arguments", "all"]  # The objects that it may release.


_INERT, _USES = Effect(True, ""), Effect(False, "")
_RELEASES_ARGUMENTS, _RELEASES_ANY = Effect(False, "arguments"), Effect(False, "all")


class Effects(dict[Instruction, Effect]):
    """What the walks need to know of each instruction. Pairing changes none of it, so every round shares this."""

    def __missing__(self, instruction: Instruction) -> Effect:
        kind = kind_of(instruction)
        if kind is op.NONE or instruction.opcode in (op.POOL_PUSH, op.POOL_POP):
            effect = _INERT
        elif kind is not op.OPAQUE or not writes(instruction):
            effect = _USES
        else:
            is_confined = is_call(instruction) and touches_only_arguments(instruction)
            effect = _RELEASES_ARGUMENTS if is_confined else _RELEASES_ANY
        self[instruction] = effect
        return effect
