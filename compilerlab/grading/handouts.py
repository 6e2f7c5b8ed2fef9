"""What a student gets: the released lessons and labs, a start page that lists them, and nothing private."""

import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from compilerlab.errors import Error, counted
from compilerlab.grading.exercises import Exercise
from compilerlab.grading.syllabus import START_PAGE, Lesson, Syllabus, lab_file, read_notebook, title_of

LINK = re.compile(r"\[(?P<words>[^]]+)]\((?:\./)?(?P<file>[^():/]+\.ipynb)(?P<section>#[^)]*)?\)")
_MAP = re.compile(r"^\|.*\| *Lesson *\| *Lab *\|.*(\n\|.*)*", re.MULTILINE)
_SECRET = re.compile(r"^(SOLUTION\b|WRONG\b|def hidden\b)", re.MULTILINE)
_WELCOME = """\
Write each answer under the name that its starter has. `check` tries the visible cases, and the grader has more. \
For a hint, run `cl.exercise("NAME").hint()`, and again for another."""
_FAREWELL = """\
**Before you hand in, choose Kernel → Restart Kernel and Run All Cells.** What each check then shows is what the \
grader gives on those cases. Hand in this notebook with any file of yours that it loads, or the zip from this \
button. On Binder your work is lost after a few idle minutes."""
_KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def handouts(syllabus: Syllabus) -> dict[str, bytes]:
    found = syllabus.working_files()
    for lesson in syllabus.labs().values():
        for exercise in lesson.exercises:
            if _SECRET.search(found[f"exercises/{exercise.path.name}"].decode(errors="replace")):
                advice = "put a `# Private` line above them"
                raise Error(f"{exercise.path} would give away its solution or hidden cases: {advice}")
        found[lab_file(lesson.lab)] = lab_notebook(lesson.lab, lesson.exercises).encode()
    pages = pages_of(syllabus)
    for name, path in pages.items():
        found[name] = _page(path, syllabus if name == START_PAGE else None, {*found, *pages})
    return found


def pages_of(syllabus: Syllabus) -> dict[str, Path]:
    """The notebooks that are there to be read, in order: the start page, the lessons, and the rest."""
    others = {name: path for name, path in syllabus.others.items() if path.suffix == ".ipynb"}
    start = {START_PAGE: others[START_PAGE]} if START_PAGE in others else {}
    return start | {lesson.notebook.name: lesson.notebook for lesson in syllabus.released() if lesson.notebook} | others


def _page(path: Path, mapped: Syllabus | None, present: Collection[str]) -> bytes:
    """A link to something that this course lacks, or has not released, is left as its words."""
    notebook = read_notebook(path)
    texts = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    before = [cell["source"] for cell in texts]
    if mapped and texts:
        _write_map(texts, mapped)
    for cell in texts:
        cell["source"] = LINK.sub(
            lambda link: link[0] if unquote(link["file"]) in present else link["words"], cell["source"]
        )
    return path.read_bytes() if before == [cell["source"] for cell in texts] else _as_json(notebook).encode()


def _write_map(texts: list[dict[str, Any]], syllabus: Syllabus) -> None:
    rows = [_row(lesson) for lesson in syllabus.released()]
    table = "\n".join(["| | Lesson | Lab |", "|---|---|---|", *rows])
    if cell := next((cell for cell in texts if _MAP.search(cell["source"])), None):
        cell["source"] = _MAP.sub(lambda _: table, cell["source"], count=1)
    else:
        texts[-1]["source"] += f"\n\n{table}"
    if syllabus.title:
        texts[0]["source"] = re.sub(r"\A# .*", lambda _: f"# {syllabus.title}", texts[0]["source"])


def _row(lesson: Lesson) -> str:
    def text(words: str) -> str:
        return words.replace("|", "&#124;").replace("[", "&#91;").replace("]", "&#93;")

    part = f"**{text(lesson.part)}**" if lesson.part else ""
    page = f"[{text(title_of(lesson.notebook))}]({quote(lesson.notebook.name)})" if lesson.notebook else ""
    lab = f"[{lesson.lab}]({lab_file(lesson.lab)})" if lesson.exercises else ""
    return f"| {part} | {page} | {lab} |"


def given_cells(exercise: Exercise) -> list[str]:
    """The code that a lab has for an exercise: the question if it varies, the starter, and the check."""
    this = f'cl.exercise("{exercise.name}"{", student_id" if exercise.is_personal else ""})'
    cells = [exercise.parts["STARTER"].strip(), f"{this}.check({exercise.name})"]
    return [this, *cells] if exercise.is_personal else cells


def lab_notebook(lab: int, exercises: Collection[Exercise]) -> str:
    def text(source: str) -> dict[str, Any]:
        return {"cell_type": "markdown", "metadata": {}, "source": source}

    def code(source: str) -> dict[str, Any]:
        return {**text(source), "cell_type": "code", "execution_count": None, "outputs": []}

    cells = [
        text(f"# Lab {lab}\n\n{_WELCOME}"),
        code('import compilerlab as cl\n\nstudent_id = ""  # Put your id here.'),
    ]
    for exercise in exercises:
        size = f"*{counted(exercise.points, 'point')}, about {exercise.parts['MINUTES']} minutes.*"
        cells.append(text(f"## {exercise.title}\n\n{size}\n{exercise.statement}"))
        cells += map(code, given_cells(exercise))
    cells += [text(_FAREWELL), code("import compilerlab as cl\n\ncl.download_button()")]
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"  # Random ids would make every copy look edited.
    return _as_json({"cells": cells, "metadata": _KERNEL, "nbformat": 4, "nbformat_minor": 5})


def _as_json(notebook: dict[str, Any]) -> str:
    """Laid out as Jupyter saves it, so that git can merge an update with a student's edits."""
    cells = [{**cell, "source": cell["source"].splitlines(keepends=True)} for cell in notebook["cells"]]
    return json.dumps({**notebook, "cells": cells}, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
