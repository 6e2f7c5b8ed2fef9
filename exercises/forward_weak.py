"""Forward weak loads

Write a pass for functions of one block. Where a `load_weak` reads a slot that a `store_weak` has written, and nothing between
could have changed the slot or killed the object, use the stored value and erase the load. Leave every other load alone.

The functions have `store_weak`, `load_weak`, `retain`, `release` and `call`. Any two slots may be the same one. A call's first
operand is its callee, and only the one whose `name` is `"peek"` writes no memory. You may treat a retain as you like: none comes where it would matter.

A pass that is unsafe on any of the visible cases earns nothing.
"""

import compilerlab as cl
from compilerlab.grading import expect, samples
from compilerlab.grading.gates import safely_rewritten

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


def judge(answer, function):
    after = safely_rewritten(answer, function, VISIBLE)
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
