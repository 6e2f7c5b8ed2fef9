from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import compilerlab as cl
from compilerlab.analysis.catalogue import ANALYSES
from compilerlab.workbench import CfgBench
from tests.support import PLAYLIST, PROGRAMS, TOUR, error_of, output_of

BLOCKS, PLACES = st.sampled_from(["entry", "a", "b", "c d"]), st.integers(0, 2)
LINES = st.sampled_from(
    ["%m = add %n, 1", "print %m", "br a(1)", "ret", "%m =", "print %i ; why", "switch %n -> a, 1: b", "}"]
)
ACTIONS = st.one_of(
    st.tuples(st.sampled_from(["add_block", "add_block", "delete_block"]), BLOCKS),
    st.tuples(st.sampled_from(["connect", "connect", "disconnect", "split_edge", "rename_block"]), BLOCKS, BLOCKS),
    st.tuples(st.just("set_terminator"), BLOCKS, st.sampled_from(["br", "cond_br", "switch", "ret"])),
    st.tuples(st.just("add_argument"), BLOCKS, st.sampled_from(["%i: i64", "%j: <", "k"])),
    st.tuples(st.just("add_instruction"), BLOCKS, LINES),
    st.tuples(st.just("edit_instruction"), BLOCKS, PLACES, LINES),
    st.tuples(st.just("move_instruction"), BLOCKS, PLACES, BLOCKS, PLACES),
    st.tuples(st.just("delete_instruction"), BLOCKS, PLACES),
    st.tuples(st.sampled_from(["undo", "redo"])),
)


@given(st.lists(ACTIONS, min_size=5, max_size=25), st.sampled_from([*ANALYSES, "live range"]))
def test_any_actions_give_a_result_or_our_error_and_can_be_undone(actions, overlay):
    bench = cl.cfg_workbench()
    start, bench.overlay.value = bench.text, overlay
    for method, *arguments in [("add_block", "a"), ("add_block", "b"), *actions]:
        with suppress(cl.Error):
            getattr(bench, method)(*arguments)
        assert bench.error is None
    for _ in range(len(actions) + 2):
        bench.model.undo()
    assert bench.text == start


def test_nothing_typed_is_lost():
    bench = CfgBench()
    bench.set_text(
        '; mine\ndeclare @g()\nfunc @f(%n: i64) {\nentry:\n  ; first\n  print "a;b" // beside\n  call @g()\n}'
    )
    bench.add_block("next")
    bench.connect("entry", "next")
    assert all(
        piece in bench.text for piece in ("; mine", "declare @g()", '; first\n  print "a;b"  // beside', "br next")
    )
    bench.set_text(broken := bench.text.replace("print", "prnt"))
    assert "did you mean `print`" in str(bench.error) and len(bench.function.blocks) == 2
    assert "does not parse" in error_of(bench.add_block, "more")
    assert bench.text == broken


def test_a_branch_in_the_middle_of_a_block_stops_an_overlay_with_its_cause():
    bench = CfgBench(cl.parse("func @f(%c: i1) {\nbr loop\nloop:\nbr loop\ndone:\nret\n}")["f"])
    bench.add_instruction("loop", "cond_br %c -> loop, done")
    assert "`loop` has a branch in its middle" in error_of(bench.findings, "post-dominators")
    bench.delete_instruction("loop", 1)
    assert {str(row.subject) for row in bench.findings("post-dominators").table().rows} == {"entry", "loop", "done"}


def test_a_result_type_changes_each_ret_and_the_function_runs():
    bench = CfgBench()
    assert "it cannot run yet: block `entry` must end" in error_of(bench.run, True, 4)
    bench.add_instruction("entry", "%m = mul %n, %n")
    bench.set_terminator("entry", "ret")
    bench.set_result("i64")
    assert bench.run(True, 4).result == 16
    bench.set_result("void")
    assert bench.problems() == []


def test_the_result_is_an_ordinary_function(tmp_path):
    bench = CfgBench(cl.load(PLAYLIST)["last"])
    bench.add_instruction("entry", "call @llvm.objc.clang.arc.noop.use()", 0)
    cl.save(cl.optimize(bench.result()), tmp_path / "out.ll")
    bench = CfgBench(cl.load(TOUR)["main"])
    bench.add_instruction("entry", "print 0", 0)
    assert output_of(bench.result()).startswith("0 11 2")


@pytest.mark.parametrize("path", [TOUR, PLAYLIST, PROGRAMS / "opcodes.ir"], ids=lambda path: path.name)
def test_the_builder_code_makes_the_function(path):
    for f in cl.load(path):
        exec(CfgBench(f).code(), scope := {})
        assert str(scope["function"]) == str(f)
