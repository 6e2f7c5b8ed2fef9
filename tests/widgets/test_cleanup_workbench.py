import pytest
from playwright.sync_api import expect

import compilerlab as cl
from tests.support import TOUR
from tests.widgets.hands import Hands


def test_with_no_cleanup_to_choose_the_error_says_so():
    hands = Hands(cl.cleanup_workbench())
    hands.press("Set state")
    assert "the stack is empty" in hands.alert


@pytest.mark.browser
def test_the_cleanup_workbench(lab):
    bench = lab.run("cl.cleanup_workbench()")
    for label in ("Push", "Open scope", "Push", "Return", "Branch out"):
        bench.get_by_role("button", name=label, exact=True).click()
    expect(bench.locator(".cl-row", has_text='print "B"')).to_have_count(2)
    bench.get_by_role("button", name="Clang: shared").click()
    expect(bench.locator(".cl-table")).to_contain_text("leave → return")
    expect(bench.locator(".cl-row", has_text="print")).to_have_count(0)
    bench.get_by_role("button", name="Close scope").click()
    expect(bench.locator(".cl-row", has_text='print "B"')).to_have_count(1)
    expect(bench.locator(".cl-table")).to_contain_text("cleanup.pad → return")
    lab.screenshot(bench, "cleanups")

    bench.get_by_role("button", name="Set state").click()
    expect(bench.locator(".cl-footer")).to_contain_text("Out[2].change_state('A', 'Dormant')")
    bench.get_by_role("button", name="Forward").click()
    expect(bench.get_by_role("alert")).to_contain_text("only an active cleanup")
    bench.get_by_role("button", name="Undo").click()
    expect(bench.locator(".cl-table")).to_contain_text("Active")


@pytest.mark.browser
def test_a_lowering_and_a_run_in_the_player(lab):
    lowering = "p = cl.step(cl.trace_lowering(m['half'], 'shared')); p.go_to(7); p"
    lab.run(
        f"m = cl.load({str(TOUR)!r})", lowering, "p = cl.step(cl.run(m)); p.go_to(28); p", "cl.chart_counts(cl.run(m))"
    )
    lowering, run = lab.widget(0), lab.widget(1)
    run.get_by_role("button", name="Next").click()
    expect(run.locator(".cl-caption")).to_contain_text("Step 29")
    expect(run.locator(".cl-side svg")).to_contain_text("parent: weak Node#1")
    expect(lowering.locator("mark")).to_contain_text("n")
    for picture, name in (
        (run, "run"),
        (lowering, "lowering"),
        (lab.page.get_by_role("img", name="A chart"), "counts"),
    ):
        lab.screenshot(picture, name)
