"""Three weeks of a made-up class of 30, from the handout to the file that Canvas imports.

What each student deserves is written beside what they did. Labs 2, 3 and 30 are worth 3, 4 and 5 points.
"""

import base64
import csv
import itertools
import json
import re
import shutil
from typing import NamedTuple

import pytest

from compilerlab.grading import Exercise
from compilerlab.grading.syllabus import lab_file
from compilerlab.widgets.download import encoded_archive
from tests.grading.classroom import EXERCISES, STORED, check, put, rows_of, run, solution, zipped

POINTS = {2: 3, 3: 4, 30: 5}
COLUMNS = {2: "Lab 2 (801)", 3: "Lab 3: graphs (802)", 30: "Stack frames (803)"}
OUT_OF = {2: 3, 3: 100, 30: 5}  # In Canvas.
UPLOADS = itertools.count(70001)


class Student:
    def __init__(self, number, home):
        self.id, self.canvas_id, self.surname = f"00{4100 + number}", str(900 + number), f"Surname{chr(0x430 + number)}"
        self.folder = home / self.id

    def answers(self, lab, student_id):
        if lab == 30:
            (text,) = Exercise(STORED / "0.2" / "course" / "frame_size.py", student_id).cases()
            return {"frame_size": f"frame_size = 8 * {text.split()[2]}"}
        names = {2: ["break_the_cycle", "death_order"], 3: ["critical", "largest"]}[lab]
        return {name: solution(name, student_id) for name in names}

    def work(self, lab, student_id=None, skipping=(), extra=(), **answers):
        """Fill in the lab as it was handed out, and save it."""
        student_id = self.id if student_id is None else student_id
        book = json.loads((self.folder.parent / "handout" / lab_file(lab)).read_text(encoding="utf-8"))
        sources = ["".join(cell["source"]) for cell in book["cells"]]
        for name, answer in (self.answers(lab, student_id or self.id) | answers).items():
            if name not in skipping:
                sources[next(n for n, text in enumerate(sources) if f".check({name})" in text) - 1] = answer
        for cell, source in zip(book["cells"], sources, strict=True):
            cell["source"] = source.replace('student_id = ""', f"student_id = {student_id!r}")
        book["cells"] += [{**book["cells"][-1], "source": source} for source in extra]
        (self.folder / lab_file(lab)).write_text(text := json.dumps(book), encoding="utf-8")
        return text

    def upload(self, name, content, late=False):
        """As Canvas names it in a bulk download."""
        return {f"{self.surname.lower()}sam_{'LATE_' if late else ''}{self.canvas_id}_{next(UPLOADS)}_{name}": content}

    def hand_in(self, lab, late=False, **how):
        return self.upload(lab_file(lab), self.work(lab, **how), late)

    def press_the_button(self, lab):
        self.work(lab)
        return self.upload("compilerlab-work.zip", base64.b64decode(encoded_archive(self.folder)))


class Story(NamedTuple):
    lab: int
    deed: object  # Gives the files that the student hands in that week.
    points: float | None
    flag: str = ""  # The column of the gradebook that names the lab.


