"""A loop with no variables

Build `@f`, the greatest common divisor by Euclid's rule: while `b` is not 0, replace `(a, b)` with `(b, a % b)`. Neither
is negative. The remainder is `rem`. It must have a loop. Use block arguments, and neither memory nor a call.
"""

import math

import compilerlab as cl
from compilerlab.analysis import back_edges
from compilerlab.grading import as_function, expect, require

LESSON, MINUTES, POINTS = 3, 20, 2
STARTER = '''
euclid = """
func @f(%a: i64, %b: i64) -> i64 {
entry:
  unreachable
}"""
'''
HINTS = ["The loop's first block takes both numbers as arguments.", "Test for 0 before you divide."]
VISIBLE = [(12, 18), (7, 0), (34, 21)]


def judge(answer, numbers):
    function = as_function(answer)
    require(back_edges(function), "It must have a loop.")
    require(
        not any(i.opcode.name in ("alloc_stack", "call") for i in function.instructions()),
        "Use neither memory nor a call.",
    )
    run = cl.run(function, numbers, max_steps=2000)
    require(not run.faults, f"The run has a fault: {run.faults and run.faults[0].message}.")
    expect(math.gcd(*numbers), run.result)


# Private
SOLUTION = STARTER.replace(
    "unreachable",
    "br test(%a, %b)\ntest(%x: i64, %y: i64):\n%zero = cmp.eq %y, 0\ncond_br %zero -> done, step\nstep:\n%r = rem %x, %y\nbr test(%y, %r)\ndone:\nret %x",
)
WRONG = [SOLUTION.replace("test(%y, %r)", "test(%x, %r)"), SOLUTION.replace("ret %x", "ret %y")]


def hidden(rng):
    return [(rng.randint(1, 30) * n, rng.randint(0, 30) * n) for n in range(1, 7)]
