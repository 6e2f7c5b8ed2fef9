"""Each workbench, used by mouse and keyboard. They share a file so that JupyterLab's page is loaded once."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from tests.jupyterlab import SESSION
from tests.support import TOUR, function
from tests.widgets.test_arc_workbench import BODY
from tests.workbench.test_clone_bench import LOOP

pytestmark = pytest.mark.browser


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


def test_building_a_loop_by_clicking(lab):
    bench = lab.run("bench = cl.cfg_workbench()\nbench")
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
    expect(bench.locator(".cl-marks .cl-tracked .cl-tag")).to_contain_text("back edge")
    bench.get_by_label("Overlay").select_option("dominators")
    expect(bench.locator(".cl-side .cl-arrow")).to_have_count(2)

    bench.locator(".cl-row", has_text="ret").click()
    expect(bench.get_by_placeholder("an instruction")).to_have_value("ret")
    bench.get_by_role("button", name="Delete").click()
    expect(verifier).to_contain_text("must end with a terminator")
    expect(bench.locator(".cl-marks .cl-fault .cl-tag")).to_contain_text("problem 1")
    lab.screenshot(bench, "cfg")
    bench.get_by_role("button", name="Undo").click()
    expect(verifier).to_contain_text("well formed")

    editor = bench.locator("textarea").first
    editor.fill(editor.input_value().replace("ret", "print %n\n  ret"))
    block("loop").click(delay=200)  # The click that applies the text must count too.
    expect(bench.locator(".cl-row", has_text="print %n")).to_be_visible()
    expect(bench.get_by_label("Ends in")).to_have_value("cond_br")
    bench.locator(".cl-row", has_text="print %n").click()
    bench.get_by_role("button", name="Delete").dblclick()
    expect(footer).to_contain_text("bench.delete_instruction('done', 0)")
    bench.get_by_role("button", name="As a cell").click()
    expect(bench.get_by_label("The work as text")).to_have_value(re.compile(r"bench.connect\('entry', 'loop'\)"))
    expect(block("done")).to_be_visible()


def test_the_pipeline_view(lab):
    lab.run(f"cl.pipeline(cl.load({str(TOUR)!r}), 'specialize,closures,inline,mem2reg,arc')")
    view = lab.widget(0)
    view.get_by_role("button", name="closures").click()
    expect(view.locator(".cl-diff del", has_text="partial_apply")).to_be_visible()
    lab.screenshot(view, "pipeline")
    view.get_by_role("button", name="Open in the player").click()
    view.get_by_role("button", name="Next").click()
    expect(view.locator(".cl-caption").last).to_contain_text("goes straight to @main.closure")
    lab.page.keyboard.press("ArrowLeft")
    expect(view.locator(".cl-caption").last).to_contain_text("Step 0 of")


def test_the_clone_workbench(lab):
    bench = lab.run(f"cl.clone_workbench(cl.parse({LOOP!r}))")
    caption = bench.locator(".cl-caption")
    bench.locator(".cl-row", has_text="print %next").click()
    expect(bench.locator(".cl-marks")).to_contain_text("picked")
    bench.get_by_role("button", name="Choose the place").click()
    expect(caption).to_contain_text("Click where")
    bench.locator(".cl-row", has_text="cmp.lt").click()
    expect(bench.locator(".cl-marks")).to_contain_text("place")
    bench.get_by_role("button", name="Clone", exact=True).click()
    bench.get_by_role("button", name="To the end").click()
    expect(caption).to_contain_text("now gives “1 2 3 3” in place of “3”")

    bench.get_by_role("button", name="Peel a loop").click()
    for _ in range(2):
        bench.get_by_role("button", name="Next").click()
    expect(bench.locator(".cl-table")).to_contain_text("%next.1")
    expect(bench.locator(".cl-marks .cl-current")).to_have_count(2)
    lab.screenshot(bench, "clones")
    bench.get_by_label("remap_value").uncheck()
    expect(caption).to_contain_text("The verifier objects")


def test_the_arc_workbench(lab):
    lab.run(f"cl.arc_workbench(cl.parse({str(function(BODY).module)!r}))")
    bench = lab.widget(0)
    caption = bench.locator(".cl-caption").first
    bench.locator(".cl-row", has_text="release %x").click()
    expect(caption).to_contain_text("1 more in its count")
    bench.locator(".cl-row", has_text="retain %x").dblclick(delay=200)  # The row below it must stay.
    expect(caption).to_contain_text("after it died")
    bench.get_by_role("button", name="Step through the fault").click()
    player = lab.widget(1)
    player.locator(".cl-stage").press("End")
    expect(player.locator(".cl-caption")).to_contain_text("Use after free")
    expect(player.locator(".cl-scroller .cl-fault")).to_have_count(1)
    expect(player.locator(".cl-side")).to_contain_text(re.compile(r"%x\s*dead"))
    lab.screenshot(player, "counterexample")
    bench.get_by_role("button", name="Undo").click()
    expect(caption).to_contain_text("1 more in its count")
    lab.screenshot(bench, "arc")


def test_typed_text_outlives_its_kernel_in_a_notebook_with_no_cell_ids(lab):
    notebook = nbformat.read(path := lab.folder / lab.write("cl.cfg_workbench()"), as_version=4)
    notebook.nbformat_minor = 4
    for cell in notebook.cells:
        del cell["id"]
    nbformat.write(notebook, path)
    lab.open(path.name)
    bench = lab.widget(0)
    expect(bench.get_by_role("button", name="Undo")).to_be_disabled()
    editor = bench.locator("textarea").first
    editor.fill(editor.input_value().replace("entry:", "entry:\n  print 42"))
    editor.press("Shift+Enter")
    expect(bench.locator(".cl-row", has_text="print 42")).to_be_visible()
    expect(bench.locator(".cl-caption")).not_to_contain_text("made again")  # So the cell was not run.

    lab.page.evaluate(f"() => {SESSION}.shutdown()")
    expect(bench.get_by_role("button", name="Add block")).to_be_disabled()
    expect(bench.locator(".cl-notice")).to_contain_text("Run this cell")
    lab.open(path.name)
    expect(lab.widget(0).locator(".cl-row", has_text="print 42")).to_be_visible()
