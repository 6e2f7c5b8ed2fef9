"""Remove the trivial arguments

Write a pass that removes every trivial block argument: one that, apart from itself, is only ever given one value. Its users must
get that value. Leave the function's parameters alone.

`argument.inputs()` lists a pair for each edge into its block: the block that the edge comes from, and the value that it passes.
You will also need `block.arguments`, `argument.replace_uses(value)` and `block.remove_argument(argument)`.
"""

import compilerlab as cl
from compilerlab.grading import as_function, attempt, expect, require, samples

LESSON, MINUTES, POINTS = 15, 25, 3
FORBIDDEN = ["passes"]
STARTER = "def drop_trivial(function):\n    raise NotImplementedError"
HINTS = [
    "Make a set of the values that the argument is given, and take the argument itself out of it.",
    "Removing one can make another trivial that you have looked at already. Go round until nothing changes.",
]


def _sample(body):
    return samples.function(body, "%a: i64, %b: i64, %c: i1")


# An argument whose name starts with `keep` is needed.
_JOIN = "cond_br %c -> join(%a, %a), join(%a, %b); join(%p: i64, %keep: i64):; print %p; print %keep"
_TEST = "print %p; %next = add %keep, 1; %more = cmp.lt %next, 3"
VISIBLE = [
    _sample(f"{_JOIN}; ret"),
    _sample(f"br loop(0, %b); loop(%keep: i64, %p: i64):; {_TEST}; cond_br %more -> loop(%next, %p), done; done:; ret"),
    _sample(
        f"br loop(0, %b); loop(%keep: i64, %p: i64):; {_TEST}; cond_br %more -> body(%p), done; "
        "body(%q: i64):; br loop(%next, %q); done:; ret"
    ),
]


def judge(answer, function):
    after = cl.optimize(function, [])
    with samples.names_hidden(after, when=function not in VISIBLE):
        attempt(answer, after)
    as_function(after)
    for arguments in ([7, 8, False], [7, 8, True]):
        run = cl.run(after, arguments, max_steps=1000)
        require(not run.faults, f"The run has a fault: {run.faults and run.faults[0].message}.")
        expect(cl.run(function, arguments).output.split(), run.output.split(), f"What it prints for {arguments}")
    needed = [name for name in _arguments(function) if name.startswith("%keep")]
    expect(needed, _arguments(after), "The list of arguments that are left")


def _arguments(function):
    return [argument.spelling for block in list(function.blocks)[1:] for argument in block.arguments]


# Private
SOLUTION = """
def drop_trivial(function):
    for block in function.blocks:
        for argument in block.arguments:
            values = {value for _, value in argument.inputs()} - {argument}
            if len(values) == 1:
                argument.replace_uses(values.pop())
                block.remove_argument(argument)
                return drop_trivial(function)
"""
WRONG = [SOLUTION.replace(" - {argument}", ""), SOLUTION.replace("return drop_trivial(function)", "pass")]


def hidden(rng):
    bodies = [
        f"{_JOIN}; br one(%keep, %p); one(%q: i64, %r: i64):; br two(%r, %q); two(%s: i64, %t: i64):; print %s; print %t; ret",
        "cond_br %c -> join(1, 5), join(2, 5); join(%keep: i64, %p: i64):; print %keep; print %p; ret",
        f"br loop(0, %a, %b, 9); loop(%keep: i64, %keep.x: i64, %keep.y: i64, %p: i64):; print %keep.x; {_TEST}; "
        "cond_br %more -> loop(%next, %keep.y, %keep.x, %p), done; done:; ret",
        f"br loop(0, %b); last(%r: i64):; br loop(%next, %r); body(%q: i64):; cond_br %c -> last(%q), last(%p); "
        f"loop(%keep: i64, %p: i64):; {_TEST}; cond_br %more -> body(%p), done; done:; ret",
    ]
    return map(_sample, bodies)
