"""Edits that change the shape of a CFG."""

from collections.abc import Collection, Sequence
from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir.builder import Builder
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.values import Argument, Value, literal


def jump_like(model: Instruction, place: Block | Instruction, edge: Edge) -> Instruction:
    """Add a `br` that has another instruction's place in the source."""
    builder = Builder(place)
    builder.location = model.location
    position: dict[str, Any] = {key: value for key, value in model.attrs.items() if key == "debug_loc"}
    return builder.emit(op.BR, to=[edge], **position)


def retarget(terminator: Instruction, index: int, edge: Edge) -> None:
    edges = terminator.successors
    terminator.update(successors=(*edges[:index], edge, *edges[index + 1 :]))


def split_edge(terminator: Instruction, index: int, name: str = "edge") -> Block:
    """Put a new block on one of a terminator's edges, so that code can go on that edge alone."""
    source = terminator.block
    middle = source.function.add_block(name, before=source.next)
    jump_like(terminator, middle, terminator.successors[index])
    retarget(terminator, index, Edge(middle))
    return middle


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
