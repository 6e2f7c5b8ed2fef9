"""Passes in any order: Mini prints the same, and LLVM IR stays valid and safe."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import compilerlab as cl
from compilerlab.llvm.writer import write_module
from compilerlab.passes.pipeline import PASSES
from tests.mini.test_programs import BOX, PROGRAMS
from tests.oracle import compare, ir_programs, mini_mixes, mini_programs, objc_builds, objc_programs, run_native
from tests.support import PLAYLIST, STRATEGIES, TOUR, checked, opcodes_in, output_of
from tests.support import PROGRAMS as FILES

ALL = "specialize,closures,inline,mem2reg,simplify-cfg,dce"
EACH = [*PASSES, ",".join(PASSES), f"{ALL},arc"]


@pytest.mark.parametrize("name", PROGRAMS)
def test_each_rule_of_mini_survives_each_pass(name):
    declarations, body, expected = PROGRAMS[name]
    for cleanups in STRATEGIES:
        module = cl.compile(f"{BOX}{declarations}\nfunc main() {{\n{body.replace('3000', '30')}\n}}", cleanups)
        assert {output_of(checked(module, passes)) for passes in EACH} == {expected.replace("3000", "30")}


@pytest.mark.llvm
@pytest.mark.parametrize("cleanups", STRATEGIES)
def test_jumps_survive_each_pass(cleanups):
    source, expected = mini_programs.twins(4, 6)
    module = cl.compile(source, cleanups)
    assert {output_of(checked(module, passes)) for passes in EACH} == {" ".join(expected.split())}


@settings(max_examples=settings().max_examples // 2)
@given(st.integers(0, 10**9), st.sampled_from(STRATEGIES), st.permutations([*PASSES, "closures", "arc"]))
def test_random_orders_keep_the_output(seed, cleanups, passes):
    module = cl.compile(mini_mixes.program(seed), cleanups)
    assert output_of(checked(module, passes)) == output_of(module)


@pytest.mark.parametrize("cleanups", STRATEGIES)
def test_the_tour_ends_up_with_no_closure(cleanups):
    module = cl.load(TOUR, cleanups)
    before, after = cl.run(module), cl.run(checked(module, "specialize,closures,inline,mem2reg,arc"))
    assert (before.counts["partial_apply"], after.counts["partial_apply"]) == (1, 0)
    assert (after.output, after.faults) == (before.output, [])
    assert after.counting < before.counting


def assert_stays_valid(text):
    module = cl.parse_llvm(text)
    for passes in ("mem2reg", "simplify-cfg", "dce", "inline", f"{ALL},arc"):
        better = checked(module, passes)
        assert compare.functions(write_module(better))
    return opcodes_in(module), opcodes_in(better)


@pytest.mark.llvm
def test_clangs_builds_pass_llvms_verifier(tmp_path):
    for path in objc_builds.build(PLAYLIST.with_suffix(".m"), tmp_path):
        before, after = assert_stays_valid(path.read_text())
        assert "raw" not in path.name or after["alloc_stack"] < before["alloc_stack"] / 2


@pytest.mark.llvm
@pytest.mark.parametrize("target", ["x86_64-linux-gnu -g", "x86_64-windows-msvc"])
def test_cpp_passes_llvms_verifier(target):
    flags = f"-O1 -Xclang -disable-llvm-passes -target {target} -S -emit-llvm -o -"
    assert_stays_valid(subprocess.check_output(["clang-19", *flags.split(), FILES / "features.cpp"], text=True))


@pytest.mark.llvm
def test_odd_graphs_pass_llvms_verifier():
    assert_stays_valid(ir_programs.module(5, 150))


@pytest.mark.llvm
@pytest.mark.parametrize("is_raw", [False, True])
def test_generated_objective_c_stays_unbroken(is_raw, tmp_path):
    text = (
        compare.capture(objc_programs.CLANG.split(), objc_programs.source(7, 60))
        if is_raw
        else objc_programs.module(7, 60)
    )
    (tmp_path / "before.ll").write_text(text)
    cl.save(better := checked(cl.parse_llvm(text), ALL), tmp_path / "after.ll")
    assert run_native.broken(*(run_native.execute(tmp_path / name) for name in ("before.ll", "after.ll"))) == {}
    assert not any(i.operands[0].blocks for f in better for i in f.instructions() if i.opcode.name == "call")
