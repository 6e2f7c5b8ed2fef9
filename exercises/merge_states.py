"""Merge two paths

Where two paths of the top-down walk join, each brings a triple: its state, the set of retains that began it, and whether it is
known safe. Return the triple after the join. If either is `"idle"`, the pair cannot hold on every path, so the result is
`("idle", set(), False)`.
"""

from compilerlab.grading import attempt, expect
from compilerlab.passes.arc.states import TOP_DOWN, Sequence, merge

LESSON, MINUTES, POINTS = 10, 15, 2
FORBIDDEN = ["passes"]
STARTER = "def merge_states(a, b):\n    raise NotImplementedError"
HINTS = ["A danger on either path is a danger. A promise must hold on both."]
VISIBLE = [
    (("retained", {1}, False), ("used", {1}, False)),
    (("at risk", {1}, True), ("retained", {2}, False)),
    (("used", {1}, True), ("idle", set(), False)),
]


def judge(answer, case):
    merged = merge(TOP_DOWN, *(Sequence(state, tuple(calls), known_safe=safe) for state, calls, safe in case))
    right = (
        ("idle", set(), False)
        if "idle" in (case[0][0], case[1][0])
        else (merged.state, set(merged.calls), merged.known_safe)
    )
    expect(right, tuple(attempt(answer, *((state, set(calls), safe) for state, calls, safe in case))))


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

    return [(path(), path()) for _ in range(8)]
