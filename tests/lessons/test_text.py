"""What holds of every lesson's text. The other files here test what each lesson says."""

import ast
import re
from pathlib import Path

import pytest

from compilerlab.ir.opcodes import OPCODES
from docs import lesson_times
from tests.lessons.reading import Lesson, texts_of
from tests.support import LESSONS, ROOT

NUMBERED = [path for path in sorted(LESSONS.glob("[0-9][0-9]-*.ipynb")) if not path.name.startswith("00")]
ANSWER = re.compile(r"<details><summary>Answer</summary>\n\n(.*?)\n\n</details>", re.DOTALL)
every_lesson = pytest.mark.parametrize("path", NUMBERED, ids=lambda path: path.stem)


def quotations(path):
    """The words that the lesson's tests tie themselves to."""
    (tests,) = Path(__file__).parent.glob(f"test_{path.name[:2]}_*.py")
    calls = [node for node in ast.walk(ast.parse(tests.read_text(encoding="utf-8"))) if isinstance(node, ast.Call)]
    return [call.args[0].value for call in calls if getattr(call.func, "attr", "") == "says"]


@every_lesson
def test_each_prediction_has_an_answer_before_the_next(path):
    for after_prediction in "\n".join(texts_of(path)).split("**Predict")[1:]:
        assert ANSWER.search(after_prediction), after_prediction[:100]


@every_lesson
def test_each_answer_and_each_thing_to_try_is_tested(path):
    text, quoted = "\n\n".join(texts_of(path)), quotations(path)
    promises = ANSWER.findall(text) + re.findall(r"\*\*Try it.*", text)
    assert promises
    assert [promise for promise in promises if not any(words in promise for words in quoted)] == []


@every_lesson
def test_a_lesson_ends_by_leading_to_its_lab(path):
    assert f"(lab-{path.name[:2]}.ipynb)" in texts_of(path)[-1]


def test_the_reference_runs_and_names_only_real_things():
    reference = Lesson(LESSONS / "reference.ipynb")
    assert reference["example"].lines == ["16"]
    instructions = reference.text.partition("## Instructions")[2].partition("## Types")[0]
    first_cells = re.findall(r"^\| (`.*?) \|", instructions, re.MULTILINE)
    listed = {re.match(r"(?:%.* = )?(\w+)", code)[1] for cell in first_cells for code in re.findall("`(.*?)`", cell)}
    assert len(listed) > 30 and listed <= OPCODES.keys()
    function = reference.function
    owners = {"f": function, "block": function.entry, "i": function.entry.start, "value": function.parameters[0]}
    owners |= {"argument": function.parameters[0], "b": reference.b, "cl": reference.cl}
    members = re.findall(rf"`(?:[^`]*[ (])?({'|'.join(owners)})\.(\w+)", reference.text)
    assert len(members) > 30
    assert [(owner, name) for owner, name in members if not hasattr(owners[owner], name)] == []


def test_the_guide_has_the_present_times():
    assert lesson_times.table() in (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8"), "run lesson_times.py"
