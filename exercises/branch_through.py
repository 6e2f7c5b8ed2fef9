"""A branch through cleanups

Do what Swift does. `stack` is a list, outermost first, of pairs of a number and a state, such as `(7, "Active")`. That cleanup's
code is `b.emit("print", 7)`. With the builder `b`, emit a jump to the block `target`, where only the first `depth` entries are in
force. Other exits will need the stack too, so leave it as it is.
"""

import compilerlab as cl
from compilerlab.grading import attempt, expect, require
from compilerlab.ir import Builder

LESSON, MINUTES, POINTS = 6, 15, 3
FORBIDDEN = ["cleanups"]
STARTER = "def branch_through(b, stack, depth, target):\n    raise NotImplementedError"
HINTS = ["Last in, first out.", "Two of the four states are active.", '`b.emit("br", to=[target])` ends the block.']
VISIBLE = [
    ([(1, "Active")], 0),
    ([(1, "Active"), (2, "Active"), (3, "Dead"), (4, "Active")], 1),
    ([(1, "Active"), (2, "Dormant"), (3, "PersistentlyActive")], 1),
]


def judge(answer, case):
    (stack, depth), b = case, Builder.function("f")
    function, target, given = b.block.function, b.add_block("target"), list(case[0])
    attempt(answer, b, given, depth, target)
    expect(stack, given, "The stack afterwards")
    require(function.entry.successors == [target], "The code must end with a jump to `target`.")
    Builder(target).emit("ret")
    right = [str(number) for number, state in reversed(stack[depth:]) if state.endswith("Active")]
    expect(right, cl.run(function, max_steps=1000).output.split(), "What it prints")


# Private
SOLUTION = """
def branch_through(b, stack, depth, target):
    for number, state in reversed(stack[depth:]):
        if state in ("Active", "PersistentlyActive"):
            b.emit("print", number)
    b.emit("br", to=[target])
"""
WRONG = [SOLUTION.replace("reversed", ""), SOLUTION.replace(', "PersistentlyActive"', ",")]


def hidden(rng):
    states = ["Active", "Active", "PersistentlyActive", "Dormant", "Dead"]
    for _ in range(6):
        stack = [(number, rng.choice(states)) for number in rng.sample(range(10), 6)]
        stack.insert(rng.randint(3, 6), (10, "Active"))
        yield stack, rng.randint(0, 3)
