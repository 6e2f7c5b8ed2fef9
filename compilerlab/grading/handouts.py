"""What a student gets: a notebook for each lab, and each exercise's file without its private part."""

from itertools import groupby
from pathlib import Path
from typing import Any

import nbformat

from compilerlab.errors import Error, counted
from compilerlab.grading.exercises import Exercise, all_in, public_part

_WELCOME = """\
Write each answer under the name that its starter has: the grader finds answers by name. `check` tries the \
visible cases, and the grader has more. For a hint, run `cl.exercise("NAME").hint()`."""
_FAREWELL = "**Hand in this notebook.** On Binder your work is lost after a few idle minutes, so save and download it."
_KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def handouts(folder: Path | None) -> dict[Path, str]:
    exercises = all_in(folder)
    found = {Path("exercises", exercise.path.name): _public_part(exercise) for exercise in exercises}
    for lesson, group in groupby(exercises, key=lambda exercise: exercise.lesson):
        found[Path(f"lab-{lesson:02}.ipynb")] = lab_notebook(lesson, list(group))
    return found


def _public_part(exercise: Exercise) -> str:
    public = public_part(exercise.path)
    if any(f"\n{start}" in public for start in ("SOLUTION", "WRONG", "def hidden")):
        raise Error(f"{exercise.path} would give away its solution or hidden cases: put a `# Private` line above them")
    return public


def lab_notebook(lesson: int, exercises: list[Exercise]) -> str:
    text: Any = nbformat.v4.new_markdown_cell
    code: Any = nbformat.v4.new_code_cell
    cells = [
        text(f"# Lab {lesson}\n\n{_WELCOME}"),
        code('import compilerlab as cl\n\nstudent_id = ""  # Put your id here.'),
    ]
    for exercise in exercises:
        size = f"*{counted(exercise.points, 'point')}, about {exercise.parts['MINUTES']} minutes.*"
        cells.append(text(f"## {exercise.title}\n\n{size}\n{exercise.statement}"))
        this = f'cl.exercise("{exercise.name}")'
        if exercise.is_personal:
            this = f'cl.exercise("{exercise.name}", student_id)'
            cells.append(code(this))
        cells += [code(exercise.parts["STARTER"].strip()), code(f"{this}.check({exercise.name})")]
    cells += [text(_FAREWELL), code("cl.download_button()")]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # Random ids would make every copy look edited.
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=_KERNEL))) + "\n"
