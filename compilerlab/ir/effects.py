"""What a call may do, as far as its attributes and its callee's promise. Bodies are never inspected.

`reads` and `writes` each list places: `args` (memory that the arguments point to), `hidden` (memory
that the module cannot name) and `other`, or the word `nothing`. Without them a call may touch all three.
"""

from collections.abc import Set
from functools import cache

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import NO_ATTRIBUTES, Attribute, Attributes

PLACES = frozenset({"args", "hidden", "other"})

_IMPURE = frozenset({"volatile", "ordered", "checked", "take", "copy", "borrow"})
_HARMLESS_BUNDLES = ("ptrauth", "kcfi")
_READING_BUNDLES = (*_HARMLESS_BUNDLES, "funclet", "deopt")


def write_places(places: Set[str]) -> str:
    return " ".join(sorted(places)) or "nothing"


@cache
def _read_places(text: Attribute) -> frozenset[str]:
    return PLACES.intersection(str(text).split())


def is_call(instruction: Instruction) -> bool:
    return instruction.opcode in op.CALLS or "runtime" in instruction.opcode.traits


def callee_attrs(call: Instruction) -> Attributes:
    """The attributes of the function that a call names, if it calls it with the right type."""
    if call.opcode in op.CALLS and isinstance(call.operands[0], Function) and "recast" not in call.attrs:
        return call.operands[0].attrs
    return NO_ATTRIBUTES


def builtin_called(call: Instruction) -> str:
    """The operation that a call stands for, such as "memcpy" or "smax", if its callee is one that compilers know."""
    return str(callee_attrs(call).get("builtin", ""))


def promised(call: Instruction, name: str) -> Attribute | None:
    """An attribute of the call, or else of its callee."""
    return call.attrs[name] if name in call.attrs else callee_attrs(call).get(name)


def reads(call: Instruction) -> frozenset[str]:
    return _places(call, "reads", _HARMLESS_BUNDLES)


def writes(call: Instruction) -> frozenset[str]:
    return _places(call, "writes", _READING_BUNDLES)


def _places(call: Instruction, access: str, harmless: tuple[str, ...]) -> frozenset[str]:
    places = _read_places(call.attrs[access]) if access in call.attrs else PLACES
    if call.opcode not in op.CALLS or access not in (callee := call.operands[0]).attrs:
        return places
    # A bundle asks for work that the callee's own promises do not cover.
    is_covered = isinstance(callee, Function) and all(bundle.tag in harmless for bundle in call.bundles)
    return places & _read_places(callee.attrs[access]) if is_covered else places


def is_removable(instruction: Instruction) -> bool:
    """Whether deleting the instruction changes nothing, provided that its result is unused."""
    opcode, attrs = instruction.opcode, instruction.attrs
    if opcode is op.CALL:
        returns = promised(instruction, "nounwind") and promised(instruction, "willreturn")
        removable = promised(instruction, "allocates") or promised(instruction, "pure")
        return bool(removable or (returns and not writes(instruction)))
    return ("pure" in opcode.traits or "pure" in attrs) and _IMPURE.isdisjoint(attrs)
