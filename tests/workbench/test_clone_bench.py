from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import compilerlab as cl
from compilerlab.ir import Cloner, Value, literal
from compilerlab.workbench import CloneBench
from compilerlab.workbench.attempts import HOOKS
from tests.support import TOUR, error_of

LOOP = """func @main() {
  br loop(0)
loop(%i: i64):
  %next = add %i, 1
  %more = cmp.lt %next, 3
  cond_br %more -> loop(%next), done
done:
  print %next
  ret
}"""


def bench_for(preset, cloner=Cloner):
    bench = CloneBench((cl.parse(LOOP) if preset in ("duplicate", "peel") else cl.load(TOUR))["main"], cloner)
    getattr(bench, preset)()
    return bench


@pytest.mark.parametrize("preset", ["duplicate", "peel", "inline", "specialize"])
def test_a_preset_keeps_the_meaning(preset):
    assert "gives the same as before" in bench_for(preset).verdict()


@pytest.mark.parametrize(
    ("preset", "hook"), [("peel", "remap_value"), ("inline", "remap_block"), ("specialize", "remap_type")]
)
def test_a_hook_that_is_off_breaks_something(preset, hook):
    bench = bench_for(preset)
    bench.set_hook(hook, False)
    assert "gives the same" not in bench.verdict()
    bench.set_hook(hook, True)
    assert "gives the same" in bench.verdict()


def test_an_edited_mapping_reaches_the_interpreter():
    bench = bench_for("peel")
    bench.remap("%i", "10")
    assert "now gives “11” in place of “3”" in bench.verdict()
    assert "no value `%nope`" in error_of(bench.remap, "%i", "%nope")
    assert bench.mappings == {"%i": "10"}


def test_a_mapping_that_could_do_nothing_is_refused():
    bench = bench_for("peel")
    assert "no value, block or type `%nxt`; did you mean `%next`" in error_of(bench.remap, "%nxt", "1")
    assert "nothing that is being copied refers to `entry`" in error_of(bench.remap, "entry", "done")
    assert bench.mappings == {}


def test_a_forced_block_shows_in_its_row():
    bench = bench_for("peel")
    bench.remap("loop", "done")
    assert {row.subject: row.cells for row in bench.playback.table().rows}["block loop"] == ("`done` (forced)",)


@pytest.mark.parametrize("block", ["yes", "no"])
def test_a_copy_that_one_run_misses_is_still_judged(block):
    text = "declare @g()\nfunc @f(%c: i1) {\ncond_br %c -> yes, no\nyes:\ncall @g()\nret\nno:\ncall @g()\nret\n}"
    bench = CloneBench(cl.parse(text)["f"])
    bench.pick(block, 0)
    bench.duplicate()
    assert "the checker finds a counterexample" in bench.verdict()


def test_a_learners_cloner_is_used():
    class Tens(Cloner):
        def remap_value(self, value: Value) -> Value:
            return literal(10) if value is literal(1) else super().remap_value(value)

    assert "now gives “10”" in bench_for("peel", Tens).verdict()


PLACES = st.tuples(st.sampled_from(["entry", "loop", "done", "if.end", "if.some"]), st.none() | st.integers(0, 2))
ACTIONS = st.one_of(
    st.tuples(st.sampled_from(["pick", "place"]), PLACES),
    st.tuples(
        st.sampled_from(["clone", "duplicate", "peel", "inline", "specialize", "next", "back", "reset"]), st.just(())
    ),
    st.tuples(st.just("set_hook"), st.tuples(st.sampled_from(HOOKS), st.booleans())),
    st.tuples(
        st.just("remap"), st.tuples(*[st.sampled_from(["%i", "%next", "loop", "done", "$T", "i1", "7", "", "%a"])] * 2)
    ),
)


@given(st.booleans(), st.lists(ACTIONS, min_size=4, max_size=10))
def test_any_actions_give_a_result_or_our_error(is_small, actions):
    bench = cl.clone_workbench((cl.parse(LOOP) if is_small else cl.load(TOUR))["main"])
    before = str(bench.function.module)
    for method, arguments in actions:
        with suppress(cl.Error):
            getattr(bench, method)(*arguments)
    assert str(bench.function.module) == before
