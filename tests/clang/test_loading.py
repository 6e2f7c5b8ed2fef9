import json
import re
import shutil
import subprocess

import pytest
from IPython.core.interactiveshell import InteractiveShell

import compilerlab as cl
from compilerlab.compilers import CLANG
from compilerlab.ir.printer import BARE
from compilerlab.llvm import dumps
from compilerlab.llvm.writer import write_module
from tests.support import PROGRAMS, error_of, opcodes_in, output_of

ANSWER = '#include <stdio.h>\nint main(void) { printf("%d", ANSWER); }\n'


def program(folder, name, script=""):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


def test_cc_comes_first_then_clang_then_the_newest_version(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CC", raising=False)
    assert "apt install clang" in error_of(cl.load, PROGRAMS / "idioms.m")
    for name in ("clang-9", "clang-19", "clang-format-21"):
        program(tmp_path, name)
    assert CLANG.command() == ["clang-19"]
    program(tmp_path, "clang")
    assert CLANG.command() == ["clang"]
    monkeypatch.setenv("CC", "clang-9 -w")
    assert CLANG.command() == ["clang-9", "-w"]
    monkeypatch.setenv("CC", "absent")
    assert "CC is set to `absent`" in error_of(CLANG.command)


def test_another_compiler_is_named_as_such(tmp_path, monkeypatch):
    program(tmp_path, "my gcc", '[ "$1" = --version ] && echo gcc 12')
    monkeypatch.setenv("CC", str(tmp_path / "my gcc"))
    assert "is not Clang" in error_of(cl.load, PROGRAMS / "idioms.m")


@pytest.mark.llvm
@pytest.mark.parametrize("name", ["a b.c", "$(touch oops);.c", "-o.c", "@naïve.c"])
def test_names_and_flags_stay_text(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(ANSWER)
    assert output_of(cl.load(name, flags="'-DANSWER=6 * 7' '-DX=`touch oops`' -o out -MD")) == "42"
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.llvm
def test_clangs_errors_are_shown_as_they_are(tmp_path):
    (path := tmp_path / "bad.m").write_text("int f(void) {\n  return x;\n}\n")
    assert error_of(cl.load, path).startswith(
        f"{path}:2:10: error: use of undeclared identifier 'x'\n    2 |   return x;"
    )


@pytest.mark.llvm
def test_a_fault_is_located_in_the_c_source(tmp_path):
    (path := tmp_path / "f.c").write_bytes(
        "int main(void) {\r\n  int a[2], i = 2;\r\n  /* é */ a[i] = 1;\r\n}".encode("utf-8-sig")
    )
    assert f"{path}:3:16" in str(cl.run(cl.load(path)).faults[0])


@pytest.mark.llvm
@pytest.mark.parametrize("form", ["arguments", "command"])
def test_flags_come_from_a_compilation_database(form, tmp_path):
    (build := tmp_path / "build").mkdir()
    (build / "answer.h").write_text("#define ANSWER 42\n")
    (path := tmp_path / "a.c").write_text(ANSWER)
    words = ["ccache", "cc", "-include", "answer.h", "-MD", "-MF", "a.d", "-o", "a.o", "-c", "../a.c"]
    entry = {"directory": str(build), "file": "../a.c", form: words if form == "arguments" else " ".join(words)}
    (build / "compile_commands.json").write_text(json.dumps([entry]))
    assert output_of(cl.load(path)) == "42"
    assert sorted(path.name for path in build.iterdir()) == ["answer.h", "compile_commands.json"]
    (build / "compile_commands.json").write_text("[3]")
    assert "must be a list of entries" in error_of(cl.load, path)


@pytest.mark.llvm
def test_objective_c_is_what_the_arc_optimizer_met(tmp_path):
    module = cl.load(shutil.copy(PROGRAMS / "idioms.m", tmp_path / "idioms.mm"))
    merge = module["-[Feed merge:]"]
    sends = {BARE.operation(call).partition("invoke ")[2]: call.location.line for call in merge.instructions()}
    assert (sends["[%all has: %item]"], sends["[%self items]"]) == (37, 35)
    merge = cl.load(PROGRAMS / "idioms.m")["-[Feed merge:]"]
    assert (opcodes_in(merge)["retain"], opcodes_in(cl.optimize(merge))["retain"]) == (3, 2)
    checked = subprocess.run(["opt-19", "-disable-output"], input=write_module(module), capture_output=True, text=True)
    assert (checked.returncode, checked.stderr) == (0, "")


@pytest.mark.llvm
def test_cells_take_a_name_and_flags():
    shell = InteractiveShell()
    cl.load_ipython_extension(shell)
    shell.run_cell_magic("c", "module -DANSWER=42", ANSWER)
    assert output_of(shell.user_ns["module"]) == "42"
    function = shell.run_cell_magic("objc", "", "void use(id);\nvoid f(id x) { use(x); }")["f"]
    assert str(function.location) == "<cell>:3:1"
    assert error_of(shell.run_cell_magic, "objc", "", "int x = y;").startswith("<cell>:2:9: error:")


def test_an_earlier_function_takes_the_numbers_and_places_of_the_later_one():
    earlier = """define void @f(ptr %x) #4 {
entry:
  %0 = call ptr @llvm.objc.retain(ptr %x) #9
  %1 = load ptr, ptr @gone, !tbaa !6
  call void @"use !42"(ptr %1) #7
  call void @since_deleted()
  call void @llvm.objc.release(ptr %x) #9, !clang.imprecise_release !8
  ret void
}"""
    module = """define void @f(ptr %x) #0 !dbg !1 {
entry:
  %0 = load ptr, ptr @gone, !dbg !2, !tbaa !30
    #dbg_value(ptr %0, !5, !DIExpression(), !2)
  tail call void @"use !42"(ptr %0) #1, !dbg !3
  ret void, !dbg !4
}
declare void @"use !42"(ptr)
declare void @since_deleted()
"""
    assert dumps.with_bodies(module, {"f": earlier}).splitlines() == [
        "define void @f(ptr %x) #0 !dbg !1 {",
        "entry:",
        "  %0 = call ptr @llvm.objc.retain(ptr %x) nounwind",
        "  %1 = load ptr, ptr @gone, !tbaa !30, !dbg !2",
        "    #dbg_value(ptr %1, !5, !DIExpression(), !2)",
        '  call void @"use !42"(ptr %1) #1, !dbg !3',
        "  call void @since_deleted(), !dbg !DILocation(line: 0, scope: !1)",
        "  call void @llvm.objc.release(ptr %x) nounwind, !clang.imprecise_release !{}",
        "  ret void, !dbg !4",
        "}",
        *module.splitlines()[-2:],
        "@gone = external global i8",
    ]


@pytest.mark.parametrize(("version", "names"), [(17, ["%0", "%v3"]), (19, ["%0", "%3"])])
def test_numbers_skip_none_for_a_clang_that_would_refuse_it(version, names):
    body = "define i8 @f(i8 %0) {\n  %2 = add i8 %0, 1\n  %3 = add i8 %0, 2\n  ret i8 %3\n}\n"
    module = cl.optimize(cl.parse_llvm(f'{body}!0 = !{{!"clang version {version}.0.6"}}'), "dce")
    assert sorted(set(re.findall(r"%\w+", write_module(module)))) == names
