"""How often a call runs: again and again, or only when something has gone wrong."""

from compilerlab.analysis.loops import irreducible_regions, natural_loops
from compilerlab.analysis.orders import postorder, retreating_edges
from compilerlab.ir.functions import Block, Function


def looping_blocks(function: Function) -> set[Block]:
    if not retreating_edges(function):
        return set()
    cycles = [*(loop.blocks for loop in natural_loops(function)), *irreducible_regions(function)]
    return {block for cycle in cycles for block in cycle}


def exceptional_blocks(function: Function) -> set[Block]:
    """Those that no path reaches but by way of an exception."""
    ordinary = postorder([function.entry], lambda block: [each for each in block.successors if not each.pad])
    return set(function.blocks).difference(ordinary)
