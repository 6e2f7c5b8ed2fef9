"""Dominators, as dataflow

`successors` maps each block's name to the list of names that it leads to. The first block is `"entry"`, nothing leads to it,
and all blocks are reachable. Return a dict that gives each block the set of its dominators, itself included.

Solve it as a *must* analysis, with a loop of your own that goes round until nothing changes.
"""

import random

from compilerlab.analysis import Dominators
from compilerlab.grading import attempt, expect, samples

LESSON, MINUTES, POINTS = 4, 30, 4
FORBIDDEN = ["analysis", "networkx"]
STARTER = "def dominators(successors):\n    raise NotImplementedError"
HINTS = [
    "A block's dominators are itself, and those that all its predecessors share.",
    "Start by giving every block but the entry all blocks, and repeat until nothing changes.",
]


def _sample(rng, size):
    """A graph in which some block has a dominator besides itself and the entry."""
    while True:
        graph = samples.random_cfg(rng, size)
        if set(Dominators(graph).parent.values()) - {graph.entry, None}:
            return graph


VISIBLE = [_sample(random.Random(size), size) for size in (3, 4, 5, 6, 7)]


def judge(answer, function):
    tree, found = Dominators(function), attempt(answer, samples.successors_of(function))
    for block in function.blocks:
        right = {other.name for other in function.blocks if tree.dominates(other, block)}
        expect(right, set(found.get(block.name, ())), f"For {samples.successors_of(function)}, the set for `{block}`")


# Private
SOLUTION = """
def dominators(successors):
    found, before = {block: set(successors) for block in successors}, None
    while found != before:
        before = dict(found)
        for block in successors:
            arriving = [found[source] for source in successors if block in successors[source]]
            found[block] = {block} | (set.intersection(*arriving) if arriving else set())
    return found
"""
WRONG = [
    SOLUTION.replace("intersection", "union"),
    SOLUTION.replace("set(successors)", "set()"),
    SOLUTION.replace("while found != before", "if found"),
    "def dominators(successors):\n    return {block: {block, 'entry'} for block in successors}",
]


def hidden(rng):
    return [_sample(rng, rng.randint(5, 12)) for _ in range(10)]
