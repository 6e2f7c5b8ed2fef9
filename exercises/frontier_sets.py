"""Dominance frontiers

`successors` maps each block's name to the list of names that it leads to. `parent` maps each block's name to that of its
immediate dominator, and `"entry"` to `None`. Return a dict that gives *every* block its dominance frontier, as a set of names.
"""

import random

from compilerlab.analysis import Dominators, frontiers
from compilerlab.grading import attempt, expect, require, samples

LESSON, MINUTES, POINTS = 14, 20, 3
FORBIDDEN = ["analysis", "networkx"]
STARTER = "def frontier_sets(successors, parent):\n    raise NotImplementedError"
HINTS = [
    "Go through the edges, and not through the blocks.",
    "From an edge's source, climb the tree until you come to the immediate dominator of its target.",
]


def _sample(rng, size):
    while not any(frontiers(graph := samples.random_cfg(rng, size)).values()):
        pass
    return graph


VISIBLE = [_sample(random.Random(size), size) for size in (3, 4, 5, 7)]


def judge(answer, function):
    tree = Dominators(function).parent
    parent = {block.name: None if block is function.entry else tree[block].name for block in function.blocks}
    given = f"With `successors` = {samples.successors_of(function)} and `parent` = {parent}"
    found = attempt(answer, samples.successors_of(function), parent)
    for block, frontier in frontiers(function).items():
        require(block.name in found, f"`{block.name}` is missing from your dict.")
        expect({other.name for other in frontier}, found.get(block.name), f"{given}, the frontier of `{block}`")


# Private
SOLUTION = """
def frontier_sets(successors, parent):
    found = {block: set() for block in successors}
    for source in successors:
        for target in successors[source]:
            block = source
            while block != parent[target]:
                found[block].add(target)
                block = parent[block]
    return found
"""
WRONG = [
    SOLUTION.replace("while", "if"),
    SOLUTION.replace("block != parent[target]", "block not in (target, parent[target])"),
]


def hidden(rng):
    return [_sample(rng, rng.randint(6, 12)) for _ in range(8)]
