"""An ownership verifier

An owned value is defined at the top of `"entry"`. `successors` maps each block's name to the list of names that it leads to.
Nothing leads to `"entry"`, and a block that leads nowhere returns. `events` maps each block's name to the list of what the block
does to the value, in order: each is `"use"` or `"consume"`.

Return the set of all faults that happen on some path, each as a pair of its kind and a block's name:

- `("too late", block)` if the block may use or consume the value when it has been consumed already;
- `("leak", block)` if the block may return with the value never consumed.

A path carries on after a fault, and a value that has been consumed stays so.
"""

from typing import NamedTuple

from compilerlab.grading import attempt, expect, samples

LESSON, MINUTES, POINTS = 18, 25, 3
FORBIDDEN = ["analysis", "networkx"]
STARTER = "def ownership_faults(successors, events):\n    raise NotImplementedError"
HINTS = [
    "Search from the entry, but through pairs of a block and whether the value is alive at its top.",
    "A block may have to be visited twice, once in each state. Put the pair in your set of what has been seen.",
]


class Case(NamedTuple):
    successors: dict
    events: dict
    right: set

    def __str__(self):
        return f"successors = {self.successors}\nevents = {self.events}"


VISIBLE = [
    Case({"entry": ["a", "b"], "a": [], "b": []}, {"entry": ["use"], "a": ["consume"], "b": []}, {("leak", "b")}),
    Case(
        {"entry": ["a", "b"], "a": ["b"], "b": []},
        {"entry": [], "a": ["consume"], "b": ["use"]},
        {("leak", "b"), ("too late", "b")},
    ),
    Case(
        {"entry": ["loop"], "loop": ["loop", "end"], "end": []},
        {"entry": [], "loop": ["consume"], "end": []},
        {("too late", "loop")},
    ),
    Case(
        {"entry": ["a"], "a": ["b"], "b": []},
        {"entry": ["consume", "use"], "a": [], "b": ["use"]},
        {("too late", "entry"), ("too late", "b")},
    ),
]


def judge(answer, case):
    successors, events = ({block: list(items) for block, items in table.items()} for table in case[:2])
    expect(case.right, set(attempt(answer, successors, events)))


# Private
SOLUTION = """
def ownership_faults(successors, events):
    faults, seen, todo = set(), set(), [("entry", True)]
    while todo:
        block, is_alive = state = todo.pop()
        if state not in seen:
            seen.add(state)
            for event in events[block]:
                if not is_alive:
                    faults.add(("too late", block))
                is_alive = is_alive and event == "use"
            if is_alive and not successors[block]:
                faults.add(("leak", block))
            todo += [(target, is_alive) for target in successors[block]]
    return faults
"""
WRONG = [
    SOLUTION.replace("state not in", "block not in").replace("add(state)", "add(block)"),
    SOLUTION.replace("is_alive and event", "event"),
    SOLUTION.replace(" and not successors[block]", ""),
]


def _faults(successors, events):
    alive, consumed = {"entry"}, set()  # The blocks at whose top it may be so.
    for _ in range(2 * len(successors)):
        for block, targets in successors.items():
            if block in alive:
                (consumed if "consume" in events[block] else alive).update(targets)
            if block in consumed:
                consumed.update(targets)
    late = {block for block, done in events.items() if (done and block in consumed) or "consume" in done[:-1]}
    leaks = {block for block in alive if not successors[block] and "consume" not in events[block]}
    return {("too late", block) for block in late} | {("leak", block) for block in leaks}


def _sample(rng, size):
    """A graph with both kinds of fault."""
    choices = [[], [], ["use"], ["use"], ["consume"], ["use", "consume"], ["consume", "use"], ["consume", "consume"]]
    while True:
        successors = samples.successors_of(samples.random_cfg(rng, size))
        events = {block: rng.choice(choices) for block in successors}
        right = _faults(successors, events)
        if len({kind for kind, _ in right}) == 2:
            return Case(successors, events, right)


def hidden(rng):
    return [_sample(rng, rng.randint(6, 10)) for _ in range(8)]