CRITICAL = solution("critical")
LOOPS = CRITICAL.replace("(successors):", "(successors):\n    while len(successors) == 3: pass")  # In 1 case of 12.
WITH_HELPER = "from counting import MANY\n" + CRITICAL.replace("> 1", "> MANY")
STORIES = {
    "absent": Story(2, lambda s: {}, None, "missing"),
    "late": Story(2, lambda s: s.hand_in(2, late=True), 3, "late"),
    "half done": Story(2, lambda s: s.hand_in(2, skipping=["death_order"]), 2),
    "wrong prediction": Story(2, lambda s: s.hand_in(2, death_order="death_order = [1, 2, 3]"), 2),
    "forgot the id": Story(2, lambda s: s.hand_in(2, student_id=""), 3),
    "copied a friend's": Story(2, lambda s: s.hand_in(2, student_id="004100"), 2, "to check"),
    "cut short": Story(2, lambda s: s.upload("lab-02.ipynb", s.work(2)[:900]), None, "to check"),
    "renamed by a browser": Story(2, lambda s: s.upload("lab-02.ipynb.json", s.work(2)), 3),
    "saved by Notepad": Story(2, lambda s: s.upload("lab-02.txt", s.work(2).encode("utf-16")), 3),
    "a long name": Story(2, lambda s: s.upload("x" * 246 + ".ipynb", s.work(2)), 3),
    "better the second time": Story(3, lambda s: s.hand_in(3, skipping=["largest"]) | s.hand_in(3), 4),
    "worse the second time": Story(3, lambda s: s.hand_in(3) | s.hand_in(3, skipping=["largest"]), 2),
    "mended late": Story(3, lambda s: s.hand_in(3, skipping=["largest"]) | s.hand_in(3, late=True), 4, "late"),
    "the same again, late": Story(3, lambda s: s.hand_in(3) | s.hand_in(3, late=True), 4),
    "blank the second time": Story(3, lambda s: s.hand_in(3) | s.hand_in(3, skipping=["critical", "largest"]), 4),
    "never saved": Story(3, lambda s: s.hand_in(3, student_id="", skipping=["critical", "largest"]), None, "to check"),
    "last week's lab": Story(3, lambda s: s.hand_in(2), None, "missing"),
    "an endless loop": Story(3, lambda s: s.hand_in(3, critical=LOOPS), 3.83),
    "a crash below": Story(3, lambda s: s.hand_in(3, extra=["import os; os._exit(1)"]), 4),
    "an old attempt below": Story(3, lambda s: s.hand_in(3, extra=[EXERCISES["critical"].parts["WRONG"][0]]), 4),
    "a syntax error": Story(3, lambda s: s.hand_in(3, critical=CRITICAL.replace("):", ")")), 2),
    "a module": Story(3, lambda s: s.hand_in(3, critical=WITH_HELPER) | s.upload("counting.py", "MANY = 1"), 4),
    "a module left behind": Story(3, lambda s: s.hand_in(3, critical=WITH_HELPER), 2, "to check"),
    "cells in a script": Story(3, lambda s: s.upload("mine.py", f"{CRITICAL}\n{check('critical')}"), 2),
    "the button's zip": Story(30, lambda s: s.press_the_button(30), 5),
    "a broken zip": Story(30, lambda s: s.upload("lab-30.zip", zipped({"a": s.work(30)})[:-30]), None, "to check"),
    "a picture of it": Story(30, lambda s: s.upload("lab 30.pdf", "%PDF-1.7"), None, "to check"),
    "a guess": Story(30, lambda s: s.hand_in(30, frame_size="frame_size = 7"), 0),
    "zeros dropped": Story(30, lambda s: s.upload("a.ipynb", s.work(30, student_id=s.id.lstrip("0"))), 5),
}
OVERRIDES = '004107,2,2.5,"Sent again by mail, without the second class."\n004103,,,Come and see me.\n'


