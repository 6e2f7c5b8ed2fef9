"""The inliner and the specializer."""

import pytest

import compilerlab as cl
from compilerlab.llvm.writer import write_module
from tests.oracle import compare
from tests.support import checked, opcodes_in, output_of


def test_returns_throws_slots_and_recursion():
    module = cl.compile("""
        func sign(n: Int) throws -> Int { var m = n; if m < 0 { throw m }; if m == 0 { return 0 }; return 1 }
        func down(n: Int) { if n > 0 { up(n - 1) } }
        func up(n: Int) { print(n); down(n) }
        func main() { var i = 1; do { while true { print(try sign(i)); i = i - 1 } } catch e { print(e) }; down(2) }""")
    main = checked(module, "inline")["main"]
    assert output_of(main) == output_of(module) == "1 0 -1 1 0"
    assert not {"invoke", "throw", "landing_pad"} & opcodes_in(main).keys()
    assert all(i.block is main.entry for i in main.instructions() if i.opcode.name == "alloc_stack")
    assert "it is recursive" in cl.trace(module["main"], "inline").explanation()


@pytest.mark.parametrize(("throws", "kind"), [("", "trap"), ("throws", "uncaught error")])
def test_a_throwing_callee_at_a_plain_call(throws, kind):
    module = cl.parse(
        f"func @g(%c: i1) throws {{\ncond_br %c -> a, b\na:\nthrow 1\nb:\nret\n}}\nfunc @f(%c: i1) {throws} {{\ncall @g(%c)\nprint 2\nret\n}}"
    )
    f = checked(module, "inline")["f"]
    assert output_of(f, [0]) == "2"
    assert [fault.kind for fault in cl.run(f, [1]).faults] == [kind]


def test_a_plain_call_in_the_callee_comes_under_the_handler():
    module = cl.parse("""func @h() throws [noinline] { throw 3 }
        func @g() throws { call @h()\n ret }
        func @main() { invoke @g() -> ok, bad\n ok:\n ret\n bad:\n %e: i64 = landing_pad\n print %e\n ret }""")
    assert output_of(checked(module, "inline")) == output_of(module) == "3"


def test_a_location_remembers_its_call_sites():
    module = cl.compile("func main() {\n  f(0)\n}\nfunc f(n: Int) {\n  g(n)\n}\nfunc g(n: Int) {\n  print(1 / n)\n}")
    (fault,) = cl.run(checked(module, "inline")).faults
    assert str(fault.at.location) == "<text>:8:11 (inlined at <text>:5:3 (inlined at <text>:2:3))"


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("callee", "reason"),
    [
        ("void @g(ptr %p) { %s = alloca i8\n tail call fast float @h(ptr %p)\n ret void }", ""),
        ("void @g(ptr %p) noinline { ret void }", "noinline"),
        ("weak void @g(ptr %p) { ret void }", "linker may replace"),
        ("void @g(ptr byval(i8) %p) { ret void }", "its own copy"),
        ("void @g(ptr %p) { %n = load i64, ptr %p\n %s = alloca i8, i64 %n\n ret void }", "grows the stack"),
    ],
)
def test_imported_functions(callee, reason):
    module = cl.parse_llvm(f"""declare float @h(ptr)\ndeclare i32 @p(...)\ndefine {callee}
        define void @f(ptr %x) personality ptr @p {{
          invoke void @g(ptr %x) to label %ok unwind label %bad
        ok:
          ret void
        bad:
          %e = landingpad {{ ptr, i32 }} cleanup
          resume {{ ptr, i32 }} %e
        }}""")
    assert ("invoke float @h" in compare.functions(write_module(checked(module, "inline")))["@f"]) == (not reason)
    assert reason in cl.trace(module["f"], "inline").explanation()


def test_specializations_are_cached_and_drop_trivial_counting():
    module = cl.compile("""class C { }
        func id<T>(x: T) -> T { return x }
        func again<T>(x: T) -> T { var y = x; y = id(y); return y }
        func main() { print(again(1) + again(2)); again(C()) }""")
    better = checked(module, "specialize,specialize")
    assert [f.name for f in better if "<" in f.name] == ["again<i64>", "again<C>", "id<i64>", "id<C>"]
    assert set(opcodes_in(better["again<i64>"])) == {"alloc_stack", "load", "store", "call", "ret"}
    assert opcodes_in(better["id<C>"])["retain"] == 1
    assert output_of(cl.parse(str(better))) == "3"


def test_types_that_keep_growing_end():
    module = cl.compile(
        "func f<T>(x: T, n: Int) { if n > 0 { f(func() -> T { return x }, n - 1) } }\nfunc main() { f(1, 40); print(1) }"
    )
    assert output_of(checked(module, "specialize")) == "1"


@pytest.mark.parametrize("passes", ["inline", "simplify-cfg", "closures"])
def test_an_address_that_is_passed_as_a_plain_pointer_keeps_verifying(passes):
    module = cl.parse(
        """
        func @show(%p: ptr) { %n: i64 = load %p; print %n; ret }
        func @take(%p: in *i64) { %n = load %p; print %n; ret }
        func @main() {
          %slot = alloc_stack<i1>; store true, %slot; call @show(%slot); br next(%slot)
        next(%p: ptr):
          %n: i64 = load %p; print %n; %c = partial_apply @take(%p); call %c(); release %c; ret
        }""".replace("; ", "\n")
    )
    assert output_of(checked(module, passes)) == "1 1 1"
