"""Regions: stretches of code that every path enters by one kind of call and leaves by another.

If every way in is a retain of an object, and every way out a release of it, then deleting them all lowers
its count by one inside the region and changes nothing outside. That holds for loops and for any shape of
graph, with no paths to count. The smallest such region is found by flooding out from one call: down until
a closing call stops the flood, and up until an opening one does.
"""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction, is_debug
from compilerlab.ir.values import Value
from compilerlab.passes.arc_plus.events import NoPartner, Obstacle, OpenEntrance, OpenExit, TooLarge

# Both count instructions, and bound the time that is spent on one call.
MAX_REGION = 5000
MAX_LOOK_BACK = 50

Test = Callable[[Instruction], bool]


class Region(NamedTuple):
    entries: list[Instruction]
    exits: list[Instruction]
    inside: list[Instruction]


def following(instruction: Instruction) -> list[Instruction]:
    """The instructions that can run next."""
    if instruction.next:
        return [instruction.next]
    return [first for block in instruction.block.successors if (first := block.instructions.first)]


def preceding(instruction: Instruction) -> list[Instruction]:
    return [instruction.prev] if instruction.prev else list(instruction.block.branches)


def just_before(instruction: Instruction) -> Iterator[Instruction]:
    """The instructions that have run last, latest first, for as far back as there is only one way to come."""
    budget = MAX_LOOK_BACK
    while budget and len(earlier := preceding(instruction)) == 1:
        (instruction,) = earlier
        if not is_debug(instruction):  # `-g` must not change what a pass decides.
            budget -= 1
            yield instruction


def flood(start: Instruction, root: Value, opens: Test, closes: Test) -> Region | Obstacle:
    """The region that `start` opens, or why there is none."""
    reached: dict[Instruction, None] = {}  # The instructions that start inside the region, as an ordered set.
    above: dict[Instruction, None] = {}  # Those that end inside it.
    pending = deque(following(start))
    while pending:
        instruction = pending.popleft()
        if instruction in reached:
            continue
        reached[instruction] = None
        if len(reached) > MAX_REGION:
            return TooLarge(MAX_REGION)
        if instruction.is_terminator and not instruction.successors and instruction.opcode is not op.UNREACHABLE:
            return OpenExit(instruction)
        # A path that comes from where the object gets its name has had no chance to open the region.
        block = instruction.block
        if not instruction.prev and (block is block.function.entry or root in block.arguments):
            return OpenEntrance(block)
        if not closes(instruction):
            pending += following(instruction)
        for earlier in preceding(instruction):
            if earlier in above:
                continue
            above[earlier] = None
            pending += following(earlier)
            if opens(earlier):
                continue
            if earlier is root:
                return OpenEntrance(earlier)
            pending.append(earlier)
    entries = [instruction for instruction in above if instruction not in reached]
    exits = [instruction for instruction in reached if instruction not in above and closes(instruction)]
    if root in reached or start not in entries or not exits:
        return NoPartner()
    return Region(entries, exits, [i for i in reached if i in above or not closes(i)])
