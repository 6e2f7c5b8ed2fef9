"""A course of one's own: its file, its handout, its validation and its Gradescope package."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from compilerlab import course
from compilerlab.grading import gradescope, syllabus
from compilerlab.grading.batch import Batch
from compilerlab.grading.handouts import LINK
from tests.grading.classroom import FOLDER, STORED, lab, put, run, solution
from tests.support import ROOT, error_of

COURSE = STORED / "0.2" / "course"
OWN = (COURSE / "frame_size.py").read_text()


def texts_of(handout):
    pages = {name.name: json.loads(content) for name, content in handout.items() if name.suffix == ".ipynb"}
    return {name: "\n".join("".join(cell["source"]) for cell in page["cells"]) for name, page in pages.items()}


def test_the_start_page_and_every_link_follow_the_course(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    file = tmp_path / "0.2" / "course" / "course.toml"
    file.write_text(file.read_text().replace("2020-01-31", "2999-01-31"))
    handout = course.course_files(syllabus.load(file))
    texts, names = texts_of(handout), {name.as_posix() for name in handout}
    assert {link["file"] for text in texts.values() for link in LINK.finditer(text)} <= names
    listed = [link["file"] for link in LINK.finditer(texts[syllabus.START_PAGE])]
    assert listed[:4] == [syllabus.our_lessons()[2].name, "lab-02.ipynb", "graphs.ipynb", "lab-03.ipynb"]
    assert texts[syllabus.START_PAGE].startswith("# Compilers in three weeks\n")
    assert texts["graphs.ipynb"].endswith("Do [lab 3](lab-03.ipynb) now, and the lab on frames next week.")
    assert "widths.txt" in names and not names & {"lab-30.ipynb", "exercises/frame_size.py", "course.toml"}


def test_the_course_in_the_guide(tmp_path):
    guide = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    put(tmp_path, {"course.toml": guide.partition("```toml\n")[2].partition("```")[0]})
    shutil.copy(STORED / "0.1" / "exits.py", tmp_path)
    own = syllabus.load(tmp_path)
    assert list(own.labs()) == [2] and [e.name for e in own.labs([3])[3].exercises] == ["critical", "exits"]


def test_a_folder_of_exercises_leaves_no_dead_link():
    handout = course.course_files(syllabus.load(exercises=COURSE))
    linked = {link["file"] for text in texts_of(handout).values() for link in LINK.finditer(text)}
    assert linked <= {name.name for name in handout} and [n for n in linked if n.startswith("lab-")] == ["lab-30.ipynb"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[lessons]]\nlesson = 99", "number 1, there is no lesson `99`"),
        ("[[lessons]]\nlesson = 2\nrelased = false", "`relased` is not a key here; did you mean `released`?"),
        ("[[lessons]]\nlesson = 2\nreleased = 'false'", "`released` must be true, false or a date"),
        ("[[lessons]]\nexercises = ['mine.py']", "there is no file"),
        ("[[lessons]]\nlesson = 2\n[[lessons]]\nlesson = 2", "lab 2 is there twice"),
        ("[lessons]\nlesson = 2", "written as [[lessons]]"),
        ("title = Compilers", "is not valid TOML"),
    ],
)
def test_a_mistake_in_a_course_file_is_named(tmp_path, text, words):
    assert words in error_of(syllabus.load, put(tmp_path, {"course.toml": text}))


def test_a_sound_course_validates(tmp_path, capsys):
    put(tmp_path, {"course.toml": "[[lessons]]\nexercises = ['frame_size.py']", "frame_size.py": OWN})
    assert run("validate", tmp_path) == 0 and "holds nothing private" in capsys.readouterr().out


def test_validation_names_each_fault(tmp_path, capsys):
    whole = (FOLDER / "critical.py").read_text().replace("range(8)", "range(1)")
    faults = {
        "unsolved": ("SOLUTION = 'unsolved = len'", "the solution gets 0 of 2"),
        "given": ("STARTER = SOLUTION", "the starter gets 2 of 2"),
        "lenient": ("WRONG = [SOLUTION + '# wrong']", "wrong answer 1 gets full marks"),
        "leaked": ("WRONG = []", "its solution is in notes.txt"),
    }
    for name, (line, _) in faults.items():
        put(tmp_path, {f"{name}.py": f"{whole.replace('def critical(', f'def {name}(')}\n{line}"})
    text = f"files = ['notes.txt']\n[[lessons]]\nlesson = 'mine.ipynb'\nexercises = {[f'{n}.py' for n in faults]}"
    notes = solution("critical").replace("critical", "leaked")
    page = (COURSE / "graphs.ipynb").read_text()
    assert run("validate", put(tmp_path, {"course.toml": text, "notes.txt": notes, "mine.ipynb": page})) == 1
    said = capsys.readouterr().out
    assert all(f"{name}.py: {words}" in said for name, (_, words) in faults.items()), said
    assert "links to lab-30.ipynb, which is not in the course" in said
    assert "given.py: its solution is in lab-03.ipynb" in said and said.endswith("\n6 problems\n")


def test_a_solution_above_the_private_line_is_not_handed_out(tmp_path):
    put(tmp_path, {"frame_size.py": OWN.replace("# Private", "")})
    assert "put a `# Private` line" in error_of(course.course_files, syllabus.load(exercises=tmp_path))


def hand_in(root, text, **user):
    return put(root, {"submission/lab.ipynb": text, gradescope.METADATA: json.dumps({"users": [user]})})


@pytest.mark.skipif(os.name != "posix", reason="Gradescope runs on Linux")
def test_the_gradescope_package_gives_each_their_own_question(tmp_path):
    put(tmp_path, {"class.csv": "Name,Student ID,Email\nAda,s1,ada@example.edu\nBob,s2,bob@example.edu"})
    flags = ["--course", COURSE, "--lab", 2, "--roster", tmp_path / "class.csv", "--python", "3.13"]
    assert run("gradescope", *flags, "-o", tmp_path / "autograder.zip") == 0
    zipfile.ZipFile(tmp_path / "autograder.zip").extractall(tmp_path / "source")
    assert "--python 3.13 " in (tmp_path / "source" / "setup.sh").read_text()
    (tmp_path / "env").symlink_to(sys.prefix)
    (tmp_path / "results").mkdir()
    hand_in(tmp_path, lab(2, "s1"), email="bob@example.edu", sid=None)
    environment = os.environ | {"AUTOGRADER_ROOT": str(tmp_path)}
    subprocess.run(["bash", tmp_path / "source" / "run_autograder"], env=environment, check=True)
    results = json.loads((tmp_path / "results" / "results.json").read_text())
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [(2, 2), (0, 1)]
    assert "the question marked is that of `s2`" in results["output"]


def test_gradescopes_results_are_written_as_it_goes(tmp_path, monkeypatch):
    written = []
    monkeypatch.setattr(gradescope.files, "write_whole", lambda _, text: written.append(json.loads(text)))
    own = syllabus.load(COURSE)
    folder = hand_in(tmp_path, lab(2, "s1"), sid="s1", email="ada@example.edu") / "submission"
    gradescope.grade(folder, Batch(own, own.labs([2])), None, tmp_path / "results.json", are_all_set=True)
    assert list(dict.fromkeys(results["score"] for results in written)) == [0, 2, 3]
    assert ["stopped before it finished" in results["output"] for results in written[-2:]] == [True, False]
