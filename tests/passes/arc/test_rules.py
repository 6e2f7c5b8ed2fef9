"""One small function for each rule, with what becomes of it and the event that decides it."""

import pytest

import compilerlab as cl
from compilerlab.llvm.writer import write_module
from compilerlab.passes.arc import arc, events
from compilerlab.tracing import Trace
from tests.support import assert_agrees_with_llvm, function, lines

SAME = None
DROP = "release %x [imprecise]"
SLOT = "%s = alloc_stack<ptr>"
RULES = {
    "null": ("retain null; ret null", "ret null", events.InertOperand),
    "inert": ("%r = retain @forever; ret %r", "ret @forever", events.InertOperand),
    "bridge": ("%r = bridge %x; ret %r", "ret %x", events.BridgeDeleted),
    "lone retain_rv": ("retain_rv %x; ret null", "retain %x; ret null", events.RetainRvDemoted),
    "lone autorelease_rv": (
        "autorelease_rv %x; call @use(%x); ret null",
        "autorelease %x; call @use(%x); ret null",
        events.AutoreleaseRvDemoted,
    ),
    "inlined handshake": ("autorelease_rv %x; retain_rv %x; ret null", "ret null", events.HandshakeCancelled),
    "inlined claim": ("autorelease_rv %x; claim_rv %x; ret null", "release %x; ret null", events.HandshakeCancelled),
    "unused autorelease": (
        "%v = call @make(); autorelease %v; ret null",
        "%v = call @make(); release %v [imprecise]; ret null",
        events.ReleasedAtOnce,
    ),
    "null on one path": (
        "cond_br %c -> a, b(null); a:; br b(%x); b(%p: ptr):; release %p [imprecise]; ret null",
        "cond_br %c -> a, b; a:; release %x; br b; b:; ret null",
        events.TakenOffNullPaths,
    ),
    "null slot": ("destroy_weak null; ret null", "store true, poison; ret null", events.NullSlot),
    "dead weak load": ("load_weak %x; ret null", "ret null", events.WeakLoadUnused),
    "weak store to load": (
        "store_weak %x, %y; %v = load_weak %x; ret %v",
        "store_weak %x, %y; ret %y",
        events.WeakLoadForwarded,
    ),
    "weak clobbered": ("store_weak %x, %y; call @clobber(); %v = load_weak %x; ret %v", SAME, events.WeakLoadKept),
    "dead weak slot": (f"{SLOT}; init_weak %s, %x; destroy_weak %s; ret null", "ret null", events.WeakSlotUnread),
    "use alone": (f"retain %x; call @use(%x); {DROP}; ret null", "call @use(%x); ret null", events.Redundant),
    "risk, then use": (
        f"retain %x; call @peek(%y); call @clobber(); call @use(%x); call @peek(%y); {DROP}; ret null",
        f"call @peek(%y); retain %x; call @clobber(); call @use(%x); {DROP}; call @peek(%y); ret null",
        events.Needed,
    ),
    "precise, with a use": ("retain %x; call @peek(%x); release %x; ret null", SAME, events.UnbalancedMove),
    "precise, with a risk": ("retain %x; call @clobber(); release %x; ret null", SAME, events.UnbalancedMove),
    "nested": (
        f"retain %x; retain %x; call @clobber(); call @use(%x); {DROP}; {DROP}; ret null",
        f"retain %x; call @clobber(); call @use(%x); {DROP}; ret null",
        events.KnownSafe,
    ),
    "outer pair": (
        "retain %x; retain %x; release %x; release %x; ret null",
        "retain %x; release %x; ret null",
        events.Started,
    ),
    "constant": ("retain @g; call @clobber(); release @g; ret null", "call @clobber(); ret null", events.NeverFreed),
    "one path only": (f"retain %x; cond_br %c -> a, b; a:; {DROP}; br b; b:; ret null", SAME, events.MissingOnEdge),
    "both paths": (
        f"retain %x; cond_br %c -> a, b; a:; {DROP}; ret null; b:; {DROP}; ret null",
        "cond_br %c -> a, b; a:; ret null; b:; ret null",
        events.Redundant,
    ),
    "pool": (f"retain %x; pool_pop %y; {DROP}; ret null", SAME, events.PoolPopped),
    "loop": (
        f"retain %x; br l; l:; call @clobber(); call @use(%x); cond_br %c -> l, e; e:; {DROP}; ret null",
        SAME,
        events.CfgHazard,
    ),
    "through an argument": ("retain %x; br b(%x); b(%p: ptr):; release %p; ret null", SAME, events.Unmatched),
    "unreachable": (f"ret null; dead:; retain %x; {DROP}; ret null", SAME, events.Unreachable),
    "keep_alive": (f"retain %x; keep_alive %x; keep_alive %x; {DROP}; ret null", SAME, events.UnbalancedMove),
    "returned": (
        "%v = call @make(); retain %v; autorelease %v; ret %v",
        "%v = call @make(); ret %v",
        events.ReturnPairDeleted,
    ),
    "returned, no tail call": (
        "%v = call @make(); retain_rv %v; autorelease_rv %v; ret %v",
        SAME,
        events.ReturnPairKept,
    ),
    "returned, attached": (
        "%v = call @make() with retain_rv() [tail]; keep_result %v; autorelease_rv %v; ret %v",
        "%v = call @make(); ret %v",
        events.ReturnPairDeleted,
    ),
}


def build(body):
    return function(body.replace("; ", "\n"), "(%x: ptr, %y: ptr, %c: i1) -> ptr")


def grounds(trace):
    """The events behind the verdicts, and their first causes."""
    for verdicts in trace.verdicts.values():
        for verdict in verdicts:
            cause = getattr(verdict.event, "cause", None)
            yield from (verdict.event, cause, getattr(cause, "why", None))


@pytest.mark.parametrize("rule", RULES)
def test_rule(rule):
    before, after, kind = RULES[rule]
    assert "; ".join(lines(cl.optimize(build(before)))[1:]) == (after or before)
    assert any(isinstance(event, kind) for event in grounds(cl.trace(build(before))))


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
    assert {event.block.name for event in grounds(cl.trace(diamonds(32))) if isinstance(event, events.Uncountable)} == {
        "d32"
    }


@pytest.mark.llvm
@pytest.mark.parametrize("count", [31, 32, 33, 70])
def test_llvm_overflows_at_the_same_place(count):
    assert_agrees_with_llvm(write_module(diamonds(count).module))


@pytest.mark.parametrize(("limit", "left"), [(2, 0), (1, 2)])
def test_the_limit_on_pointers(limit, left):
    f = build("retain %x; release %x; retain %y; release %y; ret null")
    arc(f, trace := Trace(f), max_pointers=limit)
    assert sum(line.startswith("retain") for line in lines(f)) == left
    assert (events.TooManyPointers(1) in grounds(trace)) == bool(left)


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
