"""What LLVM IR means is in typed attributes, whichever version of Clang wrote it."""

import math

import pytest

import compilerlab as cl
from compilerlab.ir import floats
from compilerlab.llvm.writer import write_module
from tests.oracle import c_programs, compare
from tests.support import PROGRAMS, ROOT, error_of, opcodes_in

SAMPLES = PROGRAMS / "clang"


def instruction(line, above=""):
    return cl.parse_llvm(f"{above}\ndefine void @f(ptr %p, i32 %n) {{\n{line}\nret void\n}}")["f"].entry.at(0)


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.ll")), ids=lambda path: path.stem)
def test_each_version_of_clang_runs_and_is_written_back(path):
    module = cl.load(path)
    for version in (module, cl.parse(str(module)), cl.parse_llvm(write_module(module))):
        assert cl.run(version).output == (SAMPLES / "sample.out").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("layout", "strides", "field"),
    [("e-i64:64", (40, 0, 16, 0), 8 + 8), ("e-p:32:32", (28, 0, 12, 0), 4 + 4)],
    ids=["64 bits", "32 bits"],
)
def test_an_address_is_in_bytes_of_the_data_layout(layout, strides, field):
    above = f'target datalayout = "{layout}"\n%outer = type {{ i8, [2 x %inner] }}\n%inner = type {{ i16, i64 }}'
    offset = instruction("%a = getelementptr inbounds %outer, ptr %p, i64 1, i32 1, i32 %n, i32 1", above)
    assert (offset.attrs["strides"], offset.attrs["bytes"]) == (strides, field)
    assert repr(offset) == f"%a = offset %p + {strides[2]}*%n + {strides[0] + field}"


def test_the_writer_follows_the_attributes():
    for line, change, written in [
        ("%a = add nuw nsw i32 %n, 1", {"nsw": None}, "add nuw i32 %n, 1"),
        ("%a = getelementptr inbounds i8, ptr %p, i32 %n", {"inbounds": None}, "getelementptr i8, ptr %p, i32 %n"),
        ("%a = load i32, ptr %p, align 4", {"volatile": True}, "load volatile i32, ptr %p, align 4"),
    ]:
        changed = instruction(line)
        changed.set(**change)
        assert f"%a = {written}\n" in write_module(changed.block.function.module)


@pytest.mark.parametrize(
    ("spelling", "bits"),
    [
        ("double 1.000000e-01", 0x3FB999999999999A),
        ("double -0x1.8p1", 0xC008000000000000),
        ("double f0x3FD3333333333334", 0x3FD3333333333334),
        ("double -qnan", 0xFFF8000000000000),
        ("double +snan(0x2)", 0x7FF0000000000002),
        ("double -0.0", 0x8000000000000000),
        ("float 0x3FB99999A0000000", 0x3DCCCCCD),
        ("float 1.000000e-01", 0x3DCCCCCD),
        ("float f0x3EAAAAAB", 0x3EAAAAAB),
        ("float +nan(0x1)", 0x7FC00001),
        ("float +inf", 0x7F800000),
    ],
)
def test_a_float_keeps_its_bits(spelling, bits):
    module = instruction(f"store {spelling}, ptr %p").block.function.module
    for version in (module, cl.parse(str(module)), cl.parse_llvm(write_module(module))):
        value = version["f"].entry.at(0).operands[0]
        assert floats.to_bits(value.value, value.type.bits) == bits


def test_a_wide_integer_is_rounded_to_a_float_only_once():
    assert floats.nearest(2**60 + 2**36 + 1, 32) == 2**60 + 2**37
    assert floats.nearest(2**128, 32) == math.inf


@pytest.mark.parametrize(
    ("effects", "is_kept"),
    [
        ("none", False),
        ("errnomem: read", False),
        ("errnomem: write", True),
        ("none, target_mem0: write", True),
        ("read, somewhere_new: write", True),
        ("argmem: some_new_access", True),
    ],
)
def test_an_effect_that_is_not_known_may_be_anything(effects, is_kept):
    call = instruction("call void @g()", f"declare void @g() nounwind willreturn memory({effects})")
    assert ("call" in opcodes_in(cl.optimize(call.block.function, "dce"))) == is_kept


