"""The CPU time to grade 300 submissions of lab 4, a third each right, wrong and untouched.

uv run python -m benchmarks.grading
"""

import csv
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import nbformat
import psutil

from compilerlab.grading.batch import select
from compilerlab.grading.exercises import all_in
from compilerlab.grading.handouts import lab_notebook

COUNT = 300


def cpu_seconds() -> float:
    """Of the whole machine, which should be idle otherwise. No one process can account for all of the grader's."""
    times = psutil.cpu_times()
    return times.user + times.system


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
        subprocess.run(
            [shutil.which("compilerlab", path=Path(sys.executable).parent), "grade", folder, "-o", out], check=True
        )
        print(f"{(cpu_seconds() - start) / COUNT:.2f} s of CPU for each; {time.monotonic() - clock:.0f} s in all")
        with Path(out, "grades.csv").open(encoding="utf-8-sig") as table:
            print(Counter(f"{row['status']}, {row['total']} points" for row in csv.DictReader(table)))
