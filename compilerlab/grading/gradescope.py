"""Gradescope's autograders: a zip with `setup.sh` and `run_autograder`, which must write a results.json."""

import json
import re
import sys
import zipfile
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.metadata import PackageNotFoundError, requires, version
from io import BytesIO
from pathlib import Path

from compilerlab import files
from compilerlab.errors import Error
from compilerlab.grading import inbox
from compilerlab.grading.batch import Batch
from compilerlab.grading.doubts import NEWEST_PYTHON
from compilerlab.grading.judging import PACKAGE
from compilerlab.grading.marking import GRADED, Mark, Marked
from compilerlab.grading.roster import Roster, Student
from compilerlab.grading.syllabus import FILE_NAME, Lesson, Syllabus
from compilerlab.grading.tables import as_csv

# A newer Python reads whatever an older one does, so it should be at least the newest that a student has.
PYTHON = "{}.{}".format(*max(sys.version_info[:2], NEWEST_PYTHON))
METADATA = "submission_metadata.json"

# Gradescope's own Python may be older than ours, so uv fetches one.
_SETUP = """\
#!/usr/bin/env bash
set -eu
apt-get update && apt-get install -y python3-venv
python3 -m venv /autograder/tools && /autograder/tools/bin/pip install uv
/autograder/tools/bin/uv venv --python {python} /autograder/env
/autograder/tools/bin/uv pip install --compile-bytecode --python /autograder/env -r /autograder/source/requirements.txt
"""
_RUN = """\
#!/usr/bin/env bash
root=${{AUTOGRADER_ROOT:-/autograder}}
cd "$root/source"
exec "$root/env/bin/python" -m compilerlab grade "$root/submission" {flags} \\
  --results-json "$root/results/results.json"
"""


def package(syllabus: Syllabus, labs: Mapping[int, Lesson], python: str, roster: Roster | None) -> bytes:
    """It holds this very copy of the library, so that grades cannot change under a class."""
    if not (match := re.fullmatch(r"3\.(\d+)(\.\d+)?", python)) or int(match[1]) < 11:
        raise Error(f"--python takes a version from 3.11 on, such as {PYTHON}, and not `{python}`")
    flags = [f"--course {FILE_NAME}", *(f"--lab {lab}" for lab in labs), *(["--roster roster.csv"] if roster else [])]
    texts = {
        "setup.sh": _SETUP.format(python=python),
        "run_autograder": _RUN.format(flags=" ".join(flags)),
        "requirements.txt": _requirements(),
        FILE_NAME: "".join(map(_course_entry, labs.values())),
    }
    if roster:  # Only the ids go along.
        width = max(len(student.ids) for student in roster.students)
        texts["roster.csv"] = as_csv([["student id"] * max(width, 1), *(student.ids for student in roster.students)])
    with zipfile.ZipFile(archive := BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        for name, text in texts.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100755 << 16
            bundle.writestr(entry, text)
        for exercise in (exercise for lab in labs.values() for exercise in lab.exercises):
            bundle.write(exercise.path, f"exercises/{exercise.path.name}")
        for name, path in syllabus.others.items():
            if path.suffix != ".ipynb":
                bundle.write(path, f"notebooks/{name}")
        for path in sorted(PACKAGE.rglob("*.*")):
            if {"__pycache__", "notebooks", "exercises"}.isdisjoint(path.relative_to(PACKAGE).parts):
                bundle.write(path, path.relative_to(PACKAGE.parent))
    return archive.getvalue()


def _course_entry(lab: Lesson) -> str:
    paths = json.dumps([f"exercises/{exercise.path.name}" for exercise in lab.exercises], ensure_ascii=False)
    return f"[[lessons]]\nlab = {lab.lab}\nexercises = {paths}\n"


def _requirements() -> str:
    lines = []
    for requirement in requires("compilerlab") or ():
        name = re.split(r"[^\w.-]", requirement)[0]
        try:
            lines.append(f"{name}=={version(name)}\n")
        except PackageNotFoundError:  # It is for another platform.
            lines.append(f"{requirement}\n")
    return "".join(lines)


def grade(folder: Path, batch: Batch, roster: Roster | None, results: Path, are_all_set: bool) -> None:
    """Gradescope may end the run at any moment, and counts what is in the file then. So it is always up to date.

    Unless `are_all_set`, a lab that no file answers is left out.
    """
    done: list[Marked] = []

    def write(ending: str, *unfinished: Marked) -> None:
        marked = [*done, *unfinished]
        seen = {mark.exercise.lesson for one in marked for mark in one.marks}
        labs = {number: lab for number, lab in batch.labs.items() if are_all_set or number in seen}
        files.write_whole(results, _results_json(marked, labs, ending))

    cut_short = "The grader was stopped before it finished. Tell your instructor."
    write(cut_short)
    try:
        owner = _sender(folder.resolve().parent / METADATA, roster)
        for attempt in batch.attempts(inbox.collect([folder], [results])):
            attempt.owner = owner
            batch.mark(attempt, partial(write, cut_short))
            done.append(attempt.marked)
            write(cut_short)
    except Error as error:
        write(f"Nothing could be graded: {error.message}")
    else:
        write("")


def _sender(path: Path, roster: Roster | None) -> Student | None:
    """A group may answer the question of any of its members. Gradescope always gives an address, and may give an id."""
    if not path.exists():
        return None
    try:
        users = json.loads(files.read_source(path).text)["users"]
        ids = [str(user[key]).strip() for user in users for key in ("sid", "email") if user.get(key)]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Error(f"{path} does not say who handed it in ({type(error).__name__}: {error})") from None
    listed = [student for one in ids if roster and (student := roster.with_id(one))]
    ids = [*(one for student in listed for one in student.ids), *ids]
    ids += [one.partition("@")[0] for one in ids if "@" in one]
    return Student(ids[0], ids=ids) if ids else None


def _results_json(marked: Sequence[Marked], labs: Mapping[int, Lesson], ending: str) -> str:
    """A student may upload several files, and for each lab the best counts. All output is plain text."""
    marks: list[Mark] = []
    for lab in labs.values():
        choices = [[mark for mark in one.marks if mark.exercise in lab.exercises] for one in marked]
        best = max(filter(None, choices), key=lambda own: sum(mark.points or 0 for mark in own), default=[])
        marks += best or [Mark(exercise, None, ["This was not graded."]) for exercise in lab.exercises]
    tests = [
        {
            "name": mark.exercise.title,
            "score": mark.points or 0,
            "max_score": mark.exercise.points,
            "output": "\n".join([*([repr(mark.result)] if mark.result else []), *mark.notes]),
            "output_format": "text",
        }
        for mark in marks
    ]
    lines = [f"{one.file}: {one.status}" for one in marked]
    if any(one.marks and one.status != GRADED for one in marked):
        lines.append("Mend what is marked “check” and hand it in again, or ask your instructor to look at it.")
    score = round(sum(mark.points or 0 for mark in marks), 2)
    output = "\n".join([*lines, ending]).strip()
    return json.dumps({"score": score, "output": output, "output_format": "text", "tests": tests}, indent=2)
