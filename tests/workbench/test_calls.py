"""Each workbench is one list of calls: its undo history, its code and what is saved."""

import ast

import pytest

import compilerlab as cl
from compilerlab.workbench import ArcBench, CfgBench, CleanupBench, CloneBench
from compilerlab.workbench.calls import python_literal
from tests.support import error_of, function

BODY = 'retain %x\nprint "a \\5C b"\nrelease %x\nret'
WORK = {
    "arc": (lambda: ArcBench(function(BODY)), [("move", "entry", 0, "entry", 2), ("delete", "entry", 2)]),
    "cfg": (lambda: CfgBench(function(BODY)), [("add_block", "half"), ("set_text", 'func """\n')]),
    "cleanups": (lambda: CleanupBench("shared"), [("push",), ("return_",), ("push", "it's")]),
    "clones": (lambda: CloneBench(function(BODY)), [("duplicate",), ("remap", "%x", "%y")]),
}


@pytest.fixture(params=WORK)
def worked(request):
    """A workbench after some work, and its answer at the start and after each call."""
    make, calls = WORK[request.param]
    bench = make()
    answers = [bench.answer()]
    for method, *arguments in calls:
        getattr(bench, method)(*arguments)
        answers.append(bench.answer())
    assert len(set(answers)) == len(answers)
    return bench, answers


def test_undo_and_redo_pass_through_the_same_states(worked):
    bench, answers = worked
    for answer in reversed(answers):
        assert bench.answer() == answer
        bench.undo()
    for answer in answers:
        assert bench.answer() == answer
        bench.redo()


def test_starting_again_can_be_undone(worked):
    bench, answers = worked
    bench.reset()
    assert bench.answer() == answers[0] and "bench." not in bench.cell().replace("_workbench", "")
    bench.undo()
    assert bench.answer() == answers[-1]


def test_the_cell_does_the_work_again(worked):
    bench, answers = worked
    exec(bench.cell(), scope := {})
    assert scope["bench"].answer() == answers[-1]


def test_a_call_that_fails_is_not_listed():
    bench = CfgBench()
    error_of(bench.add_block, "entry")
    assert bench.calls == []


def test_the_answer_is_one_that_a_lab_takes():
    bench = CfgBench(cl.parse("func @f(%a: i64, %b: i64, %c: i64) { ret }")["f"])
    bench.set_text("""func @f(%a: i64, %b: i64, %c: i64) -> i64 {
        %p = cmp.lt %a, %b
        cond_br %p -> two(%b), two(%a)
    two(%m: i64):
        %q = cmp.lt %m, %c
        cond_br %q -> end(%c), end(%m)
    end(%r: i64):
        ret %r
    }""")
    assert cl.exercise("largest").check(ast.literal_eval(bench.answer())).passed == 4


@pytest.mark.parametrize("text", ['a """ b\n', '""""\n', "back\\\n", "\r\n", 'ends in "', "\ud800\n"])
def test_any_text_is_written_as_python_that_gives_it_back(text):
    assert ast.literal_eval(python_literal(text)) == text
