"""The grader, on notebooks as students really leave them."""

import sys
from pathlib import PurePath

import psutil
import pytest

from compilerlab.grading import limits, marking
from compilerlab.grading.submissions import Submission
from tests.grading.classroom import EXERCISES, check, grade, lab, notebook, solution

A, B, C = map(solution, ["critical", "largest", "euclid"])  # Lab 3, with two points each.
CHECK, STARTER = check("critical"), EXERCISES["critical"].parts["STARTER"]
WRONG = A.replace("len(listed) > 1 and ", "")
ONE_CASE_LOST = 1.83  # One of `critical`'s twelve cases has three blocks.


def broken(line):
    return A.replace("(successors):", f"(successors):\n    if len(successors) == 3:\n        {line}")


def needing(value):
    return A.replace("> 1", f"> {value}")


def saved(text):
    output = {"output_type": "execute_result", "data": {"text/plain": [text]}}
    return {"source": CHECK, "execution_count": 9, "outputs": [output]}


def mark(*cells, name="critical", beside=None, seconds=None, own_ids=(), **metadata):
    submission = Submission(PurePath("a.ipynb"), notebook(*cells, **metadata).encode())
    submission.beside = beside or {}
    return marking.grade("a.ipynb", submission, [EXERCISES[name]], seconds, own_ids=own_ids)


def told(marked):
    return "\n".join([*(repr(mark.result) for mark in marked.marks), *marked.marks[0].notes])


RIGHT = {
    "a dataclass": ["from dataclasses import dataclass\n@dataclass\nclass N:\n    n: 'int'", needing("N(1).n")],
    "filled by a call": ["L = {}\ndef fill():\n    L['n'] = 1\nfill()", needing("L['n']")],
    "a future import": ["from __future__ import annotations\n" + A.replace("(successors)", "(successors: Graph)")],
    "a help line": [A + "\ncritical?"],
    "an indented cell": ["\n".join("    " + line for line in A.splitlines())],
    "magics": ["%matplotlib inline\n%pip install absent\n!echo hello\n%autosave 5", "%%time\n" + A],
    "a module that it writes": ["%%writefile mine.py\nN = 1", "import mine", needing("mine.N")],
    "the last output": ["0 + 1", "N = _", needing("N")],
    "await": ["import asyncio\nN = await asyncio.sleep(0, 1)", needing("N")],
    "a loop above": ["while True:\n    pass\n" + A],
    "a loop that catches all": [A, "while True:\n    try:\n        while True: pass\n    except: pass"],
    "a loop that the answer needs": [A, "while True:\n    critical.x = 1"],
    "a crash": ["import os\nos._exit(1)", "exit()", "raise SystemExit", A],
    "an error above its helper": ["1 / 0\nN = 1", needing("N")],
    "an error above it": [STARTER, "undefined()\n" + A],
    "a syntax error nearby": [A + "\ndef other(:\n"],
    "input": ["name = input()\n" + A],
    "an import that is not needed": ["import absent\n" + A],
    "a slow statement that is needed": ["import time\nN = time.sleep(0.8) or 1", needing("N")],
    "a pool": ["from multiprocessing import Pool\ndef one():\n    return 1\nN = Pool(1).apply(one)", needing("N")],
    "printing": ["import sys", broken("print('\\ud800 é', file=sys.stderr)")],
}


@pytest.mark.parametrize("ending", [[CHECK], []], ids=["checked", "not checked"])
@pytest.mark.parametrize("name", RIGHT)
def test_a_right_answer_gets_full_marks(name, ending):
    marked = mark(*RIGHT[name], *ending, seconds=0.5 if "loop" in name or "slow" in name else None)
    assert (marked.total, marked.status) == (2, "graded"), told(marked)


