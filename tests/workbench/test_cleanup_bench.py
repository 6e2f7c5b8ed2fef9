from contextlib import suppress
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

import compilerlab as cl
from compilerlab.cleanups import State
from compilerlab.runtime import World
from compilerlab.workbench import CleanupBench
from tests.support import STRATEGIES, error_of

NAMES, STATES = st.sampled_from("ABCD"), st.sampled_from([state.value for state in State])
ACTIONS = st.one_of(
    st.tuples(st.sampled_from(["push", "push", "open_scope", "close_scope", "return_", "throw", "undo", "redo"])),
    st.tuples(st.just("push"), st.none(), STATES),
    st.tuples(st.sampled_from(["forward", "pop"]), NAMES),
    st.tuples(st.just("change_state"), NAMES, STATES),
    st.tuples(st.just("branch_out"), st.integers(1, 3), st.booleans()),
    st.tuples(st.just("use"), st.sampled_from(STRATEGIES)),
)


def behaviour(function, answers):
    answers = iter(answers)
    run = cl.run(function, world=World(maybe=lambda machine: next(answers, 0)))
    return run.output, [fault.kind for fault in run.faults]


@given(st.lists(ACTIONS, min_size=8, max_size=30))
def test_any_actions_mean_the_same_under_both_strategies(actions):
    bench = CleanupBench()
    for method, *arguments in actions:
        with suppress(cl.Error):
            getattr(bench, method)(*arguments)
    inline, shared = map(bench.function, STRATEGIES)
    for answers in product([0, 1], repeat=4):
        assert behaviour(inline, answers) == behaviour(shared, answers)
        assert behaviour(shared, answers)[1] in ([], ["uncaught error"])


def test_an_illegal_action_changes_nothing_and_undo_takes_back_a_legal_one():
    bench = CleanupBench()
    bench.push("a", "Dormant")
    bench.push("b")
    assert "only an active cleanup" in error_of(bench.forward, "a")
    bench.undo()
    assert [row.subject for row in bench.table().rows] == ["a"]
    bench.redo()
    assert cl.run(bench.function()).output == "b\n"
