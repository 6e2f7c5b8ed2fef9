"""mem2reg, simplify-cfg and dce."""

import pytest

import compilerlab as cl
from compilerlab.llvm.writer import write_module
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
        "is not needed",
    ),
    "dead at the join": (
        "mem2reg",
        f"{SLOT}; cond_br %c -> a, b; a:; store %x, %s; br b; b:; ret %y",
        "cond_br %c -> a, b; a:; br b; b:; ret %y",
        "Nothing reads",
    ),
    "escaping": ("mem2reg", f"{SLOT}; call @use(%s); ret %y", SAME, "`call @use(%s)` needs its address"),
    "stored itself": ("mem2reg", f"{SLOT}; store %s, %s; ret %y", SAME, "needs its address"),
    "weak": ("mem2reg", f"{SLOT}; init_weak %s, %x; ret %y", SAME, "needs its address"),
    "volatile": ("mem2reg", f"{SLOT}; store %x, %s [volatile]; ret %y", SAME, "really touch memory"),
    "on an unwind edge": (
        "mem2reg",
        f"{SLOT}; store %x, %s; invoke @clobber() -> a, h; a:; store %y, %s; invoke @clobber() -> b, h; b:; ret null; h:; {PAD}; %v = load %s; ret %v",
        f"invoke @clobber() -> a, h(%x); a:; invoke @clobber() -> b, h(%y); b:; ret null; h(%s.1: ptr):; {PAD}; ret %s.1",
        "is not needed",
    ),
    "constant": (
        "simplify-cfg",
        "switch 2 -> a, 2: b; a:; ret %x; b:; ret %y",
        "ret %y",
        "No path from the entry reaches `a`",
    ),
    "empty arms": (
        "simplify-cfg",
        "cond_br %c -> a, b; a:; br j(%x); b:; br j(%x); j(%p: ptr):; ret %p",
        "ret %x",
        "Every edge leads",
    ),
    "two values": (
        "simplify-cfg",
        "cond_br %c -> a, j(%y); a:; br j(%x); j(%p: ptr):; ret %p",
        SAME,
        "LLVM IR cannot say",
    ),
    "a handler": ("simplify-cfg", f"invoke @clobber() -> a, h; a:; ret %x; h:; {PAD}; br a", SAME, ""),
    "an endless loop": ("simplify-cfg", "br a; a:; br b; b:; br a", "br a; a:; br a", "one block"),
    "a dead cycle": (
        "dce",
        "br l(0); l(%i: i64):; %j = add %i, 1; cond_br %c -> l(%j), e; e:; ret %x",
        "br l; l:; cond_br %c -> l, e; e:; ret %x",
        "Nothing that has an effect",
    ),
    "effects": ("dce", "%v = call @make(); %r = retain %x; %n = add 1, 2 [checked]; ret %y", SAME, "has an effect"),
}


@pytest.mark.parametrize("rule", RULES)
def test_rule(rule):
    name, before, after, phrase = RULES[rule]
    f = function(before.replace("; ", "\n"), "(%x: ptr, %y: ptr, %c: i1) -> ptr")
    assert "; ".join(lines(checked(f, name))[1:]) == (after or before)
    assert phrase in cl.trace(f, name).explanation()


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