@pytest.mark.parametrize(
    "cells",
    [
        [A, CHECK, WRONG],
        [A, STARTER],
        [CHECK, "critical = mine", A.replace("def critical", "def mine")],
        [STARTER, CHECK, A.replace("def critical", "def mine"), CHECK.replace("(critical)", "(mine)")],
        [A, CHECK, 'cl.exercise("critical").check(lambda graph: [])'],
        [WRONG, CHECK, A, CHECK],
        ["N = 1", needing("N"), "N = 5"],
        [needing("N"), "N = 1"],
        ['cl.exercise("critical").cases()[0].blocks.clear()', A, CHECK],
    ],
)
def test_what_is_left_around_a_right_answer_costs_nothing(cells):
    marked = mark(*cells)
    assert (marked.total, marked.status) == (2, "graded"), told(marked)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("import os; os._exit(1)", "crash"),
        ("while True: print('x' * 999)", "stopped after 0.5 seconds"),
        ("10 ** 10 ** 10", "stopped after 0.5 seconds"),
        ("input()", "asks for input"),
        ("raise SystemExit", "SystemExit"),
        ("return [][0]", "Line 3 of its cell, in critical:\n  return [][0]"),
    ],
)
def test_a_fault_costs_only_its_case(line, words):
    marked = mark(broken(line), CHECK, seconds=0.5)
    assert (marked.total, marked.status) == (ONE_CASE_LOST, "graded") and words in told(marked)


def test_a_hoard_of_memory_is_named_as_the_cause(monkeypatch):
    """With time to spare, since a slow machine may take longer to fill its memory than a case is allowed."""
    monkeypatch.setattr(limits, "MEGABYTES", 20)
    marked = mark(broken("hoard = b'x' * 2**27; __import__('time').sleep(60)"), CHECK, seconds=60)
    assert marked.total == ONE_CASE_LOST and "more than 20 MB of memory" in told(marked)


@pytest.mark.parametrize(
    ("cells", "metadata", "words"),
    [
        (["import helpers", needing("helpers.N"), CHECK], {}, "No module named 'helpers'"),
        (["from helpers import *", CHECK], {}, "No module named 'helpers'"),
        ([broken("import helpers"), CHECK], {}, "needs something that the grader lacks"),
        (["m = cl.load('mine.ll')", needing("len(list(m))"), CHECK], {}, "cannot read mine.ll"),
        (["N = int(input())", needing("N"), CHECK], {}, "EOFError"),
        ([needing("N"), saved("✓ 4 of 4 visible cases pass.")], {}, "its saved check, which shows 4 of 4"),
        ([broken("x = 1 $ 2"), CHECK], {"language_info": {"version": "3.99.0"}}, "cannot read"),
        ([broken("len.new"), CHECK], {"language_info": {"version": "3.99.0"}}, "written for Python 3.99"),
        ([STARTER, CHECK, A], {}, "a better answer than the one that is checked"),
        ([A, CHECK, WRONG, CHECK], {}, "checked twice"),
        ([A, WRONG], {}, "a better answer above its last one"),
    ],
)
def test_what_the_grader_cannot_tell_is_never_a_silent_loss(cells, metadata, words):
    assert (status := mark(*cells, **metadata).status).startswith("check: `critical` ") and words in status


def test_an_answer_to_an_earlier_version_of_an_exercise_is_never_a_silent_loss(tmp_path):
    earlier = lab(3, "s1", critical=WRONG).replace("Return the set of critical edges", "Return every edge")
    by_file, _ = grade(tmp_path, {"earlier.ipynb": earlier, "present.ipynb": lab(3, "s2", critical=WRONG)})
    assert by_file["earlier.ipynb"]["status"].startswith("check: `critical` has changed since")
    assert by_file["present.ipynb"]["status"] == "graded"


def test_an_f_string_of_a_newer_python_is_right_or_checked():
    marked = mark(broken('print(f"{successors["entry"]}")'), CHECK)
    assert marked.total == 2 if sys.version_info >= (3, 12) else "cannot read: f-string" in marked.status


