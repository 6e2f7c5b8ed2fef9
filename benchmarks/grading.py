"""The CPU time to grade 300 submissions of a lab, a third each right, wrong and untouched.

uv run python -m benchmarks.grading [LAB [COUNT]]
"""

import csv
import ctypes
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from compilerlab.grading.handouts import lab_notebook
from compilerlab.grading.syllabus import load
from compilerlab.grading.validation import solution_of

PR_SET_CHILD_SUBREAPER = 36


def cpu_seconds_of(command: list[str]) -> float:
    """With all of its descendants, on Linux. The grader's server outlives it by a moment, so we adopt that."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    subprocess.run(command, check=True)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(lab: int = 4, count: int = 300) -> None:
    exercises = load().labs([lab])[lab].exercises
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as out:
        for number in range(count):
            notebook = json.loads(lab_notebook(lab, exercises))
            for exercise in exercises:
                starter = exercise.parts["STARTER"].strip()
                cell = next(cell for cell in notebook["cells"] if "".join(cell["source"]) == starter)
                cell["source"] = (solution_of(exercise, f"s{number}"), exercise.parts["WRONG"][0], starter)[number % 3]
            notebook["cells"][1]["source"] = f"import compilerlab as cl\nstudent_id = 's{number}'"
            Path(folder, f"s{number}.ipynb").write_text(json.dumps(notebook))
        start = time.monotonic()
        seconds = cpu_seconds_of([sys.executable, "-m", "compilerlab", "grade", folder, "-o", out])
        print(f"{seconds / count:.2f} s of CPU for each; {time.monotonic() - start:.0f} s in all")
        with Path(out, "grades.csv").open(encoding="utf-8-sig") as table:
            print(Counter(f"{row['status']}, {row['total']} points" for row in csv.DictReader(table)).most_common(5))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
