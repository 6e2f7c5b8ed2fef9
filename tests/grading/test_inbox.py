"""Finding the work in what was handed in. One file never affects another."""

import zipfile

import pytest

from compilerlab.errors import Error
from compilerlab.grading import inbox
from tests.grading.classroom import grade, lab, notebook, put, solution, zipped

WORK = lab(3, "s1")


def found(folder, contents):
    """For each upload, why it is refused, or nothing."""
    uploads = inbox.collect([put(folder, contents)])
    return {one.name: one.submission.message if isinstance(one.submission, Error) else "" for one in uploads}


@pytest.mark.parametrize(
    ("name", "sender", "is_late"),
    [
        ("müllerzoë_901_7001_lab-03-1.ipynb", "901", False),
        ("müllerzoë_LATE_901_7001_lab-03.ipynb", "901", True),
        ("Zoë Müller_55_assignsubmission_file_/lab-03.ipynb", "zoë müller", False),
        ("Zoë Müller_55_assignsubmission_file/lab-03.ipynb", "zoë müller", False),
        ("Zoë Müller_55_assignsubmission_file_lab-03.ipynb", "zoë müller", False),
        ("lab_3_2030_final.ipynb", None, False),
    ],
)
def test_a_bulk_download_names_each_sender(tmp_path, name, sender, is_late):
    (upload,) = inbox.collect([put(tmp_path, {"all.zip": zipped({name: WORK, f"__MACOSX/._{name}": "junk"})})])
    assert (upload.origin.sender and upload.origin.sender.person, upload.origin.is_late) == (sender, is_late)
    assert upload.submission.is_notebook


def test_a_zip_that_is_over_a_limit_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_MEMBERS", 5)
    monkeypatch.setattr(inbox, "MAX_UNPACKED", 2**20)
    nested = {"a.ipynb": WORK}
    for _ in range(inbox.MAX_DEPTH + 1):
        nested = {"n.zip": zipped(nested)}
    crowd, swollen = zipped({f"{n}.py": "" for n in range(6)}), zipped({"a.ipynb": " " * 2**22})
    bulk = zipped({"crowd.zip": crowd, "swollen.zip": swollen, "empty.zip": zipped({}), "fine.ipynb": WORK})
    assert found(tmp_path, {"all.zip": bulk, **nested}) == {
        "all.zip/crowd.zip": "it holds more than 5 files",
        "all.zip/swollen.zip": "it unpacks to 4 MB, which is over the limit for a zip of its size",
        "all.zip/empty.zip": "it holds no notebook",
        "all.zip/fine.ipynb": "",
        "n.zip/n.zip/n.zip/n.zip": "it is a zip inside 3 others",
    }


def test_a_damaged_member_costs_only_itself(tmp_path):
    damaged = zipped({"a.ipynb": notebook("spoilt"), "b.ipynb": WORK}, zipfile.ZIP_STORED).replace(b"spoilt", b"spoilx")
    refusals = found(tmp_path, {"all.zip": damaged})
    assert "cannot be read (Bad CRC" in refusals["all.zip/a.ipynb"] and refusals["all.zip/b.ipynb"] == ""


def test_nothing_is_written_outside_the_output_folder(tmp_path):
    names = ["../../up.ipynb", f"{tmp_path}/whole.ipynb", "C:\\..\\..\\back.ipynb"]
    by_file, _ = grade(tmp_path / "deep", {"all.zip": zipped(dict.fromkeys(names, WORK))})
    assert [row["total"] for row in by_file.values()] == ["6.0"] * 3
    written = [path.relative_to(tmp_path).parts for path in tmp_path.rglob("*") if path.is_file()]
    assert {parts for parts in written if parts[:2] != ("deep", "out")} == {("deep", "in", "all.zip")}


def test_a_notebook_gets_the_files_that_it_names_from_its_own_sender(tmp_path):
    text = notebook("import helpers, random", "open('graph.txt')")
    own = {"lab.ipynb": text, "helpers-1.py": "import more", "more.py": "", "graph.txt": "", "random.py": ""}
    contents = {f"ada_1_{number}_{name}": content for number, (name, content) in enumerate(own.items(), 1)}
    uploads = inbox.collect([put(tmp_path, contents | {"bob_2_9_helpers.py": "theirs"})])
    assert uploads[0].submission.beside == {"helpers.py": b"import more", "more.py": b"", "graph.txt": b""}


def test_a_newer_scratch_notebook_does_not_replace_the_lab_beside_it(tmp_path):
    folder = {"exercises/critical.py": "", "lab-03.ipynb": WORK, "untitled.ipynb": notebook(solution("critical"))}
    runner = {
        "bob_2_3_lab.ipynb": lab(3, "s2", critical="%run mine.ipynb"),
        "bob_2_4_mine.ipynb": folder["untitled.ipynb"],
    }
    _, by_student = grade(tmp_path, {"work.zip": zipped(folder), **runner})
    assert {name: (row["total"], row["to check"]) for name, row in by_student.items()} == {
        "s1": ("6.0", ""),
        "s2": ("6.0", ""),
    }


def test_one_file_never_affects_another(tmp_path):
    long_name = "x" * 246 + ".ipynb"
    contents = {long_name: WORK, "other lab.ipynb": lab(6, "s2"), "blank.ipynb": lab(3, "", right=[]), "none.ipynb": ""}
    by_file, _ = grade(tmp_path, contents | {"script.py": solution("critical").encode("utf-16")})
    assert {name: (row["status"].partition(":")[0], row["total"]) for name, row in by_file.items()} == {
        long_name: ("graded", "6.0"),
        "other lab.ipynb": ("graded", "3.0"),
        "script.py": ("graded", "2.0"),
        "blank.ipynb": ("check", ""),
        "none.ipynb": ("not graded", ""),
    }
    assert list(by_file[long_name])[:5] == ["file", "student id", "status", "total", "critical"]
    pages = [path.read_text(encoding="utf-8") for path in (tmp_path / "out" / "feedback").iterdir()]
    assert len(pages) == 5 and sum("6 of 6 points" in page for page in pages) == 1


def test_a_regrade_drops_old_pages_and_keeps_the_instructors_work(tmp_path, capsys):
    grade(tmp_path, {"a.ipynb": WORK})
    (tmp_path / "in" / "a.ipynb").rename(tmp_path / "in" / "b.ipynb")
    mine = {
        "feedback/notes.html": "mine",
        "gradebook.csv": "edited",
        "overrides.csv": "student id,lab,points,comment\nS1,euclid,0.5,Copied",
    }
    out = put(tmp_path / "out", mine)
    by_file, by_student = grade(tmp_path, {})
    assert {path.name for path in (out / "feedback").iterdir()} == {"b.ipynb.html", "notes.html"}
    assert (out / "gradebook-edited-1.csv").read_text() == "edited" and "had been edited" in capsys.readouterr().out
    assert (by_file["b.ipynb"]["total"], by_student["s1"]["total"]) == ("6.0", "4.5")
    assert by_student["s1"]["comments"] == "lab 3: Copied"
