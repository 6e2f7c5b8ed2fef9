"""Where the arguments go

`frontiers` maps each block's name to its dominance frontier, a set of names. `stores` is the set of blocks that store to a slot.
Return the set of blocks that need an argument for it: the iterated dominance frontier. Take no account of liveness.
"""

import random
from typing import NamedTuple

from compilerlab.analysis import frontiers
from compilerlab.grading import attempt, expect, samples

LESSON, MINUTES, POINTS = 15, 10, 2
FORBIDDEN = ["analysis", "passes", "networkx"]
STARTER = "def argument_blocks(frontiers, stores):\n    raise NotImplementedError"
HINTS = [
    "A block that gets an argument counts as a block that stores.",
    "A block that stores may need an argument too.",
]


class Case(NamedTuple):
    frontiers: dict
    stores: set

    def right(self):
        found = set()
        for _ in self.frontiers:
            found = found.union(*(self.frontiers[block] for block in found | self.stores))
        return found


def _sample(rng, size, least):
    while True:
        graph = samples.random_cfg(rng, size)
        named = {block.name: {other.name for other in frontier} for block, frontier in frontiers(graph).items()}
        case = Case(named, {"entry", *rng.sample(sorted(named), 2)})
        if len(case.right()) >= least:
            return case


VISIBLE = [_sample(random.Random(size), size, least) for size, least in ((4, 1), (6, 2), (8, 3))]


def judge(answer, case):
    named = {block: set(frontier) for block, frontier in case.frontiers.items()}
    expect(case.right(), set(attempt(answer, named, set(case.stores))))


# Private
SOLUTION = """
def argument_blocks(frontiers, stores):
    found, todo = set(), list(stores)
    while todo:
        new = frontiers[todo.pop()] - found
        found |= new
        todo += new
    return found
"""
WRONG = [SOLUTION.replace("todo += new", "pass"), SOLUTION.replace("- found", "- found - stores")]


def hidden(rng):
    return [_sample(rng, rng.randint(8, 12), 3) for _ in range(8)]
