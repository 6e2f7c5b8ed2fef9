"""`sccp`, `gvn` and `licm`."""

import pytest

import compilerlab as cl
from benchmarks import classic
from compilerlab.llvm.writer import write_module
from compilerlab.passes import gvn_events, licm_events, sccp_events
from tests.oracle import c_programs, compare, ir_programs
from tests.support import ROOT, checked, function, lines, opcodes_in, output_of

HEADER = "(%a: i64, %b: i64, %c: i1, %p: ptr, %q: ptr)"


def build(body):
    return function(f"{body}; ret".replace("; ", "\n"), HEADER)


def after(body, passes):
    return "; ".join(lines(checked(build(body), passes))[1:-1])


def kinds(body, passes):
    return {type(event) for event in cl.trace(build(body), passes).events}


# Each is the code before and after (None if it is the same), and the kind of event that explains it.
SCCP = {
    "arithmetic": ("%x = add 2, 3; %y = mul %x, %x; print %y", "print 25", sccp_events.Replaced),
    "a dead branch": (
        "%t = cmp.lt 1, 2; cond_br %t -> y, n; y:; br j(1); n:; br j(%a); j(%v: i64):; print %v",
        "br y; y:; br j; j:; print 1",
        sccp_events.BlocksDeleted,
    ),
    "a constant that only optimism finds": (
        "br l(1); l(%x: i64):; %t = cmp.ne %x, 1; cond_br %t -> n, j(%x); n:; br j(2); j(%y: i64):; cond_br %c -> l(%y), e; e:; print %y",
        "br l; l:; br j; j:; cond_br %c -> l, e; e:; print 1",
        sccp_events.BranchFolded,
    ),
    "a switch": (
        "switch 7 -> d, 3: d, 7: s; s:; print 1; br d; d:",
        "br s; s:; print 1; br d; d:",
        sccp_events.BranchFolded,
    ),
    "a choice of one value": ("%v = select %c, 4, 4; print %v", "print 4", sccp_events.Replaced),
    "a check that passes": ("%t = cmp.lt 3, 0; trap_if %t", "", sccp_events.TrapDeleted),
    "a counter": (
        "br l(0); l(%i: i64):; %n = add %i, 1; cond_br %c -> l(%n), e; e:; print %i",
        None,
        sccp_events.BranchKept,
    ),
    "a division by zero": ("%x = div 1, 0; print %x", None, sccp_events.Lowered),
    "an overflow that traps": (f"%x = add {2**63 - 1}, 1 [checked]; print %x", None, sccp_events.Lowered),
    "poison": ("%x = shl 1, 64; print %x", None, sccp_events.Lowered),
}
GVN = {
    "commuted": ("%x = add %a, %b; %y = add %b, %a; print %y", "%x = add %a, %b; print %x", gvn_events.Redundant),
    "not commutative": ("%x = sub %a, %b; %y = sub %b, %a; print %y", None, gvn_events.Numbered),
    "a flag that only the leader has": (
        "%x = add %a, %b [nsw]; %y = add %a, %b; print %y",
        "%x = add %a, %b; print %x",
        gvn_events.Redundant,
    ),
    "only one of them traps": ("%x = add %a, %b; %y = add %a, %b [checked]; print %y", None, gvn_events.Numbered),
    "on only one path": (
        "cond_br %c -> t, j; t:; %x = mul %a, %b; br j; j:; %y = mul %a, %b; print %y",
        None,
        gvn_events.Numbered,
    ),
    "algebra": ("%x = mul %a, 1; %y = sub %x, %a; print %y", "print 0", gvn_events.Simplified),
    "two slots": ("%s = alloc_stack<i64>; %t = alloc_stack<i64>; call @use(%s); call @use(%t)", None, None),
    "a stored value": ("store %a, %p; %v: i64 = load %p; print %v", "store %a, %p; print %a", gvn_events.LoadKnown),
    "past a possible alias": ("store %a, %p; store %b, %q; %v: i64 = load %p; print %v", None, gvn_events.Clobbered),
    "past the next field": (
        "store %a, %p; %f = offset %p, 1 [strides=(8)]; store %b, %f; %v: i64 = load %p; print %v",
        "store %a, %p; %f = offset %p, 1 [strides=(8)]; store %b, %f; print %a",
        gvn_events.LoadKnown,
    ),
    "past an overlap": (
        "store %a, %p; %f = offset %p, 1 [strides=(7)]; store %b, %f; %v: i64 = load %p; print %v",
        None,
        gvn_events.Clobbered,
    ),
    "past a call": ("store %a, %p; call @clobber(); %v: i64 = load %p; print %v", None, gvn_events.Clobbered),
    "past a call that only reads": (
        "store %a, %p; call @peek(%p); %v: i64 = load %p; print %v",
        "store %a, %p; call @peek(%p); print %a",
        gvn_events.LoadKnown,
    ),
    "volatile": ("store %a, %p; %v: i64 = load %p [volatile]; print %v", None, gvn_events.NotPlain),
    "from two stores": (
        "cond_br %c -> t, f; t:; store %a, %p; br j; f:; store %b, %p; br j; j:; %v: i64 = load %p; print %v",
        "cond_br %c -> t, f; t:; store %a, %p; br j(%a); f:; store %b, %p; br j(%b); j(%v.1: i64):; print %v.1",
        gvn_events.LoadKnown,
    ),
    "from the last trip, at another index": (
        "br l(0); l(%i: i64):; %e = offset %p, %i [strides=(8)]; %v: i64 = load %e; store %a, %e; %n = add %i, %v; br l(%n); e:",
        None,
        gvn_events.FirstAccess,
    ),
}
# Each is a loop's first block and its second, which runs on only some trips; and whether `%x` leaves the loop.
LICM = {
    "arithmetic": ("", "%y = mul %a, %b; %x = add %y, 1", licm_events.Hoisted),
    "a counter": ("", "%x = mul %i, %b", licm_events.Varies),
    "a guarded division": ("", "%x = div %a, %b", licm_events.MayFail),
    "a division by minus one": ("", "%x = div %a, -1", licm_events.MayFail),
    "a division by three": ("", "%x = div %a, 3", licm_events.Hoisted),
    "a trap that comes first": ("%x = add %a, %b [checked]", "", licm_events.Hoisted),
    "a trap after output": ("print 1; %x = add %a, %b [checked]", "", licm_events.MayFail),
    "a load that comes first": ("%x: i64 = load %p", "", licm_events.Hoisted),
    "a guarded load": ("", "%x: i64 = load %p", licm_events.MayFail),
    "a load and a possible alias": ("%x: i64 = load %p", "store 1, %q", licm_events.Written),
    "a load and a call": ("%x: i64 = load %p", "call @clobber()", licm_events.Written),
    "a volatile load": ("%x: i64 = load %p [volatile]", "", licm_events.NotPlain),
}


