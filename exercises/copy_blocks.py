"""A remapping cloner

Copy every block of `original` into the empty function `copy`, without the library's `Cloner`. The functions have block
arguments, loops, and uses that come before their definitions in the text. You will need `copy.add_block(name)`,
`block.add_argument(Argument(type, name))`, `Instruction(opcode, type=..., name=..., attrs=...)`, which you can give its
`operands` and `successors` later, `Edge(block, values)` and `block.insert(instruction)`.
"""

import compilerlab as cl
from compilerlab.analysis import problems
from compilerlab.grading import attempt, expect, require
from compilerlab.ir import Function

LESSON, MINUTES, POINTS = 7, 60, 5
FORBIDDEN = ["ir/cloner.py", "ir/parser.py"]
STARTER = "from compilerlab.ir import Argument, Edge, Instruction\n\n\ndef copy_blocks(original, copy):\n    raise NotImplementedError"
HINTS = [
    "Make all the copies first, and fill in their operands in a second pass.",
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


def judge(answer, original):
    before, copy = str(original), Function(original.name, original.type)
    attempt(answer, original, copy)
    expect(before, str(original), "The original afterwards")
    require(copy.blocks, "The copy has no blocks.")
    require(not problems(copy), f"The copy does not verify: {problems(copy) and problems(copy)[0].message}.")
    cl.parse("").add(copy)
    for n in (0, 3, 6):
        expect(cl.run(original, [n]).result, cl.run(copy, [n], max_steps=10_000).result, f"Its result for {n}")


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
        new[i].operands = remap(i.operands)
        new[i].successors = tuple(Edge(new[e.block], remap(e.arguments)) for e in i.successors)
        new[i.block].insert(new[i])
"""
WRONG = [SOLUTION.replace("remap(e.arguments)", "e.arguments"), SOLUTION.replace("new[e.block]", "e.block")]


def hidden(rng):
    for _ in range(4):
        yield _sample(
            f"while b > 0 {{ if b % {rng.randint(2, 4)} == 0 {{ a = a * 2 }} else {{ a = a + n }}; b = b - 1 }}"
        )
