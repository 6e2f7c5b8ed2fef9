"""Promises that a rewrite adds, and that the checker has no way to hold it to. They make a verdict undecided."""

from collections import Counter

from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import PLACES
from compilerlab.ir.functions import Function
from compilerlab.ir.values import Attributes

_OF_A_FUNCTION = ("nounwind", "willreturn", "noreturn", "speculatable", "noalias", "returned", "nocapture")
_OF_A_PARAMETER = ("noalias", "nonnull", "dereferenceable", "byval")


def unchecked_promise(before: Function, after: Function) -> str:
    """What the new version promises and the original does not, if anything."""
    if name := _added(before.attrs, after.attrs, _OF_A_FUNCTION):
        return f"it is now marked `{name}`"
    for access in ("reads", "writes"):
        old, new = (set(str(f.attrs.get(access, " ".join(PLACES))).split()) & PLACES for f in (before, after))
        if not old <= new:
            return f"it now promises more about what it {access}"
    for old_parameter, parameter in zip(before.parameters, after.parameters, strict=True):
        if name := _added(old_parameter.attrs, parameter.attrs, _OF_A_PARAMETER):
            return f"{parameter.spelling} is now marked `{name}`"
    old_offsets, offsets = (
        Counter("inbounds" in i.attrs for i in f.instructions() if i.opcode is op.OFFSET) for f in (before, after)
    )
    if offsets[False] < old_offsets[False] and offsets[True] > old_offsets[True]:
        return "an address is now marked `inbounds`"
    return ""


def _added(old: Attributes, new: Attributes, names: tuple[str, ...]) -> str:
    return next((name for name in names if name in new and new[name] != old.get(name)), "")
