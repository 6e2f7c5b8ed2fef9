"""Which retains survive?

Once you have set `student_id`, your function appears below. Which pointers still have a `retain` after `arc`? The five are different objects, and `@use`,
`@peek` and `@clobber` are as in the lesson. Answer with a list of names, such as `["%a", "%c"]`.
"""

import compilerlab as cl
from compilerlab.grading import require, samples

LESSON, MINUTES, POINTS = 1, 5, 1
STARTER = "which_survive = ..."
HINTS = [
    "A pair stays only if something may release the object, and something then uses it.",
    "`@peek` cannot release anything.",
]


def question(rng):
    names = ["%a", "%b", "%c", "%d", "%e"]
    calls = [f"call @{rng.choice(['peek', 'peek', 'use'])}({name})" for name in rng.sample(names, 4)]
    calls.insert(rng.randint(1, 3), "call @clobber()")
    lines = [*(f"retain {name}" for name in names), *calls, *(f"release {name} [imprecise]" for name in names), "ret"]
    return samples.function("; ".join(lines), ", ".join(f"{name}: ptr" for name in names))


def judge(answer, function):
    listed, right = {f"%{name.lstrip('%')}" for name in answer}, set(right_answer(function))
    require(listed <= right, "You list a pointer that is not used after anything that may release it.")
    require(listed >= right, "Another pointer is used after something that may release it.")


# Private
def right_answer(function):
    return sorted({i.operands[0].spelling for i in cl.optimize(function).instructions() if i.opcode.name == "retain"})


WRONG = ["which_survive = []", "which_survive = ['%a', '%b', '%c', '%d', '%e']"]
