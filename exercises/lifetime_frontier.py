"""The lifetime frontier

A value is defined in `"entry"`, and used in the blocks of the set `users`, which is not empty. `successors` maps each block's name to the list of names
that it leads to, and nothing leads to `"entry"`. Return the places where the value dies, as a set that holds:

- a block's name, if the value dies inside it: it is defined or live there, but is live in none of the block's successors;
- a pair of names, if it dies on that edge: it is not live in the target, but is live in another successor of the source.
"""

import random

from compilerlab.analysis import Lifetime
from compilerlab.grading import attempt, expect, samples

LESSON, MINUTES, POINTS = 4, 45, 4
FORBIDDEN = ["analysis", "networkx"]
STARTER = "def lifetime_frontier(successors, users):\n    raise NotImplementedError"
HINTS = [
    "First find the blocks at whose top the value is live, by walking backwards from the users.",
    "A use in a loop keeps it live all round the loop.",
]


def _sample(rng, size):
    while True:
        graph = samples.random_cfg(rng, size, ("call @use(%v)",), "%v = alloc_object<Node>")
        if graph.entry.start.users and any(Lifetime(graph.entry.start).frontier()):
            return graph


VISIBLE = [_sample(random.Random(size), size) for size in (3, 4, 5, 6, 7)]


def judge(answer, function):
    lifetime, right = Lifetime(function.entry.start), set()
    for block in lifetime.blocks:
        dead = [target for target in block.successors if target not in lifetime.live_in]
        right |= {block.name} if dead == block.successors else {(block.name, target.name) for target in dead}
    users = {user.block.name for user in lifetime.users}
    given = f"With `successors` = {samples.successors_of(function)} and `users` = {users}, the result"
    expect(right, set(attempt(answer, samples.successors_of(function), users)), given)


# Private
SOLUTION = """
def lifetime_frontier(successors, users):
    live = set(users)
    for _ in successors:
        live |= {block for block in successors if live & set(successors[block])}
    found = set()
    for block in live:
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
