"""Ownership: who answers for a value's references, and what each instruction does about that.

In a function marked `[ossa]`, for ownership SSA, every value is of one kind. An *owned* value holds a count of its
own, which it must give up exactly once. A *guaranteed* one is kept alive by another, and only for a while. So no
analysis has to work out which release goes with which retain: the uses of a value say so.

The kind of a value and the role of an operand follow from the opcode. An imported instruction, whose opcode says
too little, states them as attributes: `[owned]`, and `[uses="consume use"]` with a word for each operand.
"""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.results import callee_signature
from compilerlab.ir.types import Address, is_trivial
from compilerlab.ir.values import Argument, Attributes, Result, Value, definition, is_constant


class Ownership(Enum):
    TRIVIAL = "trivial"  # There is nothing to count: a number, an address, an enum case with no payload.
    OWNED = "owned"
    GUARANTEED = "guaranteed"
    UNOWNED = "unowned"  # Nobody vouches for it, so it must be copied to be kept.


class Role(Enum):
    USE = "use"  # Needs the value for this instant.
    CONSUME = "consume"  # Takes over an owned value, whose life ends here.
    FORWARD = "forward"  # Consumes an owned value into its result, or passes a guaranteed one through.
    PROJECT = "project"  # Gives a part of a guaranteed value.
    INSIDE = "inside"  # Gives an address inside it.
    BORROW = "borrow"  # Needs the value for as long as its own result lives.
    END = "end"  # Ends a borrow.
    IGNORE = "ignore"  # Only names it.
    UNKNOWN = "unknown"  # We do not know the instruction.


class Use(NamedTuple):
    value: Value
    user: Instruction
    role: Role
    phi: Argument | None = None  # The argument that receives it, if it is passed along an edge.


_KINDS = {kind.value: kind for kind in Ownership}
_ROLES = {role.value: role for role in Role}
# The role of the first operand. The others are only used, except that an aggregate forwards them all.
_FIRST_OPERAND = {
    **dict.fromkeys((op.DESTROY_VALUE, op.MOVE_VALUE, op.STORE, op.ASSIGN, op.DEALLOC, *op.EXITS), Role.CONSUME),
    **dict.fromkeys((op.ENUM, op.DESTRUCTURE, op.CAST, op.CLASS_CAST), Role.FORWARD),
    **dict.fromkeys((op.EXTRACT, op.FIELD), Role.PROJECT),
    **dict.fromkeys((op.CONTENTS, op.PART_ADDR, op.OFFSET, op.MARK_UNINIT), Role.INSIDE),
    op.BEGIN_BORROW: Role.BORROW,
    op.END_BORROW: Role.END,
    op.DEALLOC_STACK: Role.IGNORE,
}
_GIVE_OWNED = {op.COPY_VALUE, op.MOVE_VALUE, op.LOAD_WEAK_RETAINED, op.RETAIN_UNOWNED, op.LANDING_PAD}
_GIVE_OWNED |= op.CALLS | op.ALLOCATIONS


def stated_ownership(attrs: Attributes) -> Ownership | None:
    return next((kind for word, kind in _KINDS.items() if word in attrs), None)


def ownership_of(value: Value) -> Ownership:
    """A value that is put together from others is of their kind, and trivial if they all are."""
    pending, seen = [value], {value}
    while pending:
        value = pending.pop()
        kind = _own_kind(value)
        if kind is None:
            sources = [source for source in _forwarded_to(value) if source not in seen]
            seen.update(sources)
            pending += reversed(sources)
        elif kind is not Ownership.TRIVIAL:
            return kind
    return Ownership.TRIVIAL


