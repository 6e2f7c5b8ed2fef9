"""Ways to look through a pointer to the one that it was made from."""

from collections.abc import Callable

from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import is_call, promised
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import is_pointer
from compilerlab.ir.values import Argument, Constant, Global, Literal, Value

# LLVM's search for the object behind a pointer stops after this many steps, wherever it has got to.
MAX_LOOKUP = 6

# LLVM marks these as returning their operand. It leaves out `retain_rv`, which does so too.
_RETURNS_OPERAND = frozenset(
    {op.RETAIN, op.AUTORELEASE, op.AUTORELEASE_RV, op.RETAIN_AUTORELEASE, op.RETAIN_AUTORELEASE_RV}
)
_MAY_KEEP_ADDRESS = frozenset({op.CAST, op.OFFSET, op.CONVERT})


def follow(value: Value, step: Callable[[Value], Value | None]) -> Value:
    """Take steps for as long as there is one. Unreachable code may define a value by itself."""
    seen = set()
    while (source := step(value)) is not None and source not in seen:
        seen.add(source)
        value = source
    return value


def is_no_op(value: Value) -> bool:
    """A cast, or an offset of zero."""
    if is_a(value, op.OFFSET):
        return all(isinstance(index, Literal) and index.value == 0 for index in value.operands[1:])
    return is_a(value, op.CAST)


def same_address(value: Value) -> Value | None:
    """The operand that is this very pointer, if there is one."""
    if not isinstance(value, Instruction):
        return value.operands[0] if isinstance(value, Constant) and value.form == "cast" else None
    if value.opcode in _RETURNS_OPERAND:
        return value.operands[0]
    if is_call(value):
        return _argument(value, "returned")
    if value.opcode in _MAY_KEEP_ADDRESS and (is_no_op(value) or value.variant == "addrspacecast"):
        return value.operands[0] if is_pointer(value.operands[0].type) else None
    return None


def strip_casts(value: Value) -> Value:
    """LLVM's `stripPointerCasts`."""
    return follow(value, same_address) if value.operands else value


def only_input(value: Value) -> Value | None:
    inputs = value.inputs() if isinstance(value, Argument) and len(value.block.branches) == 1 else []
    return inputs[0][1] if len(inputs) == 1 else None


def is_offset(value: Value) -> bool:
    return is_a(value, op.OFFSET) or (isinstance(value, Constant) and value.form == "offset")


def underlying_object(value: Value) -> Value:
    """The object that a pointer points into: LLVM's `getUnderlyingObject`."""
    for _ in range(MAX_LOOKUP):
        if (source := _made_from(value)) is None:
            break
        value = source
    return value


def _made_from(value: Value) -> Value | None:
    if isinstance(value, Argument):
        return only_input(value)
    if isinstance(value, Global):
        is_alias = value.operands and "alias" in value.attrs and "replaceable" not in value.attrs
        return value.operands[0] if is_alias else None
    if not value.operands:
        return None
    if is_a(value, op.CALL):
        return _argument(value, "returned") or _argument(value, "points_into")
    return value.operands[0] if is_offset(value) else same_address(value)


def derived_from(value: Value) -> Value | None:
    """The argument that an intrinsic such as `ptrmask` makes its result from, without keeping it."""
    return _argument(value, "points_into") if is_a(value, op.CALL) else None


def _argument(call: Instruction, attribute: str) -> Value | None:
    index = promised(call, attribute)
    return call.arguments[index] if isinstance(index, int) and 0 <= index < len(call.arguments) else None
