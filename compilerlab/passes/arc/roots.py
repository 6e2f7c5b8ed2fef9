"""Which values are the same object, as far as counting goes.

`retain` returns its operand, so `%x` and `retain %x` are one object under two names. The name that the
others lead back to is the root (LLVM's "RC identity root"). Calls pair up only if they share a root.
"""

from compilerlab.analysis.aliasing import is_undefined, paired_inputs
from compilerlab.analysis.pointers import follow, same_address, strip_casts, underlying_object
from compilerlab.analysis.uses import is_phi
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Argument, Literal, Value


def forwarded(value: Value) -> Value | None:
    is_forwarding = isinstance(value, Instruction) and "forwards" in value.opcode.traits
    return value.operands[0] if is_forwarding else None


def _towards_root(value: Value) -> Value | None:
    return forwarded(value) or same_address(value)


def root_of(value: Value) -> Value:
    return follow(value, _towards_root) if value.operands else value


def operand_root(call: Instruction) -> Value:
    return root_of(call.operands[0])


def underlying_pointer(value: Value) -> Value:
    """Like the root, but it also looks through offsets: a field belongs to its object."""
    return follow(underlying_object(value), _through_forwarding)


def _through_forwarding(value: Value) -> Value | None:
    operand = forwarded(value)
    return underlying_object(operand) if operand else None


def is_null_or_undefined(value: Value) -> bool:
    return isinstance(value, Literal) and (value.value == "null" or is_undefined(value))


def twins(value: Value) -> list[Argument]:
    """The other arguments of a block that are given the same pointer as this one on every edge."""
    if not is_phi(value):
        return []
    found = []
    for other in value.block.arguments:
        if other is not value and all(strip_casts(a) is strip_casts(b) for a, b in paired_inputs(value, other)):
            found.append(other)
    return found