def _own_kind(value: Value) -> Ownership | None:
    """None if that depends on the operands."""
    if is_constant(value):
        return Ownership.TRIVIAL
    if stated := stated_ownership(value.attrs):
        return stated
    if is_trivial(value.type):
        return Ownership.TRIVIAL
    if isinstance(value, Argument):
        if not value.is_parameter:
            return Ownership.OWNED
        parameter = value.block.function.type.parameters[value.block.arguments.index(value)]
        return Ownership.OWNED if parameter.convention == "owned" else Ownership.GUARANTEED
    instruction = definition(value)
    assert isinstance(instruction, Instruction)
    roles = roles_of(instruction)
    if Role.FORWARD in roles or instruction.opcode in (op.TUPLE, op.STRUCT, op.ENUM):
        return None
    if instruction.opcode in _GIVE_OWNED or instruction.attrs.keys() & {"copy", "take"}:
        return Ownership.OWNED
    if Role.PROJECT in roles or Role.BORROW in roles:
        return Ownership.GUARANTEED
    return Ownership.UNOWNED


def _forwarded_to(value: Value) -> list[Value]:
    instruction = definition(value)
    assert isinstance(instruction, Instruction)
    return [use.value for use in uses_by(instruction) if use.role is Role.FORWARD]


def is_scope(value: Value) -> bool:
    """Whether it is a borrow, which must be ended. Other guaranteed values are only good within one."""
    if "scope" in value.attrs:
        return True
    if not isinstance(value, Instruction):
        return False
    is_borrow = value.opcode is op.BEGIN_BORROW or (value.opcode is op.LOAD and "borrow" in value.attrs)
    return is_borrow and ownership_of(value) is Ownership.GUARANTEED


def roles_of(instruction: Instruction) -> list[Role]:
    """One for each operand."""
    opcode, count = instruction.opcode, len(instruction.operands)
    if "uses" in instruction.attrs:
        roles = [_ROLES.get(word, Role.UNKNOWN) for word in str(instruction.attrs["uses"]).split()]
    elif opcode in (op.TUPLE, op.STRUCT):
        roles = [Role.FORWARD] * count
    elif opcode is op.PARTIAL_APPLY:
        roles = [Role.USE] + [Role.CONSUME] * (count - 1)
    elif opcode in op.CALLS and (signature := callee_signature(instruction)):
        roles = [Role.USE] + [Role.CONSUME if p.convention == "owned" else Role.USE for p in signature.parameters]
    elif opcode is op.LOAD and "borrow" in instruction.attrs:
        roles = [Role.BORROW]
    else:
        roles = [_FIRST_OPERAND.get(opcode, Role.USE)]
    return roles[:count] + [Role.USE] * (count - len(roles))


def uses_by(instruction: Instruction) -> Iterator[Use]:
    for value, role in zip(instruction.operands, roles_of(instruction), strict=True):
        yield Use(value, instruction, role)
    for block, passed in instruction.successors:
        for phi, value in zip(block.arguments, passed, strict=False):
            yield Use(value, instruction, _role_on_edge(phi), phi)


def _role_on_edge(phi: Argument) -> Role:
    """To pass a borrow to an argument that is a scope is to end it, and go on under the new name: a reborrow."""
    kind = ownership_of(phi)
    if kind is Ownership.GUARANTEED:
        return Role.END if is_scope(phi) else Role.PROJECT
    return Role.CONSUME if kind is Ownership.OWNED else Role.USE


def uses_of(value: Value) -> list[Use]:
    users = [user for user in value.users if isinstance(user, Instruction)]
    return [use for user in users for use in uses_by(user) if use.value is value]


def results_of(use: Use) -> list[Value]:
    """What the user gives. A terminator gives each block that it leads to a `payload`."""
    if use.phi:
        return [use.phi]
    pads = [edge.block.pad for edge in use.user.successors]
    return [pad for pad in pads if pad and pad.opcode is op.PAYLOAD] or list(use.user.results or [use.user])


def is_dependent(value: Value) -> bool:
    """Whether a result is good only while the operand that it comes from is."""
    return isinstance(value.type, Address) or ownership_of(value) is Ownership.GUARANTEED


def yielded_with(scope: Value) -> list[Value]:
    """What a coroutine lends, until the scope that comes with it ends."""
    if not isinstance(scope, Result):
        return []
    others = [result for result in scope.instruction.results if result is not scope]
    return [result for result in others if ownership_of(result) is Ownership.GUARANTEED]
