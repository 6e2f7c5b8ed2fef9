"""Whole programs, under both strategies, with and without `arc`."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import compilerlab as cl
from tests.oracle import mini_mixes, mini_programs
from tests.support import STRATEGIES, TOUR, checked, output_of

BOX = """
class Box { var id: Int; var next: Box?; deinit { print(-self.id) } }
func box(id: Int) -> Box { return Box(id, nil) }
func fail(n: Int) throws -> Int { if n > 0 { throw n }; return n }
func say(n: Int) -> Int { print(n); return n }
"""
# For each, some declarations, the body of `main`, and what it prints.
PROGRAMS = {
    "rounding": ("", "print(-7 / 2); print(-7 % 2); print(7 % -2); print(2 + 3 * 4 - 1)", "-3 -1 1 13"),
    "least Int": ("", "print(-9223372036854775808)", "-9223372036854775808"),
    "precedence": ("", "print(1 < 2 == true || false && false ? 1 : 2); print(!(1 > 2))", "1 true"),
    "left to right": ("", "print(say(1) + say(2) * say(3))", "1 2 3 7"),
    "short circuit": ("", "let b = say(1) == 2 && say(3) == 3 || say(4) == 4; print(b)", "1 4 true"),
    "last first": ("", "let a = box(1); defer { print(2) }; var c = box(3); print(4)", "4 -3 2 -1"),
    "store, then release": (
        "class Peek { var of: Box; deinit { print(self.of.id) } }\nclass Top { var p: Peek? }",
        "var b = box(1); b = box(2); print(3); let t = Top(Peek(b)); t.p = nil",
        "-1 3 2 -2",
    ),
    "deinit, then fields": ("", "let a = Box(1, Box(2, box(3)))", "-1 -2 -3"),
    "return in deinit": ("class R { var b: Box; deinit { print(5); return } }", "R(box(1))", "5 -1"),
    "temporaries": ("", "print(box(1).id + box(2).id); print(4)", "3 -2 -1 4"),
    "conditional temporaries": (
        "func f(c: Bool) { print(c ? box(1).id : box(2).id + box(3).id); print(c && box(4).id > 0) }",
        "f(true); f(false)",
        "1 -1 true -4 5 -3 -2 false",
    ),
    "a condition's temporaries": ("", "if box(1).id > 5 || box(2).id > 0 { print(3) }", "-2 -1 3"),
    "owned": (
        "func eat(b: owned Box) { print(5) }\nfunc one(n: Int) -> Int { eat(box(1)); return n }",
        "print(one(7))",
        "5 -1 7",
    ),
    "owned, then a throw": (
        "func eat(b: owned Box, n: Int) { print(9) }",
        "do { eat(box(1), try fail(0)); eat(box(2), try fail(5)) } catch e { print(e) }",
        "9 -1 -2 5",
    ),
    "a first value that throws": (
        "func f(n: Int) throws -> Box { try fail(n); return box(1) }",
        "do { var a = try f(0); var b = try f(3) } catch { print(error) }",
        "-1 3",
    ),
    "inout": (
        "func set(b: inout Box, n: inout Int) { b = box(n); n = 0 }",
        "var b = box(1); var n = 2; set(&b, &n); print(n)",
        "-1 0 -2",
    ),
    "weak": (
        "",
        "weak var w: Box? = nil; do { let b = box(1); w = b; print(w != nil) }; print(w == nil)",
        "true -1 true",
    ),
    "unowned": ("", "let b = box(1); unowned let u = b; print(u.id)", "1 -1"),
    "captures": (
        "func counter() -> () -> Int { var n = 0; let b = box(7); return func() -> Int { n = n + b.id; return n } }",
        "let c = counter(); c(); print(c()); print(counter()())",
        "14 7 -7 -7",
    ),
    "nested captures": ("", "var n = 1; let f = func() { let g = func() { n = n * 5 }; g() }; f(); print(n)", "5"),
    "functions as values": (
        "func apply(f: (Int) throws -> Int) throws { try f(4) }",
        "do { try apply(say) } catch { }",
        "4",
    ),
    "generic functions of functions": (
        "func map<A, B>(x: A, f: (A) -> B) -> B { return f(x) }\n"
        "func both<T>(f: (T) -> T) -> (T) -> T { return func(x: T) -> T { return f(f(x)) } }",
        "print(map(3, box).id); print(both(func(n: Int) -> Int { return n * 3 })(2))\n"
        "map(say, func(f: (Int) -> Int) -> Int { return f(8) })",
        "3 -3 18 8",
    ),
    "switch": (
        "func f(n: Int) { switch n { case 1, -1: let b = box(1)\n case 2: break; print(0)\n default: print(n) }; print(9) }",
        "f(-1); f(2); f(3)",
        "-1 9 9 3 9",
    ),
    "continue through a switch": (
        "",
        "var i = 0; while i < 2 { i = i + 1; let b = box(i); switch i { case 1: continue }; print(7) }",
        "-1 7 -2",
    ),
    "a jump back ends a declaration": (
        "",
        "var i = 0\nagain: i = i + 1; let b = box(i); if i < 3 { goto again }",
        "-1 -2 -3",
    ),
    "a label in dead code": ("", "goto inside; if false { print(1); inside: print(2) }; print(3)", "2 3"),
    "a jump into a loop": ("", "var i = 0; goto inside; while i < 2 { print(i); inside: i = i + 1 }", "1"),
    "labels in a defer": (
        "func f(c: Bool) { defer { var i = 0; top: i = i + 1; let b = box(i); if i < 2 { goto top } }; if c { return }; print(0) }",
        "f(true); f(false)",
        "-1 -2 0 -1 -2",
    ),
    "a catch in a defer": (
        "func f() throws { defer { do { let b = box(1); try fail(2) } catch e { print(e) } }; try fail(3) }",
        "do { try f() } catch e { print(e) }",
        "-1 2 3",
    ),
    "a jump table": (
        "",
        "var t: [Label; 2]; t[0] = &&a; t[1] = &&b; var i = 1; goto *t[i]\na: print(1); return\nb: print(2); goto *t[0]",
        "2 1",
    ),
    "array sizes, once": (
        "",
        "var n = 2; var a: [[Int; say(3)]; say(n)]; n = 0; a[1][2] = 5; print(a[1][2] + a[1][1])",
        "3 2 5",
    ),
    "arrays of objects": ("", "var a: [Box?; 3]; a[0] = box(1); a[2] = box(2); print(a[1] == nil)", "true -1 -2"),
    "an array in a loop": ("", "var i = 0; while i < 3 { var a: [Int; 2]; print(a[1]); a[1] = 9; i = i + 1 }", "0 0 0"),
    "a long list dies": (
        "class L { var next: L? }",
        "var l: L? = nil; var i = 0; while i < 3000 { l = L(l); i = i + 1 }; print(i)",
        "3000",
    ),
    "line ends": ("", "let n = 1 +\n 2\n + say(\n3\n)\nif n > 0\n{ print(n) }\nelse { print(0) } /* a\nb */", "3 6"),
    "strings": ("", r'print("a\"é\\ // <b>")', 'a"é\\ // <b>'),
    "names that the IR also uses": (
        "class box2 { var with: Int }",
        "let entry = box2(1); goto with; with: print(entry.with)",
        "1",
    ),
}


def compilations(source):
    for cleanups in STRATEGIES:
        module = cl.compile(source, cleanups)
        yield from (module, checked(module, "arc"))


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_rule_of_the_language(name):
    declarations, body, expected = PROGRAMS[name]
    for module in compilations(f"{BOX}{declarations}\nfunc main() {{\n{body}\n}}"):
        assert output_of(module) == expected
        assert output_of(cl.parse(str(module))) == expected


def test_the_tour():
    for module in compilations(TOUR.read_text()):
        assert output_of(module) == " ".join(TOUR.with_suffix(".out").read_text().split())


@pytest.mark.llvm
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_jumps_do_what_their_twins_in_c_do(seed):
    source, expected = mini_programs.twins(seed, 12)
    runs = [cl.run(module) for module in compilations(source)]
    assert [(run.output, run.faults) for run in runs] == [(expected, [])] * 4
    assert runs[1].counting < runs[0].counting and runs[3].counting < runs[2].counting


@settings(max_examples=settings().max_examples // 2)
@given(st.integers(0, 10**9))
def test_both_strategies_verify_agree_and_leak_nothing(seed):
    assert len({output_of(module) for module in compilations(mini_mixes.program(seed))}) == 1
