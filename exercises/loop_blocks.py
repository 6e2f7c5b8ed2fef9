"""The blocks of a loop

`successors` maps each block's name to the list of names that it leads to, and the edge from `source` to `header` is a back edge.
Return the set of names of the blocks in that edge's natural loop. The source may be the header itself.
"""

from typing import NamedTuple

from compilerlab.analysis import Dominators
from compilerlab.grading import attempt, expect, samples

LESSON, MINUTES, POINTS = 14, 15, 2
FORBIDDEN = ["analysis", "networkx"]
STARTER = "def loop_blocks(successors, source, header):\n    raise NotImplementedError"
HINTS = ["Search backwards from the source.", "Put the header in your set first, and the search will not go past it."]


class Case(NamedTuple):
    successors: dict
    source: str
    header: str
    right: set

    def __str__(self):
        return f"successors = {self.successors}\nsource = {self.source!r}\nheader = {self.header!r}"


VISIBLE = [
    Case({"entry": ["a"], "a": ["b", "c"], "b": ["c"], "c": ["d", "a"], "d": []}, "c", "a", {"a", "b", "c"}),
    Case(
        {"entry": ["a", "f"], "a": ["b", "f"], "b": ["c", "f"], "c": ["d", "c"], "d": ["e", "a"], "e": ["a"], "f": []},
        "d",
        "a",
        {"a", "b", "c", "d"},
    ),
    Case({"entry": ["spin"], "spin": ["spin", "test"], "test": ["spin", "end"], "end": []}, "spin", "spin", {"spin"}),
]


def judge(answer, case):
    successors = {block: list(targets) for block, targets in case.successors.items()}
    expect(case.right, set(attempt(answer, successors, case.source, case.header)))


# Private
SOLUTION = """
def loop_blocks(successors, source, header):
    inside, todo = {header}, [source]
    while todo:
        block = todo.pop()
        if block not in inside:
            inside.add(block)
            todo += [other for other in successors if block in successors[other]]
    return inside
"""
WRONG = [
    SOLUTION.replace("{header}", "set()"),
    SOLUTION.replace("[other for other in successors if block in successors[other]]", "successors[block]"),
]


def _loop(successors, source, header):
    inside = {source} - {header}
    for _ in successors:
        inside |= {block for block, targets in successors.items() if inside & set(targets)} - {header}
    return inside | {header}


def _sample(rng, size, least):
    """A back edge whose loop has at least so many blocks."""
    while True:
        graph = samples.random_cfg(rng, size)
        tree = Dominators(graph)
        for source in graph.blocks:
            for header in source.successors:
                given = samples.successors_of(graph), source.name, header.name
                if tree.dominates(header, source) and len(_loop(*given)) >= least:
                    return Case(*given, _loop(*given))


def hidden(rng):
    return [_sample(rng, rng.randint(7, 11), rng.randint(3, 5)) for _ in range(8)]
