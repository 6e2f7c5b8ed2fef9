"""Whatever is clicked, in whatever order, a workbench does it or says why not."""

import random

import pytest

import compilerlab as cl
from tests.support import function
from tests.widgets.hands import Hands
from tests.widgets.test_arc_workbench import BRANCHING
from tests.workbench.test_clone_bench import LOOP

WIDGETS = {
    "empty cfg": cl.cfg_workbench,
    "cfg": lambda: cl.cfg_workbench(cl.parse(LOOP)),
    "cleanups": cl.cleanup_workbench,
    "clones": lambda: cl.clone_workbench(cl.parse(LOOP)),
    "arc": lambda: cl.arc_workbench(function(BRANCHING)),
}
TEXTS = [
    *["", "a", "loop", "done", "%i: i64", "%i", "%next", "7", "i64", "void", "<", "true, 3"],
    *["%m = add %n, 1", "print 1", "br loop", "ret", "cond_br %c -> entry, a", "cond_br true -> loop(0), done"],
]


def click_at_random(hands, rng):
    control, roll = rng.choice(hands.controls), rng.random()
    if roll < 0.25:
        hands.send(click=rng.choice(hands.names))
    elif roll < 0.3:
        hands.send(command=rng.choice(["ArrowLeft", "ArrowRight", "Home", "End"]))
    elif roll < 0.33:
        hands.send(find=rng.choice(TEXTS), skipped=rng.randrange(3))
    elif control["options"]:
        hands.choose(control["label"], rng.choice(control["options"])[1])
    elif control["kind"] in ("toggle", "check"):
        hands.choose(control["label"], not control["value"])
    elif control["kind"] == "field":
        hands.type(control["label"], rng.choice(TEXTS))
        if rng.random() < 0.5:
            hands.send(press=control["id"])
    elif control["label"] == "IR text":
        lines = control["value"].splitlines()
        lines[rng.randrange(len(lines))] = rng.choice(TEXTS)
        hands.choose("IR text", "\n".join(lines) + "\n")
        hands.press(*["Undo"][: rng.randrange(4)])
    else:
        hands.send(press=control["id"])


def check_random_clicks(make, seed, count):
    rng, hands = random.Random(seed), Hands(bench := make())
    texts = {}  # For each length that the list of calls has had, the latest result.
    for _ in range(count):
        texts[len(bench.calls)] = result_of(bench)
        click_at_random(hands, rng)
        assert not bench.failure or "error: " in bench.failure, (seed, bench.failure)
    texts[len(bench.calls)] = result_of(bench)
    for length in range(len(bench.calls), min(texts) - 1, -1):
        assert result_of(bench) == texts.get(length, result_of(bench)), seed
        hands.press("Undo")
    assert result_of(bench) == result_of(make())
    return len(texts)


def result_of(bench):
    """The cleanup workbench's strategy is no part of its history."""
    return str(bench.function("inline")) if hasattr(bench, "use") else bench.model.answer()


@pytest.mark.parametrize("name", WIDGETS)
def test_random_clicks_meet_no_exception_and_can_all_be_undone(name):
    assert max(check_random_clicks(WIDGETS[name], seed, 80) for seed in range(3)) > 3
