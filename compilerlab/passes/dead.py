"""Deletes a value that has lost its last use, and then whatever only that value needed."""

from compilerlab.analysis.pointers import is_no_op
from compilerlab.analysis.uses import is_phi, is_unused
from compilerlab.ir.effects import is_removable
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value, literal


def erase_if_dead(value: Value) -> list[Value]:
    """Returns what was deleted."""
    pending = [value]
    erased: list[Value] = []
    while pending:
        value = pending.pop()
        if not is_unused(value):
            continue
        if isinstance(value, Instruction) and value.placed and is_removable(value):
            # Only debug records are left. After a cast, a debugger can still find the variable.
            value.replace_uses(value.operands[0] if is_no_op(value) else literal("poison", value.type))
            value.erase()
            pending += value.used_values()
        elif is_phi(value) and value in value.block.arguments:
            pending += [passed for _, passed in value.inputs()]
            value.replace_uses(literal("poison", value.type))
            value.block.remove_argument(value)
        else:
            continue
        erased.append(value)
    return erased
