import pytest
from playwright.sync_api import expect

import compilerlab as cl
from tests.support import error_of, function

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


@pytest.mark.browser
def test_the_arc_workbench(lab):
    lab.run(f"cl.arc_workbench(cl.parse({str(function(BODY).module)!r}))")
    bench = lab.widget(0)
    caption = bench.locator(".cl-caption").first
    bench.locator(".cl-row", has_text="release %x").click()
    expect(caption).to_contain_text("1 more in its count")
    bench.locator(".cl-row", has_text="retain %x").click()
    expect(caption).to_contain_text("after it died")
    bench.get_by_role("button", name="Step through the fault").click()
    player = lab.widget(1)
    player.locator(".cl-stage").press("End")
    expect(player.locator(".cl-caption")).to_contain_text("Use after free")
    expect(player.locator(".cl-scroller .cl-fault")).to_have_count(1)
    lab.screenshot(player, "counterexample")
    bench.get_by_role("button", name="Undo").click()
    expect(caption).to_contain_text("1 more in its count")
    lab.screenshot(bench, "arc")
