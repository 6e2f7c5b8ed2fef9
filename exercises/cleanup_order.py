"""Predict the cleanups

Write down what your program prints, as a list of numbers.
"""

import compilerlab as cl
from compilerlab.grading import require

LESSON, MINUTES, POINTS = 6, 10, 1
STARTER = "cleanup_order = ..."
HINTS = [
    "Keep the stack on paper. A jump runs the cleanups of the scopes that it leaves, last first.",
    "A `defer` that was never reached does not run.",
]


def question(rng):
    def cleanup(n):
        return rng.choice([f"defer {{ print({n}) }}", f"let c{n} = C({n})"])

    a, b, c, d, e = map(cleanup, rng.sample(range(1, 10), 5))
    jump = f"if i == {rng.randint(1, 2)} {{ {rng.choice(['break', 'continue', 'return'])} }}"
    loop = f"  while i < 2 {{\n    i = i + 1\n    {b}\n    do {{ {c}; {jump} }}\n    {d}\n  }}"
    return (
        f"class C {{ let n: Int; deinit {{ print(self.n) }} }}\nfunc main() {{\n  var i = 0\n  {a}\n{loop}\n  {e}\n}}"
    )


def judge(answer, program):
    right = right_answer(program)
    require(sorted(answer) == sorted(right), "Check which cleanups are reached, and how often.")
    require(list(answer) == right, "Those are the right cleanups, in another order.")


# Private
def right_answer(program):
    return [int(line) for line in cl.run(cl.compile(program)).output.split()]


WRONG = ["cleanup_order = [1, 2, 3, 4, 5]", "cleanup_order = [9, 8]"]
