"""Grades a folder of submissions, and writes the table, the feedback pages and the chart."""

import csv
import io
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from compilerlab import files
from compilerlab.draw.diagram import escape
from compilerlab.draw.pages import prose
from compilerlab.errors import Error
from compilerlab.grading import isolation
from compilerlab.grading.exercises import Exercise, all_in
from compilerlab.grading.results import Result
from compilerlab.grading.submissions import Submission

GRADED = "graded"


class Mark(NamedTuple):
    """`points` is None if the exercise could not be graded. The notes and the result tell of no hidden case."""

    exercise: Exercise
    points: float | None
    notes: list[str]
    result: Result | None = None


@dataclass
class Marked:
    file: str
    student_id: str = ""
    status: str = GRADED
    marks: list[Mark] = field(default_factory=list)

    @property
    def total(self) -> float | None:
        return round(sum(mark.points or 0 for mark in self.marks), 2) if self.marks else None


def grade_folder(folder: Path, source: Path | None, labs: list[int] | None, seconds: float, jobs: int) -> list[Marked]:
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    paths = [name for name in names if not any(part.startswith((".", "__")) for part in name.parts)]
    if not paths:
        raise Error(f"there is no submission in {folder}")
    submissions = {path: _read(folder / path) for path in paths}
    course = all_in(source)
    defined = {
        name for s in submissions.values() if isinstance(s, Submission) for line in s.statements for name in line.binds
    }
    exercises = select(course, labs or [exercise.lesson for exercise in course if exercise.name in defined])

    def grade_one(path: Path) -> Marked:
        try:
            if isinstance(submission := submissions[path], Error):
                raise submission
            return grade(path.as_posix(), submission, exercises, seconds)
        except Exception as error:  # Whatever is wrong with one file, the others must still be graded.
            return Marked(path.as_posix(), status=f"not graded: {getattr(error, 'message', error)}")

    with ThreadPoolExecutor(max(jobs, 1)) as pool:
        marked = list(tqdm(pool.map(grade_one, paths), total=len(paths), unit="submission", desc="Grading"))
    ids = Counter(one.student_id.casefold() for one in marked if one.student_id)
    for one in (one for one in marked if ids[one.student_id.casefold()] > 1):
        one.status = "check: another submission has the same student id"
    return marked


def select(course: list[Exercise], labs: list[int]) -> list[Exercise]:
    if unknown := set(labs) - {exercise.lesson for exercise in course}:
        raise Error(f"there is no lab {min(unknown)}")
    return [exercise for exercise in course if exercise.lesson in labs]


def _read(path: Path) -> Submission | Error:
    try:
        return Submission(path)
    except Error as error:
        return error


def grade(file: str, submission: Submission, exercises: list[Exercise], seconds: float = 5) -> Marked:
    try:
        marked = Marked(file, str(submission.literal("student_id") or "").strip())
    except ValueError:
        marked = Marked(file)
    programs = {exercise: _program(submission, exercise) for exercise in exercises}
    if not any(exercise.name in line.binds for exercise in exercises for line in submission.statements) and not any(
        exercise.name in text for exercise in exercises for text, _ in submission.syntax_errors
    ):
        raise Error("it has none of the lab's answers, so it may be the wrong file")
    jobs = [isolation.Job(e.path.resolve(), marked.student_id, p) for e, p in programs.items() if isinstance(p, list)]
    outcomes = isolation.run(jobs, seconds)
    for exercise, program in programs.items():
        notes = [f"A syntax error: {error}" for text, error in submission.syntax_errors if exercise.name in text]
        if isinstance(program, str):
            marked.marks.append(Mark(exercise, 0, [*notes, program]))
            continue
        if exercise.is_personal and not marked.student_id:
            marked.status = "check: no student id, so the questions that vary are not graded"
            marked.marks.append(Mark(exercise, None, ["This cannot be graded without your `student_id`."]))
            continue
        found = {
            kind: [
                failure
                for (name, part, _), failure in sorted(outcomes.items())
                if (name, part) == (exercise.name, kind)
            ]
            for kind in ("setup", "visible", "hidden")
        }
        notes += [f"A statement that the answer needs did not finish. {f.message}" for f in found["setup"] if f]
        if hidden := found["hidden"]:
            notes.append(f"{hidden.count(None)} of {len(hidden)} hidden cases pass.")
        cases = found["visible"] + hidden
        own = Exercise(exercise.path, marked.student_id) if exercise.is_personal else exercise
        marked.marks.append(
            Mark(
                exercise,
                round(exercise.points * cases.count(None) / len(cases), 2),
                notes,
                own.result(found["visible"]),
            )
        )
    return marked


def _program(submission: Submission, exercise: Exercise) -> list[str] | str:
    """The statements to run, or why there are none."""
    nothing = f"No answer named `{exercise.name}` was found, other than the starter."
    if not exercise.is_personal:
        return submission.program_for(exercise.name, exercise.parts["STARTER"]) or nothing
    try:
        value = submission.literal(exercise.name)
    except ValueError:
        return "A prediction must be written out. One that the library computes earns nothing."
    return nothing if value is None else [f"{exercise.name} = {value!r}"]


def write_results(marked: list[Marked], folder: Path) -> None:
    from compilerlab.draw.charts import bar_chart

    files.make_folder(folder / "feedback")
    exercises = next(([mark.exercise for mark in one.marks] for one in marked if one.marks), [])
    rows: list[list[object]] = [["file", "student id", "status", "total", *(exercise.name for exercise in exercises)]]
    for one in marked:
        points = [mark.points for mark in one.marks] or [None] * len(exercises)
        rows.append([*map(_as_text, (one.file, one.student_id, one.status)), one.total, *points])
        files.make_folder((page := folder / "feedback" / f"{one.file}.html").parent)
        files.write_whole(page, feedback_html(one))
    csv.writer(table := io.StringIO()).writerows(rows)
    files.write_whole(folder / "grades.csv", "\ufeff" + table.getvalue())  # The mark tells Excel that it is UTF-8.
    shares = [
        (mark.exercise.name, mark.points / mark.exercise.points)
        for one in marked
        for mark in one.marks
        if mark.points is not None
    ]
    series = {
        "full marks": Counter(name for name, share in shares if share == 1),
        "some": Counter(name for name, share in shares if 0 < share < 1),
        "none": Counter(name for name, share in shares if share == 0),
    }
    bar_chart(series, "students").savefig(folder / "class.png", dpi=120)


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def feedback_html(marked: Marked) -> str:
    parts = [
        f"<h1>{escape(marked.student_id or marked.file)}</h1><p>{escape(marked.file)}: {escape(marked.status)}</p>"
    ]
    if marked.marks:
        parts.append(f"<p><b>{marked.total:g} of {sum(mark.exercise.points for mark in marked.marks)} points</b></p>")
    for exercise, points, notes, result in marked.marks:
        score = "not graded" if points is None else f"{points:g} of {exercise.points}"
        parts += [f"<h2>{escape(exercise.title)}: {score}</h2>", result._repr_html_() if result else ""]
        parts += [f"<p>{prose(note)}</p>" for note in notes]
    style = "body { font: 16px/1.5 sans-serif; max-width: 50em; margin: 2em auto; } pre { white-space: pre-wrap; }"
    return f'<!doctype html><meta charset="utf-8"><title>Feedback</title><style>{style}</style>{"".join(parts)}\n'
