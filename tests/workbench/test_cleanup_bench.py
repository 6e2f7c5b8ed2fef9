import random
from collections import Counter

import pytest

import compilerlab as cl
from compilerlab.cleanups import State
from compilerlab.runtime import World
from compilerlab.workbench import CleanupBench
from tests.support import STRATEGIES, error_of

STATES = [state.value for state in State]


def random_click(rng, pushed):
    name, always = rng.choice(pushed[-3:] or ["none"]), rng.random() < 0.15
    choices = [
        *[("push", f"c{len(pushed)}", rng.choice(["Active", "Active", "Dormant", "PersistentlyActive"]))] * 3,
        *[("open_scope",), ("branch_out", rng.randint(1, 2), always), ("change_state", name, rng.choice(STATES))] * 2,
        *[("close_scope",), ("forward", name), ("pop", name), ("return_", always), ("throw", always)],
    ]
    return rng.choice(choices)


def owed_on_one_path(clicks, answers):
    """What must be printed. This follows a single run, and knows nothing of joins, flags or fix-ups."""
    printed, scopes, is_owed = [], [[]], {}
    bound_for = None  # The scope whose end a jump is heading for. The clicks until then are on other paths.
    depth = 0

    def leave(scope):
        while len(scopes) > scope:
            printed.extend(name for name in reversed(scopes.pop()) if is_owed[name])

    for method, *arguments in clicks:
        if method == "open_scope":
            depth += 1
        elif method == "close_scope":
            depth -= 1
        if bound_for is not None:
            if depth < bound_for:
                bound_for = None
        elif method == "open_scope":
            scopes.append([])
        elif method == "close_scope":
            leave(depth + 1)
        elif method in ("push", "change_state"):
            is_owed[arguments[0]] = arguments[1].endswith("Active")
            if method == "push":
                scopes[-1].append(arguments[0])
        elif method in ("forward", "pop"):
            assert is_owed[arguments[0]], "this path hands on a duty that it does not have"
            is_owed[arguments[0]] = False
            if method == "pop":
                printed.append(arguments[0])
        elif arguments[-1] or next(answers):
            bound_for = arguments[0] if method == "branch_out" else 0
            leave(bound_for)
    leave(0)
    return printed


def choices(seed):
    rng = random.Random(seed)
    while True:
        yield rng.random() < 0.35


def check_random_clicks(seed):
    rng, bench, clicks, pushed = random.Random(seed), CleanupBench(), [], []
    for _ in range(rng.randint(5, 30)):
        method, *arguments = click = random_click(rng, pushed)
        try:
            getattr(bench, method)(*arguments)
        except cl.Error:
            continue
        clicks.append(click)
        if method == "push":
            pushed.append(arguments[0])
    for strategy in STRATEGIES:
        function = bench.function(strategy)
        for path in range(6):
            answers = choices(path)
            run = cl.run(function, world=World(maybe=lambda machine, answers=answers: next(answers)))
            assert run.output.split() == owed_on_one_path(clicks, choices(path)), (seed, strategy, clicks)
            assert [fault.kind for fault in run.faults] in ([], ["uncaught error"])
    return [click[0] for click in clicks]


def test_each_path_runs_what_it_owes():
    made = Counter(method for seed in range(150) for method in check_random_clicks(seed))
    assert len(made) == 9 and min(made.values()) > 30


@pytest.mark.parametrize(
    ("state", "change"),
    [("Active", ("pop", "A")), ("Active", ("forward", "A")), ("Dormant", ("change_state", "A", "Active"))],
)
def test_paths_that_meet_must_agree(state, change):
    bench = CleanupBench()
    bench.push("A", state)
    bench.open_scope()
    bench.branch_out(1)
    assert "Paths that meet must agree" in error_of(getattr(bench, change[0]), *change[1:])
    bench.close_scope()
    getattr(bench, change[0])(*change[1:])


def test_an_illegal_action_changes_nothing_and_undo_takes_back_a_legal_one():
    bench = CleanupBench()
    bench.push("a", "Dormant")
    bench.push("b")
    assert "only an active cleanup" in error_of(bench.forward, "a")
    bench.undo()
    assert [row.subject for row in bench.table().rows] == ["a"]
    bench.redo()
    assert cl.run(bench.function()).output == "b\n"
