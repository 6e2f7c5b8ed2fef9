import pytest
from playwright.sync_api import expect

from tests.support import TOUR


@pytest.mark.browser
def test_building_a_loop_by_clicking(lab):
    bench = lab.run("cl.cfg_workbench()")
    verifier, footer = bench.locator(".cl-verifier"), bench.locator(".cl-footer")

    def block(name):
        return bench.locator(".cl-scroller .cl-title", has_text=name)

    for name in ("loop", "done"):
        bench.get_by_placeholder("a name").fill(name)
        bench.get_by_role("button", name="Add block").click()
        expect(block(name)).to_be_visible()
    bench.get_by_label("Ends in").select_option("ret")
    expect(footer).to_contain_text("bench.set_terminator('done', 'ret')")
    bench.get_by_role("button", name="Connect").click()
    for source, target in (("entry", "loop"), ("loop", "loop"), ("loop", "done")):
        block(source).click()
        expect(bench.locator(".cl-caption")).to_contain_text(f"that {source} should lead to")
        block(target).click()
        expect(footer).to_contain_text(f"bench.connect('{source}', '{target}')")
    bench.get_by_role("button", name="Connect").click()
    expect(verifier).to_contain_text("well formed")
    bench.get_by_label("Overlay").select_option("back-edges")
    expect(bench.locator(".cl-marks .cl-tracked")).to_contain_text("back edge")
    bench.get_by_label("Overlay").select_option("dominators")
    expect(bench.locator(".cl-side .cl-arrow")).to_have_count(2)

    bench.locator(".cl-row", has_text="ret").click()
    expect(bench.get_by_placeholder("an instruction")).to_have_value("ret")
    bench.get_by_role("button", name="Delete").click()
    expect(verifier).to_contain_text("must end with a terminator")
    expect(bench.locator(".cl-marks .cl-fault")).to_contain_text("problem 1")
    lab.screenshot(bench, "cfg")
    bench.get_by_role("button", name="Undo").click()
    expect(verifier).to_contain_text("well formed")

    editor = bench.locator("textarea").first
    editor.fill(editor.input_value().replace("ret", "print %n\n  ret"))
    editor.blur()
    expect(bench.locator(".cl-row", has_text="print %n")).to_be_visible()


@pytest.mark.browser
def test_the_pipeline_view(lab):
    lab.run(f"cl.pipeline(cl.load({str(TOUR)!r}), 'specialize,closures,inline,mem2reg,arc')")
    view = lab.widget(0)
    view.get_by_role("button", name="closures").click()
    expect(view.locator(".cl-diff del", has_text="partial_apply")).to_be_visible()
    lab.screenshot(view, "pipeline")
    view.get_by_role("button", name="Open in the player").click()
    view.get_by_role("button", name="Next").click()
    expect(view.locator(".cl-caption").first).to_contain_text("goes straight to @main.closure")
