"""Every exercise of the course, through the grader and through its own check."""

import pytest

import compilerlab as cl
from compilerlab import course
from compilerlab.grading import Exercise, batch
from compilerlab.grading.exercises import all_in
from compilerlab.grading.submissions import Submission
from compilerlab.passes.arc import arc
from tests.support import ROOT

EXERCISES = {exercise.name: exercise for exercise in all_in(None)}


def solution(exercise, student_id="s1"):
    if not exercise.is_personal:
        return exercise.parts["SOLUTION"]
    (question,) = Exercise(exercise.path, student_id).cases()
    return f"{exercise.name} = {exercise.parts['right_answer'](question)!r}"


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_gets_all_the_starter_none_and_wrong_answers_less(name, tmp_path):
    assert_marks_fairly(EXERCISES[name], tmp_path)


def test_the_example_in_the_guide(tmp_path):
    guide = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    (tmp_path / "exits.py").write_text(guide.partition("```python\n")[2].partition("```")[0])
    assert_marks_fairly(Exercise(tmp_path / "exits.py"), tmp_path)


def assert_marks_fairly(exercise, tmp_path):
    def mark(code):
        (tmp_path / "answer.py").write_text(f"student_id = 's1'\n{code}")
        return batch.grade("answer.py", Submission(tmp_path / "answer.py"), [exercise], seconds=30).marks[0]

    right = mark(solution(exercise))
    assert right.points == exercise.points, right
    exec(exercise.parts["STARTER"], names := {})
    assert (
        Exercise(exercise.path, "s1").check(names[exercise.name]).passed == mark(exercise.parts["STARTER"]).points == 0
    )
    assert len(exercise.parts["WRONG"]) >= 2
    for code in exercise.parts["WRONG"]:
        wrong = mark(code)
        assert wrong.points < exercise.points and wrong.result.failure, code
        assert "It raised" not in wrong.result.failure.message, wrong


def test_every_lesson_has_an_exercise():
    lessons = {int(path.name[:2]) for path in course.lessons_folder().glob("[0-9][0-9]-*.ipynb")} - {0}
    assert {exercise.lesson for exercise in EXERCISES.values()} == lessons and len(EXERCISES) >= 20


@pytest.mark.parametrize("name", [name for name, exercise in EXERCISES.items() if exercise.is_personal])
def test_a_question_varies_with_the_student_and_nothing_else(name):
    answers = [solution(EXERCISES[name], f"s{number}") for number in range(20)]
    assert len(set(answers)) > 5 and answers[3] == solution(EXERCISES[name], " S3 ")


def test_the_librarys_own_function_earns_nothing():
    result = cl.exercise("eliminate_pairs").check(arc)
    assert result.passed == 0 and "library's own" in result.failure.message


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