def export_of(students):
    leading = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows = [
        [*leading, *COLUMNS.values(), "Midterm (804)", "Current Score"],
        ["    Points Possible", "", "", "", "", *(f"{most}.00" for most in OUT_OF.values()), "50.00", "(read only)"],
    ]
    rows += [[f"{s.surname}, Sam", s.canvas_id, s.id, f"u{s.id}", "A", "", "", "", "41.50", "83"] for s in students]
    return [*rows, ["Student, Test", "999", "", "f00d", "A", "", "", "", "", ""]]


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    home = tmp_path_factory.mktemp("term")
    shutil.copytree(STORED, home / "mine")
    course = home / "mine" / "0.2" / "course" / "course.toml"
    whole, students = course.read_text(), [Student(number, home) for number in range(30)]
    stories = dict(zip(students[1:], STORIES.values(), strict=True))
    with (home / "canvas.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(export_of(students))
    held_back = {2: ["true", "2020-01-31"], 3: ["2020-01-31"], 30: []}
    for lab in POINTS:
        text = whole
        for value in held_back[lab]:
            text = text.replace(f"released = {value}", "released = false")
        course.write_text(text)
        assert run("handout", home / "handout", "--course", course) == 0
        assert max(path.name for path in (home / "handout").glob("lab-*")) == lab_file(lab)
        uploads = {}
        for student in students:
            new = (path for path in (home / "handout").rglob("*.*") if path.is_file())
            new = {path.relative_to(home / "handout"): path.read_bytes() for path in new}
            put(student.folder, {name: text for name, text in new.items() if not (student.folder / name).exists()})
            story = stories.get(student)
            uploads |= story.deed(student) if story and story.lab == lab else student.hand_in(lab)
        if lab == 3:
            uploads |= {"visitorval_5555_1_lab-03.ipynb": students[0].work(3, student_id="visitor")}
        put(home / "downloads", {f"week {list(POINTS).index(lab) + 1}.zip": zipped(uploads)})
        if lab != 3:  # The instructor is busy that week.
            flags = ["--course", course, "--gradebook", home / "canvas.csv", "--seconds", 1]
            assert run("grade", home / "downloads", "-o", home / "grades", *flags) == 0
        if lab == 2:
            shutil.copy(home / "grades" / "gradebook.csv", home / "after week 1.csv")
            with (home / "grades" / "overrides.csv").open("a", encoding="utf-8") as file:
                file.write(OVERRIDES)
    return home, students, stories


def deserved(student, stories, *, with_overrides=True):
    """For each lab, the points and the flag."""
    marks = {lab: (most, "") for lab, most in POINTS.items()}
    if story := stories.get(student):
        marks[story.lab] = story.points, story.flag
    return marks | {2: (2.5, "")} if with_overrides and student.id == "004107" else marks


def found_in(row, lab):
    flags = [flag for flag in ("missing", "late", "to check") if re.search(rf"(^|; )lab {lab}\b", row[flag])]
    return float(row[f"lab {lab}"]) if row[f"lab {lab}"] else None, " ".join(flags)


def test_the_first_week_is_marked_as_deserved(term):
    home, students, stories = term
    rows = rows_of(home / "after week 1.csv")
    assert {s.id: found_in(rows[s.id], 2) for s in students} == {
        s.id: deserved(s, stories, with_overrides=False)[2] for s in students
    }
    assert len(rows) == 30 and "lab 3" not in rows["004100"]


@pytest.mark.parametrize(("number", "story"), list(enumerate(["diligent", *STORIES])))
def test_every_mark_of_the_term_is_as_deserved(term, number, story):
    home, students, stories = term
    row, marks = rows_of(home / "grades" / "gradebook.csv")[students[number].id], deserved(students[number], stories)
    assert {lab: found_in(row, lab) for lab in POINTS} == marks, row
    assert float(row["total"]) == pytest.approx(sum(points or 0 for points, _ in marks.values()))


def test_canvas_gets_its_own_file_back_with_each_mark_that_is_sure(term):
    home, students, stories = term
    expected = export_of(students)
    for student, row in zip(students, expected[2:], strict=False):
        for column, (lab, (points, flag)) in enumerate(deserved(student, stories).items(), 5):
            if points is not None and flag != "to check":
                row[column] = f"{points / POINTS[lab] * OUT_OF[lab]:.2f}"
    with (home / "grades" / "import.csv").open(newline="", encoding="utf-8") as file:
        assert list(csv.reader(file)) == expected


def test_each_student_has_one_page_and_a_stranger_is_named(term):
    home, students, _ = term
    pages = {path.stem: path.read_text(encoding="utf-8") for path in (home / "grades" / "students").iterdir()}
    assert pages.keys() == {"visitor", *(student.id for student in students)}
    assert "12 of 12" in pages["004100"] and "Come and see me." in pages["004103"] and "11.5 of 12" in pages["004107"]
    assert not any(student.id in pages["004100"] for student in students[1:])
    assert rows_of(home / "grades" / "gradebook.csv")["visitor"]["to check"] == "unknown student"
