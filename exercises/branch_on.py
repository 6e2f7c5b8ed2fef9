"""Branch on a condition

A condition is an `i1` value, or `("not", a)`, `("and", a, b)` or `("or", a, b)`. Emit code, with the builder `b`, that
goes to the block `yes` if it is true and to `no` if not. Use only `cond_br`. You will need `b.add_block(name)`,
`b.move_to(block)` and `b.emit("cond_br", value, to=[first, second])`.
"""

from itertools import product

import compilerlab as cl
from compilerlab.grading import attempt, expect, require
from compilerlab.ir import Builder

LESSON, MINUTES, POINTS = 5, 25, 3
STARTER = "def branch_on(b, condition, yes, no):\n    raise NotImplementedError"
HINTS = [
    "`not` emits nothing: swap the two blocks.",
    "For `and`, branch on the left side to a new block or to `no`, and go on in the new block.",
]
VISIBLE = ["p", ("not", "p"), ("and", "p", "q"), ("or", "p", ("not", "q")), ("or", ("and", "p", "q"), "r")]


def _with(condition, values):
    return (
        values[condition] if isinstance(condition, str) else (condition[0], *(_with(c, values) for c in condition[1:]))
    )


def _truth(condition):
    if not isinstance(condition, tuple):
        return bool(condition)
    parts = [_truth(part) for part in condition[1:]]
    return {"not": not parts[0], "and": all(parts), "or": any(parts)}[condition[0]]


def judge(answer, condition):
    b = Builder.function("f", p="i1", q="i1", r="i1", returns="i1")
    function, yes, no = b.block.function, b.add_block("yes"), b.add_block("no")
    attempt(answer, b, _with(condition, dict(zip("pqr", function.parameters, strict=True))), yes, no)
    require(all(i.opcode.name == "cond_br" for i in function.instructions()), "Emit nothing but `cond_br`.")
    Builder(yes).emit("ret", True)
    Builder(no).emit("ret", False)
    for truths in product((0, 1), repeat=3):
        right = _truth(_with(condition, dict(zip("pqr", truths, strict=True))))
        expect(right, cl.run(function, truths, max_steps=100).result == 1, f"With p, q, r = {truths}, the way taken")


# Private
SOLUTION = """
def branch_on(b, condition, yes, no):
    if not isinstance(condition, tuple):
        b.emit("cond_br", condition, to=[yes, no])
    elif condition[0] == "not":
        branch_on(b, condition[1], no, yes)
    else:
        right = b.add_block("right")
        branch_on(b, condition[1], *((right, no) if condition[0] == "and" else (yes, right)))
        b.move_to(right)
        branch_on(b, condition[2], yes, no)
"""
WRONG = [SOLUTION.replace("[1], no, yes", "[1], yes, no"), SOLUTION.replace("b.move_to(right)", "pass")]


def hidden(rng):
    def tree(depth):
        word = rng.choice(["not", "and", "or"])
        return (word, *(tree(depth - 1) for _ in range(1 if word == "not" else 2))) if depth else rng.choice("pqr")

    return [tree(3) for _ in range(6)]
