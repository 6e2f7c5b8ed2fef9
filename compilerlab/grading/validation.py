"""Tries a course before a class does: each exercise through the real grader, and the handout as a student gets it."""

import json
import re
import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import unquote

from tqdm import tqdm

from compilerlab.errors import Error
from compilerlab.grading import isolation
from compilerlab.grading.exercises import Exercise, public_part
from compilerlab.grading.handouts import LINK, handouts, lab_notebook, pages_of
from compilerlab.grading.marking import Mark, grade
from compilerlab.grading.mistakes import summary
from compilerlab.grading.submissions import Submission
from compilerlab.grading.syllabus import Syllabus, lab_file, lessons_folder, our_lessons, read_notebook

_STUDENTS = ("s1", "s2", "s3")  # For a question that varies. One wrong answer may be right for somebody.


def problems_of(syllabus: Syllabus, jobs: int) -> list[str]:
    """All of it is tried, whether it is released or not."""
    syllabus = syllabus.all_released()
    exercises = [exercise for lab in syllabus.labs().values() for exercise in lab.exercises]
    course_files = syllabus.working_files()

    def examine(exercise: Exercise) -> list[str]:
        try:
            return [f"{exercise.path}: {problem}" for problem in _unfair_marks(exercise, course_files)]
        except Exception as error:
            return [f"{exercise.path}: it cannot be graded: {summary(error)}"]

    isolation.start_server(exercise.path for exercise in exercises)
    with ThreadPoolExecutor(max(jobs, 1)) as pool:
        found = list(tqdm(pool.map(examine, exercises), total=len(exercises), unit="exercise", desc="Trying"))
    return [*(problem for own in found for problem in own), *_leaks(syllabus, exercises), *_dead_links(syllabus)]


def solution_of(exercise: Exercise, student_id: str) -> str:
    if not exercise.is_personal:
        return str(exercise.parts["SOLUTION"])
    (question,) = Exercise(exercise.path, student_id).cases()
    return f"{exercise.name} = {exercise.parts['right_answer'](question)!r}"


def _unfair_marks(exercise: Exercise, course_files: Mapping[str, bytes]) -> Iterator[str]:
    def mark(code: str, student_id: str = _STUDENTS[0], version: Exercise = exercise) -> Mark:
        notebook = json.loads(lab_notebook(exercise.lesson, [exercise]))
        notebook["cells"][1]["source"] = f"import compilerlab as cl\nstudent_id = {student_id!r}"
        notebook["cells"][-4]["source"] = code.strip()
        submission = Submission(PurePath(lab_file(exercise.lesson)), json.dumps(notebook).encode())
        return grade(exercise.name, submission, [version], course_files=course_files).marks[0]

    needed = "right_answer" if exercise.is_personal else "SOLUTION"
    if not re.search(rf"\b{needed}\b", exercise.path.read_bytes().decode(errors="ignore").replace("\0", "")):
        yield f"it has no {needed}"
        return
    students = _STUDENTS if exercise.is_personal else _STUDENTS[:1]
    for student in students:
        if (right := mark(solution_of(exercise, student), student)).points != exercise.points:
            yield f"the solution gets {_account(right)}"
            return
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, exercise.path.name)).write_text(public_part(exercise.path), encoding="utf-8")
        try:
            result = mark(solution_of(exercise, students[0]), version=Exercise(path)).result
            failure = result.failure.message if result and result.failure else ""
        except Error as error:
            failure = error.message.replace(f"the exercise {path}", "it")
    if failure:
        yield f"without its private part, the check fails the solution: {failure}"
    if (starter := mark(exercise.parts["STARTER"])).points:
        yield f"the starter gets {_account(starter)}"
    for number, code in enumerate(exercise.parts.get("WRONG", []), 1):
        if all(mark(code, student).points == exercise.points for student in students):
            yield f"wrong answer {number} gets full marks"


def _account(mark: Mark) -> str:
    reasons = [mark.result.failure.message] if mark.result and mark.result.failure else []
    return " ".join([f"{mark.points or 0:g} of {mark.exercise.points:g}.", *reasons, *mark.notes])


def _leaks(syllabus: Syllabus, exercises: list[Exercise]) -> Iterator[str]:
    try:
        handout = handouts(syllabus)
    except Error as error:
        yield error.message
        return
    texts = {name: _squeezed(_text_of(name, content)) for name, content in handout.items()}
    for exercise in exercises:
        whole, public = exercise.path.read_bytes().decode(errors="replace"), public_part(exercise.path)
        if re.search(r"^def right_answer\b", public, re.MULTILINE):
            yield f"{exercise.path}: the handout would give away `right_answer`; move it below `# Private`"
        secrets = {"solution": exercise.parts.get("SOLUTION", ""), "private part": whole.partition("\n# Private")[2]}
        for kind, secret in secrets.items():
            holders = [name for name, text in texts.items() if _squeezed(secret) and _squeezed(secret) in text]
            yield from (f"{exercise.path}: its {kind} is in {name}, which is handed out" for name in holders)


def _text_of(name: str, content: bytes) -> str:
    """What a reader of the file sees. A notebook's strings are its cells and their outputs."""

    def strings(value: Any) -> str:
        if isinstance(value, (list, dict)):
            return "".join(map(strings, value.values() if isinstance(value, dict) else value))
        return value if isinstance(value, str) else ""

    text = content.decode("utf-8-sig", errors="replace")
    return strings(json.loads(content)) if name.endswith(".ipynb") else text


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _dead_links(syllabus: Syllabus) -> Iterator[str]:
    """The handout leaves such a link as plain text. That is meant for one of our lessons that a course omits."""
    pages = pages_of(syllabus)
    known = {*pages, *map(lab_file, [*syllabus.labs(), *our_lessons()]), *(p.name for p in our_lessons().values())}
    for path in pages.values():
        if syllabus.is_own and path.is_relative_to(lessons_folder()):
            continue
        text = "\n".join(cell["source"] for cell in read_notebook(path)["cells"] if cell["cell_type"] == "markdown")
        for target in sorted({unquote(link["file"]) for link in LINK.finditer(text)} - known):
            yield f"{path}: it links to {target}, which is not in the course"
