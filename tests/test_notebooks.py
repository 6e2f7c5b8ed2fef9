import nbformat
import pytest
from nbclient import NotebookClient

from compilerlab import course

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
        assert not [output for output in outputs if output.get("name") == "stderr"]
        assert any(o.output_type == "error" for o in outputs) == ("raises-exception" in cell.metadata.get("tags", []))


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
