"""Forward weak loads

Write a pass for functions of one block. Where a `load_weak` reads a slot that a `store_weak` has written, and nothing between
could have changed the slot or killed the object, use the stored value and erase the load. Leave every other load alone.

The functions have `store_weak`, `load_weak`, `retain`, `release` and `call`. Any two slots may be the same one. A call's first
operand is its callee, and only the one whose `name` is `"peek"` writes no memory. No retain lies between a store and its load.

A pass that is unsafe on any of the visible cases earns nothing.
"""

import compilerlab as cl
from compilerlab.grading import attempt, expect, require, samples

LESSON, MINUTES, POINTS = 9, 30, 3
FORBIDDEN = ["passes"]
STARTER = "def forward_weak(function):\n    raise NotImplementedError"
HINTS = [
    "Since any two slots may be the same, you need remember only the latest `store_weak`.",
    "The lesson has a table of what must make you forget it. Calls are only one row.",
]


def _sample(harmless, harmful, start="store_weak %s, %x"):
    """One load that must stay, and one that must go."""
    lines = ["retain %y", start, harmful, "%first = load_weak %s", "call @use(%first)"]
    lines += ["store_weak %t, %y", harmless, "%second = load_weak %t", "call @use(%second)", "release %y", "ret"]
    return samples.function("; ".join(lines), "%s: *ptr, %t: *ptr, %x: ptr, %y: ptr, %z: ptr")


VISIBLE = [
    _sample("", "call @clobber()"),
    _sample("call @peek(null)", "store_weak %t, null"),
    _sample("store_weak %t, null", "release %z"),
]


def _lines(function):
    return [repr(instruction).partition(" [")[0] for instruction in function.instructions()]


_passed = set()  # Rewrites that the checker has seen already, as text.


def _safe_result(answer, function):
    after = cl.optimize(function, [])
    attempt(answer, after)
    if (rewrite := (str(function), str(after))) not in _passed:
        outcome = cl.check(function, after)["f"]
        story = " ".join(outcome.counterexample.story) if outcome.counterexample else outcome.reason
        code = "; ".join(map(repr, function.instructions()))
        require(outcome.verdict == "ok", f"An unsafe pass earns nothing, and the checker objects on `{code}`. {story}")
        _passed.add(rewrite)
    return after


def judge(answer, function):
    for example in VISIBLE:
        _safe_result(answer, example)
    after = _safe_result(answer, function)
    expect(_lines(cl.optimize(function)), _lines(after), "The checker passes it, but the code")


# Private
SOLUTION = """
def forward_weak(function):
    last = None
    for i in function.instructions():
        if i.opcode.name == "store_weak":
            last = i
        elif i.opcode.name == "load_weak" and last and last.operands[0] is i.operands[0]:
            i.replace_uses(last.operands[1])
            i.erase()
        elif i.opcode.name == "release" or (i.opcode.name == "call" and i.operands[0].name != "peek"):
            last = None
"""
WRONG = [
    SOLUTION.replace("            last = None", "            pass"),
    SOLUTION.replace("last = i", "last = last or i"),
    SOLUTION.replace('i.opcode.name == "release" or ', ""),
]


def hidden(rng):
    return [
        _sample("call @peek(%y); call @peek(null)", "release %z [imprecise]"),
        _sample("store_weak %s, null; store_weak %t, %y", "call @use(%y); call @peek(null)"),
        _sample("call @clobber(); store_weak %t, null", "store_weak %t, %y; call @peek(%y)"),
        _sample("", "", start=""),
        samples.function("store_weak %s, %x; %v = load_weak %s; call @peek(%v); ret", "%s: *ptr, %x: ptr"),
        _sample("call @peek(%y)", "call @peek(%x); release %z"),
        _sample("call @peek(null); call @peek(%y)", "call @clobber(); call @peek(null)"),
    ]
