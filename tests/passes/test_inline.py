"""The inliner and the specializer."""

import pytest

import compilerlab as cl
from compilerlab.llvm.writer import write_module
from compilerlab.passes.inline.events import Declined, Limit, Obstacle, OverLimit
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


def decisions(f):
    return [event for event in cl.trace(f, "inline").events if isinstance(event, (Declined, OverLimit))]


@pytest.mark.parametrize(
    ("callee", "caller", "body", "cause"),
    [
        ('target_features="+a,+b"', 'target_features="+a"', "", Obstacle.OTHER_TARGET),
        ('target_features="+a"', 'target_features="+a,-b"', "", Obstacle.OTHER_TARGET),
        ('target_features="+a"', 'target_features="+a,+b"', "", None),
        ('target_cpu="new"', 'target_cpu="old"', "", Obstacle.OTHER_TARGET),
        ("null_pointer_is_valid", "nounwind", "", Obstacle.NULL_IS_VALID),
        ("nounwind", "nounwind", "call @setjmp()", Obstacle.RETURNS_TWICE),
        ("nounwind", "nounwind", "%s = alloc_stack<i8> %n", Obstacle.DYNAMIC_STACK),
        ("nounwind", "nounwind", "%top = stack_save\n%s = alloc_stack<i8> %n\nstack_restore %top", None),
        ("nounwind", "nounwind", "%s = alloc_stack<i8> 2000 [size=2000]", None),
        ("nounwind", "nounwind", "%s = alloc_stack<i8> 70000 [size=70000]", Limit.FRAME),
        ("nounwind", "nounwind", "print 1\n" * 200, Limit.CALLEE),
        ("alwaysinline", "nounwind", "print 1\n" * 200, None),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_is_declined(callee, caller, body, cause):
    f = cl.parse(f"""declare @setjmp() [returns_twice]
        func @g(%n: i64) [{callee}] {{\n{body}\nret\n}}
        func @f() [{caller}] {{\ncall @g(1)\nret\n}}""")["f"]
    found = [event.obstacle if isinstance(event, Declined) else event.limit for event in decisions(f)]
    assert found == ([cause] if cause else [])
    assert ("call @g" in str(checked(f, "inline"))) == bool(cause)


def test_a_large_frame_stays_out_of_a_recursion_through_another_function():
    module = cl.parse("""func @leaf() {\n%s = alloc_stack<i8> 2000 [size=2000]\nret\n}
        func @even() {\ncall @leaf()\ncall @odd()\nret\n}
        func @odd() [noinline] {\ncall @even()\nret\n}""")
    assert Limit.RECURSIVE_FRAME in [getattr(event, "limit", None) for event in decisions(module["even"])]


def test_a_chain_of_private_functions_is_copied_once():
    links = [f"func @f{i}() {'[private]' if i else ''} {{\nprint {i}\ncall @f{i + 1}()\nret\n}}" for i in range(450)]
    module = cl.parse("\n".join([*links, "func @f450() [private] { ret }"]))
    better = checked(module, "inline")
    assert output_of(better["f0"]) == output_of(module["f0"])
    assert opcodes_in(better)["print"] < 2 * 450
    assert opcodes_in(better["f0"])["print"] == 201


@pytest.mark.llvm
def test_debug_locations_end_up_in_the_callers_scope():
    source = "int both(int a, int b) { return a && b; }\nint either(int a, int b) { return both(a, b) ? a : b; }"
    text = compare.capture(
        ["clang-19", "-O1", "-g", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-xc", "-", "-o", "-"], source
    )
    better = checked(cl.parse_llvm(text), "inline")
    assert "@both" not in str(better["either"])
    compare.capture(["opt-19", "-disable-output", "-disable-auto-upgrade-debug-info"], write_module(better))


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
