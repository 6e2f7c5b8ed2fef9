"""The grader, on submissions as students really hand them in."""

import csv
import json
import os
import subprocess
import sys
import zipfile

import nbformat
import pytest

from compilerlab.cli import main
from compilerlab.grading import batch, isolation
from compilerlab.grading.submissions import Submission
from tests.grading.test_exercises import EXERCISES, solution

LAB = ["critical", "largest", "euclid"]  # Two points each.
A, B, C = (solution(EXERCISES[name]) for name in LAB)
CHECK = 'cl.exercise("critical").check(critical)'


def broken(line):
    return A.replace(
        "def critical(successors):", f"def critical(successors):\n    if len(successors) == 3:\n        {line}"
    )


ONE_CASE_LOST = 5.83  # One of `critical`'s twelve cases has three blocks.
SUBMISSIONS = {
    "right": ([A, CHECK, B, C], 6),
    "test cell deleted": ([A, B, C], 6),
    "answer duplicated": ([A, A, B, C, B], 6),
    "starter left below": ([A, B, C, EXERCISES["critical"].parts["STARTER"]], 6),
    "reordered": ([CHECK, "euclid = text", C.replace("euclid =", "text ="), B, A], 6),
    "a cell magic": (["%%ir largest\n" + B.split('"""')[1], "%%time\n" + A, "%pip list\n!ls\n" + C], 6),
    "prints to stderr": (["import sys", broken("print('oops', file=sys.stderr)"), B, C], 6),
    "loop at the top of a cell": (["while True:\n    pass\n" + A, B, C], 6),
    "loop that an answer needs": ([A, B, C, "while True:\n    euclid += ''"], 6),
    "kernel dies in a cell": (["import os\nos._exit(1)", A, B, C], 6),
    "syntax error nearby": ([A + "\ndef other(:\n", B, C], 6),
    "syntax error": ([A.replace("):", ")"), B, C], 4),
    "kernel dies": (["import os", broken("os._exit(1)"), B, C], ONE_CASE_LOST),
    "endless loop": ([broken("while True: pass"), B, C], ONE_CASE_LOST),
    "endless printing": ([broken("while True: print('x' * 999)"), B, C], ONE_CASE_LOST),
    "input": ([broken("input()"), B, C], ONE_CASE_LOST),
    "exit": ([broken("raise SystemExit"), B, C], ONE_CASE_LOST),
    "memory": (
        [broken("hoard = [bytearray(b'x') * 2**24 for _ in range(90)]; __import__('time').sleep(9)"), B, C],
        ONE_CASE_LOST,
    ),
    "=1+1 <b>é": (["student_id = '=<script>'", broken("raise ValueError('<script>')"), B, C], ONE_CASE_LOST),
}


def write(path, cells):
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells]), path)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder, out = tmp_path_factory.mktemp("my class"), tmp_path_factory.mktemp("grades")
    for name, (cells, _) in SUBMISSIONS.items():
        write(folder / f"{name}.ipynb", cells)
    (folder / "windows.ipynb").write_text((folder / "right.ipynb").read_text(), encoding="utf-8-sig", newline="\r\n")
    (folder / "script.py").write_text(A + B + C, encoding="utf-16")
    (folder / "cut short.ipynb").write_text((folder / "right.ipynb").read_text()[:99])
    (folder / "essay.pdf").write_text("%PDF")
    write(folder / "another lab.ipynb", ["x = 1"])
    assert main(["grade", str(folder), "-o", str(out), "--seconds", "4"]) == 0
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as table:
        return out, {row["file"].removesuffix(".ipynb"): row for row in csv.DictReader(table)}


@pytest.mark.parametrize("name", [*list(SUBMISSIONS)[:-1], "windows", "script.py"])
def test_a_damaged_submission_gets_what_it_deserves(graded, name):
    row = graded[1][name]
    assert (row["status"], float(row["total"])) == ("graded", SUBMISSIONS.get(name, (None, 6))[1])


@pytest.mark.parametrize("name", ["cut short", "essay.pdf", "another lab"])
def test_what_cannot_be_graded_gets_no_zero(graded, name):
    assert graded[1][name]["status"].startswith("not graded: it ") and graded[1][name]["total"] == ""


def test_students_text_stays_text_and_feedback_says_why(graded):
    out, rows = graded
    assert rows["'=1+1 <b>é"]["student id"] == "'=<script>"
    pages = {
        path.name.removesuffix(".ipynb.html"): path.read_text(encoding="utf-8") for path in (out / "feedback").iterdir()
    }
    assert "<script>" not in pages["=1+1 <b>é"] and "&lt;script&gt;" in pages["=1+1 <b>é"]
    assert "stopped after 4 seconds" in pages["endless loop"]
    assert "8 of 8 hidden cases pass" in pages["input"] and "syntax error" in pages["syntax error"]
    assert (out / "class.png").read_bytes().startswith(b"\x89PNG")


def test_a_hoard_of_memory_is_named_as_the_cause(tmp_path, monkeypatch):
    """With time to spare, since a slow machine may take longer to fill its memory than a case is allowed."""
    monkeypatch.setattr(isolation, "MAX_MEMORY", 300 * 2**20)
    write(tmp_path / "a.ipynb", [broken("hoard = b'x' * 2**29; __import__('time').sleep(60)")])
    (mark,) = batch.grade("a.ipynb", Submission(tmp_path / "a.ipynb"), [EXERCISES["critical"]], seconds=60).marks
    assert (mark.points, mark.result.failure.message) == (1.83, "It was stopped for using more than 300 MB of memory.")


def test_predictions_are_personal_and_must_be_written_out(tmp_path):
    mine = solution(EXERCISES["death_order"], "s1")
    answers = {"s1": mine, "s2": mine, "s3": "death_order = [int(n) for n in cl.run(m).output.split()]", "": mine}
    (folder := tmp_path / "in").mkdir()
    for student, code in answers.items():
        write(folder / f"x{student}.ipynb", [f"student_id = {student!r}", code])
    main(["grade", str(folder), "-o", str(tmp_path / "out")])
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8-sig") as table:
        assert {row["student id"]: row["death_order"] for row in csv.DictReader(table)} == {
            "s1": "1.0",
            "s2": "0.0",
            "s3": "0",
            "": "",
        }


@pytest.mark.skipif(os.name != "posix", reason="Gradescope runs on Linux")
def test_the_gradescope_package_writes_its_results(tmp_path):
    assert main(["gradescope", "--lab", "3", "-o", str(tmp_path / "autograder.zip")]) == 0
    zipfile.ZipFile(tmp_path / "autograder.zip").extractall(tmp_path / "source")
    for name in ("submission", "results"):
        (tmp_path / name).mkdir()
    (tmp_path / "env").symlink_to(sys.prefix)
    write(tmp_path / "submission" / "lab.ipynb", [A, B])
    subprocess.run(
        ["bash", tmp_path / "source" / "run_autograder"],
        env=os.environ | {"AUTOGRADER_ROOT": str(tmp_path)},
        check=True,
    )
    results = json.loads((tmp_path / "results" / "results.json").read_text())
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [(2, 2), (2, 2), (0, 2)]
