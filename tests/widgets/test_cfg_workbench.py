import compilerlab as cl
from tests.support import function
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
