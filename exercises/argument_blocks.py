"""Where the arguments go

`frontiers` maps each block's name to its dominance frontier, a set of names. `stores` is the set of blocks that store to a slot.
Return the set of blocks that need an argument for it: the iterated dominance frontier. Take no account of liveness.
"""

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
    right: set

    def __str__(self):
        return f"frontiers = {self.frontiers}\nstores = {self.stores}"


VISIBLE = [
    Case({"entry": set(), "a": {"c"}, "b": {"b"}, "c": set()}, {"entry", "a"}, {"c"}),
    Case(
        {"entry": set(), "a": {"b", "e"}, "b": {"e"}, "c": {"d", "e"}, "d": {"b"}, "e": set()},
        {"entry", "c", "e"},
        {"b", "d", "e"},
    ),
    Case(
        {"entry": set(), "a": {"a", "d"}, "b": {"d", "f"}, "c": {"f"}, "d": {"f"}, "e": {"a"}, "f": {"d"}},
        {"entry", "a", "c"},
        {"a", "d", "f"},
    ),
]


def judge(answer, case):
    named = {block: set(frontier) for block, frontier in case.frontiers.items()}
    expect(case.right, set(attempt(answer, named, set(case.stores))))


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


def _sample(rng):
    while True:
        graph = samples.random_cfg(rng, rng.randint(8, 12))
        named = {block.name: {other.name for other in frontier} for block, frontier in frontiers(graph).items()}
        stores, right = {"entry", *rng.sample(sorted(named), 2)}, set()
        for _ in named:
            right = right.union(*(named[block] for block in right | stores))
        if len(right) >= 3:
            return Case(named, stores, right)


def hidden(rng):
    return [_sample(rng) for _ in range(8)]
