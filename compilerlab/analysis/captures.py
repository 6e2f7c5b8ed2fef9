"""A local object is captured if its address may get out, so that a load or a call could hand it back."""

from compilerlab.analysis.pointers import derived_from, strip_casts
from compilerlab.analysis.uses import Use, is_a, is_parameter, uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import callee_attrs, is_call, promised, writes
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.integers import round_up
from compilerlab.ir.layout import number
from compilerlab.ir.types import VOID
from compilerlab.ir.values import NULL, Value

MAX_USES = 100  # Past this many, LLVM stops looking and assumes the worst.


def is_local_object(value: Value) -> bool:
    """Whether the value is memory that nothing outside the function can name when it starts."""
    if is_parameter(value):
        return "noalias" in value.attrs or "byval" in value.attrs
    return is_a(value, op.ALLOC_STACK) or is_fresh(value)


def is_fresh(value: Value) -> bool:
    return isinstance(value, Instruction) and is_call(value) and bool(promised(value, "noalias"))


def known_extent(pointer: Value) -> int:
    """How many bytes can be read from the pointer for certain."""
    extent = pointer.attrs.get("dereferenceable")
    if isinstance(pointer, Instruction) and is_call(pointer):
        extent = promised(pointer, "dereferenceable")
    return extent if isinstance(extent, int) else 0


def known_size(value: Value) -> int | None:
    """The size of an object, with the padding that its alignment allows a load to reach."""
    if "size" not in value.attrs or "replaceable" in value.attrs:
        return None
    return round_up(number(value.attrs, "size"), number(value.attrs, "align"))


def is_captured(local: Value) -> bool:
    copies, seen, budget = [local], {local}, MAX_USES
    while copies:
        copy = copies.pop()
        for use in uses(copy):
            budget -= 1
            if budget < 0:
                return True
            if not _makes_copy(use.user):
                if _captures(use, copy):
                    return True
            elif use.user not in seen:
                seen.add(use.user)
                copies.append(use.user)
    return False


def _makes_copy(user: Value) -> bool:
    if not isinstance(user, Instruction) or user.opcode in (op.OFFSET, op.CAST, op.SELECT):
        return True
    return user.variant == "addrspacecast" or derived_from(user) is not None


def _captures(use: Use, pointer: Value) -> bool:
    user, index = use
    assert isinstance(user, Instruction)
    if is_call(user):
        return _call_captures(user, index)
    if "volatile" in user.attrs:
        return True
    if user.opcode is op.CMP:
        # A test against null tells nothing about an address that cannot be null.
        base = strip_casts(pointer)
        return NULL not in user.operands or not (is_fresh(base) or known_extent(base) or known_size(base) is not None)
    if user.opcode in (op.ATOMIC, op.COMPARE_SWAP, op.VA_ARG):
        return index != 0
    return index == 0 if user.opcode is op.STORE else user.opcode not in (op.LOAD, op.RET)


def _call_captures(call: Instruction, index: int | None) -> bool:
    if call.type == VOID and promised(call, "nounwind") and not writes(call):
        return False  # It has no way to pass the address on.
    if index is None:
        return any(bundle.tag != "deopt" for bundle in call.bundles)
    argument = index - (call.opcode in op.CALLS)
    promises = f"{call.attrs.get('nocapture', '')} {callee_attrs(call).get('nocapture', '')}"
    return argument >= 0 and str(argument) not in promises.split()
