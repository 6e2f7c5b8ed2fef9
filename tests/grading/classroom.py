"""Makes up submissions. The exercises are copies of released ones, so that marks here do not follow the course."""

import csv
import io
import json
import zipfile

from compilerlab.cli import main
from compilerlab.grading.exercises import all_in
from compilerlab.grading.handouts import lab_notebook
from compilerlab.grading.validation import solution_of
from tests.support import ROOT

STORED = ROOT / "tests" / "stored"
FOLDER = STORED / "0.1" / "exercises"
EXERCISES = {exercise.name: exercise for exercise in all_in(FOLDER)}


def solution(name, student="s1"):
    return solution_of(EXERCISES[name], student).strip()


def check(name):
    return f'cl.exercise("{name}"{", student_id" if EXERCISES[name].is_personal else ""}).check({name})'


def notebook(*cells, **metadata):
    """A cell is its source, or a dict of its fields."""
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [blank | {"id": f"c{n}"} | (c if isinstance(c, dict) else {"source": c}) for n, c in enumerate(cells)]
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def exercises_of(lab):
    return [exercise for exercise in EXERCISES.values() if exercise.lesson == lab]


def answered(text, student, answers):
    """A lab as it was handed out, with an id, and with some starters replaced."""
    lab = json.loads(text)
    for cell in lab["cells"]:
        source = "".join(cell["source"]).replace('student_id = ""', f"student_id = {student!r}")
        replaced = (code for name, code in answers.items() if source == EXERCISES[name].parts["STARTER"].strip())
        cell["source"] = next(replaced, source)
    return json.dumps(lab)


def lab(number, student, right=None, **answers):
    """The exercises in `right`, by default all, have their solutions."""
    names = [exercise.name for exercise in exercises_of(number)] if right is None else right
    answers = {name: solution(name, student) for name in names} | answers
    return answered(lab_notebook(number, exercises_of(number)), student, answers)


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(archive := io.BytesIO(), "w", compression) as bundle:
        for name, content in members.items():
            bundle.writestr(name, content)
    return archive.getvalue()


def put(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def rows_of(path):
    """By their first cell."""
    with path.open(encoding="utf-8-sig", newline="") as table:
        return {next(iter(row.values())): row for row in csv.DictReader(table)}


def run(*arguments):
    return main([str(argument) for argument in arguments])


def grade(folder, contents, *flags):
    """The rows of grades.csv, and those of gradebook.csv."""
    put(folder / "in", contents)
    assert run("grade", folder / "in", "-o", folder / "out", "--exercises", FOLDER, *flags) == 0
    return rows_of(folder / "out" / "grades.csv"), rows_of(folder / "out" / "gradebook.csv")
