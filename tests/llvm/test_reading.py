import subprocess

import pytest

import compilerlab as cl
from compilerlab.llvm.writer import write_module
from tests.oracle import compare
from tests.support import PLAYLIST, PROGRAMS, error_of, function, lines


def printed_by_llvm(text):
    module = compare.capture(["opt-19", "-S"], text)
    # The order of a phi's inputs, and of the predecessors in a comment, means nothing.
    return [sorted(line) if " = phi " in line or "; preds" in line else line for line in module.splitlines()]


@pytest.mark.llvm
@pytest.mark.parametrize("path", [PROGRAMS / "syntax.ll", PLAYLIST], ids=lambda path: path.name)
def test_a_whole_module_is_written_back_without_loss(path):
    assert printed_by_llvm(write_module(cl.load(path))) == printed_by_llvm(path.read_text())


@pytest.mark.llvm
@pytest.mark.parametrize("flags", ["-O0 -g", "-O2 -g", "-O1 -target x86_64-windows-msvc"])
def test_other_languages_are_written_back_without_loss(flags):
    command = ["clang-19", *flags.split(), "-S", "-emit-llvm", "-o", "-", PROGRAMS / "features.cpp"]
    text = subprocess.check_output(command, text=True)
    assert compare.functions(write_module(cl.parse_llvm(text))) == compare.functions(text)


def test_runtime_calls_become_opcodes_and_phis_become_block_arguments():
    module = cl.parse_llvm("""
        define ptr @f(ptr %x, i1) {
          %2 = tail call ptr @llvm.objc.retain(ptr %x) #5
          br i1 %0, label %a, label %b
        a:
          br label %b
        b:
          %p = phi ptr [ null, %a ], [ %2, %1 ]
          call void @llvm.objc.release(ptr %p), !clang.imprecise_release !{}
          ret ptr %p
        }""")
    assert [repr(instruction) for instruction in module["f"].instructions()] == [
        "%2 = retain %x [tail]",
        "cond_br %0 -> a, b(%2)",
        "br b(null)",
        "release %p [imprecise]",
        "ret %p",
    ]


def test_a_function_that_only_looks_like_the_runtime_is_an_ordinary_call():
    text = "declare ptr @objc_retain(ptr)\ndefine void @f() {\n call ptr @objc_retain(ptr null)\n ret void }"
    assert cl.parse_llvm(text)["f"].entry.instructions[0].opcode.name == "call"


@pytest.mark.llvm
def test_our_own_ir_can_be_written_as_llvm_ir():
    f = function("%s = alloc_stack<ptr>\nstore %x, %s\n%v = load %s\n%k = cmp.lt 1, 2\nretain %v\nbr v\nv:\nret")
    text = write_module(f.module)
    assert "icmp slt i64 1, 2" in compare.functions(text)["@f"]
    assert len(lines(cl.parse_llvm(text)["f"])) == len(lines(f))


@pytest.mark.parametrize(
    ("body", "place", "message"),
    [
        ("  retr void", "2:3", "did you mean `ret`?"),
        ("  ret i32 %x", "2:11", "%x has type ptr, not i32"),
        ("  call void @nobody()\n  ret void", "2:13", "@nobody is never declared"),
        ("  ret void, !dbg !7", "2:18", "!7 is never defined"),
        ("  %1 = alloca i8\n  %1 = alloca i8", "3:3", "numbers must rise"),
        ("  %y = alloca %struct.s", "2:15", "no type of that name"),
        ("  %y = alloca i8\nnext:\n  ret void", "3:1", "must end with a terminator"),
        ("  br label %b\nb:\n  %p = phi ptr [ %x, %b ]\n  ret void", "4:3", "has no value for `0`"),
        ("  %v = store ptr null, ptr %x", "2:3", "gives no result"),
        ("  ret void\ndefine void @g() {", "1:24", "never closed"),
    ],
)
def test_errors_name_the_place(body, place, message):
    text = error_of(cl.parse_llvm, f"define void @f(ptr %x) {{\n{body}\n}}")
    assert text.startswith(f"<text>:{place}: error:")
    assert message in text


def test_a_repeated_invoke_leads_to_its_own_blocks():
    body = """() personality ptr null {
        invoke void @use() to label %fine unwind label %pad
        unreachable
      fine:
        ret void
      pad:
        %thrown = landingpad ptr cleanup
        ret void
    }
    """
    module = cl.parse_llvm(
        f"%fine = type {{}}\n%pad = type {{}}\ndeclare void @use()\ndefine void @f{body}define void @g{body}"
    )
    assert [f.entry.successors for f in module] == [[f["fine"], f["pad"]] for f in module]


def test_a_repeated_line_is_read_in_its_own_setting():
    def function(name, parameter, rest=""):
        return f"define void @{name}({parameter}) {{\n  call void @use(ptr %x)\n{rest}  ret void\n}}\n"

    start = "declare void @use(ptr)\n" + function("first", "ptr %x")
    module = cl.parse_llvm(start + function("same", "ptr %x") + function("longer", "ptr %x", "  nounwind\n"))
    calls = {f.name: f.entry.at(0) for f in module}
    assert all(call.operands[1] is module[name].parameters[0] for name, call in calls.items())
    assert [name for name, call in calls.items() if "nounwind" in call.attrs] == ["longer"]
    assert "%x has type i32, not ptr" in error_of(cl.parse_llvm, start + function("other", "i32 %x"))
    assert "%x is never defined" in error_of(cl.parse_llvm, start + function("none", ""))


@pytest.mark.parametrize(
    ("earlier", "later", "operands"),
    [
        ("sub i32 %a, %b", "sub i32 %c, %a", "ca"),
        ("sub i32 %a, %a", "sub i32 %b, %c", "bc"),
        ("sub i32 %a, %b", "sub i32 %c, %c", "cc"),
        ("sub i32 %a, 1 ; %b", "sub i32 %c, 1 ; %a", "c"),
        ('sub i32 %"a", 1 ; %a', 'sub i32 %"a", 1 ; %b', "a"),
        ("alloca %a", "alloca %b", ""),
    ],
)
@pytest.mark.parametrize("has_types", [False, True], ids=["plain", "named like types"])
def test_a_line_that_differs_only_in_its_names_gets_its_own_values(earlier, later, operands, has_types):
    body = f"  %one = {earlier}\n  %two = {later}\n  ret void\n"
    types = "%a = type {i8}\n%b = type {i64}\n" if has_types or "alloca" in earlier else ""
    text = f"{types}define void @f(i32 %a, i32 %b, i32 %c) {{\n{body}}}\n"
    module = cl.parse_llvm(text)
    assert "".join(value.name for value in module["f"].entry.at(1).operands if value.name.isalpha()) == operands
    assert f"%two = {later.partition(' ;')[0].replace(chr(34), '')}" in write_module(module)
