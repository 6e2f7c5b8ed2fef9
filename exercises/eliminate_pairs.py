"""A pair eliminator

Write a pass that deletes retains and imprecise releases, in functions of one block. The checker must pass it, and it must
leave no more retains than LLVM does. Any call but `@peek` may release every object, and so may a `release`. A call uses its
argument before it can release anything. `instruction.erase()` deletes one.
"""

import compilerlab as cl
from compilerlab.grading import attempt, expect_safe, require, samples

LESSON, MINUTES, POINTS = 12, 120, 6
FORBIDDEN = ["passes"]
STARTER = "def eliminate_pairs(function):\n    raise NotImplementedError"
HINTS = [
    "From each retain, walk down to the first release of the same value.",
    "Note whether something may have released it. Only a use after that makes the pair needed.",
    "A pair inside another of the same value is never needed. Take the retains last first.",
]
_PARAMETERS = "%x: ptr, %y: ptr"
_DROP = "release %x [imprecise]"
VISIBLE = [
    samples.function(f"{body}; ret", _PARAMETERS)
    for body in (
        f"retain %x; call @use(%x); {_DROP}",
        f"retain %x; call @clobber(); call @peek(%x); {_DROP}",
        f"retain %x; call @peek(%x); call @clobber(); {_DROP}",
        f"retain %x; retain %x; call @clobber(); call @use(%x); {_DROP}; call @use(%x); {_DROP}",
    )
]


def _retains(function):
    return sum(instruction.opcode.name == "retain" for instruction in function.instructions())


def judge(answer, function):
    after = cl.optimize(function, [])
    attempt(answer, after)
    expect_safe(function, after)
    most = _retains(cl.optimize(function))
    require(_retains(after) <= most, f"It is safe, but it leaves {_retains(after)} retains where LLVM leaves {most}.")


# Private
SOLUTION = """
def eliminate_pairs(function):
    for retain in reversed([i for i in function.instructions() if i.opcode.name == "retain"]):
        x, code = retain.operands[0], list(function.instructions())
        owned = sum({"retain": 1, "release": -1}.get(i.opcode.name, 0) for i in code[: retain.index] if x in i.operands)
        at_risk = needed = False
        for i in code[retain.index + 1 :]:
            if i.opcode.name == "release" and i.operands[0] is x:
                if owned or not needed:
                    retain.erase()
                    i.erase()
                break
            needed |= at_risk and x in i.operands
            at_risk |= i.opcode.name == "release" or (i.opcode.name == "call" and i.operands[0].name != "peek")
"""
WRONG = [SOLUTION.replace("owned or not needed", "True"), SOLUTION.replace("owned or not needed", "not at_risk")]


def hidden(rng):
    for _ in range(10):
        calls = rng.choices(
            ["call @use(%x)", "call @use(%y)", "call @peek(%x)", "call @peek(%y)", "call @clobber()"],
            k=rng.randint(1, 4),
        )
        inner = ["retain %x", *calls, _DROP] if rng.random() < 0.4 else calls
        yield samples.function(
            "; ".join(["retain %x", "retain %y", *inner, "release %y [imprecise]", _DROP, "ret"]), _PARAMETERS
        )
