import pytest

import compilerlab as cl
from compilerlab.checker.reports import explore
from tests.oracle import ir_programs
from tests.support import checked, function, lines

SAME = None
DROP = "release %x [imprecise]"
RISK = "call @clobber(); call @use(%x)"
RULES = {
    "null": ("retain null", "", "no object"),
    "nothing between": ("retain %x; call @peek(%x); release %x", "call @peek(%x)", "nothing between them"),
    "needed": (f"retain %x; {RISK}; {DROP}", SAME, "may need it afterwards"),
    "not needed afterwards": (f"retain %x; call @use(%x); {DROP}", "call @use(%x)", "is not needed after"),
    "precise": ("retain %x; call @clobber(); release %x", SAME, "until the precise"),
    "inside a result": (
        "%v = call @make(); retain %v; call @clobber(); call @use(%v); release %v; release %v",
        "%v = call @make(); call @clobber(); call @use(%v); release %v",
        "another reference",
    ),
    "inside a choice": (
        f"retain %x; %v = select %c, %x, null; retain %v; call @clobber(); call @use(%v); release %v; {DROP}",
        f"retain %x; %v = select %c, %x, null; call @clobber(); call @use(%v); {DROP}",
        "another reference",
    ),
    "in a loop": (
        f"retain %x; br l; l:; retain %x; {RISK}; {DROP}; cond_br %c -> l, e; e:; {DROP}",
        f"retain %x; br l; l:; {RISK}; cond_br %c -> l, e; e:; {DROP}",
        "another reference",
    ),
    "in a loop with no way out": (
        f"cond_br %c -> l, e; l:; {DROP}; retain %y; release %y; br l; e:",
        f"cond_br %c -> l, e; l:; {DROP}; br l; e:",
        "nothing between them",
    ),
    "a critical edge": (
        f"retain %x; cond_br %c -> a, b; a:; {DROP}; retain %x; br b; b:; {DROP}",
        "cond_br %c -> a, b; a:; br b; b:",
        "go",
    ),
    "one path only": (f"retain %x; cond_br %c -> a, b; a:; {DROP}; br b; b:", SAME, "without meeting a partner"),
    "perhaps the same object": (f"retain %x; call @clobber(); call @use(%y); {DROP}", SAME, "may need it"),
    "release, then retain": (f"{DROP}; call @peek(%y); retain %x", "call @peek(%y)", "cannot have died"),
    "an empty pool": ("%p = pool_push; call @peek(%x); pool_pop %p", "call @peek(%x)", "Nothing can go into"),
    "a pool in use": ("%p = pool_push; call @clobber(); pool_pop %p", SAME, "may put something in the pool"),
    "pooled twice": (
        "retain %x; autorelease %x; call @clobber(); retain %x; autorelease %x",
        "retain %x; autorelease %x; call @clobber()",
        "in the pool already",
    ),
    "a harmless callee": (
        f"retain %x; call @quiet(); call @use(%x); {DROP}",
        "call @quiet(); call @use(%x)",
        "is not needed after",
    ),
    "a callee that borrows": (f"retain %x; call @borrows(%x); {DROP}", SAME, "for as long as it runs"),
    "an unread weak slot": (
        "%s = alloc_stack<ptr>; init_weak %s, %x; destroy_weak %s",
        "%s = alloc_stack<ptr>",
        "Nothing ever reads",
    ),
}
CALLEES = "}\nfunc @quiet() { ret }\nfunc @borrows(%b: ptr) {\ncall @clobber()\ncall @use(%b)\nret"


@pytest.mark.parametrize("rule", RULES)
def test_rule(rule):
    before, after, phrase = RULES[rule]
    f = function(f"{before}; ret; {CALLEES}".replace("; ", "\n"))
    better = checked(f, "arc-plus")
    assert "; ".join(lines(better)[1:-1]) == (before if after is SAME else after)
    assert phrase in cl.trace(f, "arc-plus").explanation()
    assert explore(f, better).verdict == "ok"


def test_odd_graphs_and_rare_calls():
    module = cl.parse_llvm(ir_programs.module(9, 150))
    report = cl.check(module, checked(module, "arc-plus"))
    assert not report.counterexample, report
    assert sum(outcome.verdict == "ok" for outcome in report.values()) > 75
