"""Dominators

`successors` maps each block's name to the names that it leads to. The first block is `"entry"`, and all are reachable.
Return a dict that gives each block the set of its dominators, itself included.
"""

import random

from compilerlab.analysis import Dominators
from compilerlab.grading import attempt, expect, samples

LESSON, MINUTES, POINTS = 4, 30, 4
FORBIDDEN = ["analysis"]
STARTER = "def dominators(successors):\n    raise NotImplementedError"
HINTS = [
    "A block's dominators are itself, and those that all its predecessors share.",
    "Start by giving every block but the entry all blocks, and repeat until nothing changes.",
]
VISIBLE = [samples.random_cfg(random.Random(size), size) for size in (3, 4, 5, 6, 7)]


def judge(answer, function):
    tree, found = Dominators(function), attempt(answer, samples.successors_of(function))
    for block in function.blocks:
        right = {other.name for other in function.blocks if tree.dominates(other, block)}
        expect(right, set(found.get(block.name, ())), f"The set for `{block}`")


# Private
SOLUTION = """
def dominators(successors):
    found = {block: set(successors) for block in successors} | {"entry": {"entry"}}
    for _ in range(len(successors)):
        for block in list(successors)[1:]:
            found[block] = {block} | set.intersection(*(found[p] for p in successors if block in successors[p]))
    return found
"""
WRONG = [SOLUTION.replace("intersection", "union"), SOLUTION.replace("set(successors)", "set()")]


def hidden(rng):
    return [samples.random_cfg(rng, rng.randint(5, 12)) for _ in range(10)]
