"""A remapping cloner

Copy every block of `original`, in order, into the empty function `copy`, without the library's `Cloner`. The functions have block
arguments, loops, and uses that come before their definitions in the text. A function's parameters are the arguments of its first
block. You will need:

- `copy.add_block(name)` and `block.add_argument(Argument(type, name))`, which return what they add;
- `Instruction(opcode, type=..., name=..., attrs=...)`, which has no operands yet;
- `instruction.update(operands=[...], successors=[Edge(block, values), ...])`, where `values` is a tuple;
- `block.insert(instruction)`, which puts it at the end.
"""

import re
from itertools import zip_longest

import compilerlab as cl
from compilerlab.analysis import problems
from compilerlab.grading import attempt, expect, require
from compilerlab.ir import Function

LESSON, MINUTES, POINTS = 7, 60, 5
FORBIDDEN = ["ir/cloner.py", "ir/parser.py"]
STARTER = "from compilerlab.ir import Argument, Edge, Instruction\n\n\ndef copy_blocks(original, copy):\n    raise NotImplementedError"
HINTS = [
    "Make all the copies first, and fill in their operands in a second sweep.",
    "A value that is not in your map, such as a literal, stands for itself.",
]


def _sample(body):
    return cl.optimize(
        cl.compile(f"func f(n: Int) -> Int {{ var a = 1; var b = n; {body}; return a }}")["f"], "mem2reg"
    )


VISIBLE = [
    _sample("a = b + 1"),
    _sample("if n > 2 { a = n }"),
    _sample("while b > 0 { a = a + b; b = b - 1 }"),
    _sample("goto set; use: return a; set: a = n * 2; goto use"),
]


def _outline(function):
    """Its text, with every name replaced by a number."""
    numbers = {}
    return re.sub(r"%[\w.]+", lambda name: f"%{numbers.setdefault(name[0], len(numbers))}", str(function)).splitlines()


def judge(answer, function):
    original = cl.optimize(function, [])
    copy = Function(original.name, original.type)
    attempt(answer, original, copy)
    expect(str(function), str(original), "The original afterwards")
    require(copy.blocks, "The copy has no blocks.")
    require(not problems(copy), f"The copy does not verify: {problems(copy) and problems(copy)[0].message}.")
    expect([block.name for block in original.blocks], [block.name for block in copy.blocks], "The list of blocks")
    for right, line in zip_longest(_outline(original), _outline(copy)):
        expect(right, line, "With the values numbered, a line of the copy")


# Private
SOLUTION = """
from compilerlab.ir import Argument, Edge, Instruction
def copy_blocks(original, copy):
    new = {}
    for block in original.blocks:
        new[block] = copy.add_block(block.name)
        new.update({a: new[block].add_argument(Argument(a.type, a.name)) for a in block.arguments})
        new.update({i: Instruction(i.opcode, type=i.type, name=i.name, attrs=i.attrs) for i in block.instructions})
    remap = lambda values: tuple(new.get(value, value) for value in values)
    for i in original.instructions():
        new[i].update(operands=remap(i.operands), successors=[Edge(new[e.block], remap(e.arguments)) for e in i.successors])
        new[i.block].insert(new[i])
"""
WRONG = [
    SOLUTION.replace("remap(e.arguments)", "e.arguments"),
    SOLUTION.replace("new[e.block]", "e.block"),
]


def hidden(rng):
    for _ in range(4):
        yield _sample(
            f"while b > 0 {{ if b % {rng.randint(2, 4)} == 0 {{ a = a * 2 }} else {{ a = a + n }}; b = b - 1 }}"
        )
