"""Forward weak loads

Write a pass for functions of one block. Where a `load_weak` reads a slot that a `store_weak` has written, and nothing between
could have changed the slot or killed the object, use the stored value and erase the load. Two parameters may be the same slot.
Only a call of `@peek` is harmless. You will need `load.replace_uses(value)` and `load.erase()`.
"""

import compilerlab as cl
from compilerlab.grading import attempt, expect_safe, require, samples

LESSON, MINUTES, POINTS = 9, 30, 3
FORBIDDEN = ["passes"]
STARTER = "def forward_weak(function):\n    raise NotImplementedError"
HINTS = ["Remember only the latest `store_weak`.", "Forget it at any call other than `@peek`."]


def _sample(between):
    return samples.function(
        f"store_weak %s, %x; {between}; %v = load_weak %s; call @use(%v); ret", "%s: *ptr, %t: *ptr, %x: ptr"
    )


VISIBLE = [_sample(between) for between in ("", "call @peek(null)", "call @clobber()", "store_weak %t, null")]


def _loads(function):
    return sum(instruction.opcode.name == "load_weak" for instruction in function.instructions())


def judge(answer, function):
    after = cl.optimize(function, [])
    attempt(answer, after)
    expect_safe(function, after)
    require(
        _loads(after) == _loads(cl.optimize(function)), "It is safe only if a load stays exactly where LLVM keeps one."
    )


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
        elif i.opcode.name == "call" and i.operands[0].name != "peek":
            last = None
"""
WRONG = [
    SOLUTION.replace("            last = None", "            pass"),
    SOLUTION.replace("last = i", "last = last or i"),
]


def hidden(rng):
    lines = ["call @peek(null)", "call @clobber()", "store_weak %t, null", "store_weak %s, null"]
    return [_sample("; ".join(rng.choices(lines, k=2))) for _ in range(6)]
