import re

import pytest
from playwright.sync_api import expect

import compilerlab as cl
from tests.support import TOUR, function
from tests.widgets.hands import Hands


def rows(bench):
    return [repr(instruction) for instruction in bench.function.instructions()]


def test_instructions_come_out_in_the_order_that_they_are_added():
    hands = Hands(bench := cl.cfg_workbench(function("print 0\nret")))
    hands.click("print 0")
    for text in ("%a = add 1, 2", "print %a"):
        hands.enter("an instruction", text)
    hands.click("add")
    hands.enter("an instruction", "%a = add 3, 4")
    assert rows(bench) == ["%a = add 3, 4", "print %a", "print 0", "ret"]


def test_a_second_delete_does_not_take_the_block_and_undo_brings_back_the_selection():
    hands = Hands(bench := cl.cfg_workbench(function("br next\nnext:\nprint 1\nprint 2\nret")))
    hands.click("print 1")
    hands.press("Delete", "Delete")
    assert rows(bench) == ["br next", "print 2", "ret"] and "click the row" in hands.alert
    hands.press("Undo")
    assert hands.frame["panes"][0]["focus"] == "next: print 1 #1"


def test_the_name_box_is_emptied_by_each_use():
    hands = Hands(cl.cfg_workbench())
    for text, label in (("a", "Add block"), ("b", "Rename"), ("%i: i64", "Add argument")):
        hands.type("a name", text)
        hands.press(label)
        assert (hands.alert, hands.control("a name")["value"]) == ("", "")


def test_a_function_is_built_and_run():
    hands = Hands(cl.cfg_workbench())
    hands.enter("an instruction", "%m = mul %n, %n")
    hands.choose("Ends in", "ret")
    hands.enter("result type", "i64")
    hands.enter("arguments", "true")
    assert "takes 2 arguments" in hands.alert
    hands.enter("arguments", "true, -7")
    assert "It returns 49." in hands.frame["side"]


def test_a_link_leads_to_the_rest_of_a_large_function():
    hands = Hands(cl.cfg_workbench(function("".join(f"b{n}:\nbr b{n + 1}\n" for n in range(99)) + "b99:\nret")))
    hands.send(wanted=next(name for piece in hands.frame["album"]["pieces"] for name in piece["links"].values()))
    assert "b99 #1" in hands.names
    hands.send(find="br b7", skipped=0)
    assert hands.frame["panes"][0]["focus"] == "b6: br b7 #1"


def test_a_pipeline_opens_on_a_function_that_changed_and_shows_no_marker_byte():
    module = cl.parse('func @main() { ret }\nfunc @"\\01-[A b]"() {\n%x = add 1, 2\nret\n}')
    hands = Hands(cl.pipeline(module, "dce"))
    assert [label for label, _ in hands.control("Function")["options"]] == ["main (unchanged)", "-[A b]"]
    shown = hands.frame["caption"] + "".join(hands.frame["album"]["texts"])
    assert "-[A b]" in shown and "\\01" not in shown


@pytest.mark.browser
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


@pytest.mark.browser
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
