"""Our passes on SIL. Where Swift is installed, it verifies and runs what they make."""

import shutil

import pytest
from IPython.core.interactiveshell import InteractiveShell

import compilerlab as cl
from compilerlab.ir import Function
from compilerlab.passes.pipeline import PASSES
from compilerlab.sil.writer import write_module
from tests.oracle import swift, swift_programs
from tests.support import SWIFT, checked, error_of, opcodes_in


def callees(function):
    calls = (i for i in function.instructions() if i.opcode.name in ("call", "invoke"))
    return [call.operands[0].name if isinstance(call.operands[0], Function) else None for call in calls]


def test_closures_makes_the_calls_direct():
    module = cl.load(SWIFT / "closures.sil")
    before, after = module["local(_:)"], checked(module, "closures")["local(_:)"]
    assert callees(before).count(None) == callees(after).count("closure #1 in local(_:)") == 3
    assert "partial_apply" not in opcodes_in(after)


def test_inline_takes_a_callee_that_throws_and_leaves_a_generic_one():
    module = cl.load(SWIFT / "exits.sil")
    after = checked(module, "inline")
    assert "attempt(_:)" in callees(module["main()"]) and "attempt(_:)" not in callees(after["main()"])
    assert "look(_:)" not in callees(after["search(_:)"])
    assert "IndexingIterator.next()" in callees(after["main()"])


def test_inline_begins_no_access_inside_the_access_of_an_inout_argument():
    after = checked(cl.load(SWIFT / "handles.sil"), "inline")["main()"]
    accessed = [i.operands[0] for i in after.instructions() if "begin_access" in i.attrs]
    assert "complete(_:)" not in callees(after)
    assert accessed and not any("begin_access" in address.attrs for address in accessed)


@pytest.mark.parametrize("name", ["exits", "closures", "handles"])
def test_copy_propagation_removes_copies(name):
    module = cl.load(SWIFT / f"{name}.sil")
    assert opcodes_in(checked(module, "copy-propagation"))["copy_value"] < opcodes_in(module)["copy_value"]


@pytest.mark.parametrize("name", sorted(set(PASSES) - {"closures", "inline", "copy-propagation"}))
def test_any_other_pass_declines_with_a_reason(name):
    module = cl.load(SWIFT / "exits.sil")
    with pytest.warns(match="rules of ownership form"):
        assert write_module(cl.optimize(module, name)) == write_module(module)


def test_without_swift_the_error_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("SWIFTC", raising=False)
    assert "swift.org/install" in error_of(cl.load, SWIFT / "exits.swift")


def assert_swift_agrees(path, expected):
    (raw := path.with_suffix(".sil")).write_text(swift.raw_sil(path, "-g", "-Xllvm", "-sil-print-debuginfo"))
    for pipeline in swift.PIPELINES:
        cl.save(cl.optimize(cl.load(raw), pipeline), ours := path.with_name("ours.sil"))
        assert swift.output(ours, path.stem) == expected, pipeline


@pytest.mark.swift
@pytest.mark.parametrize("name", ["exits", "closures", "handles"])
def test_swift_verifies_what_we_write_and_it_prints_the_same(name, tmp_path):
    shutil.copy(SWIFT / f"{name}.swift", tmp_path)
    assert_swift_agrees(tmp_path / f"{name}.swift", (SWIFT / f"{name}.out").read_text())


@pytest.mark.swift
@pytest.mark.parametrize("seed", [1, 2])
def test_a_generated_program_prints_the_same(seed, tmp_path):
    (path := tmp_path / "generated.swift").write_text(swift_programs.program(seed))
    assert_swift_agrees(path, swift.output(path, path.stem))


@pytest.mark.swift
def test_a_swift_cell_becomes_a_module():
    shell = InteractiveShell.instance()
    shell.extension_manager.load_extension("compilerlab")
    shell.run_cell("%%swift kept\nclass C {}\nfunc same(_ c: C) -> C { c }").raise_error()
    assert opcodes_in(shell.user_ns["kept"]["same(_:)"])["copy_value"] == 1
    error = shell.run_cell("%%swift\nlet x: Int = y").error_in_exec
    assert ":2:14: error: cannot find 'y'" in str(error)
