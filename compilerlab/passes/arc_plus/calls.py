"""What one call says of itself: its callee, its attached handshake, and its parameters' conventions."""

from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.results import callee_signature
from compilerlab.ir.values import Value
from compilerlab.passes.arc.roots import operand_root, root_of


def defined_callee(call: Instruction) -> Function | None:
    """The function that a call runs, directly or through a closure made here, if it has a body."""
    if call.opcode not in op.CALLS:
        return None
    callee = operand_root(call)
    if is_a(callee, op.PARTIAL_APPLY):
        callee = callee.operands[0]
    return callee if isinstance(callee, Function) and callee.blocks else None


def has_attached(call: Instruction, half: op.Opcode) -> bool:
    """Whether this half of the return handshake, `retain_rv` or `claim_rv`, runs as part of the call."""
    return any(bundle.tag == half.name for bundle in call.bundles)


def conventions(call: Instruction) -> list[tuple[Value, str]]:
    """The arguments whose parameters say who owns them, such as `owned`. LLVM IR never says."""
    signature = callee_signature(call) if call.opcode in op.CALLS else None
    if signature is None:
        return []
    pairs = zip(call.arguments, signature.parameters, strict=False)
    return [(argument, parameter.convention) for argument, parameter in pairs if parameter.convention]


def retained_root(instruction: Instruction) -> Value | None:
    """The object that a retain retains. A call with a `retain_rv` attached is a retain of its result."""
    if instruction.opcode in (op.RETAIN, op.RETAIN_RV) or has_attached(instruction, op.RETAIN_RV):
        return root_of(instruction)
    return None
