"""Wherever the original is defined, the new version does the same."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import compilerlab as cl
from benchmarks import verdicts
from compilerlab.checker import search
from compilerlab.checker.reports import explore
from tests.oracle import c_programs
from tests.support import LESSONS, PROGRAMS

FILES = sorted((Path(__file__).parent / "verdicts").glob("*.before.*"))
ABOVE = """
@g = global i32 0
@q = global ptr null
@hidden = internal global i32 0
@squares = constant [4 x i32] [i32 0, i32 1, i32 4, i32 9]
declare void @use(ptr)
declare void @look(ptr nocapture readonly)
declare void @see(i32)
declare void @stop(i32) noreturn
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @peek() memory(read) nounwind willreturn
declare ptr @same(ptr)
declare ptr @make()
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
"""
RETAIN, AUTORELEASE, RELEASE = (
    f"call {t} @llvm.objc.{n}" for t, n in (("ptr", "retain"), ("ptr", "autorelease"), ("void", "release"))
)
IMPRECISE = ", !clang.imprecise_release !{}"
# The original with `-` before each line that the rewrite deletes and `+` before each that it adds, and the verdict.
CASES = {
    # Numbers
    "a flag is dropped": ("-%v = add nsw i32 %n, 1; +%v = add i32 %n, 1; ret i32 %v", "ok"),
    "a flag is added": ("-%v = add i32 %n, 1; +%v = add nsw i32 %n, 1; ret i32 %v", "other result"),
    "a flag is used": ("-%m = add nsw i32 %n, 1; -%c = icmp sgt i32 %m, %n; -%v = zext i1 %c to i32; -ret i32 %v; +ret i32 1", "ok"),
    "a flag that is not there": ("-%m = add i32 %n, 1; -%c = icmp sgt i32 %m, %n; -%v = zext i1 %c to i32; -ret i32 %v; +ret i32 1", "other result"),
    "a signed division as a shift": ("-%v = sdiv i32 %n, 4; +%v = ashr i32 %n, 2; ret i32 %v", "other result"),
    "a dead division goes": ("-%v = sdiv i32 1, %n; ret i32 0", "ok"),
    "an intrinsic": ("-%c = icmp slt i32 %n, 7; -%v = select i1 %c, i32 7, i32 %n; +%v = call i32 @llvm.smax.i32(i32 %n, i32 7); ret i32 %v", "ok"),
    "a freeze is added": ("%m = add nsw i32 %n, 1; +%v = freeze i32 %m; +ret i32 %v; -ret i32 %m", "ok"),
    "a freeze is dropped": ("%m = add nsw i32 %n, 1; -%v = freeze i32 %m; -ret i32 %v; +ret i32 %m", "other result"),
    "floats commute": ("-%s = fadd float %x, 1.0; +%s = fadd float 1.0, %x; %v = bitcast float %s to i32; ret i32 %v", "ok"),
    "another float": ("-%s = fmul float %x, 2.0; +%s = fmul float %x, 3.0; %v = bitcast float %s to i32; ret i32 %v", "other result"),
    "adding zero to a float": ("-%s = fadd float %x, 0.0; -%v = bitcast float %s to i32; +%v = bitcast float %x to i32; ret i32 %v", "other result"),
    "floats that the solver cannot equate": ("-%s = fmul float %x, 2.0; +%s = fadd float %x, %x; %v = bitcast float %s to i32; ret i32 %v", "undecided"),
    "vectors": ("%w = bitcast i32 %n to <2 x i16>; -%s = add <2 x i16> %w, %w; +%s = sub <2 x i16> %w, %w; %v = bitcast <2 x i16> %s to i32; ret i32 %v", "undecided"),
    "a table": ("%i = and i32 %n, 3; -%a = getelementptr i32, ptr @squares, i32 %i; -%v = load i32, ptr %a; +%v = mul i32 %i, %i; ret i32 %v", "ok"),
    "a table, wrongly": ("%i = and i32 %n, 3; -%a = getelementptr i32, ptr @squares, i32 %i; -%v = load i32, ptr %a; +%v = add i32 %i, %i; ret i32 %v", "other result"),
    "past the table": ("-%i = and i32 %n, 3; +%i = and i32 %n, 7; %a = getelementptr i32, ptr @squares, i32 %i; %v = load i32, ptr %a; ret i32 0", "bad access"),
    # Memory
    "stores swap": ("-store i32 1, ptr %p; store i32 2, ptr %r; +store i32 1, ptr %p; ret i32 0", "other result"),
    "stores that cannot meet swap": ("-store i32 1, ptr %p; store i32 2, ptr %own; +store i32 1, ptr %p; ret i32 0", "ok"),
    "stores of two types swap": ("-store i32 1, ptr %p, !tbaa !3; store float 2.0, ptr %r, !tbaa !4; +store i32 1, ptr %p, !tbaa !3; ret i32 0", "ok"),
    "an overwritten store": ("-store i32 1, ptr %p; store i32 2, ptr %p; ret i32 0", "ok"),
    "a store that a call sees": ("-store i32 1, ptr %p; call void @see(i32 0); store i32 2, ptr %p; ret i32 0", "other calls"),
    "two stores as one": ("-store i8 1, ptr %p; -%a = getelementptr i8, ptr %p, i64 1; -store i8 2, ptr %a; +store i16 513, ptr %p, align 1; ret i32 0", "ok"),
    "a byte inside a word": ("store i32 0, ptr @g; store i8 1, ptr %p; -%v = load i32, ptr @g; -%w = and i32 %v, 256; -ret i32 %w; +ret i32 0", "other result"),
    "a variable whose address nobody has": ("store i32 1, ptr @hidden; store i32 2, ptr %p; -%v = load i32, ptr @hidden; -ret i32 %v; +ret i32 1", "ok"),
    "an element that may be the same": ("store i32 1, ptr %p; %a = getelementptr i32, ptr %p, i32 %n; store i32 2, ptr %a; -%v = load i32, ptr %p; -ret i32 %v; +ret i32 1", "other result"),
    "a pointer is forwarded past an alias": ("store ptr %r, ptr @q; store ptr null, ptr %p; -%v = load ptr, ptr @q; -call void @use(ptr %v); +call void @use(ptr %r); ret i32 0", "other calls"),
    "a pointer is stored back": ("%v = load ptr, ptr %p; -store ptr %v, ptr %p; ret i32 0", "ok"),
    "a load across a call": ("+%v = load i32, ptr @g; call void @see(i32 0); -%v = load i32, ptr @g; ret i32 %v", "other result"),
    "a load above its guard": ("+%v = load i32, ptr %p; %c = icmp eq i32 %n, 0; br i1 %c, label %a, label %b; a:; ret i32 0; b:; -%v = load i32, ptr %p; ret i32 %v", "bad access"),
    "a copy as a load and a store": ("-call void @llvm.memcpy.p0.p0.i64(ptr %own, ptr %p, i64 8, i1 false); +%v = load i64, ptr %p, align 1; +store i64 %v, ptr %own, align 1; ret i32 0", "ok"),
    "a shorter copy": ("-call void @llvm.memcpy.p0.p0.i64(ptr %own, ptr %p, i64 24, i1 false); +call void @llvm.memcpy.p0.p0.i64(ptr %own, ptr %p, i64 20, i1 false); ret i32 0", "other result"),
    "volatile stores merge": ("-store volatile i32 1, ptr %p; store volatile i32 1, ptr %p; ret i32 0", "other volatile accesses"),
    "an atomic store is weakened": ("-store atomic i32 1, ptr %p seq_cst, align 4; +store i32 1, ptr %p; ret i32 0", "undecided"),
    "a fence goes": ("-fence seq_cst; ret i32 0", "undecided"),
    # Locals in other hands
    "a callee reads a local": ("%s = alloca i32; -store i32 1, ptr %s; +store i32 2, ptr %s; call void @use(ptr %s); ret i32 0", "other calls"),
    "a callee writes a local": ("%s = alloca i32; store i32 1, ptr %s; call void @use(ptr %s); -%v = load i32, ptr %s; -ret i32 %v; +ret i32 1", "other result"),
    "a callee only reads a local": ("%s = alloca i32; store i32 1, ptr %s; call void @look(ptr %s); -%v = load i32, ptr %s; -ret i32 %v; +ret i32 1", "ok"),
    "a callee kept the address": ("%s = alloca i32; call void @use(ptr %s); store i32 1, ptr %s; call void @see(i32 0); -%v = load i32, ptr %s; -ret i32 %v; +ret i32 1", "other result"),
    "the address comes back": ("%s = alloca i32; %t = call ptr @same(ptr %s); store i32 1, ptr %s; store i32 2, ptr %t; -%v = load i32, ptr %s; -ret i32 %v; +ret i32 1", "other result"),
    "a parameter is older than a local": ("%s = alloca i32; call void @use(ptr %s); store i32 1, ptr %s; store i32 2, ptr %p; -%v = load i32, ptr %s; -ret i32 %v; +ret i32 1", "ok"),
    "a last store to a local": ("%s = alloca i32; call void @use(ptr %s); -store i32 1, ptr %s; ret i32 0", "ok"),
    "another local": ("%s = alloca i32; %t = alloca i32; call void @use(ptr %s); -call void @use(ptr %s); +call void @use(ptr %t); ret i32 0", "other calls"),
    # Calls and endings
    "a pure call is shared": ("%a = call i32 @pure(i32 %n); call void @see(i32 %a); -%b = call i32 @pure(i32 %n); -ret i32 %b; +ret i32 %a", "ok"),
    "a pure call on another number": ("-%a = call i32 @pure(i32 %n); +%a = call i32 @pure(i32 1); ret i32 %a", "other result"),
    "a new pure call on another number": ("%a = call i32 @pure(i32 %n); +%b = call i32 @pure(i32 0); ret i32 %a", "undecided"),
    "a pure call on the same number": ("-%m = mul i32 %n, 2; +%m = shl i32 %n, 1; %a = call i32 @pure(i32 %m); ret i32 %a", "ok"),
    "a load that only one path had made": ("%c = icmp eq i32 %n, 0; br i1 %c, label %b, label %a; a:; %v = load i32, ptr %p; br label %b; b:; call void @see(i32 0) memory(inaccessiblemem: write); +%w = load i32, ptr %p; ret i32 0", "bad access"),
    "a new pure call": ("+%a = call i32 @pure(i32 %n); ret i32 0", "undecided"),
    "a reading call across a store": ("+%a = call i32 @peek(); store i32 1, ptr @g; -%a = call i32 @peek(); ret i32 %a", "undecided"),
    "the last call": ("-call void @stop(i32 1); +call void @stop(i32 2); unreachable", "other calls"),
    "a return becomes unreachable": ("%c = icmp eq i32 %n, 9; br i1 %c, label %a, label %b; a:; -ret i32 1; +unreachable; b:; ret i32 0", "undefined behaviour"),
    "a trap goes": ("%c = icmp eq i32 %n, 9; br i1 %c, label %a, label %b; a:; -call void @llvm.trap(); br label %b; b:; ret i32 0", "other result"),
    "a loop that misses its end": ("br label %l; l:; %i = phi i8 [0, %0], [%j, %l]; -%j = add i8 %i, 1; +%j = add i8 %i, 2; %c = icmp eq i8 %j, 3; br i1 %c, label %e, label %l; e:; ret i32 0", "never returns"),
    "a callee drains the pool": (f"%v = call ptr @make(); {AUTORELEASE}(ptr %v); -{RETAIN}(ptr %v); call void @see(i32 0); call void @use(ptr %v); -{RELEASE}(ptr %v){IMPRECISE}; ret i32 0", "use after free"),
    "a pool that no callee has": (f"%k = call ptr @llvm.objc.autoreleasePoolPush(); %v = call ptr @make(); {AUTORELEASE}(ptr %v); -{RETAIN}(ptr %v); call void @see(i32 0); call void @use(ptr %v); -{RELEASE}(ptr %v){IMPRECISE}; call void @llvm.objc.autoreleasePoolPop(ptr %k); ret i32 0", "ok"),
    "an object in a local": (f"%s = alloca ptr; -{RETAIN}(ptr %p); call void @see(i32 0); store ptr %p, ptr %s; call void @use(ptr %s); -{RELEASE}(ptr %p){IMPRECISE}; ret i32 0", "use after free"),
    "a fault in a loop that never ends": (f"%c = icmp eq i32 %n, 0; -{RETAIN}(ptr %p); br label %l; l:; call void @use(ptr %p); call void @see(i32 0); br i1 %c, label %l, label %e; e:; -{RELEASE}(ptr %p){IMPRECISE}; ret i32 0", "undecided"),
}  # fmt: skip


def versions(case):
    for dropped in "+-":
        body = "\n".join(line.lstrip("+-") for line in case.split("; ") if line[0] != dropped)
        yield cl.parse_llvm(f"{ABOVE}define i32 @f(i32 %n, float %x, ptr %p, ptr %r, ptr noalias %own) {{\n{body}\n}}")


@pytest.mark.parametrize("name", CASES)
def test_a_rewrite(name):
    case, expected = CASES[name]
    outcome = cl.check(*versions(case))["f"]
    assert expected in (outcome.verdict, outcome.reason), outcome


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name.partition(".")[0])
def test_a_pair_of_files_gets_the_verdict_on_its_first_line(path):
    before, after = cl.load(path), cl.load(str(path).replace(".before.", ".after."))
    assert cl.check(before, after).verdict == path.read_text(encoding="utf-8").split()[1].removesuffix(":")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("= global i32 5", "= global i32 6", "counterexample"), ("@count", "@tally", "ok"), ("@helper", "@aide", "ok")],
)
def test_the_contents_of_a_variable_count_and_a_private_name_does_not(old, new, expected):
    text = """@start = global i32 5
        @count = internal global i32 0
        declare void @later(ptr)
        define internal void @helper() { store i32 1, ptr @count ret void }
        define i32 @f() { call void @helper() %v = load i32, ptr @start call void @later(ptr @helper) ret i32 %v }"""
    assert cl.check(cl.parse_llvm(text), cl.parse_llvm(text.replace(old, new))).verdict == expected


def test_a_promise_that_is_not_checked_is_no_ok():
    before = "define void @f(ptr %p) { store i8 0, ptr %p ret void }"
    for after in (before.replace(") {", ") memory(none) {"), before.replace("(ptr %p", "(ptr noalias %p")):
        assert cl.check(cl.parse_llvm(before), cl.parse_llvm(after)).verdict == "undecided"


def test_a_check_that_mini_needs_cannot_go():
    before = cl.compile("func f(i: Int) -> Int { var a: [Int; 3]\n a[1] = 5\n return a[i] }")
    assert cl.check(before, cl.optimize(before, "mem2reg,sccp,gvn,dce")).verdict == "ok"
    after = cl.compile("func f(i: Int) -> Int { return i == 1 ? 5 : 0 }")
    assert "where the original traps" in str(cl.check(before, after))


def test_the_story_is_in_the_learners_terms():
    text = "declare @maybe() -> i1\nfunc @f(%c: i1) {{\n%a = call @maybe()\n%b = call @maybe()\n%d = and %b, %c\ncond_br %d -> x, y\nx:\n{}br y\ny:\nret\n}}"
    story = cl.check(cl.parse(text.format("")), cl.parse(text.format("print 1\n"))).counterexample.story
    assert story[:2] == ["`%c` is true.", "The second call of `@maybe` returns true."]
    assert "#" not in " ".join(story)


def test_each_step_is_headed_by_the_side_that_moves():
    before = cl.load(LESSONS / "late_retain.ll")
    trace = cl.check(before, cl.optimize(before)).counterexample.trace
    moves = [(step.phase, step.at.block.function) for step in trace.steps if step.at and step.phase != "The fault"]
    assert set(moves) == {("Before", trace.function), ("After", trace.other)}


def test_a_question_about_counts_does_not_load_the_solver():
    code = f"import sys, compilerlab as cl; m = cl.load({str(LESSONS / 'late_retain.ll')!r}); print(cl.check(m, cl.optimize(m)).verdict, 'z3' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "counterexample False\n"


def test_the_verdict_is_that_of_trying_every_input():
    totals = Counter()
    for seed in range(1, 151):
        verdicts.pairs(seed, totals)
    assert totals.keys() == {"ok", "counterexample"}


@pytest.mark.llvm
def test_llvms_own_rewrites_get_no_counterexample(monkeypatch):
    monkeypatch.setattr(search, "MAX_WORK", 10_000)
    totals = Counter()
    for seed in (8, 11):
        verdicts.llvm(seed, totals)
    assert totals["ok"] and not totals["counterexample"]


@pytest.mark.llvm
def test_everyday_objective_c_is_decided():
    flags = "-target arm64-apple-macos13 -fobjc-arc -O1 -mllvm -enable-objc-arc-opts=false"
    module = cl.parse_llvm(c_programs.compiled((PROGRAMS / "idioms.m").read_text(), flags, language="objective-c"))
    better = cl.optimize(module, "arc-plus")
    assert {explore(function, better[function.name]).verdict for function in module} == {"ok"}


NODES = "struct N { struct N *left, *right; }; struct N *next(struct N *); int empty(struct N *p) { return !p; }\n"
WALKS = {
    "a list": "int n = 0; for (; p; p = p->left) n++; return WRONG(n, 3);",
    "a test in a callee": "int n = 0; for (; !empty(p); p = p->left) n++; return WRONG(n, 3);",
    "an iterator": "int n = 0; while ((p = next(p))) n++; return WRONG(n, 3);",
    "a tree": "if (!p) return 0; int n = 1 + f(p->left) + f(p->right); return WRONG(n, 2);",
    "ten trips, whatever is null": "int n = 0; for (int i = 0; i < 10; i++) n += !next(p); return WRONG(n, 9);",
}


@pytest.mark.llvm
@pytest.mark.parametrize("name", WALKS)
def test_a_walk_that_null_ends_is_bounded_like_any_loop_of_unknown_length(name):
    def version(macro):
        source = f"#define WRONG(n, at) {macro}\n{NODES}int f(struct N *p) {{ {WALKS[name]} }}"
        return cl.parse_llvm(c_programs.compiled(source, "-O0 -Xclang -disable-O0-optnone"))

    before = version("n")
    assert cl.check(before, cl.optimize(before, "mem2reg")).verdict == "ok"
    assert cl.check(before, version("n + (n == at)"))["f"].verdict == "counterexample"
