"""The largest of three

Build `@f`, which returns the largest of its three parameters. It must have one `ret` and no `select`, so you will need
block arguments. Write it as text, or make it in `cl.cfg_workbench(cl.parse(largest))` and paste the text here.
Each case tries its three numbers in every order.
"""

from itertools import permutations

import compilerlab as cl
from compilerlab.grading import as_function, expect, require

LESSON, MINUTES, POINTS = 3, 15, 2
STARTER = '''
largest = """
func @f(%a: i64, %b: i64, %c: i64) -> i64 {
entry:
  unreachable
}"""
'''
HINTS = [
    "First find the larger of `%a` and `%b`, as the argument of a block.",
    "`cond_br %less -> next(%b), next(%a)` is allowed.",
]
VISIBLE = [(1, 2, 3), (4, 4, 1), (2, 9, -4), (-5, -2, -7)]


def judge(answer, numbers):
    function = as_function(answer)
    opcodes = [instruction.opcode.name for instruction in function.instructions()]
    require(opcodes.count("ret") == 1 and "select" not in opcodes, "It must have exactly one `ret`, and no `select`.")
    for order in permutations(numbers):
        expect(max(order), cl.run(function, order, max_steps=1000).result, f"The result for {order}")


# Private
SOLUTION = STARTER.replace(
    "unreachable",
    "%p = cmp.lt %a, %b\ncond_br %p -> two(%b), two(%a)\ntwo(%m: i64):\n%q = cmp.lt %m, %c\ncond_br %q -> end(%c), end(%m)\nend(%r: i64):\nret %r",
)
WRONG = [SOLUTION.replace("cmp.lt %m", "cmp.lt %a"), SOLUTION.replace("ret %r", "ret %m")]


def hidden(rng):
    return [tuple(rng.randint(-9, 9) for _ in range(3)) for _ in range(8)]
