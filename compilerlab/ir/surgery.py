"""Edits that change the shape of a CFG."""

from collections.abc import Collection, Sequence

from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.builder import Builder
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.ownership import stated_ownership
from compilerlab.ir.types import Type, is_named
from compilerlab.ir.values import NO_ATTRIBUTES, Argument, Literal, Value, literal


def builder_like(model: Instruction, place: Block | Instruction) -> Builder:
    """One whose instructions have another instruction's place in the source."""
    builder = Builder(place)
    builder.location = model.location
    builder.stamp = {key: value for key, value in model.attrs.items() if key == "debug_loc"}
    return builder


def jump_like(model: Instruction, place: Block | Instruction, edge: Edge) -> Instruction:
    return builder_like(model, place).emit(op.BR, to=[edge])


def as_type(value: Value, type: Type, place: Block | Instruction) -> Value:
    """A `ptr` may be passed for any reference or address, and the other way round. Its users need the exact type."""
    if value.type == type or is_named(type):
        return value
    if isinstance(value, Literal):
        return literal(value.value, type)
    return Builder(place).emit(op.CAST, value, type=type, name="cast")


def argument_like(value: Value) -> Argument:
    """A block argument that can stand for a value."""
    stated = stated_ownership(value.attrs)
    return Argument(value.type, value.name, {stated.value: True} if stated else NO_ATTRIBUTES)


def retarget(terminator: Instruction, index: int, edge: Edge) -> None:
    edges = terminator.successors
    terminator.update(successors=(*edges[:index], edge, *edges[index + 1 :]))


def split_edge(terminator: Instruction, index: int, name: str = "edge") -> Block:
    """Put a new block on one of a terminator's edges, so that code can go on that edge alone."""
    source, (target, passed) = terminator.block, terminator.successors[index]
    pad = target.pad
    if pad and pad.opcode is not op.LANDING_PAD:
        raise Error(
            f"the edge to `{target}` cannot be split: unwinding must lead straight to its funclet", pad.location
        )
    middle = source.function.add_block(name, before=source.next)
    if pad:  # Unwinding must land on a pad, so the new block needs one of its own.
        target, passed = handler_body(target), (*passed, Cloner().clone_instruction(pad, middle))
    jump_like(terminator, middle, Edge(target, passed))
    retarget(terminator, index, Edge(middle))
    if pad and not pad.block.branches:
        pad.block.erase()
    return middle


def start_of_edge(terminator: Instruction, index: int) -> Instruction:
    """The instruction to insert before, for code that must run on one edge and no other."""
    target = terminator.successors[index].block
    if len(target.predecessors) > 1:
        target = split_edge(terminator, index)
    return target.start


def places_after(call: Instruction) -> list[Instruction]:
    """An `invoke` has two. An edge that shares its target gets a block, or other paths would run the code too."""
    if call.next:
        return [call.next]
    return [start_of_edge(call, 0), start_of_edge(call, 1)]


def handler_body(handler: Block) -> Block:
    """What follows a landing pad, as a block that can be jumped to with the handler's arguments and an error."""
    pad = handler.pad
    assert pad
    body, values = split_after(pad, f"{handler.name}.body"), (*handler.arguments, pad)
    for value in values:
        value.replace_uses(body.add_argument(argument_like(value)))
    jump_like(pad, handler, Edge(body, values))
    return body


def merge_into_predecessor(block: Block) -> None:
    """Join a block to the only one that leads to it, which must end in a plain `br`."""
    (branch,) = block.branches
    branch.erase()
    for argument, value in zip(block.arguments, branch.successors[0].arguments, strict=True):
        argument.replace_uses(as_type(value, argument.type, branch.block))
    for instruction in block.instructions:
        branch.block.insert(instruction)
    block.erase()


def split_after(instruction: Instruction, name: str) -> Block:
    """Move all that follows an instruction into a new block. The old one is left without a terminator."""
    block = instruction.block
    rest = block.function.add_block(name, before=block.next)
    while instruction.next:
        rest.insert(instruction.next)
    return rest


def erase_together(values: Sequence[Value]) -> None:
    """Erase instructions and block arguments that nothing else needs, though they may use each other."""
    for value in reversed(values):
        value.replace_uses(literal("poison", value.type))
        if isinstance(value, Instruction):
            for result in value.results:
                result.replace_uses(literal("poison", result.type))
            value.erase()
        elif isinstance(value, Argument):
            value.block.remove_argument(value)


def erase_blocks(blocks: Collection[Block]) -> None:
    """Erase blocks that nothing else leads to, though they may lead to each other."""
    erase_together([instruction for block in blocks for instruction in block.instructions])
    for block in blocks:
        for argument in block.arguments:
            argument.replace_uses(literal("poison", argument.type))
        block.erase()
