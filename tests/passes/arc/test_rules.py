"""One small function for each rule, with what becomes of it and a phrase from the reason."""

import pytest

import compilerlab as cl
from compilerlab.llvm.writer import write_module
from compilerlab.passes.arc import arc
from compilerlab.tracing import Trace
from tests.support import assert_agrees_with_llvm, function, lines

SAME = None
DROP = "release %x [imprecise]"
SLOT = "%s = alloc_stack<ptr>"
RULES = {
    "null": ("retain null; ret null", "ret null", "there is no object"),
    "inert": ("%r = retain @forever; ret %r", "ret @forever", "never freed"),
    "bridge": ("%r = bridge %x; ret %r", "ret %x", "front end"),
    "lone retain_rv": ("retain_rv %x; ret null", "retain %x; ret null", "straight from a call"),
    "lone autorelease_rv": (
        "autorelease_rv %x; call @use(%x); ret null",
        "autorelease %x; call @use(%x); ret null",
        "No `ret` names `%x`",
    ),
    "inlined handshake": ("autorelease_rv %x; retain_rv %x; ret null", "ret null", "two halves"),
    "inlined claim": ("autorelease_rv %x; claim_rv %x; ret null", "release %x; ret null", "did not want"),
    "unused autorelease": (
        "%v = call @make(); autorelease %v; ret null",
        "%v = call @make(); release %v [imprecise]; ret null",
        "need not wait for the pool",
    ),
    "null on one path": (
        "cond_br %c -> a, b(null); a:; br b(%x); b(%p: ptr):; release %p [imprecise]; ret null",
        "cond_br %c -> a, b; a:; release %x; br b; b:; ret null",
        "`%p` is null on `entry` → `b`",
    ),
    "null slot": ("destroy_weak null; ret null", "store true, poison; ret null", "undefined behaviour"),
    "dead weak load": ("load_weak %x; ret null", "ret null", "Nothing uses"),
    "weak store to load": ("store_weak %x, %y; %v = load_weak %x; ret %v", "store_weak %x, %y; ret %y", "not changed"),
    "weak clobbered": ("store_weak %x, %y; call @clobber(); %v = load_weak %x; ret %v", SAME, "`call @clobber()` may"),
    "dead weak slot": (f"{SLOT}; init_weak %s, %x; destroy_weak %s; ret null", "ret null", "Nothing ever reads"),
    "use alone": (f"retain %x; call @use(%x); {DROP}; ret null", "call @use(%x); ret null", "Nothing between"),
    "risk, then use": (
        f"retain %x; call @peek(%y); call @clobber(); call @use(%x); call @peek(%y); {DROP}; ret null",
        f"call @peek(%y); retain %x; call @clobber(); call @use(%x); {DROP}; call @peek(%y); ret null",
        "`call @clobber()` in `entry` may release `%x`, and `call @use(%x)` in `entry` uses it",
    ),
    "precise, with a use": ("retain %x; call @peek(%x); release %x; ret null", SAME, "A release with no retain"),
    "precise, with a risk": ("retain %x; call @clobber(); release %x; ret null", SAME, "A retain with no release"),
    "nested": (
        f"retain %x; retain %x; call @clobber(); call @use(%x); {DROP}; {DROP}; ret null",
        f"retain %x; call @clobber(); call @use(%x); {DROP}; ret null",
        "known safe",
    ),
    "outer pair": (
        "retain %x; retain %x; release %x; release %x; ret null",
        "retain %x; release %x; ret null",
        "lost sight of",
    ),
    "constant": ("retain @g; call @clobber(); release @g; ret null", "call @clobber(); ret null", "is a constant"),
    "one path only": (f"retain %x; cond_br %c -> a, b; a:; {DROP}; br b; b:; ret null", SAME, "not on `entry` → `b`"),
    "both paths": (
        f"retain %x; cond_br %c -> a, b; a:; {DROP}; ret null; b:; {DROP}; ret null",
        "cond_br %c -> a, b; a:; ret null; b:; ret null",
        "Nothing between",
    ),
    "pool": (f"retain %x; pool_pop %y; {DROP}; ret null", SAME, "`pool_pop %y` in `entry` releases"),
    "loop": (
        f"retain %x; br l; l:; call @clobber(); call @use(%x); cond_br %c -> l, e; e:; {DROP}; ret null",
        SAME,
        "along `l` → `l` that happens again",
    ),
    "through an argument": ("retain %x; br b(%x); b(%p: ptr):; release %p; ret null", SAME, "travels on as `%p`"),
    "unreachable": (f"ret null; dead:; retain %x; {DROP}; ret null", SAME, "No path from the entry reaches `dead`"),
    "keep_alive": (f"retain %x; keep_alive %x; keep_alive %x; {DROP}; ret null", SAME, "`keep_alive %x` in `entry`"),
    "returned": ("%v = call @make(); retain %v; autorelease %v; ret %v", "%v = call @make(); ret %v", "untouched"),
    "returned, no tail call": ("%v = call @make(); retain_rv %v; autorelease_rv %v; ret %v", SAME, "is no tail call"),
    "returned, attached": (
        "%v = call @make() with retain_rv() [tail]; keep_result %v; autorelease_rv %v; ret %v",
        "%v = call @make(); ret %v",
        "untouched",
    ),
}


