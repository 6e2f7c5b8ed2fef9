"""Find the critical edges

`successors` maps each block's name to the list of names that it leads to, as in `{"entry": ["a", "b"], "a": ["b"], "b": []}`.
Return the set of critical edges, as pairs of names: here `{("entry", "b")}`.
"""

import random

from compilerlab.analysis import critical_edges
from compilerlab.grading import attempt, expect, samples

LESSON, MINUTES, POINTS = 3, 10, 2
FORBIDDEN = ["analysis", "networkx"]
STARTER = "def critical(successors):\n    raise NotImplementedError"
HINTS = ["Count the edges into each block first."]


def _sample(rng, size):
    while not critical_edges(graph := samples.random_cfg(rng, size)):
        pass
    return graph


VISIBLE = [_sample(random.Random(size), size) for size in (3, 4, 5, 6)]


def judge(answer, function):
    right = {(source.name, target.name) for source, target in critical_edges(function)}
    given = f"For {samples.successors_of(function)}, the result"
    expect(right, set(attempt(answer, samples.successors_of(function))), given)


# Private
SOLUTION = """
def critical(successors):
    targets = [target for listed in successors.values() for target in listed]
    return {(a, b) for a, listed in successors.items() for b in listed if len(listed) > 1 and targets.count(b) > 1}
"""
WRONG = [SOLUTION.replace("len(listed) > 1 and ", ""), SOLUTION.replace(" and targets.count(b) > 1", "")]


def hidden(rng):
    return [_sample(rng, rng.randint(4, 9)) for _ in range(8)]
