"""Prints the table of times that teaching.md has: `uv run docs/lesson_times.py`."""

import re
from pathlib import Path

from compilerlab.grading.syllabus import load, read_notebook, title_of

WORDS_A_MINUTE = 150
LINES_A_MINUTE = 8
MINUTES_A_TASK = 2  # A prediction, or something to try.
MINUTES_A_WIDGET = 1


def minutes_for(lesson: Path) -> int:
    """To the nearest five."""
    cells = read_notebook(lesson)["cells"]
    text = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    words = [word for word in text.split() if re.search(r"\w", word)]
    lines = [line for line in code.splitlines() if line.strip()]
    tasks = re.findall(r"\*\*(?:Predict|Try it)", text)
    widgets = re.findall(r"cl\.(?:step|why|pipeline|\w+_workbench)\(", code)
    reading = len(words) / WORDS_A_MINUTE + len(lines) / LINES_A_MINUTE
    doing = len(tasks) * MINUTES_A_TASK + len(widgets) * MINUTES_A_WIDGET
    return 5 * round((reading + doing) / 5)


def table() -> str:
    rows = ["| Number | Lesson | Minutes | Its lab's minutes |", "|---|---|---|---|"]
    for lesson in load().lessons:
        assert lesson.notebook
        lab = sum(exercise.parts["MINUTES"] for exercise in lesson.exercises)
        rows.append(f"| {lesson.lab} | {title_of(lesson.notebook)} | {minutes_for(lesson.notebook)} | {lab} |")
    return "\n".join(rows)


if __name__ == "__main__":
    print(table())
