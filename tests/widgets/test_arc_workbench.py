from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

import compilerlab as cl
from compilerlab.analysis import problems
from tests.support import error_of, function
from tests.widgets.hands import Hands

BODY = "retain %x\nretain %y\ncall @use(%y)\nrelease %y [imprecise]\ncall @use(%x)\nrelease %x [imprecise]\nret"


def test_moves_are_judged_and_undone():
    bench = cl.arc_workbench(function(BODY))
    bench.move("entry", 0, "entry", 4)
    assert bench.outcome.reason == "use after free"
    assert "in the game" in error_of(bench.delete, "entry", 1)
    bench.undo()
    assert (bench.outcome.verdict, bench.score, bench.rivals["arc-plus"][0]) == ("ok", 4, 2)
    bench.redo()
    assert bench.outcome.verdict == "counterexample"


def test_only_a_call_is_picked_up_and_an_error_does_not_stay():
    hands = Hands(bench := cl.arc_workbench(function(BODY)))
    hands.choose("What a click does", "Move")
    hands.click("call @use(%y)")
    assert "in the game" in hands.alert
    hands.click("retain %x")
    assert hands.alert == ""
    hands.click("call @use(%x)")
    assert repr(bench.function.entry.at(3)) == "retain %x"


def test_the_hint_about_pairs_shows_only_while_one_is_broken():
    hands = Hands(bench := cl.arc_workbench(function(BODY)))
    assert bench.draw().legend == ""
    hands.click("retain %y")
    assert "its other half" in bench.draw().legend
    hands.click("release %y")
    assert bench.draw().legend == ""


def test_a_click_on_a_picture_that_is_out_of_date_finds_its_row():
    hands = Hands(bench := cl.arc_workbench(function(BODY)))
    first, second = (name for name in hands.names if "retain %y" in name or "release %y" in name)
    for name in (first, second, second):
        hands.send(click=name)
    assert (bench.score, bench.outcome.verdict) == (2, "ok") and "click it again" in hands.alert


BRANCHING = """
    %r = retain %x
    cond_br %c -> left, join(%y)
    left:
    %m = call @make()
    %k = retain_rv %m
    call @use(%r)
    autorelease %k
    br join(%k)
    join(%j: ptr):
    call @use(%j)
    release %r [imprecise]
    ret"""
PLACE = st.sampled_from(["entry", "left", "join", "nowhere"]), st.integers(-1, 4)
ACTIONS = st.one_of(
    st.tuples(st.just("delete"), *PLACE),
    st.tuples(st.just("move"), *PLACE, *PLACE),
    st.tuples(st.sampled_from(["undo", "redo", "play"])),
)


@given(st.lists(ACTIONS, min_size=5, max_size=15))
def test_any_actions_leave_valid_code_and_can_be_undone(actions):
    bench = cl.arc_workbench(start := function(BRANCHING))
    for method, *arguments in actions:
        with suppress(cl.Error):
            getattr(bench, method)(*arguments)
        assert problems(bench.function) == []
    for _ in actions:
        bench.model.undo()
    assert (str(bench.function), bench.outcome.verdict) == (str(start), "ok")
