"""Every exercise of the course, judged in this process. `compilerlab validate` tries them through the grader."""

import cProfile
import pstats

import pytest

import compilerlab as cl
from compilerlab import course
from compilerlab.grading import Exercise
from compilerlab.grading.exercises import all_in
from compilerlab.grading.validation import solution_of
from compilerlab.passes.arc import arc
from tests.support import ROOT

EXERCISES = {exercise.name: exercise for exercise in all_in(None)}


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_gets_all_the_starter_none_and_wrong_answers_less(name):
    assert_marks_fairly(Exercise(EXERCISES[name].path, "s1"))


def test_the_example_in_the_guide(tmp_path):
    guide = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    examples = [text.partition("```")[0] for text in guide.split("```python\n")[1:]]
    (tmp_path / "exits.py").write_text(next(code for code in examples if "def exits" in code))
    assert_marks_fairly(Exercise(tmp_path / "exits.py"))


def failures(exercise, code):
    """For each case in turn, what is wrong with an answer, or None."""
    exec(code, names := {})
    return (exercise.judge(names[exercise.name], case) for case in (*exercise.cases(), *exercise.cases(hidden=True)))


def assert_marks_fairly(exercise):
    assert next(filter(None, failures(exercise, solution_of(exercise, "s1"))), None) is None
    assert all(failures(exercise, exercise.parts["STARTER"]))
    assert len(exercise.parts["WRONG"]) >= 2
    for code in exercise.parts["WRONG"]:
        failure = next(filter(None, failures(exercise, code)), None)
        assert failure and "It raised" not in failure.message, code


def test_every_lesson_has_an_exercise():
    lessons = {int(path.name[:2]) for path in course.lessons_folder().glob("[0-9][0-9]-*.ipynb")} - {0}
    assert {exercise.lesson for exercise in EXERCISES.values()} == lessons and len(EXERCISES) >= 20


@pytest.mark.parametrize("name", [name for name, exercise in EXERCISES.items() if exercise.is_personal])
def test_a_question_varies_with_the_student_and_nothing_else(name):
    answers = [solution_of(EXERCISES[name], f"s{number}") for number in range(20)]
    assert len(set(answers)) > 5 and answers[3] == solution_of(EXERCISES[name], " S3 ")


def test_a_stray_use_of_another_object_does_not_spoil_a_miscompilation():
    exercise = EXERCISES["miscompile"]
    code = exercise.parts["SOLUTION"].replace("@peek(null)", "@peek(%y)")
    assert not any(failures(exercise, code))
    # Without this use the fault rests on `%y`, which the function had no right to use after `@clobber`.
    assert all(failures(exercise, code.replace("call @peek(%v)", "")))


def test_the_librarys_own_function_earns_nothing():
    result = cl.exercise("eliminate_pairs").check(arc)
    assert result.passed == 0 and "library's own" in result.failure.message


def test_a_check_can_be_profiled():
    exercise, profile = EXERCISES["dominators"], cProfile.Profile()
    assert not profile.runcall(any, failures(exercise, exercise.parts["SOLUTION"]))
    calls = {name: count for (_, _, name), (count, *_) in pstats.Stats(profile).stats.items()}
    assert calls["attempt"] >= len(exercise.cases())


def test_a_failure_shows_the_smallest_input_as_a_diagram():
    result = cl.exercise("dominators").check(lambda successors: {block: {block} for block in successors})
    assert len(result.case.blocks) == 3
    assert all(part in result._repr_html_() for part in ("data:image/svg+xml", "Expected: ", "Actual: "))


def test_a_student_gets_no_solution_and_no_hidden_case(tmp_path, monkeypatch):
    course.install(tmp_path)
    handed_out = "".join(path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.*"))
    assert not any(word in handed_out for word in ("SOLUTION", "WRONG", "def hidden"))
    monkeypatch.chdir(tmp_path)
    assert cl.exercise("dominators").cases(hidden=True) == []


def test_an_unsafe_pass_is_told_which_function_is_at_fault():
    exercise = EXERCISES["forward_weak"]
    ignores_releases = exercise.parts["WRONG"][-1]
    first, _, third, *_ = (failure.message for failure in failures(exercise, ignores_releases))
    assert first.startswith("Your pass is safe on this function") and "release %z" in first
    assert third.startswith("The checker objects to what your pass makes of it")