@pytest.mark.parametrize(("passes", "name"), [*(("sccp", name) for name in SCCP), *(("gvn", name) for name in GVN)])
def test_rule(passes, name):
    before, expected, kind = (SCCP if passes == "sccp" else GVN)[name]
    assert after(before, passes) == (after(before, "") if expected is None else expected)
    assert kind is None or kind in kinds(before, passes)


@pytest.mark.parametrize("name", LICM)
def test_licm(name):
    first, guarded, kind = LICM[name]
    f = build(f"cond_br %c -> l(0), e; l(%i: i64):; {first}; cond_br %c -> g, e; g:; {guarded}; print %x; br l(%x); e:")
    trace = cl.trace(f, "licm")
    (x,) = (instruction for instruction in trace.function.instructions() if instruction.name == "x")
    assert type(trace.verdicts[x][-1].event) is kind
    assert (x.block.name == "l.preheader") == (kind is licm_events.Hoisted)
    checked(f, "licm")


def test_a_value_climbs_out_of_a_nest():
    f = build("br o; o:; cond_br %c -> i, e; i:; %x = mul %a, %b; print %x; cond_br %c -> i, o; e:")
    assert lines(checked(f, "licm"))[1] == "%x = mul %a, %b"


def test_reasons_name_their_cause():
    words = cl.trace(build(GVN["past a possible alias"][0]), "gvn").explanation()
    assert "`store %b, %q` in `entry` may write the place that it reads" in words
    assert "it fails on them" in cl.trace(build(SCCP["a division by zero"][0]), "sccp").explanation()


@pytest.mark.parametrize("passes", ["sccp", "gvn", "licm"])
def test_each_shows_its_table(passes):
    f = build("%k = add 1, 2; br l; l:; %x = mul %a, %k; print %x; cond_br %c -> l, e; e:")
    tables = [step.table() for step in cl.trace(f, passes).steps if step.table]
    assert "x" in [row.subject.name for row in tables[-1].rows]


def test_mini():
    module = cl.compile("""class P { var x: Int; var y: Int }
        func main() {
          let p = P(3, 4); let debug = false; var i = 0; var sum = 0
          while i < p.x * p.y { if debug { print(i) }; sum = sum + p.x * p.y; i = i + 1 }
          print(sum)
        }""")
    better = checked(module, "mem2reg,arc-plus,sccp,gvn,licm,dce")
    assert output_of(better) == output_of(module) == "144"
    assert opcodes_in(better)["print"] == 1
    assert cl.run(better).counts["mul"] <= 1


@pytest.mark.llvm
def test_odd_graphs_pass_llvms_verifier():
    module = cl.parse_llvm(ir_programs.module(6, 150))
    assert len(compare.functions(write_module(checked(module, "sccp,gvn,licm,inline,gvn")))) >= 150


@pytest.mark.llvm
def test_a_numbered_label_keeps_its_number_when_code_moves_above_it():
    source = """int main(int n) {
        int s = 0;
        for (int i = 0; i < 3; i++) { void *to = i & 1 ? &&odd : &&even; goto *to; odd: s++; even: s += n * 5; }
        return s; }"""
    text = c_programs.compiled(source, c_programs.BUILDS[0])
    assert c_programs.native(write_module(checked(cl.parse_llvm(text), "mem2reg,licm"))) == ("", 16)


@pytest.mark.llvm
def test_random_pipelines_keep_the_native_output():
    assert not any(map(classic.changes_c, range(1, 10)))


@pytest.mark.llvm
def test_about_as_few_instructions_run_as_after_llvms_passes():
    totals = classic.executed(path.read_text() for path in sorted((ROOT / "benchmarks" / "c").glob("*.c")))
    assert totals["ours"] < 1.1 * totals["llvm"]
    assert totals["ours"] < 0.9 * totals["mem2reg"]
