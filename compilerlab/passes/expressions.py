"""Instructions whose result depends on their operands alone: when two are the same, and when one can fail."""

from collections.abc import Hashable

from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.arithmetic import POISON_FLAGS, evaluate, operation_of
from compilerlab.ir.effects import is_removable, promised, reads, writes
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import VOID, Integer
from compilerlab.ir.values import Literal, Value, literal

# What an instruction may promise of its result. If that turns out false, the result is poison or worse.
PROMISES = POISON_FLAGS | {"inbounds", "nusw", "metadata", "range", "nonnull", "noundef", "dereferenceable"}

_COMMUTATIVE = (op.ADD, op.MUL, op.AND, op.OR, op.XOR)
_NEVER_FAILING = (op.OFFSET, op.SELECT, op.CAST, op.EXTRACT_AT, op.INSERT_AT)
_DIVISIONS = (op.DIV, op.REM, op.UDIV, op.UREM)
_NOT_OF_OPERANDS = (op.LOAD, op.ALLOC_STACK, op.STACK_SAVE, op.SPECIALIZE)  # These are `pure` too.
# For each operation, the right operand that leaves the left one as it is.
_IDENTITIES = {
    **dict.fromkeys((op.ADD, op.SUB, op.OR, op.XOR, op.SHL, op.LSHR, op.ASHR), 0),
    **dict.fromkeys((op.MUL, op.DIV, op.UDIV), 1),
    op.AND: -1,
}


def is_expression(instruction: Instruction) -> bool:
    if instruction.type == VOID or instruction.bundles or instruction.opcode in _NOT_OF_OPERANDS:
        return False
    if instruction.opcode is op.CALL:
        touches_memory = reads(instruction) or writes(instruction) or promised(instruction, "noalias")
        return is_removable(instruction) and not touches_memory and instruction.attrs.get("tail") != "must"
    return "pure" in instruction.opcode.traits or "pure" in instruction.attrs


def key_of(expression: Instruction) -> Hashable:
    """Two expressions with equal keys give the same value, apart from what they promise."""
    ignored = {"debug_loc", "tail"}
    if expression.opcode is not op.CALL:  # A call's promises are in its text, and cannot be dropped.
        ignored |= PROMISES
    if "strides" in expression.attrs:
        ignored.add("llvm")
    attrs = frozenset(item for item in expression.attrs.items() if item[0] not in ignored)
    is_symmetric = expression.opcode in _COMMUTATIVE or (
        expression.opcode is op.CMP and expression.variant in ("eq", "ne")
    )
    operands = frozenset(expression.operands) if is_symmetric else expression.operands
    return expression.opcode, expression.type, expression.types, operands, attrs


def simplified(expression: Instruction) -> Value | None:
    """A value that it equals by algebra alone, as `x + 0` equals `x`. The caller checks that the types agree."""
    opcode, operands = expression.opcode, expression.operands
    if opcode is op.SELECT:
        condition, first, second = operands
        if first is second or condition is literal(True):
            return first
        return second if condition is literal(False) else None
    if opcode is op.OFFSET:
        stays_put = all(index is literal(0, index.type) for index in operands[1:]) and "bytes" not in expression.attrs
        return operands[0] if stays_put else None
    if opcode is op.CONVERT and expression.variant == "trunc":
        wide = operands[0]
        is_undone = is_a(wide, op.CONVERT) and wide.variant in ("zext", "sext")
        return wide.operands[0] if is_undone else None
    return _by_identity(expression) if opcode in _IDENTITIES and isinstance(expression.type, Integer) else None


def _by_identity(expression: Instruction) -> Value | None:
    opcode, (left, right) = expression.opcode, expression.operands
    if opcode in _COMMUTATIVE and isinstance(left, Literal):
        left, right = right, left
    zero = literal(0, expression.type)
    if right is literal(_IDENTITIES[opcode], expression.type) or (left is right and opcode in (op.AND, op.OR)):
        return left
    if (right is zero and opcode in (op.MUL, op.AND)) or (left is right and opcode in (op.SUB, op.XOR)):
        return zero
    return None


def can_fail(expression: Instruction) -> bool:
    """Whether it may trap or be undefined for some operands. Giving poison is not yet failing."""
    operation = operation_of(expression)
    if operation is None:
        return expression.opcode not in _NEVER_FAILING
    if expression.opcode in _DIVISIONS:
        divisor = expression.operands[1]
        if not isinstance(divisor, Literal) or not isinstance(divisor.value, int):
            return True
        lowest = -(1 << (operation.bits - 1))  # If any dividend fails, this one does.
        return bool(evaluate(operation, [lowest, divisor.value]).fails)
    return "checked" in operation.flags or "noundef" in expression.attrs
