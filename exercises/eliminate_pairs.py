"""A pair eliminator

Write a pass that deletes retains and releases, in functions of one block. The checker must pass it, and it must leave no more
retains than LLVM does. Start from the lesson's pass, and close its gaps. The rules are:

- Any call but one of `@peek` may release every object, and so may a `release`.
- A call uses its argument before it can release anything.
- A precise release needs its object to be alive.
- A pair that lies inside another pair of the same value is not needed, so long as the outer one stays.
- A release that you have deleted is no longer a danger to the pairs around it.

Each object has one name, and nothing uses the result of a retain. Every case has a pair that must go, and one that must stay.

A pass that is unsafe on any of the visible cases earns nothing.
"""

import compilerlab as cl
from compilerlab.grading import require, samples
from compilerlab.grading.gates import safely_rewritten

LESSON, MINUTES, POINTS = 12, 60, 6
FORBIDDEN = ["passes", "checker"]
STARTER = "def eliminate_pairs(function):\n    raise NotImplementedError"
HINTS = [
    'A call is of `@peek` if its `operands[0].name` is `"peek"`.',
    "A pair is inside another if, above its retain, the value has been retained more often than released.",
    "Take the retains last first. Then an inner pair has gone before you judge the outer one.",
]


def _sample(body):
    """`drop` stands for an imprecise release of `%x`, and the function is handed a reference to `%given`."""
    lines = ["retain %free; call @peek(%free); call @peek(%free); release %free [imprecise]; retain %held"]
    lines += [body.replace("drop", "release %x [imprecise]"), "call @clobber(); call @use(%held); release %held; ret"]
    return samples.function("; ".join(lines), "%x: ptr, %free: ptr, %held: ptr, %given: ptr")


VISIBLE = [
    _sample("retain %x; call @use(%x); drop"),
    _sample("retain %x; call @clobber(); call @peek(%x); drop"),
    _sample("retain %x; call @clobber(); release %x"),
    _sample("retain %x; release %given [imprecise]; call @peek(%x); drop"),
    _sample("retain %x; retain %x; call @clobber(); call @use(%x); drop; drop"),
]


def _retains(function):
    return sum(instruction.opcode.name == "retain" for instruction in function.instructions())


def _others(function):
    return [repr(i) for i in function.instructions() if i.opcode.name not in ("retain", "release")]


def judge(answer, function):
    after = safely_rewritten(answer, function, VISIBLE)
    require(_others(after) == _others(function), "Delete retains and releases, and change nothing else.")
    most = _retains(cl.optimize(function))
    require(_retains(after) <= most, f"It is safe, but it leaves {_retains(after)} retains where LLVM leaves {most}.")


# Private
SOLUTION = """
def eliminate_pairs(function):
    for retain in reversed([i for i in function.instructions() if i.opcode.name == "retain"]):
        x, code = retain.operands[0], list(function.instructions())
        above = [i.opcode.name for i in code[: retain.index] if x in i.operands]
        is_nested = above.count("retain") > above.count("release")
        at_risk = needed = False
        for i in code[retain.index :]:
            if i.opcode.name == "release" and i.operands[0] is x:
                needed |= at_risk and "imprecise" not in i.attrs
                if is_nested or not needed:
                    retain.erase()
                    i.erase()
                break
            needed |= at_risk and x in i.operands
            at_risk |= i.opcode.name == "release" or (i.opcode.name == "call" and i.operands[0].name != "peek")
"""
WRONG = [
    SOLUTION.replace("is_nested or not needed", "True"),
    SOLUTION.replace("is_nested or not needed", "not at_risk"),
    SOLUTION.replace('needed |= at_risk and "imprecise" not in i.attrs', "pass"),
    SOLUTION.replace('at_risk |= i.opcode.name == "release" or', "at_risk |="),
]


def hidden(rng):
    bodies = [
        "retain %x; call @peek(%x); call @clobber(); drop",
        "retain %x; call @use(%x); call @use(%x); drop",
        "retain %x; call @peek(null); release %x",
        "retain %x; call @clobber(); call @peek(null); drop",
        "retain %x; call @peek(%x); release %given; call @use(%x); drop",
        "retain %x; call @use(null); call @peek(null); call @peek(%x); call @peek(null); drop",
        "retain %x; call @peek(%x); drop; retain %x; call @clobber(); call @use(%x); drop",
        "retain %x; retain %x; call @use(%x); call @use(%x); drop; release %x",
        "retain %x; retain %x; retain %x; call @clobber(); call @peek(%x); drop; drop; drop",
        "retain %x; retain %x; call @peek(%x); drop; call @clobber(); call @peek(%x); drop",
        "retain %x; retain %given; release %given; call @peek(%x); drop; retain %x; retain %x; drop; drop",
    ]
    return map(_sample, bodies)