@pytest.mark.parametrize(
    "cells",
    [
        ["while True: pass", "1 / 0", "import absent", WRONG, CHECK],
        ["import absent", "critical = absent.critical", STARTER, saved("✗ 0 of 4 visible cases pass.")],
        [{"source": "1 / 0\n" + A, "metadata": {"tags": ["raises-exception"]}}, WRONG, CHECK],
        ['exec(cl.exercise("critical").parts["SOLUTION"])', CHECK],
    ],
)
def test_a_wrong_answer_is_simply_graded(cells):
    marked = mark(*cells, seconds=0.5)
    assert marked.total < 2 and marked.status == "graded"


def test_a_syntax_error_is_the_only_thing_said():
    (only,) = mark("x = 1", A.replace("):", ")"), CHECK).marks[0].notes
    assert only == "Line 1 of code cell 2, `def critical(successors)`, has a syntax error: expected ':'"


def test_a_prediction_may_be_written_any_way_but_not_computed():
    right = solution("death_order").partition(" = ")[2]
    program = 'cl.compile(cl.exercise("death_order", student_id).cases()[0])'
    computed = f"printed = cl.run({program}).output\ndeath_order = [int(n) for n in printed.split()]"

    def predict(*code, is_checked=True, **options):
        ending = check("death_order") if is_checked else ""
        return mark("student_id = 's1'", *code, ending, name="death_order", **options)

    assert predict(f"mine = {right}", "death_order = mine[:2] + mine[2:] * 1").total == 1
    assert predict(computed, f"death_order = {right}").total == 1
    for marked in (predict(computed), predict(computed, is_checked=False)):
        assert marked.total == 0 and "the library computes" in told(marked) and "printed = cl.run" in told(marked)
    borrowed = predict(f"death_order = {right}", own_ids=["s2"])
    assert borrowed.total == 0 and "the question marked is that of `s2`" in borrowed.status
    assert predict(f"death_order = {right}", own_ids=["12", "S1"]).status == "graded"


def test_an_answer_may_be_made_from_its_starter():
    mend = "destination_slot = destination_slot.replace('fall:', 'fall:\\n  store 0, %dest')"
    cells = [EXERCISES["destination_slot"].parts["STARTER"], mend]
    for ending in ([check("destination_slot")], []):
        marked = mark(*cells, *ending, name="destination_slot")
        assert (marked.total, marked.status) == (3, "graded")


def test_a_prediction_without_an_id_is_not_graded():
    marked = mark("student_id = ''", solution("death_order"), check("death_order"), name="death_order")
    assert marked.total is None and marked.status.startswith("check: no student id")


def test_a_notebook_inherits_nothing_from_the_grader(monkeypatch):
    """A fork of the grader would have its locks too, and could wait for one for ever."""
    monkeypatch.setitem(sys.modules, "graders_own", sys)
    assert mark("import sys", needing("1 + ('graders_own' in sys.modules) * 9"), CHECK).total == 2


def test_nothing_that_a_notebook_starts_outlives_it(tmp_path):
    start = f"import subprocess\nopen({str(tmp_path / 'pid')!r}, 'w').write(str(subprocess.Popen(['sleep', '60']).pid))"
    assert mark(start, A, CHECK).total == 2
    left = [process for process in psutil.process_iter() if process.pid == int((tmp_path / "pid").read_text())]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in psutil.wait_procs(left, timeout=2)[1])


def test_students_text_stays_text(tmp_path):
    text = notebook("student_id = '=<script>'", broken("raise ValueError('<script>\\0\\ud800')"), B, C)
    by_file, by_student = grade(tmp_path, {"=1+1 <b>é.ipynb": text})
    assert by_file["'=1+1 <b>é.ipynb"]["student id"] == "'=<script>" and by_student["'=<script>"]["total"] == "5.83"
    pages = [path.read_text(encoding="utf-8") for path in (tmp_path / "out").rglob("*.html")]
    assert len(pages) == 2 and all("<script>" not in page and "&lt;script&gt;" in page for page in pages)
    assert all("<b>é" not in page and "8 of 8 hidden cases pass" in page for page in pages)
    assert (tmp_path / "out" / "class.png").read_bytes().startswith(b"\x89PNG")
