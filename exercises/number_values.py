"""Global value numbering

Write a pass that replaces each `add`, `sub` or `mul` by an equal one that dominates it, if there is one, and erases it. Two are
equal if they have the same opcode and the same operands; for `add` and `mul`, in either order. Leave all other instructions alone.

You may use `reverse_postorder(function)`, and `Dominators(function).dominates(a, b)`, which takes two blocks.
"""

import compilerlab as cl
from compilerlab.grading import as_function, attempt, expect, require, samples

LESSON, MINUTES, POINTS = 16, 30, 4
FORBIDDEN = ["passes"]
STARTER = "from compilerlab.analysis import Dominators, reverse_postorder\n\n\ndef number_values(function):\n    raise NotImplementedError"
HINTS = [
    "Keep a *list* of instructions under each key. The first may not dominate the one in hand, while a later one does.",
    "A `frozenset` of the operands forgets their order.",
]


def _sample(body):
    """A result whose name starts with `same` is redundant. Each result is printed."""
    lines = [
        f"{line}; print {line.split()[0]}" if " = " in line and "alloc" not in line else line
        for line in body.split("; ")
    ]
    return samples.function("; ".join([*lines, "ret"]), "%a: i64, %b: i64, %c: i1")


VISIBLE = [
    _sample("%p = add %a, %b; %same = add %b, %a; %q = sub %a, %b; %r = sub %b, %a"),
    _sample(
        "%p = mul %a, 2; cond_br %c -> arm, join; arm:; %q = add %a, 1; %same = mul %a, 2; br join; join:; %r = add %a, 1"
    ),
    _sample(
        "cond_br %c -> arm, join; arm:; %p = sub %a, %b; br join; join:; %q = sub %a, %b; %same = sub %a, %b; %r = sub 1, 2"
    ),
]


def judge(answer, function):
    after = cl.optimize(function, [])
    with samples.names_hidden(after, when=function not in VISIBLE):
        attempt(answer, after)
    as_function(after)
    for arguments in ([7, 3, False], [7, 3, True]):
        run = cl.run(after, arguments, max_steps=1000)
        require(not run.faults, f"The run has a fault: {run.faults and run.faults[0].message}.")
        expect(cl.run(function, arguments).output.split(), run.output.split(), f"What it prints for {arguments}")
    expect(
        [name for name in _results(function) if "same" not in name],
        _results(after),
        "The list of results that are left",
    )


def _results(function):
    return [instruction.spelling for instruction in function.instructions() if instruction.name]


# Private
SOLUTION = """
from compilerlab.analysis import Dominators, reverse_postorder
def number_values(function):
    tree, table = Dominators(function), {}
    for block in reverse_postorder(function):
        for i in block.instructions:
            if i.opcode.name in ("add", "sub", "mul"):
                key = i.opcode.name, (i.operands if i.opcode.name == "sub" else frozenset(i.operands))
                equal = [other for other in table.get(key, []) if tree.dominates(other.block, block)]
                if equal:
                    i.replace_uses(equal.pop())
                    i.erase()
                else:
                    table.setdefault(key, []).append(i)
"""
WRONG = [
    SOLUTION.replace(" if tree.dominates(other.block, block)", ""),
    SOLUTION.replace("tree.dominates(other.block, block)", "other.block is block"),
    SOLUTION.replace('i.operands if i.opcode.name == "sub" else ', ""),
    SOLUTION.replace("table.setdefault(key, []).append(i)", "table[key] = [i]"),
    SOLUTION.replace("in reverse_postorder(function)", "in function.blocks"),
]


def hidden(rng):
    bodies = [
        "%p = add %a, %b; %q = mul %p, %a; %same = add %b, %a; %same.1 = mul %a, %same; %r = mul %a, %b",
        "br first; second:; %same = mul %b, %a; %q = add %a, %a; br last; first:; %p = mul %a, %b; br second; last:",
        "%s = alloc_stack<i64>; store 1, %s; %p = load %s; store 2, %s; %q = load %s; %r = add %p, %q; %same = add %q, %p",
        "%p = cmp.lt %a, %b; %q = cmp.gt %a, %b; %r = mul %a, %a; %t = mul %a, 2; %same = mul 2, %a",
        "cond_br %c -> left, right; left:; %p = add %a, 1; %same = add 1, %a; br join; right:; %q = add %a, 1; br join; join:; %r = add %a, 1",
        "cond_br %c -> head, side; head:; %p = mul %a, %b; cond_br %c -> side, tail; side:; %q = mul %a, %b; ret; tail:; %same = mul %b, %a",
        "cond_br %c -> head, side; head:; %p = mul %a, %b; cond_br %c -> tail, side; side:; %q = mul %a, %b; ret; tail:; %same = mul %b, %a",
    ]
    return map(_sample, bodies)
