"""Copy propagation

Write a pass for `[ossa]` functions of one block. Remove each `copy_value` for which both of these hold, together with its
`destroy_value`, and give its users the original:

- the copy is consumed by a `destroy_value`, and not by anything else;
- the original is not consumed before that `destroy_value`.

Three things consume a value here: `destroy_value`, `ret`, and a call whose callee has the `name` `"keep"`. Nothing consumes a
guaranteed parameter. A copy may itself be copied. Take the copies in order, first to last, and judge each on the code as it then
is. An instruction's `index` is its position in its block.
"""

import compilerlab as cl
from compilerlab.grading import as_function, attempt, expect, samples

LESSON, MINUTES, POINTS = 18, 20, 3
FORBIDDEN = ["passes", "analysis"]
STARTER = "def remove_copies(function):\n    raise NotImplementedError"
HINTS = [
    "Write a function that finds a value's consumer among its `users`. In one block there is at most one.",
    "Erase the `destroy_value` before you replace the copy's uses, or it will destroy the original.",
]
_START = """
declare @make() -> Photo
declare @look(guaranteed Photo)
declare @keep(owned Photo)
func @f(%lent: guaranteed Photo) -> Photo [ossa] {
%made = call @make()
"""


def _sample(body):
    """A copy whose name starts with `idle` must go."""
    lines = body.replace("copy ", "copy_value ").replace("destroy ", "destroy_value ").replace("; ", "\n")
    return as_function(f"{_START}{lines}\n}}")


VISIBLE = [
    _sample("%idle = copy %lent; call @look(%idle); destroy %idle; %a = copy %lent; call @keep(%a); ret %made"),
    _sample("%idle = copy %made; call @look(%idle); destroy %idle; %a = copy %made; destroy %made; ret %a"),
    _sample(
        "%a = copy %made; call @keep(%made); %idle = copy %a; destroy %idle; call @look(%a); destroy %a; %b = copy %lent; ret %b"
    ),
]


def judge(answer, function):
    right, after = cl.optimize(function, []), cl.optimize(function, [])
    for copy in [i for i in right.instructions() if i.name.startswith("idle")]:
        next(user for user in copy.users if user.opcode.name == "destroy_value").erase()
        copy.replace_uses(copy.operands[0])
        copy.erase()
    with samples.names_hidden(after, when=function not in VISIBLE):
        attempt(answer, after)
    as_function(after)
    expect([repr(i) for i in right.instructions()], [repr(i) for i in after.instructions()], "The code")


# Private
SOLUTION = """
def consumer(value):
    for user in value.users:
        if user.opcode.name in ("destroy_value", "ret") or user.operands[0].name == "keep":
            return user
def remove_copies(function):
    for copy in [i for i in function.instructions() if i.opcode.name == "copy_value"]:
        (original,) = copy.operands
        end, limit = consumer(copy), consumer(original)
        if end.opcode.name == "destroy_value" and (limit is None or end.index < limit.index):
            end.erase()
            copy.replace_uses(original)
            copy.erase()
"""
WRONG = [
    SOLUTION.replace(" or end.index < limit.index", ""),
    SOLUTION.replace('i.opcode.name == "copy_value"', 'i.name.startswith("idle")'),
    SOLUTION.replace("(limit is None or end.index < limit.index)", "True"),
    SOLUTION.replace('end.opcode.name == "destroy_value" and ', ""),
]


def hidden(rng):
    bodies = [
        "%idle = copy %lent; %idle.2 = copy %idle; destroy %idle; call @look(%idle.2); destroy %idle.2; ret %made",
        "%a = copy %made; %idle = copy %lent; destroy %made; call @look(%a); destroy %a; %b = copy %idle; destroy %idle; ret %b",
        "%idle = copy %made; call @look(%made); call @look(%idle); destroy %idle; %a = copy %made; call @keep(%a); ret %made",
        "%idle = copy %made; %a = copy %idle; destroy %idle; call @keep(%made); destroy %a; %b = call @make(); ret %b",
    ]
    return map(_sample, bodies)
