import pytest

import compilerlab as cl
from benchmarks.arc_plus import measure
from compilerlab.checker.reports import explore
from compilerlab.passes.arc_plus import events
from tests.oracle import ir_programs, objc_wide, owner_programs
from tests.support import TOUR, checked, function, lines, opcodes_in

DROP = "release %x [imprecise]"
RISK = "call @clobber(); call @use(%x)"
CALLEES = """}
func @quiet() { ret }
func @borrows(%b: ptr) { call @clobber(); call @use(%b); ret }
func @balanced(%b: ptr) { retain %b; call @clobber(); call @use(%b); release %b; ret }
func @hold(%b: ptr) { retain %b; ret }
func @hold_deeply(%b: ptr) { call @hold(%b); ret }
func @get(%b: ptr) -> ptr [returned=0] { retain %b; autorelease_rv %b; ret %b }
declare @CFRetain(ptr) -> ptr
func @drain(%pool: ptr) { pool_pop %pool; ret"""

# Each is the code before and after, and the kind of event that explains it.
DELETED = {
    "null": ("retain null", "", events.Idle),
    "a global block": ("%b = retain_block @forever; release %b", "", events.Idle),
    "nothing between": ("retain %x; call @peek(%x); release %x", "call @peek(%x)", events.NothingReleases),
    "not needed afterwards": (f"retain %x; call @use(%x); {DROP}", "call @use(%x)", events.NotNeeded),
    "inside a result": (
        "%v = call @make(); retain %v; call @clobber(); call @use(%v); release %v; release %v",
        "%v = call @make(); call @clobber(); call @use(%v); release %v",
        events.OwnedAnyway,
    ),
    "inside a choice": (
        f"retain %x; %v = select %c, %x, null; retain %v; call @clobber(); call @use(%v); release %v; {DROP}",
        f"retain %x; %v = select %c, %x, null; call @clobber(); call @use(%v); {DROP}",
        events.OwnedAnyway,
    ),
    "in a loop": (
        f"retain %x; br l; l:; retain %x; {RISK}; {DROP}; cond_br %c -> l, e; e:; {DROP}",
        f"retain %x; br l; l:; {RISK}; cond_br %c -> l, e; e:; {DROP}",
        events.OwnedAnyway,
    ),
    "in a loop with no way out": (
        f"cond_br %c -> l, e; l:; {DROP}; retain %y; release %y; br l; e:",
        f"cond_br %c -> l, e; l:; {DROP}; br l; e:",
        events.NothingReleases,
    ),
    "a critical edge": (
        f"retain %x; cond_br %c -> a, b; a:; {DROP}; retain %x; br b; b:; {DROP}",
        "cond_br %c -> a, b; a:; br b; b:",
        events.PairDeleted,
    ),
    "around a balanced callee": (
        f"retain %x; retain %x; call @balanced(%x); {DROP}; {DROP}",
        f"retain %x; call @balanced(%x); {DROP}",
        events.OwnedAnyway,
    ),
    "a precise release inside an imprecise one": (
        f"retain %x; retain %x; call @clobber(); release %x; {DROP}",
        f"retain %x; call @clobber(); keep_alive %x; {DROP}",
        events.OwnedAnyway,
    ),
    "release, then retain": (f"{DROP}; call @peek(%y); retain %x", "call @peek(%y)", events.RetainedAgain),
    "a quiet callee": (
        f"retain %x; call @quiet(); call @use(%x); {DROP}",
        "call @quiet(); call @use(%x)",
        events.NotNeeded,
    ),
    "an inlined handshake": (
        "br b(%x, %x); b(%p: ptr, %q: ptr):; autorelease_rv %p; retain_rv %q",
        "br b(%x, %x); b(%p: ptr, %q: ptr):",
        events.HandshakeCancelled,
    ),
    "an empty pool": ("%p = pool_push; call @peek(%x); pool_pop %p", "call @peek(%x)", events.PoolEmpty),
    "pooled twice": (
        "retain %x; autorelease %x; call @peek(%x); retain %x; autorelease %x",
        "retain %x; autorelease %x; call @peek(%x)",
        events.PooledAlready,
    ),
    "an unread weak slot": (
        "%s = alloc_stack<ptr>; init_weak %s, %x; destroy_weak %s",
        "%s = alloc_stack<ptr>",
        events.SlotUnread,
    ),
    "a weak slot just written": (
        "%s = alloc_stack<ptr>; init_weak %s, %x; %v = load_weak_retained %s; call @peek(%v); release %v; destroy_weak %s",
        "%s = alloc_stack<ptr>; call @peek(%x)",
        events.WeakLoadKnown,
    ),
}
KEPT = {
    "needed": (f"retain %x; {RISK}; {DROP}", events.NeededAfter),
    "precise": ("retain %x; call @clobber(); release %x", events.PreciseRelease),
    "one path only": (f"retain %x; cond_br %c -> a, b; a:; {DROP}; br b; b:", events.OpenExit),
    "one way in only": (f"cond_br %c -> a, b; a:; retain %x; br b; b:; {DROP}", events.OpenEntrance),
    "perhaps the same object": (f"retain %x; call @clobber(); call @use(%y); {DROP}", events.NeededAfter),
    "a callee that borrows": (f"retain %x; call @borrows(%x); {DROP}", events.NeededDuring),
    "a block, which does not retain itself": (f"retain %x; call %x(%x); {DROP}", events.NeededDuring),
    "captured in memory": (
        f"%s = alloc_stack<ptr>; retain %x; store %x, %s; call @use(%s); {DROP}",
        events.NeededDuring,
    ),
    "a pool in use": ("%p = pool_push; call @clobber(); pool_pop %p", events.PoolInUse),
    "a pool that closes another": ("%p = pool_push; %q = pool_push; pool_pop %p", events.PoolInUse),
    "a pool that a callee pops": (
        "%p = pool_push; retain %x; autorelease %x; call @drain(%p); retain %x; autorelease %x",
        events.PoolNotClosed,
    ),
    "a path that never retains again": (
        "release %x; cond_br %c -> a, b; a:; print 1; br a; b:; retain %x",
        events.OpenExit,
    ),
    "a weak slot after a call": (
        "%s = alloc_stack<ptr>; init_weak %s, %x; call @clobber(); %v = load_weak_retained %s; release %v",
        events.Finished,
    ),
}
# Each brings the second of two references, so two releases ahead do not show that the function has both before it.
ARRIVALS = {
    "from a callee": "call @hold(%x)",
    "from a callee's callee": "call @hold_deeply(%x)",
    "from a handshake": "%r = call @get(%x) with retain_rv()",
    "with a result that is ignored": "%r = call @CFRetain(%x)",
    "by a retain under another name": "%r = select %c, %x, %x; retain %r",
    "by a retain of a parameter that may be the same": "retain %y",
}


