"""Defeat LLVM

Write a function `@f` in which `arc` leaves a retain that `arc-plus` removes. It must be safe: it may not use an object after a
call that could have freed it. You may declare what you like. For full marks it must have a loop, and `arc` must leave two
retains more than `arc-plus`.
"""

import compilerlab as cl
from compilerlab.analysis import back_edges
from compilerlab.grading import as_function, expect_safe, require
from compilerlab.ir import Builder

LESSON, MINUTES, POINTS = 11, 40, 3
STARTER = '''
defeat_arc = """
declare @use(ptr)
declare @clobber()
func @f(%x: ptr, %c: i1) {
  ret
}"""
'''
HINTS = [
    "LLVM knows that a pair is nested only if it saw the outer retain *just* before.",
    "Put a call between the outer retain and the inner one.",
]
VISIBLE = ["one retain more", "a loop", "two retains more"]


def _retains(function):
    return sum(instruction.opcode.name == "retain" for instruction in function.instructions())


def _require_safe(function):
    """It must do no worse than a version that holds on to its parameters throughout."""
    holding = cl.optimize(function, [])
    for parameter in [p for p in holding.parameters if str(p.type) == "ptr"]:
        Builder(holding.entry.start).emit("retain", parameter)
        for end in [i for i in holding.instructions() if i.opcode.name == "ret"]:
            Builder(end).emit("release", parameter, imprecise=True)
    outcome = cl.check(holding, function)[function.name]
    story = " ".join(outcome.counterexample.story) if outcome.counterexample else outcome.reason
    require(outcome.verdict == "ok", f"Your function is not safe even before any pass. {story}")


def judge(answer, goal):
    function = as_function(answer)
    _require_safe(function)
    theirs, ours = cl.optimize(function, "arc"), cl.optimize(function, "arc-plus")
    expect_safe(function, ours)
    lead = _retains(theirs) - _retains(ours)
    require(
        lead >= (2 if "two" in goal else 1),
        f"`arc` leaves {_retains(theirs)} retains, and `arc-plus` {_retains(ours)}.",
    )
    require("loop" not in goal or back_edges(function), "It has no loop.")


# Private
_INNER = "call @clobber()\nretain %x\ncall @clobber()\ncall @use(%x)\nrelease %x [imprecise]\n"
SOLUTION = STARTER.replace(
    "  ret", f"retain %x\nbr l\nl:\n{_INNER * 2}cond_br %c -> l, e\ne:\ncall @use(%x)\nrelease %x [imprecise]\nret"
)
WRONG = [
    STARTER.replace("  ret", f"retain %x\n{_INNER}call @use(%x)\nrelease %x [imprecise]\nret"),
    STARTER.replace("  ret", f"{_INNER}ret"),
]
