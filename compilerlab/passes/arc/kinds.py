"""What an instruction can do to an object: use it, or change its count.

These two questions are all that the optimizer asks of the code between a retain and a release.
"""

from compilerlab.analysis.aliasing import points_to_constant
from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import is_call, promised, reads, writes
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.opcodes import Kind
from compilerlab.ir.types import is_pointer
from compilerlab.ir.values import Value, is_constant
from compilerlab.passes.arc.provenance import Provenance
from compilerlab.passes.arc.roots import underlying_pointer

RETAINS = (op.RETAIN, op.RETAIN_RV)
AUTORELEASES = (op.AUTORELEASE, op.AUTORELEASE_RV)


def kind_of(instruction: Instruction) -> Kind:
    """The opcode's kind, or a milder one if a call's attributes allow it."""
    if instruction.opcode not in (op.CALL, op.INVOKE, op.OTHER):
        return instruction.opcode.kind
    stated = promised(instruction, "kind")
    if stated == "none":
        return Kind.NONE
    # A count lives in memory, so a call that writes none cannot change it.
    return Kind.USER if stated == "user" or not writes(instruction) else instruction.opcode.kind


def may_be_counted(value: Value) -> bool:
    """Whether the value could be an object on the heap (LLVM's "potential retainable object pointer")."""
    if not is_pointer(value.type) or is_constant(value) or is_a(value, op.ALLOC_STACK):
        return False
    if "not_object" in value.attrs or points_to_constant(value):
        return False
    return not (is_a(value, op.LOAD) and points_to_constant(value.operands[0]))


def used_operand(instruction: Instruction, root: Value, provenance: Provenance) -> Value | None:
    """The operand through which the instruction needs the object alive, if there is one."""
    if instruction.opcode is op.STORE:
        # Writing a pointer down does not look at the object. Writing into the object does.
        address = underlying_pointer(instruction.operands[1])
        return address if may_be_counted(address) and provenance.related(address, root) else None
    if instruction.opcode is op.CMP and not may_be_counted(instruction.operands[1]):
        return None  # Nor does a comparison with null.
    return _related_argument(instruction, root, provenance)


def _related_argument(instruction: Instruction, root: Value, provenance: Provenance) -> Value | None:
    counted = filter(may_be_counted, instruction.arguments)
    return next((value for value in counted if provenance.related(root, value)), None)


def touches_only_arguments(call: Instruction) -> bool:
    return reads(call) | writes(call) <= {"args"}


def can_alter(instruction: Instruction, root: Value, provenance: Provenance) -> bool:
    """Whether it could change the object's count. Most calls could change any object's."""
    if kind_of(instruction) in (Kind.NONE, Kind.USER) or not writes(instruction):
        return False
    if is_call(instruction) and touches_only_arguments(instruction):
        return _related_argument(instruction, root, provenance) is not None
    return True


def can_decrement(instruction: Instruction, root: Value, provenance: Provenance) -> bool:
    """Even a release of another object can: that object's `dealloc` may release ours."""
    return instruction.opcode.kind is Kind.OPAQUE and can_alter(instruction, root, provenance)
