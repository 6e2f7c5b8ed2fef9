"""mem2reg, simplify-cfg and dce."""

import pytest

import compilerlab as cl
from compilerlab.llvm.writer import write_module
from compilerlab.passes import dce_events, mem2reg_events, simplify_cfg_events
from tests.oracle import compare
from tests.support import checked, function, lines, opcodes_in, output_of

SAME = None
SLOT = "%s = alloc_stack<ptr>"
PAD = "%e: ptr = landing_pad"
RULES = {
    "set on some paths": (
        "mem2reg",
        f"{SLOT}; cond_br %c -> a, b; a:; store %x, %s; br b; b:; %v = load %s; ret %v",
        "cond_br %c -> a, b(undef); a:; br b(%x); b(%s.1: ptr):; ret %s.1",
        mem2reg_events.PhiPlaced,
    ),
    "dead at the join": (
        "mem2reg",
        f"{SLOT}; cond_br %c -> a, b; a:; store %x, %s; br b; b:; ret %y",
        "cond_br %c -> a, b; a:; br b; b:; ret %y",
        mem2reg_events.SlotErased,
    ),
    "escaping": ("mem2reg", f"{SLOT}; call @use(%s); ret %y", SAME, mem2reg_events.AddressEscapes),
    "stored itself": ("mem2reg", f"{SLOT}; store %s, %s; ret %y", SAME, mem2reg_events.AddressEscapes),
    "weak": ("mem2reg", f"{SLOT}; init_weak %s, %x; ret %y", SAME, mem2reg_events.AddressEscapes),
    "volatile": ("mem2reg", f"{SLOT}; store %x, %s [volatile]; ret %y", SAME, mem2reg_events.VolatileAccess),
    "on an unwind edge": (
        "mem2reg",
        f"{SLOT}; store %x, %s; invoke @clobber() -> a, h; a:; store %y, %s; invoke @clobber() -> b, h; b:; ret null; h:; {PAD}; %v = load %s; ret %v",
        f"invoke @clobber() -> a, h(%x); a:; invoke @clobber() -> b, h(%y); b:; ret null; h(%s.1: ptr):; {PAD}; ret %s.1",
        mem2reg_events.PhisFed,
    ),
    "constant": (
        "simplify-cfg",
        "switch 2 -> a, 2: b; a:; ret %x; b:; ret %y",
        "ret %y",
        simplify_cfg_events.ConstantBranch,
    ),
    "empty arms": (
        "simplify-cfg",
        "cond_br %c -> a, b; a:; br j(%x); b:; br j(%x); j(%p: ptr):; ret %p",
        "ret %x",
        simplify_cfg_events.UniformBranch,
    ),
    "two values": (
        "simplify-cfg",
        "cond_br %c -> a, j(%y); a:; br j(%x); j(%p: ptr):; ret %p",
        SAME,
        simplify_cfg_events.ValuesConflict,
    ),
    "a handler": ("simplify-cfg", f"invoke @clobber() -> a, h; a:; ret %x; h:; {PAD}; br a", SAME, None),
    "an endless loop": ("simplify-cfg", "br a; a:; br b; b:; br a", "br a; a:; br a", simplify_cfg_events.Merged),
    "a dead cycle": (
        "dce",
        "br l(0); l(%i: i64):; %j = add %i, 1; cond_br %c -> l(%j), e; e:; ret %x",
        "br l; l:; cond_br %c -> l, e; e:; ret %x",
        dce_events.Swept,
    ),
    "effects": (
        "dce",
        "%v = call @make(); %r = retain %x; %n = add 1, 2 [checked]; ret %y",
        SAME,
        dce_events.RootsMarked,
    ),
}


@pytest.mark.parametrize("rule", RULES)
def test_rule(rule):
    name, before, after, kind = RULES[rule]
    f = function(before.replace("; ", "\n"), "(%x: ptr, %y: ptr, %c: i1) -> ptr")
    assert "; ".join(lines(checked(f, name))[1:]) == (after or before)
    kinds = [type(event) for event in cl.trace(f, name).events]
    assert kind in kinds if kind else not kinds


def test_the_words_name_the_obstacle():
    f = function("%s = alloc_stack<ptr>\ncall @use(%s)\nret")
    assert "Kept. `%s` must stay in memory: `call @use(%s)` needs its address." in cl.trace(f, "mem2reg").explanation()


def test_a_whole_switch_is_redirected_in_one_edit():
    cases = "".join(f", {n}: case{n}" for n in range(50))
    blocks = "".join(f"case{n}:\n br done\n" for n in range(50))
    f = function(f"switch %n -> other{cases}\n{blocks}other:\n print 1\n br done\ndone:\n ret", "(%n: i64)")
    (bypassed,) = [
        event for event in cl.trace(f, "simplify-cfg").events if isinstance(event, simplify_cfg_events.Bypassed)
    ]
    assert len(bypassed.jumps) == 50 and len(checked(f, "simplify-cfg").blocks) == 3


def test_a_chain_of_branches_that_decide_each_other_falls_in_one_sweep():
    links = "".join(
        f"j{n}(%c{n}: i1):\n cond_br %c{n} -> j{n + 1}(true), no{n}\nno{n}:\n print {n}\n br j{n + 1}(false)\n"
        for n in range(20)
    )
    f = function(f"br j0(true)\n{links}j20(%last: i1):\n print %last\n ret", "()")
    kinds = [type(event) for event in cl.trace(f, "simplify-cfg").events]
    decided = [n for n, kind in enumerate(kinds) if kind is simplify_cfg_events.ConstantBranch]
    assert len(decided) == 20 and simplify_cfg_events.Merged not in kinds[decided[0] : decided[-1]]
    assert lines(checked(f, "simplify-cfg"))[1:] == ["print true", "ret"]


def test_block_arguments_that_swap():
    module = cl.compile("""func main() {
        var a = 1; var b = 2; var i = 0
        while i < 3 { let t = a; a = b; b = t; i = i + 1; print(a * 10 + b) } }""")
    better = checked(module, "mem2reg,simplify-cfg,dce")
    assert "load" not in opcodes_in(better)
    assert output_of(better) == output_of(module) == "21 12 21"


@pytest.mark.llvm
def test_funclets_and_label_addresses_make_simplify_cfg_decline():
    module = cl.parse_llvm("""
        declare i32 @__CxxFrameHandler3(...)
        declare void @g()
        @where = global ptr blockaddress(@labels, %kept)
        define i32 @f() personality ptr @__CxxFrameHandler3 {
          invoke void @g() to label %done unwind label %dispatch
        dispatch:
          %switch = catchswitch within none [label %catch] unwind to caller
        catch:
          %pad = catchpad within %switch [ptr null, i32 64, ptr null]
          catchret from %pad to label %back
        back:
          br label %done
        done:
          %r = phi i32 [0, %0], [1, %back]
          ret i32 %r
        }
        define void @labels() {
          br label %kept
        kept:
          ret void
        }""")
    assert "a funclet returns to its parent" in cl.trace(module["f"], "simplify-cfg").explanation()
    assert compare.functions(write_module(checked(module, "simplify-cfg"))) == compare.functions(write_module(module))