def build(body):
    return function(f"{body}; ret; {CALLEES}".replace("; ", "\n"))


def findings(f):
    told = cl.trace(f, "arc-plus").events
    return {type(found) for event in told for found in (event, *vars(event).values())}


@pytest.mark.parametrize("rule", DELETED)
def test_deleted(rule):
    before, after, kind = DELETED[rule]
    f = build(before)
    better = checked(f, "arc-plus")
    assert "; ".join(lines(better)[1:-1]) == after
    assert kind in findings(f)
    assert explore(f, better).verdict == "ok"
    assert str(checked(better, "arc-plus")) == str(better)


@pytest.mark.parametrize("rule", KEPT)
def test_kept(rule):
    body, kind = KEPT[rule]
    f = build(body)
    assert str(checked(f, "arc-plus")) == str(f)
    assert kind in findings(f)


@pytest.mark.parametrize("arrival", ARRIVALS)
def test_a_reference_that_arrives_later_protects_nothing_before(arrival):
    f = build(f"retain %x; {RISK}; {ARRIVALS[arrival]}; call @clobber(); call @use(%x); {DROP}; {DROP}")
    assert lines(checked(f, "arc-plus"))[1:3] == ["retain %x", "call @clobber()"]


@pytest.mark.parametrize(("half", "left"), [("autorelease_rv", 0), ("autorelease", 1)])
def test_a_result_is_passed_on_unless_the_pool_was_promised(half, left):
    f = function(f"%v = call @make()\nretain_rv %v\n{half} %v\nret %v", "() -> ptr")
    assert opcodes_in(checked(f, "arc-plus"))["retain_rv"] == left


def test_callees_go_first():
    chain = [f"func @f{i}(%x: ptr) {{\nretain %x\ncall @f{i + 1}(%x)\nrelease %x\nret\n}}" for i in range(1200)]
    module = cl.parse("\n".join([*chain, "func @f1200(%x: ptr) { ret }"]))
    assert opcodes_in(checked(module, "arc-plus")).keys() == {"call", "ret"}


def test_a_possible_alias_is_called_one():
    words = cl.trace(build(KEPT["perhaps the same object"][0]), "arc-plus").explanation()
    assert "`call @use(%y)` in `entry` may need it afterwards, if `%y` is the same object" in words


def test_it_leaves_no_more_than_arc_in_the_tour():
    ours, llvms = (cl.run(checked(cl.load(TOUR), passes)).counting for passes in ("arc-plus", "arc"))
    assert ours <= llvms


def test_odd_graphs_and_rare_calls():
    module = cl.parse_llvm(ir_programs.module(9, 150))
    report = cl.check(module, checked(module, "arc-plus"))
    assert not report.counterexample, report
    assert sum(outcome.verdict == "ok" for outcome in report.values()) > 75


@pytest.mark.llvm
@pytest.mark.parametrize("build", ["O1", "ssa"])
def test_references_that_change_hands_out_of_sight(build):
    totals = measure(objc_wide.module(1, 100, build))
    assert totals["unsafe runs of the original"] == totals["broken by ours"] == 0
    assert totals["calls ours"] < totals["calls llvm"]


@pytest.mark.llvm
def test_references_that_change_names():
    totals = measure(owner_programs.module(1, 400))
    assert totals["broken by ours"] == 0
    assert totals["calls ours"] < totals["calls clang"]


@pytest.mark.llvm
def test_reasons_to_keep_cite_only_what_is_left():
    module = cl.parse_llvm(objc_wide.module(2, 12))
    cited = []
    for f in module:
        trace = cl.trace(f, "arc-plus")
        verdicts = [trace.verdicts[i][-1] for i in trace.function.instructions() if i in trace.verdicts]
        cited += [thing for verdict in verdicts if verdict.fate == "kept" for thing in verdict.reason.mentions()]
    assert cited and all(instruction.placed for instruction in cited)
