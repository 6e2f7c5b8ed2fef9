"""The size of a frame

Each slot takes 8 bytes. How many bytes does your function need?
"""

from compilerlab.grading import require

LESSON, MINUTES, POINTS = 30, 5, 5
STARTER = "frame_size = ..."
HINTS = ["Multiply."]


def question(rng):
    return f"It has {rng.randint(2, 9999)} slots."


def judge(answer, text):
    require(isinstance(answer, int), "Give a whole number.")
    require(answer == right_answer(text), "That is not the size.")


# Private
WRONG = ["frame_size = 7", "frame_size = '16'"]


def right_answer(text):
    return 8 * int(text.split()[2])
