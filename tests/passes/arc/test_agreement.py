"""The pass against opt-19, and its reasons, on real and generated programs."""

import pytest

import compilerlab as cl
from compilerlab.passes.arc import arc
from compilerlab.tracing import Trace
from tests.oracle import ir_programs, long_function, objc_builds, objc_programs, pointer_programs
from tests.support import LESSONS, ROOT, assert_agrees_with_llvm

SHARED = ROOT.parent / "shared"
LLVM_TESTS = sorted((SHARED / "corpus" / "llvm").glob("*.ll"))
COUNTING = ("retain", "retain_rv", "retain_block", "release")


def assert_every_call_has_a_reason(text):
    module = cl.parse_llvm(text)
    quiet = str(cl.optimize(module))
    for f in module:
        originals = [call for call in f.instructions() if call.opcode.name in COUNTING]
        arc(f, trace := Trace(f))
        for call in originals + [call for call in f.instructions() if call.opcode.name in COUNTING]:
            assert call in trace.verdicts, f"no verdict on {call!r} in {f.spelling}"
            verdict = trace.verdicts[call][-1]
            assert (verdict.fate == "kept") == call.placed, f"{call!r} in {f.spelling}: {verdict}"
            assert "None" not in str(verdict)
        assert not any("None" in step.text for step in trace.steps)
    assert str(module) == quiet, "tracing changed the result"


def check(text):
    assert_agrees_with_llvm(text, passes="")
    assert_agrees_with_llvm(text)
    assert_every_call_has_a_reason(text)


def test_llvms_own_tests_are_found(pytestconfig):
    """They are not ours to ship. Without this, a corpus that had moved would pass as an empty list of tests."""
    if not LLVM_TESTS and not (SHARED.exists() and pytestconfig.getoption("--no-skips")):
        pytest.skip("needs LLVM's tests of its ARC optimizer, in ../shared/corpus/llvm")
    assert LLVM_TESTS, "../shared is there, but has no corpus/llvm/*.ll"


@pytest.mark.llvm
@pytest.mark.filterwarnings("ignore:every function is marked")
@pytest.mark.parametrize("path", LLVM_TESTS, ids=lambda path: path.name)
def test_llvms_own_tests(path):
    check(path.read_text())


@pytest.mark.llvm
@pytest.mark.filterwarnings("ignore:every function is marked")
@pytest.mark.parametrize("source", sorted(LESSONS.glob("*.m")), ids=lambda p: p.name)
def test_clangs_builds(source, tmp_path):
    for path in objc_builds.build(source, tmp_path):
        check(path.read_text())


@pytest.mark.llvm
@pytest.mark.parametrize("generator", [objc_programs, ir_programs, pointer_programs], ids=lambda g: g.__name__)
def test_generated_programs(generator):
    check(generator.module(11, 300))


def test_reasons_without_llvm():
    assert_every_call_has_a_reason(ir_programs.module(12, 200))


@pytest.mark.parametrize(("objects", "retains"), [(4095, 0), (4096, 4096)])
def test_it_gives_up_where_llvm_does(objects, retains):
    better = cl.optimize(cl.parse_llvm(long_function.module(objects)))
    assert sum(call.opcode.name == "retain" for call in better["long"].instructions()) == retains
