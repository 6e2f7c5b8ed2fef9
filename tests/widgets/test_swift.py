"""The workbenches on SIL, which cannot be run, and whose diagrams have lines of Swift in them."""

import pytest

import compilerlab as cl
from tests.oracle import swift
from tests.support import PROGRAMS, opcodes_in
from tests.widgets.hands import Hands
from tests.widgets.test_random_clicks import check_random_clicks

SWIFT = "func pass(_ pair: (Cup, Cup), _ full: Bool) {\n  let cup = pair.0\n  if full { sip(cup) }\n}\n"
SIL = """sil_stage raw

// sip(_:)
sil @$s3sip : $@convention(thin) (@guaranteed Cup) -> ()

// pass(_:_:)
sil [ossa] @$s4pass : $@convention(thin) (@guaranteed (Cup, Cup), Builtin.Int1) -> () {
bb0(%0 : @guaranteed $(Cup, Cup), %1 : $Builtin.Int1):
  (%2, %3) = destructure_tuple %0 : $(Cup, Cup), loc "tea.swift":2:13
  %4 = copy_value %2 : $Cup, loc "tea.swift":2:13
  debug_value %4 : $Cup, let, name "cup", loc "tea.swift":2:7
  cond_br %1, bb1, bb2, loc "tea.swift":3:6
bb1:
  %7 = function_ref @$s3sip : $@convention(thin) (@guaranteed Cup) -> (), loc "tea.swift":3:13
  %8 = apply %7(%4) : $@convention(thin) (@guaranteed Cup) -> (), loc "tea.swift":3:13
  br bb3, loc "tea.swift":3:22
bb2:
  br bb3, loc "tea.swift":3:3
bb3:
  destroy_value %4 : $Cup, loc "tea.swift":4:1
  %12 = tuple (), loc "tea.swift":4:1
  return %12 : $(), loc "tea.swift":4:1
}
"""


@pytest.fixture
def f(tmp_path):
    (tmp_path / "tea.swift").write_text(SWIFT)
    (tmp_path / "tea.sil").write_text(SIL)
    return cl.load(tmp_path / "tea.sil")["pass"]


def swift_lines(function):
    return [row.location.origin.line if row.location.origin else None for row in function.instructions()]


@pytest.mark.parametrize("make", [cl.cfg_workbench, cl.clone_workbench, cl.arc_workbench])
def test_a_workbench_shows_the_swift_and_stands_random_clicks(f, make):
    assert "3│ if full { sip(cup) }" in "".join(Hands(make(f)).frame["album"]["texts"])
    assert max(check_random_clicks(lambda: make(f), seed, 60) for seed in range(3)) > 1


def test_each_row_keeps_its_line_through_edits_and_a_new_row_has_none(f):
    bench, lines = cl.cfg_workbench(f), swift_lines(f)
    bench.move_instruction("bb3", 0, "bb0", 1)
    bench.rename_block("bb3", "end")
    assert swift_lines(bench.function)[:3] == [2, 4, 2]
    bench.reset()
    bench.set_text(bench.text.replace("bb0:\n", "bb0:\n  print 1\n"))
    assert swift_lines(bench.result()) == [None, *lines]


def test_a_row_with_several_results_has_a_live_range_and_can_be_deleted(f):
    hands = Hands(bench := cl.cfg_workbench(f))
    hands.click(repr(f.entry.at(0)))
    hands.choose("Overlay", "live range")
    assert "%2" in hands.frame["caption"]
    hands.press("Delete")
    assert (hands.alert, repr(bench.function.entry.at(0))) == ("", "%cup = copy_value undef")


def test_run_says_why_it_cannot(f):
    hands = Hands(cl.cfg_workbench(f))
    hands.press("Run")
    assert hands.alert.startswith("error: it cannot be run here, since that needs Swift")


def test_a_fault_of_ownership_is_lit_and_can_be_stepped_through(f):
    hands = Hands(bench := cl.arc_workbench(f))
    hands.click("destroy_value")
    assert any(kind == "fault" and "ret" in name for kind, name, _ in hands.frame["panes"][0]["marks"])
    hands.press("Step through the fault")
    assert any("leaks" in step.text for step in bench.opened.trace.steps)
    hands.click("copy_value")
    assert (bench.opened, bench.best, hands.frame["panes"][0]["marks"]) == (None, 0, [])
    assert "✓ valid" in hands.frame["caption"] and "safe" not in hands.frame["caption"] + hands.frame["side"]


def test_without_ownership_no_move_is_judged(f):
    f.attrs = {name: value for name, value in f.attrs.items() if name != "ossa"}
    assert "no move can be judged" in cl.arc_workbench(f).outcome.reason


def with_each_loop_peeled():
    module = cl.load(PROGRAMS / "swift" / "exits.sil")
    for name in ("search", "main()"):  # One leaves by way of its cleanups, and the other straight into its `return`.
        bench = cl.clone_workbench(module[name])
        bench.peel()
        assert bench.verdict().startswith("It verifies")
        module = bench.result().module
    return module


def test_a_loop_is_peeled_with_its_ways_out():
    module = with_each_loop_peeled()
    assert opcodes_in(module["search"])["destroy_value"] == 2 * 6 + 1  # `i` alone is from outside the loop.
    assert opcodes_in(module["main()"])["ret"] == 1


@pytest.mark.swift
def test_swift_verifies_a_peeled_loop_and_it_prints_the_same(tmp_path):
    cl.save(with_each_loop_peeled(), tmp_path / "exits.sil")
    assert swift.output(tmp_path / "exits.sil", "exits") == (PROGRAMS / "swift" / "exits.out").read_text()


def test_a_copy_is_not_said_to_be_in_the_file():
    bench = cl.clone_workbench(cl.load(PROGRAMS / "swift" / "exits.sil")["search"])
    bench.duplicate()
    assert "`%i.1` leaks" in bench.verdict()
