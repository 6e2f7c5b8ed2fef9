"""An analysis of your own

Define an `Analysis` whose fact is the set of numbers that have been printed on *every* path so far. An instruction whose
`opcode.name` is `"print"` prints the number `instruction.operands[0].value`.
"""

import random

from compilerlab.analysis.orders import postorder
from compilerlab.grading import expect, samples

LESSON, MINUTES, POINTS = 4, 15, 2
STARTER = "from compilerlab.analysis import Analysis\n\nsurely_printed = ..."
HINTS = [
    "Use a `frozenset`, and return a new one from the transfer.",
    "What holds on both of two paths is their intersection.",
]
_LINES = ("print 1", "print 2", "print 3")
VISIBLE = [samples.random_cfg(random.Random(size), size, _LINES, "print 0") for size in (3, 5, 6, 8)]


def _reached_without(function, number):
    def is_silent(block):
        return f"print {number}" not in map(repr, block.instructions)

    return filter(is_silent, postorder([function.entry], lambda block: block.successors if is_silent(block) else []))


def judge(answer, function):
    found = answer(function).bottom
    for block in function.blocks:
        right = {number for number in range(4) if block not in _reached_without(function, number)}
        expect(right, set(found[block]), f"The set at the bottom of `{block}`")


# Private
SOLUTION = """
from compilerlab.analysis import Analysis
def after(i, numbers):
    return numbers | {i.operands[0].value} if i.opcode.name == "print" else numbers
surely_printed = Analysis("surely printed", True, frozenset(), frozenset.intersection, after)
"""
WRONG = [SOLUTION.replace("intersection", "union"), SOLUTION.replace("True", "False")]


def hidden(rng):
    return [samples.random_cfg(rng, rng.randint(5, 10), _LINES, "print 0") for _ in range(8)]
