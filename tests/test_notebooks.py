import re
import tomllib

import nbformat
import pytest
from nbclient import NotebookClient

from compilerlab import course
from tests.support import ROOT

LESSONS = sorted(path.name for path in course.lessons_folder().glob("*.ipynb"))


def execute(notebook, folder):
    course.install(folder)
    return NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_cleanly_and_is_stored_without_outputs(name, tmp_path):
    notebook = nbformat.read(course.lessons_folder() / name, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    for cell in execute(notebook, tmp_path).cells:
        outputs = cell.get("outputs", [])
        assert "widget-view" not in str([list(output.get("data", ())) for output in outputs])
        assert not [output for output in outputs if output.get("name") == "stderr"]
        assert any(o.output_type == "error" for o in outputs) == ("raises-exception" in cell.metadata.get("tags", []))
    assert len(nbformat.writes(notebook).encode()) < 3_000_000


def test_magics_draw_keep_and_explain(tmp_path):
    cells = [
        "import compilerlab as cl",
        "%%llvm module\ndefine void @f() {\n  ret void\n}",
        "cl.step(module)",
        "%%ir\nfunc @f() {\n  retian null\n}",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.cells[-1].metadata.tags = ["raises-exception"]
    drawn, player, failure = (cell.outputs[0] for cell in execute(notebook, tmp_path).cells[1:])
    assert "data:image/svg+xml" in drawn.data["text/html"]
    assert "data:image/svg+xml" in player.data["text/html"], "a reader with no kernel sees no picture"
    assert failure.traceback[0].startswith("<cell>:3:3: error: expected an instruction")


def test_a_lab_runs_as_handed_out(tmp_path):
    course.install(tmp_path)
    lab = execute(nbformat.read(tmp_path / "lab-04.ipynb", as_version=4), tmp_path)
    results = [output.data["text/plain"] for cell in lab.cells for output in cell.get("outputs", [])]
    assert sum(text.startswith("✗ 0 of") for text in results) == 3


def test_every_link_in_the_course_leads_somewhere(tmp_path):
    course.install(tmp_path)
    links = {
        link
        for path in tmp_path.glob("*.ipynb")
        for link in re.findall(r"\(([\w-]+\.ipynb)\)", path.read_text(encoding="utf-8"))
    }
    assert links == {path.name for path in tmp_path.glob("*.ipynb")}


def test_binder_has_the_lock_files_versions():
    locked = {(p["name"], p["version"]) for p in tomllib.loads((ROOT / "uv.lock").read_text())["package"]}
    listed = re.findall(r"^([\w-]+)==(\S+)", (ROOT / "binder" / "requirements.txt").read_text(), re.MULTILINE)
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert set(listed) <= locked, "run the command at the top of binder/requirements.txt"
    assert {re.match(r"[\w-]+", line)[0] for line in needed} <= dict(listed).keys()
