"""Mark what is needed

Write the marking half of `dce`. Return the set of a function's instructions and block arguments, its parameters included, that
are needed. Do not change the function.

- Every terminator is needed, and so is every `print`, `store` and `call`.
- An instruction that is needed needs its `operands`. Those do not include the values that a terminator passes on its edges.
- A block argument that is needed needs each value that is passed for it. `argument.inputs()` lists those, as pairs of a block and
  a value.

Literals and functions may be in your set or not, as you like. `isinstance` tells an `Argument` and an `Instruction` from those.
"""

import compilerlab as cl
from compilerlab.grading import attempt, expect, samples
from compilerlab.ir import Argument, Instruction

LESSON, MINUTES, POINTS = 16, 15, 2
FORBIDDEN = ["passes"]
STARTER = (
    "from compilerlab.ir import Argument, Instruction\n\n\ndef live_values(function):\n    raise NotImplementedError"
)
HINTS = [
    "Keep a list of the values that you have still to look at, and start it with the roots.",
    "`instruction.is_terminator` and `isinstance(value, Argument)` tell the kinds apart.",
]


def _sample(body):
    """A value whose name starts with `dead` is not needed."""
    return samples.function(body, "%n: i64, %dead: i64")


_LOOP = "%next = add %i, 1; %more = cmp.lt %next, %n"
VISIBLE = [
    _sample("%a = add %n, 1; %dead.1 = mul %a, %dead; %b = mul %a, 2; print %b; ret"),
    _sample("%a = add %n, 1; %dead.1 = add %n, 2; br next(%a, %dead.1); next(%b: i64, %dead.2: i64):; print %b; ret"),
    _sample(
        f"br loop(0, %dead); loop(%i: i64, %dead.1: i64):; {_LOOP}; %dead.2 = mul %dead.1, %i; "
        "cond_br %more -> loop(%next, %dead.2), done; done:; ret"
    ),
]


def judge(answer, function):
    copy = cl.optimize(function, [])
    with samples.names_hidden(copy, when=function not in VISIBLE):
        found = {value for value in attempt(answer, copy) if isinstance(value, (Argument, Instruction))}
    expect(str(function), str(copy), "The function afterwards")
    values = [*copy.instructions(), *(argument for block in copy.blocks for argument in block.arguments)]
    expect({value for value in values if not value.name.startswith("dead")}, found)


# Private
SOLUTION = """
from compilerlab.ir import Argument
def live_values(function):
    todo = [i for i in function.instructions() if i.is_terminator or i.opcode.name in ("print", "store", "call")]
    live = set()
    while todo:
        value = todo.pop()
        if value not in live:
            live.add(value)
            todo += [passed for _, passed in value.inputs()] if isinstance(value, Argument) else value.operands
    return live
"""
WRONG = [
    SOLUTION.replace("[passed for _, passed in value.inputs()]", "[]"),
    SOLUTION.replace("else value.operands", "else getattr(value, 'used_values', tuple)()"),
]


def hidden(rng):
    bodies = [
        "%slot = alloc_stack<i64>; %a = mul %n, %n; store %a, %slot; %dead.1 = load %slot; ret",
        "%slot = alloc_stack<i64>; %dead.1 = alloc_stack<i64>; call @use(%slot); print %n; ret",
        f"br loop(0, 1, 2); loop(%i: i64, %a: i64, %b: i64):; {_LOOP}; %c = add %b, 1; %dead.1 = add %c, %dead; "
        "cond_br %more -> loop(%next, %c, %a), done(%a, %dead.1); done(%d: i64, %dead.2: i64):; print %d; ret",
    ]
    return map(_sample, bodies)
