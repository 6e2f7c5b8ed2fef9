"""The CFG as the two walks see it: without the edges that close loops, and with its paths counted.

With those edges gone each block is visited once, after all of its neighbours on one side, and no fixed
point is needed. The counts are how balance is checked: a set of retains matches a set of releases if
as many paths run through the one as through the other.
"""

from collections.abc import Iterable

from compilerlab.analysis.orders import depth_first, postorder
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.tracing import CfgEdge

# LLVM counts in 32 bits, and keeps the highest number to mean "too many".
OVERFLOW = 2**32 - 1

Neighbours = dict[Block, list[Block]]


class Paths:
    def __init__(self, function: Function) -> None:
        self.above: Neighbours = {block: [] for block in function.blocks}  # Predecessors, less back edges.
        self.below: Neighbours = {block: [] for block in function.blocks}  # Successors, likewise.
        self.back_edges: list[CfgEdge] = []
        open_blocks, finished = {function.entry}, dict[Block, None]()
        for block, target in depth_first([function.entry], lambda block: block.successors):
            if target is None:
                open_blocks.remove(block)
                finished[block] = None
            elif target in open_blocks:
                self.back_edges.append((block, target))
            else:
                self.below[block].append(target)
                self.above[target].append(block)
                if target not in finished:
                    open_blocks.add(target)
        # The end of a loop's body counts as an exit now, and so does each unreachable block.
        exits = [block for block in function.blocks if not self.below[block]]
        self.downwards = list(reversed(finished))
        self.upwards = postorder(exits, self.above.__getitem__)[::-1]
        self.from_entry = _count(self.downwards, self.above)
        self.to_exit = _count(self.upwards, self.below)
        # The paths from the entry to an exit that pass through each block.
        self.through = {
            block: min(self.from_entry.get(block, 0) * out, OVERFLOW) for block, out in self.to_exit.items()
        }

    def through_all(self, places: Iterable[Instruction]) -> int:
        """The paths through each of these, summed as LLVM does, in 32 bits."""
        total = 0
        for place in places:
            total += self.through[place.block]
        return total % 2**32


def _count(order: Iterable[Block], neighbours: Neighbours) -> dict[Block, int]:
    counts: dict[Block, int] = {}
    for block in order:
        if neighbours[block]:
            counts[block] = min(sum(counts[other] for other in neighbours[block]), OVERFLOW)
        else:
            counts[block] = 1
    return counts
