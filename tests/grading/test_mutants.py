"""The exercises' cases must tell each solution from all its near misses, and from doing nothing."""

import tomllib
from contextlib import suppress
from pathlib import Path

import pytest

import compilerlab as cl
from compilerlab.grading import Exercise
from compilerlab.grading.exercises import course_folder
from tests.grading import mutants

EXERCISES = {path.stem: Exercise(path, "s1") for path in sorted(course_folder().glob("*.py"))}
PREDICTIONS = [name for name, exercise in EXERCISES.items() if exercise.is_personal]
WRITTEN = [name for name in EXERCISES if name not in PREDICTIONS]
# These ask for any program that meets some goals, so a changed one that meets them is as right as ours.
OPEN_ENDED = ["best_optimizer", "defeat_arc", "miscompile"]
HARMLESS = tomllib.loads((Path(__file__).parent / "harmless_mutants.toml").read_text(encoding="utf-8"))


def answer_in(source, name):
    exec(source, names := {})
    return names[name]


def cases_of(exercise):
    return [*exercise.cases(), *exercise.cases(hidden=True)]


def gets_full_marks(exercise, answer):
    return not any(exercise.judge(answer, case) for case in cases_of(exercise))


def survivors(exercise):
    source = exercise.parts["SOLUTION"]
    solution = answer_in(source, exercise.name)
    assert gets_full_marks(exercise, solution)
    exercise.seconds = 0.3  # Many mutants never end.
    if isinstance(solution, str):
        changed = [(label, text) for label, text in mutants.of_text(solution) if gets_full_marks(exercise, text)]
        return {label for label, text in changed if not means_the_same(solution, text)}
    found = set()
    for label, code in mutants.of_python(source):
        with suppress(NameError, KeyError, TypeError, AttributeError):  # It does not even define its answer.
            if gets_full_marks(exercise, answer_in(code, exercise.name)):
                found.add(label)
    return found


def means_the_same(solution, text):
    return "func @f" in text and cl.check(cl.parse(solution)["f"], cl.parse(text)["f"]).verdict == "ok"


@pytest.mark.parametrize("name", [name for name in WRITTEN if name not in OPEN_ENDED])
def test_every_mutant_loses_marks_unless_it_is_known_to_be_harmless(name):
    assert sorted(survivors(Exercise(EXERCISES[name].path))) == sorted(HARMLESS.get(name, {}))


@pytest.mark.parametrize("name", PREDICTIONS)
def test_a_prediction_with_one_slip_earns_nothing(name):
    for student in range(10):
        exercise = Exercise(EXERCISES[name].path, f"s{student}")
        (question,) = exercise.cases()
        right = exercise.parts["right_answer"](question)
        slips = [[], *([*right[:index], *right[index + 1 :]] for index in range(len(right)))]
        slips += [[*right[:index], other, *right[index + 1 :]] for index in range(len(right)) for other in right]
        assert not exercise.judge(right, question)
        assert all(exercise.judge(slip, question) for slip in slips if slip != right)


@pytest.mark.parametrize("name", WRITTEN)
def test_doing_nothing_earns_nothing(name):
    exercise = EXERCISES[name]
    idle = [lambda *_, value=value: value for value in (None, set(), {}, [], ("idle", set(), False))]
    idle += [lambda first, *_: first, lambda *arguments: arguments[-1], "", "func @f() { ret }"]
    assert all(exercise.judge(answer, case) for answer in idle for case in cases_of(exercise))


@pytest.mark.parametrize(
    "name, opcodes",
    [
        ("eliminate_pairs", ["retain", "release"]),
        ("best_optimizer", ["retain", "release"]),
        ("dead_stores", ["store"]),
    ],
)
def test_a_reckless_pass_earns_nothing(name, opcodes):
    def reckless(function):
        for instruction in function.instructions():
            if instruction.opcode.name in opcodes:
                instruction.erase()

    assert all(EXERCISES[name].judge(reckless, case) for case in cases_of(EXERCISES[name]))
