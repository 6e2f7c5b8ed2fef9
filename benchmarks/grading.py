"""The CPU time to grade 300 submissions of lab 4, a third each right, wrong and untouched.

uv run python -m benchmarks.grading
"""

import tempfile
import time
from pathlib import Path

import nbformat
import psutil

from compilerlab.cli import main
from compilerlab.grading.batch import select
from compilerlab.grading.exercises import all_in
from compilerlab.grading.handouts import lab_notebook

COUNT = 300


def cpu_seconds() -> float:
    """Of this process and all below it, whether they have ended or not."""
    return sum(
        sum(process.cpu_times()[:4]) for process in (psutil.Process(), *psutil.Process().children(recursive=True))
    )


if __name__ == "__main__":
    exercises = select(all_in(None), [4])
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as out:
        for number in range(COUNT):
            notebook = nbformat.reads(lab_notebook(4, exercises), as_version=4)
            for parts in (exercise.parts for exercise in exercises):
                cell = next(cell for cell in notebook.cells if cell.source == parts["STARTER"].strip())
                cell.source = (parts["SOLUTION"], parts["WRONG"][0], cell.source)[number % 3]
            notebook.cells[1].source = f"student_id = 's{number}'"
            nbformat.write(notebook, Path(folder, f"s{number}.ipynb"))
        start, clock = cpu_seconds(), time.monotonic()
        main(["grade", folder, "-o", out])
        print(f"{(cpu_seconds() - start) / COUNT:.2f} s of CPU for each; {time.monotonic() - clock:.0f} s in all")
