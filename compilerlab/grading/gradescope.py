"""Gradescope's autograders: a zip with `setup.sh` and `run_autograder`, which must write a results.json."""

import json
import re
import zipfile
from importlib.metadata import PackageNotFoundError, requires, version
from io import BytesIO
from pathlib import Path

from compilerlab.grading.batch import Marked, select
from compilerlab.grading.exercises import all_in
from compilerlab.grading.judging import PACKAGE

# Gradescope's own Python may be older than ours, so uv fetches one.
_SETUP = """\
#!/usr/bin/env bash
set -eu
apt-get update && apt-get install -y python3-venv
python3 -m venv /autograder/tools && /autograder/tools/bin/pip install uv
/autograder/tools/bin/uv venv --python 3.11 /autograder/env
/autograder/tools/bin/uv pip install --python /autograder/env -r /autograder/source/requirements.txt
"""
_RUN = """\
#!/usr/bin/env bash
root=${AUTOGRADER_ROOT:-/autograder}
cd "$root/source"
exec "$root/env/bin/python" -m compilerlab grade "$root/submission" --exercises exercises LABS \\
  --results-json "$root/results/results.json"
"""


def package(source: Path | None, labs: list[int]) -> bytes:
    """It holds this very copy of the library, so that grades cannot change under a class."""
    texts = {"setup.sh": _SETUP, "run_autograder": _RUN.replace("LABS", " ".join(f"--lab {lab}" for lab in labs))}
    with zipfile.ZipFile(archive := BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        for name, text in (texts | {"requirements.txt": _requirements()}).items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100755 << 16
            bundle.writestr(entry, text)
        for exercise in select(all_in(source), labs):
            bundle.write(exercise.path, f"exercises/{exercise.path.name}")
        for path in sorted(PACKAGE.rglob("*.*")):
            if {"__pycache__", "notebooks", "exercises"}.isdisjoint(path.relative_to(PACKAGE).parts):
                bundle.write(path, path.relative_to(PACKAGE.parent))
    return archive.getvalue()


def _requirements() -> str:
    lines = []
    for requirement in requires("compilerlab") or ():
        name = re.split(r"[^\w.-]", requirement)[0]
        try:
            lines.append(f"{name}=={version(name)}\n")
        except PackageNotFoundError:  # It is for another platform.
            lines.append(f"{requirement}\n")
    return "".join(lines)


def results_json(marked: list[Marked]) -> str:
    """A student may upload several files, and the best counts. All output is plain text."""
    best = max(marked, key=lambda one: (bool(one.marks), one.total))
    tests = [
        {
            "name": exercise.title,
            "score": points or 0,
            "max_score": exercise.points,
            "output": "\n".join([*([repr(result)] if result else []), *notes]),
            "output_format": "text",
        }
        for exercise, points, notes, result in best.marks
    ]
    summary = {"score": best.total or 0, "output": f"{best.file}: {best.status}", "output_format": "text"}
    return json.dumps({**summary, "tests": tests}, indent=2)
