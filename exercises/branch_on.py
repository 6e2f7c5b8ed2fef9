"""Branch on a condition

A condition is an `i1` value, or a tuple: `("not", a)`, `("and", a, b)` or `("or", a, b)`, whose parts are conditions too. With the
builder `b`, emit code that goes to the block `yes` if the condition is true, and to `no` if not.

Emit nothing but `cond_br`. Test the values from left to right, and short-circuit: never test one that cannot affect its `and` or
`or`. You will need `b.add_block(name)`, `b.move_to(block)` and `b.emit("cond_br", value, to=[first, second])`.
"""

from itertools import product

from compilerlab.grading import as_function, attempt, expect, require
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


def _evaluate(condition, truths, tested):
    """As Python would, noting each name that is looked at."""
    match condition:
        case ("not", a):
            return not _evaluate(a, truths, tested)
        case ("and", a, b):
            return _evaluate(a, truths, tested) and _evaluate(b, truths, tested)
        case ("or", a, b):
            return _evaluate(a, truths, tested) or _evaluate(b, truths, tested)
    tested.append(condition)
    return truths[condition]


def judge(answer, condition):
    b = Builder.function("f", p="i1", q="i1", r="i1")
    function, yes, no = b.block.function, b.add_block("yes"), b.add_block("no")
    attempt(answer, b, _with(condition, dict(zip("pqr", function.parameters, strict=True))), yes, no)
    require(all(i.opcode.name == "cond_br" for i in function.instructions()), "Emit nothing but `cond_br`.")
    for end in (yes, no):
        Builder(end).emit("ret")
    as_function(function)
    for values in product((False, True), repeat=3):
        truths, needed, tested, block = dict(zip("pqr", values, strict=True)), [], [], function.entry
        right = yes if _evaluate(condition, truths, needed) else no
        while block.successors and len(tested) < 20:
            tested.append(block.terminator.operands[0].name)
            block = block.successors[0 if truths.get(tested[-1], tested[-1] == "true") else 1]
        expect(right, block, f"With {truths}, the block reached")
        expect(needed, tested, f"With {truths}, the list of values tested")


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
_NO_SHORT_CIRCUIT = """
        early, late = b.add_block("early"), right
        is_and = condition[0] == "and"
        branch_on(b, condition[1], *((late, early) if is_and else (early, late)))
        b.move_to(early)
        branch_on(b, condition[2], *((no, no) if is_and else (yes, yes)))
"""
WRONG = [
    SOLUTION.replace("[1], no, yes", "[1], yes, no"),
    SOLUTION.replace("b.move_to(right)", "pass"),
    SOLUTION.replace("[1], *", "[-1], *").replace("condition[2]", "condition[1]"),
    "\n".join(_NO_SHORT_CIRCUIT if "*((right" in line else line for line in SOLUTION.splitlines()),
]


def hidden(rng):
    def tree(depth):
        word = rng.choice(["not", "and", "or"])
        return (word, *(tree(depth - 1) for _ in range(1 if word == "not" else 2))) if depth else rng.choice("pqr")

    return [tree(3) for _ in range(6)]
