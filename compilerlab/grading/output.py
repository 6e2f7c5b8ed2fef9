"""Writes the results: a table and a page for each file, the same for each student, and a chart of the class."""

import contextlib
import hashlib
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup

from compilerlab import files
from compilerlab.draw.diagram import escape
from compilerlab.errors import Error
from compilerlab.grading import overrides, tables
from compilerlab.grading.gradebook import Record
from compilerlab.grading.marking import Marked
from compilerlab.grading.results import prose
from compilerlab.grading.syllabus import Lesson

IMPORT = "import.csv"
OWN_FILES = ("grades.csv", "gradebook.csv", IMPORT, overrides.FILE_NAME, "class.png", "feedback", "students")
_RECEIPTS = ".compilerlab-tables"  # A digest of each table as it was written, which tells if it has been edited.
_OUR_PAGE = b"<title>Feedback</title>"


def write_results(
    folder: Path, marked: Sequence[Marked], records: Sequence[Record], labs: Mapping[int, Lesson], filled: str | None
) -> list[str]:
    """Returns what the instructor should know. The tables come first, so that no page can cost them."""
    files.make_folder(folder)
    texts = {
        "grades.csv": tables.for_a_spreadsheet(_by_file(marked, labs)),
        "gradebook.csv": tables.for_a_spreadsheet(_by_student(records, labs)),
        IMPORT: filled,
    }
    remarks = _write_tables(folder, texts)
    if not (folder / overrides.FILE_NAME).exists():
        files.write_whole(folder / overrides.FILE_NAME, tables.for_a_spreadsheet([overrides.HEADER]))
    page = _template()
    _write_pages(folder / "feedback", [(one.file, page.render(marked=one)) for one in marked])
    names = [re.sub(r"[^\w@.-]", "_", record.student.id).lstrip(".") for record in records]
    _write_pages(folder / "students", [(name, page.render(record=r)) for name, r in zip(names, records, strict=True)])
    _write_chart(folder / "class.png", records)
    return remarks


def _by_file(marked: Sequence[Marked], labs: Mapping[int, Lesson]) -> Iterator[list[object]]:
    names = [exercise.name for lab in labs.values() for exercise in lab.exercises]
    yield ["file", "student id", "status", "total", *names]
    for one in marked:
        points = {mark.exercise.name: mark.points for mark in one.marks}
        yield [one.file, one.student_id, one.status, one.total, *map(points.get, names)]


def _by_student(records: Sequence[Record], labs: Mapping[int, Lesson]) -> Iterator[list[object]]:
    yield ["student id", "name", *(f"lab {lab}" for lab in labs), "total", "missing", "late", "to check", "comments"]
    for record in records:
        entries = record.entries.items()
        missing = [f"lab {lab}" for lab, entry in entries if entry.is_missing]
        late = [f"lab {lab}" for lab, entry in entries if entry.is_late]
        comments = [*record.comments, *(f"lab {lab}: {text}" for lab, entry in entries for text in entry.comments)]
        notes = ["; ".join(texts) for texts in (missing, late, record.to_check(), comments)]
        yield [record.student.id, record.student.name, *(entry.points for _, entry in entries), record.total, *notes]


def _write_tables(folder: Path, texts: Mapping[str, str | None]) -> list[str]:
    """A table that someone has edited is set aside. One that this run does not make is out of date, and goes."""
    record, remarks, written = folder / _RECEIPTS, [], []
    receipts = record.read_bytes().split() if record.is_file() else None
    for name, text in texts.items():
        path = folder / name
        is_ours = path.is_file() and (_digest(path.read_bytes()) in receipts if receipts else name == "grades.csv")
        if path.is_file() and not is_ours and text is not None:
            choices = (path.with_stem(f"{path.stem}-edited-{number}") for number in itertools.count(1))
            path.rename(aside := next(choice for choice in choices if not choice.exists()))
            remarks.append(f"{path} had been edited, and is now {aside.name}. Put changes in {overrides.FILE_NAME}.")
        if text is not None:
            files.write_whole(path, content := text.encode(errors="replace"))
            written.append(_digest(content))
        elif is_ours:
            path.unlink()
    files.write_whole(record, b"\n".join(written))
    return remarks


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else Markup(escape(str(value))),
        trim_blocks=True,
    )
    environment.filters.update(prose=lambda text: Markup(prose(text)), number="{:g}".format)
    environment.filters["drawn"] = lambda result: Markup(result._repr_html_())
    return environment.get_template("feedback.html")


def _write_pages(folder: Path, pages: Sequence[tuple[str, str]]) -> None:
    files.make_folder(folder)
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_dir():
            with contextlib.suppress(OSError):  # It holds something of the instructor's.
                path.rmdir()
        elif path.suffix == ".html" and _OUR_PAGE in path.read_bytes()[:200]:
            path.unlink()
    taken = set()
    for number, (name, page) in enumerate(pages, 1):
        try:
            if name.casefold() in taken or not (folder / name).resolve().is_relative_to(folder.resolve()):
                raise Error("it is not a name of its own")
            files.make_folder((path := folder / f"{name}.html").parent)
            files.write_whole(path, page)
            taken.add(name.casefold())
        except (Error, OSError, ValueError):  # Such as a name that is too long. The number is that of its row.
            files.write_whole(folder / f"{re.sub(r'[^A-Za-z0-9.-]+', '_', name)[-80:]}.row-{number + 1}.html", page)


def _write_chart(path: Path, records: Sequence[Record]) -> None:
    from compilerlab.draw.charts import bar_chart

    marks = [mark for record in records for entry in record.entries.values() for mark in entry.marks]
    scored = [(mark.exercise.name, mark.points, mark.exercise.points) for mark in marks if mark.points is not None]
    series = {
        "full marks": Counter(name for name, points, most in scored if points >= most),
        "some": Counter(name for name, points, most in scored if 0 < points < most),
        "none": Counter(name for name, points, most in scored if 0 == points < most),
    }
    bar_chart(series, "students").savefig(path, dpi=120)
