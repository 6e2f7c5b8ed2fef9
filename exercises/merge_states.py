"""Merge two paths

Where two paths of the top-down walk join, each brings a triple: its state, the set of retains that began it, and whether it is
known safe. An example is `("at risk", {1, 2}, False)`, in which the retains are numbers. Return the triple after the join. If
either state is `"idle"`, that is `("idle", set(), False)`.

Each case is tried both ways round, and with an idle path in place of each of its two.
"""

from copy import deepcopy

from compilerlab.grading import attempt, expect
from compilerlab.passes.arc.states import TOP_DOWN, Sequence, merge

LESSON, MINUTES, POINTS = 10, 15, 2
FORBIDDEN = ["passes"]
STARTER = "def merge_states(a, b):\n    raise NotImplementedError"
HINTS = ["A danger on either path is a danger. A promise must hold on both."]
VISIBLE = [
    (("retained", {1}, False), ("used", {1}, False)),
    (("at risk", {1}, True), ("retained", {2}, False)),
    (("used", {1}, True), ("at risk", {1, 2}, True)),
]
_IDLE = ("idle", set(), False)


def judge(answer, paths):
    merged = merge(TOP_DOWN, *(Sequence(state, tuple(calls), known_safe=safe) for state, calls, safe in paths))
    for a, b in (paths, paths[::-1], (paths[0], _IDLE), (_IDLE, paths[1])):
        right = _IDLE if _IDLE in (a, b) else (merged.state, set(merged.calls), merged.known_safe)
        expect(right, tuple(attempt(answer, deepcopy(a), deepcopy(b))), f"The merge of {a} and {b}")


# Private
SOLUTION = """
def merge_states(a, b):
    if "idle" in (a[0], b[0]):
        return "idle", set(), False
    return max(a[0], b[0], key=["retained", "at risk", "used"].index), a[1] | b[1], a[2] and b[2]
"""
WRONG = [SOLUTION.replace("max", "min"), SOLUTION.replace("a[2] and b[2]", "a[2] or b[2]")]


def hidden(rng):
    def path():
        return rng.choice(["retained", "at risk", "used"]), set(rng.sample(range(4), 2)), rng.random() < 0.6

    pairs = [(path(), path()) for _ in range(20)]
    return [(a, b) for a, b in pairs if a[1] != b[1]][:8]
