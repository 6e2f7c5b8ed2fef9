"""What the check tells a student. It uses exercises as they were released, and some of an instructor's own."""

import importlib.util
import time

import pytest

import compilerlab as cl
from compilerlab.grading import Exercise
from compilerlab.grading.exercises import course_folder, public_part
from tests.support import error_of

HEAD = '''"""Double\n\nDouble it."""
from compilerlab.grading import as_function, attempt, expect, require
LESSON, MINUTES, POINTS = 3, 5, 1
STARTER, HINTS, VISIBLE = "double = ...", ["first", "second", "third"], [3, 10]
'''
JUDGE = "def judge(answer, width):\n    expect(2 * width, attempt(answer, width).get('twice'))\n"
SECRET = """
def question(rng):
    return rng.randint(100, 999)
def judge(answer, number):
    require(isinstance(answer, int), "Give a number.")
    require(answer == right_answer(number), "No.")
# Private
def right_answer(number):
    return 2 * number
"""


@pytest.fixture
def make(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "exercises").mkdir()

    def make(text=JUDGE, name="double"):
        (tmp_path / "exercises" / f"{name}.py").write_text(HEAD + text)
        return cl.exercise(name, "s1")

    return make


def test_each_call_gives_one_hint_more(make, capsys):
    make(name="hinted")
    for expected in (["first"], ["first", "second"], ["first", "second", "third"], ["first", "second", "third"]):
        cl.exercise("hinted").hint()
        *hints, last = capsys.readouterr().out.splitlines()
        assert [hint[3:] for hint in hints] == expected and ("no more" in last) == (len(expected) == 3)


def test_a_mistake_has_its_line_and_the_case_its_name(make):
    def double(width):
        return {"twice": [width][width]}

    line = double.__code__.co_firstlineno + 1
    assert repr(make().check(double)).splitlines()[1:] == [
        "The smallest that fails: width = 3",
        "It raised IndexError: list index out of range",
        f"Line {line} of test_check.py, in double:",
        '  return {"twice": [width][width]}',
    ]


def test_a_mistake_in_ir_has_its_line(make):
    exercise = make("def judge(answer, case):\n    as_function(answer)")
    failure = exercise.check("func @f() {\n  retian null\n  ret\n}").failure
    assert failure.place.startswith("Line 2 of your text:\n    retian null\n    ^")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda width: None, "Is a `return` missing?"),
        (lambda width: [width], "not of the form that the exercise asks for. It is of type `list`: `[3]`"),
        (lambda: 1, "takes 0 positional arguments"),
        (lambda width: input(), "It asks for input"),
    ],
)
def test_the_judges_own_exception_is_never_shown(make, answer, words):
    result = make().check(answer)
    assert words in result.failure.message and "AttributeError" not in repr(result)


def spin(width):
    while width == 3:
        pass


def doze(width):
    time.sleep(60 if width == 3 else 0)


def hide(width):
    try:
        spin(width)
    except:  # noqa: E722
        return


@pytest.mark.parametrize("slow", [spin, doze, hide])
def test_the_check_has_the_graders_time_limit(make, slow):
    result = make(f"SECONDS = 0.2\n{JUDGE}").check(lambda width: slow(width) or {"twice": 2 * width})
    assert result.passed == 1 and "stopped after 0.2 seconds" in result.failure.message


def test_the_check_has_the_graders_memory_limit(make, monkeypatch):
    monkeypatch.setattr("compilerlab.grading.limits.MEGABYTES", 30)
    result = make().check(lambda width: [b"x" * 2**26, doze(width)] and {"twice": 2 * width})
    assert "more than 30 MB" in result.failure.message


def test_another_package_can_be_forbidden(make):
    import networkx

    assert importlib.util.find_spec("absent") is None
    exercise = make(f"FORBIDDEN = ['analysis', 'networkx', 'absent']\n{JUDGE}")
    assert exercise.check(lambda width: {"twice": 2 * width}).passed == 2
    result = exercise.check(lambda width: {"twice": len(networkx.path_graph(2 * width))})
    assert result.passed == 0 and "`networkx` do the work" in result.failure.message


def test_a_private_right_answer_is_marked_after_handing_in(make):
    whole = make(SECRET)
    right = 2 * whole.cases()[0]
    assert (whole.check(right).passed, whole.check(1).passed) == (1, 0)
    whole.path.write_text(public_part(whole.path))
    handed_out = cl.exercise("double", "s1")
    assert repr(handed_out.check(right)) == repr(handed_out.check(1))
    assert "marked after you hand it in" in repr(handed_out.check(1))
    assert handed_out.check("one").failure.message == "Give a number."


def test_the_packages_own_private_right_answer_still_checks(make, tmp_path, monkeypatch):
    whole = make(SECRET)
    (tmp_path / "package").mkdir()
    whole.path.rename(tmp_path / "package" / "double.py")
    whole.path.write_text(public_part(tmp_path / "package" / "double.py"))
    monkeypatch.setattr(f"{course_folder.__module__}.course_folder", lambda: tmp_path / "package")
    assert cl.exercise("double", "s1").check(2 * whole.cases()[0]).passed == 1


def test_an_exercise_that_is_incomplete_is_named(tmp_path):
    (tmp_path / "a.py").write_text(HEAD.replace("3, 5, 1", "3, 5, 'one'") + JUDGE)
    assert "POINTS must be a number" in error_of(Exercise, tmp_path / "a.py")
    (tmp_path / "a.py").write_text(HEAD.partition('it."""')[2])
    assert "has no docstring and no judge" in error_of(Exercise, tmp_path / "a.py")
