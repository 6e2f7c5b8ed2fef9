"""The lifetime frontier

A value is defined in `"entry"` and used in the set of blocks `users`. `successors` maps each block to those that it
leads to. Return the places where the value dies, as a set. A block's name means that it dies inside that block, because
nothing after the block needs it. A pair of names means that it dies on that edge, because the value is still needed
along another edge out of the same block.
"""

import random

from compilerlab.analysis import Lifetime
from compilerlab.grading import attempt, expect, samples

LESSON, MINUTES, POINTS = 4, 45, 4
FORBIDDEN = ["analysis"]
STARTER = "def lifetime_frontier(successors, users):\n    raise NotImplementedError"
HINTS = [
    "First find the blocks at whose top the value is live, by walking backwards from the users.",
    "A use in a loop keeps it live all round the loop.",
]


def _sample(rng, size):
    return samples.random_cfg(rng, size, ("call @use(%v)",), "%v = retain %x")


VISIBLE = [_sample(random.Random(size), size) for size in (3, 4, 5, 6, 7)]


def judge(answer, function):
    lifetime, right = Lifetime(function.entry.start), set()
    for block in lifetime.blocks:
        dead = [target for target in block.successors if target not in lifetime.live_in]
        right |= {block.name} if dead == block.successors else {(block.name, target.name) for target in dead}
    users = {user.block.name for user in lifetime.users}
    expect(right, set(attempt(answer, samples.successors_of(function), users)))


# Private
SOLUTION = """
def lifetime_frontier(successors, users):
    live = set(users)
    for _ in successors:
        live |= {block for block in successors if live & set(successors[block])}
    found = set()
    for block in live | {"entry"}:
        dead = [target for target in successors[block] if target not in live]
        found |= {block} if dead == successors[block] else {(block, target) for target in dead}
    return found
"""
WRONG = [
    SOLUTION.replace("for _ in successors", "for _ in []"),
    SOLUTION.replace("{(block, target) for target in dead}", "set()"),
]


def hidden(rng):
    return [_sample(rng, rng.randint(5, 11)) for _ in range(10)]
