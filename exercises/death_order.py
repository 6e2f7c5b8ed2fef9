"""In what order do they die?

Each object prints its id when it dies. Write down what your program prints, as a list of numbers.
"""

import compilerlab as cl
from compilerlab.grading import require

LESSON, MINUTES, POINTS = 2, 10, 1
STARTER = "death_order = ..."
HINTS = [
    "Keep a count for each object, and go line by line.",
    "At the end, variables end last first. A deinit runs before its fields are released.",
]


def question(rng):
    ids = rng.sample(range(1, 10), 5)
    a, b, c = rng.sample("abc", 3)
    lines = [f"var {name} = Node({id}, nil)" for name, id in zip("abc", ids, strict=False)]
    lines += rng.sample([f"{a}.next = Node({ids[3]}, {b})", f"{b} = Node({ids[4]}, nil)", f"{c} = {a}"], 3)
    body = "".join(f"  {line}\n" for line in lines)
    return f"class Node {{ let id: Int; var next: Node?; deinit {{ print(self.id) }} }}\nfunc main() {{\n{body}}}"


def judge(answer, program):
    right = right_answer(program)
    require(sorted(answer) == sorted(right), "Every object must die exactly once.")
    require(list(answer) == right, "Those are the right objects, in another order.")


# Private
def right_answer(program):
    return [int(line) for line in cl.run(cl.compile(program)).output.split()]


WRONG = ["death_order = [1, 2, 3]", "death_order = [1, 1, 2, 3, 4]"]