def test_the_newest_words_are_read_and_kept():
    text = """define aarch64_vector_pcs i64 @f(ptr captures(address, read_provenance) dead_on_return %p, b8 %b) prefalign(16) {
        %n = ptrtoaddr ptr %p to i64
        call riscv_vls_cc(32) void @g(/* a comment */ i32 u0x10) nocreateundeforpoison returns_twice
        ret i64 %n
    }
    declare void @g(i32)"""
    module = cl.parse_llvm(text)
    call = module["f"].entry.at(1)
    assert (module["f"].attrs["convention"], call.attrs["returns_twice"], call.operands[1].value) == (
        "aarch64_vector_pcs",
        True,
        16,
    )
    assert all(word in write_module(module) for word in ("ptrtoaddr", "nocreateundeforpoison", "b8 %b", "vls_cc(32)"))


def test_an_old_constant_expression_has_its_value():
    text = "@t = global [4 x i32] zeroinitializer\ndefine i32 @main() {{ ret i32 {} }}"
    distance = "sub (i64 ptrtoint (ptr getelementptr (i32, ptr @t, i64 3) to i64), i64 ptrtoint (ptr @t to i64))"
    assert cl.run(cl.parse_llvm(text.format(f"trunc (i64 {distance} to i32)"))).result == 12
    assert cl.run(cl.parse_llvm(text.format("zext (i1 icmp ne (ptr @t, ptr null) to i32)"))).result == 1


def test_a_function_type_that_is_nested_too_deep_is_refused():
    assert "cannot return a function" in error_of(cl.parse_llvm, f"declare void @f(i32{' ()' * 400})")
    assert "more than 100 deep" in error_of(cl.parse_llvm, f"declare void @f({'i32 (' * 400}{')' * 400})")


def test_format_0_1_gains_the_meaning_that_was_only_in_its_text():
    old, new = (cl.load(ROOT / "tests" / "stored" / version / "imported.ir") for version in ("0.1", "0.2"))
    assert write_module(old) == write_module(new)
    assert [dict(i.attrs) for f in old for i in f.instructions()] == [
        dict(i.attrs) for f in new for i in f.instructions()
    ]


LOWEST = -(2**63)


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("operator", "a", "b", "result"),
    [
        ("+", 40, 2, 42),
        ("+", 2**63 - 1, 1, None),
        ("-", LOWEST, 1, None),
        ("*", 2**32, 2**31, None),
        ("/", 85, 2, 42),
        ("/", LOWEST, -1, None),
        ("%", LOWEST, -1, 0),
        ("%", 1, 0, None),
    ],
)
def test_minis_arithmetic_still_traps_as_llvm_ir(operator, a, b, result):
    mini = cl.compile(f"func f(a: Int, b: Int) -> Int {{ return a {operator} b }}")
    llvm = f"{write_module(mini)}define i64 @main() {{\n %r = call i64 @f(i64 {a}, i64 {b})\n ret i64 %r\n}}"
    _, status = c_programs.native(llvm)
    assert status < 0 if result is None else status == result
    for run in (cl.run(mini["f"], [a, b]), cl.run(cl.parse_llvm(llvm))):
        assert (run.result, [fault.kind for fault in run.faults]) == (result, ["trap"] if result is None else [])


@pytest.mark.llvm
def test_what_is_written_by_hand_means_the_same_to_llvm():
    module = cl.parse("""global @table = 5: i16, 7: i32, "A" [offsets=(0, 4, 9), size=12]
        func @main() -> i32 {
          %at = offset @table, 1 [strides=(3), bytes=1]
          %seven: i32 = load %at
          %letter = offset @table [strides=(), bytes=9]
          %byte: i8 = load %letter
          %code: i32 = convert.zext %byte
          %sum = add %seven, %code [checked]
          trap_if false
          ret %sum
        }""")
    assert compare.functions(write_module(module))
    assert cl.run(module).result == c_programs.native(write_module(module))[1] == 72
