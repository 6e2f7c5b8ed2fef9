"""Count the exits

Return how many blocks of a function have no successor.
"""

import random

from compilerlab.grading import attempt, expect, samples

LESSON, MINUTES, POINTS = 3, 5, 1
STARTER = "def exits(function):\n    raise NotImplementedError"
HINTS = ["Look at each block's `successors`."]
VISIBLE = [samples.random_cfg(random.Random(size), size) for size in (2, 4, 6)]


def judge(answer, function):
    expect(sum(not block.successors for block in function.blocks), attempt(answer, function))


# Private
SOLUTION = "def exits(function):\n    return len([b for b in function.blocks if not b.successors])"
WRONG = ["def exits(function):\n    return 0", "def exits(function):\n    return len(function.blocks)"]


def hidden(rng):
    return [samples.random_cfg(rng, 8) for _ in range(10)]
