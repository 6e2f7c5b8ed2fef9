"""How often the grader gives what a real kernel's check shows, on the course's labs with student-like edits.

uv run python -m benchmarks.agreement [FIRST_SEED [COUNT]]
"""

import sys
import tempfile
from itertools import cycle
from pathlib import Path

from compilerlab.grading.syllabus import load
from tests.grading.students import verdicts


def main(first: int = 100, count: int = 100) -> None:
    found = []
    for seed, lab in zip(range(first, first + count), cycle(load().labs().values())):
        with tempfile.TemporaryDirectory() as folder:
            for verdict in verdicts(seed, lab.exercises, Path(folder)):
                found.append(verdict)
                if not verdict.is_fair:
                    print(f"seed {seed}: {verdict}")
    same = sum(verdict.shown == verdict.given for verdict in found)
    right = [verdict.has_full_marks for verdict in found if verdict.is_right]
    print(f"{same} of {len(found)} marks are as the check showed; {sum(bool(v.doubt) for v in found)} ask for a check")
    print(f"{sum(right)} of {len(right)} right answers get full marks")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
