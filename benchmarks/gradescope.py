"""The most memory that the Gradescope package uses, all of its processes together, on Linux. Gradescope gives 768 MB.

uv run python -m benchmarks.gradescope [LAB [ENVIRONMENT]]

ENVIRONMENT is a virtual environment with the package's requirements.txt, and by default this one.
"""

import json
import os
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil

from compilerlab.cli import main as command_line
from compilerlab.grading.exercises import Exercise
from compilerlab.grading.handouts import given_cells
from compilerlab.grading.syllabus import load
from compilerlab.grading.validation import solution_of
from tests.grading.classroom import notebook

# Each is put in a cell of its own, and then in the body of the first answer.
ACCIDENTS = {
    "none": "pass",
    "2 GB at once": "hoard = b'x' * 2**31",
    "a list that grows for ever": "hoard = [str(n) * 99 for n in range(10**12)]",
    "endless printing": "[print('x' * 999) for _ in iter(int, 1)]",
}


def peak_megabytes(root: Path) -> float:
    """A page that several processes share is counted once, as a container's limit counts it."""
    script = ["bash", root / "source" / "run_autograder"]
    process, peak = psutil.Popen(script, env=os.environ | {"AUTOGRADER_ROOT": str(root)}), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_full_info().pss for one in [process, *process.children(recursive=True)]))
        time.sleep(0.005)
    return peak / 2**20


def submission(exercises: tuple[Exercise, ...], accident: str, is_in_answer: bool) -> str:
    cells = ["import compilerlab as cl\nstudent_id = 's1'"]
    for exercise in exercises:
        cells += [solution_of(exercise, "s1"), given_cells(exercise)[-1]]
    cells.insert(2, f"def {exercises[0].name}(*_):\n    {accident}" if is_in_answer else accident)
    return notebook(*cells)


def main(lab: str = "4", environment: str = sys.prefix) -> None:
    exercises = load().labs([int(lab)])[int(lab)].exercises
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        command_line(["gradescope", "--lab", lab, "-o", str(root / "autograder.zip")])
        zipfile.ZipFile(root / "autograder.zip").extractall(root / "source")
        (root / "env").symlink_to(Path(environment).absolute())
        for name in ("submission", "results"):
            (root / name).mkdir()
        for name, accident in ACCIDENTS.items():
            for place in ("a cell", "an answer") if name != "none" else ("a cell",):
                (root / "submission" / "lab.ipynb").write_text(submission(exercises, accident, place == "an answer"))
                peak, score = peak_megabytes(root), json.loads((root / "results" / "results.json").read_text())["score"]
                print(f"{name}, in {place}: {peak:.0f} MB, {score:g} of {sum(e.points for e in exercises)} points")


if __name__ == "__main__":
    main(*sys.argv[1:])
