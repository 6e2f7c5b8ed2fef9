"""When a copy of the callee would not do what the call does. LLVM declines these too, or does more than copy."""

from collections.abc import Iterator

from compilerlab.analysis.uses import is_a, is_parameter
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import promised
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import Address, Foreign
from compilerlab.ir.values import Literal, Value
from compilerlab.passes.inline.events import Obstacle

_HANDSHAKES = (op.RETAIN_RV.name, op.CLAIM_RV.name)


def first_obstacle(call: Instruction, callee: Function) -> Obstacle | None:
    return next(_of_header(call, callee), None) or next(_of_body(call, callee), None)


def _of_header(call: Instruction, callee: Function) -> Iterator[Obstacle]:
    caller = call.block.function
    if "noinline" in call.attrs or callee.attrs.keys() & {"noinline", "optnone", "naked"}:
        yield Obstacle.FORBIDDEN
    if "replaceable" in callee.attrs:
        yield Obstacle.REPLACEABLE
    if callee.type.variadic:
        yield Obstacle.VARIADIC
    if "generic" in callee.attrs:
        yield Obstacle.GENERIC
    if ("ossa" in callee.attrs) != ("ossa" in caller.attrs):
        yield Obstacle.OTHER_FORM
    if {"unchecked_init", "unchecked_moves"} & {*callee.attrs, *caller.attrs}:
        yield Obstacle.UNCHECKED
    if "dynamic_self" in callee.attrs:
        yield Obstacle.DYNAMIC_SELF
    if "keeps_closure" in callee.attrs:
        yield Obstacle.KEEPS_CLOSURE
    if "exports_body" in caller.attrs and "exports_body" not in callee.attrs:
        yield Obstacle.EXPORTED_BODY
    if "recast" in call.attrs:
        yield Obstacle.OTHER_TYPE
    if any("byval" in parameter.attrs for parameter in callee.parameters):
        yield Obstacle.COPIES_ARGUMENT
    if not _runs_on_target(callee, caller):
        yield Obstacle.OTHER_TARGET
    if "null_pointer_is_valid" in callee.attrs and "null_pointer_is_valid" not in caller.attrs:
        yield Obstacle.NULL_IS_VALID
    if "labels_taken" in callee.attrs:
        yield Obstacle.LABEL_TAKEN
    if "funclets" in caller.attrs and (call.successors or any(bundle.tag == "funclet" for bundle in call.bundles)):
        yield Obstacle.NESTED_FUNCLETS
    if any(bundle.tag not in _HANDSHAKES for bundle in call.bundles):
        yield Obstacle.BUNDLE


def _of_body(call: Instruction, callee: Function) -> Iterator[Obstacle]:
    caller = call.block.function
    for instruction in (call, *callee.instructions()):
        if instruction.attrs.get("tail") == "must":
            yield Obstacle.MUST_TAIL
        if promised(instruction, "returns_twice"):
            yield Obstacle.RETURNS_TWICE
        if str(promised(instruction, "builtin")).startswith(("localescape", "coro.")):
            yield Obstacle.OWN_FRAME
        if instruction.opcode is op.ALLOC_STACK and not is_static(instruction) and not _is_freed(instruction):
            yield Obstacle.DYNAMIC_STACK
        if instruction.opcode is op.OTHER_BR and not instruction.successors:
            yield Obstacle.OTHER_EXIT
    for parameter, argument in zip(callee.parameters, call.arguments, strict=True):
        is_captured = any(is_a(user, op.PARTIAL_APPLY) for user in parameter.users)
        if (
            is_captured
            and "opaque" in callee.attrs
            and isinstance(argument.type, Address)
            and not is_variable(argument)
        ):
            yield Obstacle.CAPTURES_ACCESS
    if any(block.pad for block in callee.blocks):
        if "funclets" in caller.attrs:
            yield Obstacle.NESTED_FUNCLETS
        if callee.attrs.get("personality") != caller.attrs.get("personality"):
            yield Obstacle.OTHER_PERSONALITY
        # A personality routine stops only at a pad that lists the exception's type.
        if "personality" in callee.attrs and call.successors:
            yield Obstacle.NESTED_HANDLERS


def _runs_on_target(callee: Function, caller: Function) -> bool:
    """Whether the caller may use every machine instruction that the callee may."""
    if callee.attrs.get("target_cpu") not in (None, caller.attrs.get("target_cpu")):
        return False
    if callee.attrs.get("target_features") == caller.attrs.get("target_features"):
        return True
    if not _features(callee, "+") <= _features(caller, "+") or not _features(caller, "-") <= _features(callee, "-"):
        return False
    # With more features, the callee's own calls might pass a vector in other registers than their callees expect.
    calls = [call for call in callee.instructions() if call.opcode in op.CALLS and not promised(call, "intrinsic")]
    return not any(isinstance(value.type, Foreign) for call in calls for value in (call, *call.arguments))


def _features(function: Function, sign: str) -> set[str]:
    listed = str(function.attrs.get("target_features", "")).split(",")
    return {feature for feature in listed if feature.startswith(sign)}


def is_variable(address: Value) -> bool:
    """Whether it is where a variable lives, and not an address that an access to one has given."""
    return is_parameter(address) or is_a(address, op.ALLOC_STACK, op.CONTENTS, op.MARK_UNINIT)


def is_static(slot: Instruction) -> bool:
    """Whether it is a slot that is made once for each call, with a fixed size, and lasts until the return."""
    if slot.opcode is not op.ALLOC_STACK or slot.block.branches or _is_freed(slot):
        return False
    return all(isinstance(count, Literal) for count in slot.operands)


def _is_freed(slot: Instruction) -> bool:
    """Whether the function frees the slot itself: by name, or as an array that comes after a `stack_save`."""
    if "scoped" in slot.attrs or any(is_a(user, op.DEALLOC_STACK) for user in slot.users):
        return True
    earlier = slot.prev if slot.operands else None
    while earlier and earlier.opcode is not op.STACK_SAVE:
        earlier = earlier.prev
    return earlier is not None
