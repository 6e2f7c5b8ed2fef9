"""Rosters, overrides and exported gradebooks, as course sites and spreadsheets really write them."""

import pytest

from compilerlab.grading import overrides, roster, syllabus
from compilerlab.grading.sites import Export
from tests.grading.classroom import FOLDER, STORED, grade, lab, put, rows_of, run, zipped
from tests.support import error_of

LABS = syllabus.load(exercises=FOLDER).labs()
PLAIN = "Student ID,Name,Email\n00412,Zoë Müller,zm@example.edu\n77,Kim O'Neil,ko@example.edu\n"
MOODLE = """\
"First name","Last name","ID number","Email address","Assignment: Lab 3 (Real)","Assignment: Lab 3 (Percentage)","Course total (Real)"
Zoë,Müller,s1,zm@example.edu,-,-,41.50
Kim,O'Neil,s2,ko@example.edu,1.00,16.67 %,12.00
"""
ROSTERS = {
    "plain": PLAIN.encode(),
    "Excel's plain CSV": PLAIN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
    "Excel's Unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "a report": f"\ufeffCS 401, spring\n\n{PLAIN},,\nTotal: 2 students\n".encode(),
    "ids kept as text": PLAIN.replace("00412", '="00412"').encode(),
    "with staff": "SID,First Name,Last Name,Email,Role\n00412,Zoë,Müller,zm@example.edu,Student\n1,A,B,ab@example.edu,TA\n77,Kim,O'Neil,ko@example.edu,Student".encode(),
}


def read_roster(folder, content):
    return roster.read(roster.read_table(put(folder, {"class.csv": content}) / "class.csv"))


@pytest.mark.parametrize("form", ROSTERS)
def test_a_roster_is_the_same_however_it_was_saved(tmp_path, form):
    found = read_roster(tmp_path, ROSTERS[form])
    assert [(student.id, student.name) for student in found.students] == [("00412", "Zoë Müller"), ("77", "Kim O'Neil")]
    assert {found.with_id(given).id for given in ("412", " ZM ", "zm@example.edu")} == {"00412"}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Name,Year\nZoë,2", "has no column of ids"),
        (PLAIN.replace("00412", "1.23457E+11"), "row 2: a spreadsheet has rounded an id"),
        (PLAIN.replace("77", "412"), "row 3: Kim O'Neil has the id 412, and so has Zoë Müller"),
        (zipped({"xl/workbook.xml": ""}), "is a workbook; save or export it as CSV"),
    ],
)
def test_a_roster_that_could_be_misread_is_refused(tmp_path, content, words):
    assert words in error_of(read_roster, tmp_path, content)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("s1,3,85,", "`85` is not a number of points out of 6"),
        ("s1,euclyd,1,", "did you mean `euclid`"),
        ("s1,99,1,", "there is no lab 99"),
        ("s1,3,4,5,Good", "put text that has a comma in quotes"),
        ("s1,3,4,\nS1,lab 3,5,", "an earlier row gives 4 points"),
    ],
)
def test_a_doubtful_override_is_refused(tmp_path, row, words):
    put(tmp_path, {"overrides.csv": f"student id,lab,points,comment\n{row}"})
    assert words in error_of(overrides.read, tmp_path / "overrides.csv", LABS)


def test_moodle_gets_its_own_columns_back(tmp_path, capsys):
    bulk = zipped({"Zoë Müller_55_assignsubmission_file/lab.ipynb": lab(3, "", right=["euclid"])})
    export = put(tmp_path, {"moodle.csv": MOODLE}) / "moodle.csv"
    _, by_student = grade(tmp_path, {"all.zip": bulk}, "--gradebook", export)
    expected = rows_of(export)
    expected["Zoë"]["Assignment: Lab 3 (Real)"] = "2.00"
    assert rows_of(tmp_path / "out" / "import.csv") == expected
    said = capsys.readouterr().out
    assert by_student["s2"]["missing"] == "lab 3" and "Lab 3, missing: s2" in said and "out of 6 points" in said


def test_a_maximum_that_cannot_be_read_is_not_guessed(tmp_path):
    put(tmp_path, {"canvas.csv": "ID,Student,Lab 3 (802)\n,Points Possible,#REF!\n1,Ada,"})
    export = Export(roster.read_table(tmp_path / "canvas.csv"))
    assert "lab 3 is out of `#REF!`" in error_of(export.columns, {3: LABS[3]})


def test_moodles_worksheet_is_filled_in_for_anonymous_participants(tmp_path):
    sheet = 'Identifier,Status,Grade,Maximum Grade\nParticipant 55,Submitted,,"100,00"\nParticipant 56,None,,"100,00"\n'
    bulk = zipped({"Participant_55_assignsubmission_file_/lab.ipynb": lab(3, "s1", right=["euclid"])})
    grade(tmp_path, {"all.zip": bulk}, "--gradebook", put(tmp_path, {"sheet.csv": sheet}) / "sheet.csv")
    assert [row["Grade"] for row in rows_of(tmp_path / "out" / "import.csv").values()] == ["33,33", ""]


def test_a_students_labs_are_one_row_with_no_roster(tmp_path):
    by_file, by_student = grade(tmp_path, {"a.ipynb": lab(3, "s1"), "b.ipynb": lab(6, "S1")})
    assert [row["status"] for row in by_file.values()] == ["graded", "graded"]
    assert [(row["lab 3"], row["lab 6"], row["total"]) for row in by_student.values()] == [("6.0", "3.0", "9.0")]


def test_work_that_was_also_sent_on_time_is_not_late(tmp_path):
    """A zip of the whole folder that is late for one lab may hold the next, which is then handed in on time."""
    _, by_student = grade(tmp_path, {"ada_LATE_1_1_a.ipynb": lab(3, "s1"), "ada_1_2_a.ipynb": lab(3, "s1")})
    assert (by_student["s1"]["total"], by_student["s1"]["late"]) == ("6.0", "")


def test_a_stored_term_still_gives_its_marks(tmp_path):
    stored = STORED / "0.2"
    put(tmp_path, {"overrides.csv": (stored / "overrides.csv").read_bytes()})
    assert run("grade", stored / "compilerlab-work.zip", "--course", stored / "course", "-o", tmp_path) == 0
    assert rows_of(tmp_path / "gradebook.csv") == rows_of(stored / "gradebook.csv")
