"""Changes that no execution would show, because the checker does not model them. Each makes "ok" into "undecided"."""

from collections import Counter
from collections.abc import Callable

from compilerlab.analysis.calls import reachable_from
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import PLACES, builtin_called
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.layout import number, size_of
from compilerlab.ir.values import Attributes, literal

_OF_A_FUNCTION = ("nounwind", "willreturn", "noreturn", "speculatable", "noalias", "returned", "nocapture")
_OF_A_PARAMETER = ("noalias", "nonnull", "dereferenceable", "byval")


def blind_spot(before: Function, after: Function) -> str:
    """Nothing, if there is none."""
    old, new = ([i for f in reachable_from(top) for i in f.instructions()] for top in (before, after))
    for instruction in (*old, *new):
        if instruction.opcode is op.FENCE or _moves_volatile_memory(instruction):
            return f"`{instruction!r}` is not modelled"
    if before.attrs.get("convention") != after.attrs.get("convention"):
        return "its calling convention has changed"
    promise = _new_promise(before, after)
    old, new = list(before.instructions()), list(after.instructions())
    if _is_promised_more_often(old, new, op.OFFSET, lambda offset: "inbounds" in offset.attrs):
        promise = "an address is now marked `inbounds`"
    if any(_is_promised_more_often(old, new, opcode, _is_aligned) for opcode in (op.LOAD, op.STORE)):
        promise = "an access is now said to be aligned"
    return promise and f"{promise}, and the checker cannot hold it to that"


def _moves_volatile_memory(call: Instruction) -> bool:
    return builtin_called(call) in ("memcpy", "memmove", "memset") and call.operands[-1] is literal(True)


def _new_promise(before: Function, after: Function) -> str:
    if name := _added(before.attrs, after.attrs, _OF_A_FUNCTION):
        return f"it is now marked `{name}`"
    for access in ("reads", "writes"):
        old, new = (PLACES.intersection(str(f.attrs.get(access, " ".join(PLACES))).split()) for f in (before, after))
        if not old <= new:
            return f"it now promises more about what it {access}"
    for old_parameter, parameter in zip(before.parameters, after.parameters, strict=True):
        if name := _added(old_parameter.attrs, parameter.attrs, _OF_A_PARAMETER):
            return f"{parameter.spelling} is now marked `{name}`"
    return ""


def _added(old: Attributes, new: Attributes, names: tuple[str, ...]) -> str:
    return next((name for name in names if name in new and new[name] != old.get(name)), "")


def _is_promised_more_often(
    old: list[Instruction], new: list[Instruction], opcode: op.Opcode, promises: Callable[[Instruction], bool]
) -> bool:
    before, after = (Counter(promises(i) for i in code if i.opcode is opcode) for code in (old, new))
    return after[False] < before[False] and after[True] > before[True]


def _is_aligned(access: Instruction) -> bool:
    type = access.type if access.opcode is op.LOAD else access.operands[0].type
    size = size_of(type, access.block.function.module) or 1
    return number(access.attrs, "align", size) >= size