def build(body):
    return function(body.replace("; ", "\n"), "(%x: ptr, %y: ptr, %c: i1) -> ptr")


@pytest.mark.parametrize("rule", RULES)
def test_rule(rule):
    before, after, phrase = RULES[rule]
    assert "; ".join(lines(cl.optimize(build(before)))[1:]) == (after or before)
    assert phrase in cl.trace(build(before)).explanation()


@pytest.mark.llvm
@pytest.mark.parametrize("rule", RULES)
def test_llvm_does_the_same(rule):
    assert_agrees_with_llvm(write_module(build(RULES[rule][0]).module))


def diamonds(count):
    forks = (f"d{n}:; cond_br %c -> l{n}, d{n + 1}; l{n}:; br d{n + 1}" for n in range(count))
    return build(f"br d0; {'; '.join(forks)}; d{count}:; retain %x; {DROP}; ret null")


def test_a_pair_stays_once_its_paths_overflow():
    assert "retain %x" not in lines(cl.optimize(diamonds(31)))
    assert "retain %x" in lines(cl.optimize(diamonds(32)))
    assert "paths through `d32` overflows" in cl.trace(diamonds(32)).explanation()


@pytest.mark.llvm
@pytest.mark.parametrize("count", [31, 32, 33, 70])
def test_llvm_overflows_at_the_same_place(count):
    assert_agrees_with_llvm(write_module(diamonds(count).module))


@pytest.mark.parametrize(("limit", "left"), [(2, 0), (1, 2)])
def test_the_limit_on_pointers(limit, left):
    f = build("retain %x; release %x; retain %y; release %y; ret null")
    arc(f, trace := Trace(f), max_pointers=limit)
    assert sum(line.startswith("retain") for line in lines(f)) == left
    assert ("more than 1 pointers" in trace.explanation()) == bool(left)


def test_statistics():
    trace = cl.trace(build(RULES["both paths"][0]))
    assert {label.split("(")[1][:-1]: count for label, count in trace.statistics.items()} == {
        "NumRetainsBeforeOpt": 1,
        "NumReleasesBeforeOpt": 2,
        "NumRRs": 2,
        "NumRetainsAfterOpt": 0,
        "NumReleasesAfterOpt": 0,
    }


def test_a_cycle_of_block_arguments_ends():
    f = build("cond_br %c -> h(null), a; a:; br h(%x); h(%p: ptr):; release %p [imprecise]; br l; l:; br h(%p)")
    assert "release %x" in lines(cl.optimize(f))
