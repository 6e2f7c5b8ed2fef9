"""Regions: stretches of code that every path enters by one kind of call and leaves by another.

If every way in is a retain of an object, and every way out a release of it, then deleting them all lowers
its count by one inside the region and changes nothing outside. That holds for loops and for any shape of
graph, with no paths to count. The smallest such region is found by flooding out from one call.
"""

from collections.abc import Callable
from typing import NamedTuple

from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.tracing import Sentence

MAX_REGION = 5000  # Instructions. It bounds the time spent on one call.


class Region(NamedTuple):
    entries: list[Instruction]
    exits: list[Instruction]
    inside: list[Instruction]


def following(instruction: Instruction) -> list[Instruction]:
    return (
        [instruction.next]
        if instruction.next
        else [first for block in instruction.block.successors if (first := block.instructions.first)]
    )


def flood(
    start: Instruction, root: Value, opens: Callable[[Instruction], bool], closes: Callable[[Instruction], bool]
) -> Region | Sentence:
    """The region that `start` opens, or why there is none. It is kept as the instructions that start inside it."""
    reached = dict.fromkeys(following(start))
    pending, above = list(reached), dict[Instruction, None]()
    while pending:
        instruction = pending.pop()
        if len(reached) > MAX_REGION:
            return Sentence("its partner is not within {:,} instructions", MAX_REGION)
        if instruction.is_terminator and not instruction.successors and instruction.opcode is not op.UNREACHABLE:
            return Sentence("a path gets to {:at} without meeting a partner for {:v}", instruction, root)
        block, neighbours = instruction.block, [] if closes(instruction) else following(instruction)
        if not instruction.prev and (block is block.function.entry or root in block.arguments):
            return Sentence("a path from the top of {} joins it without having had a partner for {:v}", block, root)
        for earlier in [instruction.prev] if instruction.prev else block.branches:
            above[earlier] = None
            if earlier is root and not opens(earlier):
                return Sentence("a path from {:at} joins it without having had a partner", earlier)
            neighbours += following(earlier) if opens(earlier) else [earlier, *following(earlier)]
        for neighbour in neighbours:
            if neighbour not in reached:
                reached[neighbour] = None
                pending.append(neighbour)
    if root in reached:
        return Sentence("it would reach round a loop to where {:v} is made again", root)
    entries, exits = [i for i in above if i not in reached], [i for i in reached if closes(i) and i not in above]
    if start not in entries or not exits:
        return Sentence("it has no partner of its own")
    return Region(entries, exits, [instruction for instruction in reached if instruction not in exits])
