"""Who uses a value, seen as LLVM sees it: a value passed along an edge is used by the block's argument."""

from collections.abc import Iterator
from typing import NamedTuple, TypeGuard

from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction, is_debug
from compilerlab.ir.opcodes import Opcode
from compilerlab.ir.values import Argument, Value


class Use(NamedTuple):
    user: Value
    operand: int | None  # Which of the user's operands the value is, if it is one.


def uses(value: Value) -> Iterator[Use]:
    """Every use. Debug records are none: `-g` must not change what a pass decides."""
    for user in value.users:
        if is_debug(user):
            continue
        for index, operand in enumerate(user.operands):
            if operand is value:
                yield Use(user, index)
        if isinstance(user, Instruction) and (user.bundles or user.successors):
            yield from (Use(user, None) for bundle in user.bundles for held in bundle.values if held is value)
            for block, passed in user.successors:
                pairs = zip(block.arguments, passed, strict=False)
                yield from (Use(argument, None) for argument, given in pairs if given is value)


def is_unused(value: Value) -> bool:
    return not value.users or all(map(is_debug, value.users))


def is_a(value: Value | None, *opcodes: Opcode) -> TypeGuard[Instruction]:
    return isinstance(value, Instruction) and value.opcode in opcodes


def is_phi(value: Value) -> TypeGuard[Argument]:
    """Whether the value is an argument of a block other than the entry."""
    return isinstance(value, Argument) and not value.is_parameter


def is_parameter(value: Value) -> TypeGuard[Argument]:
    return isinstance(value, Argument) and value.is_parameter


def next_real(instruction: Instruction) -> Instruction | None:
    """The next instruction that is not a debug record."""
    following = instruction.next
    while following and following.opcode is op.DEBUG:
        following = following.next
    return following
