import pytest

import compilerlab as cl
from compilerlab.widgets import bench as benches
from compilerlab.widgets.notebook import Cell
from compilerlab.widgets.saved_clicks import FOLDER
from tests.support import function
from tests.widgets.hands import Hands


@pytest.fixture
def run_cell(tmp_path, monkeypatch):
    """Shows a workbench as a run of a cell would."""
    monkeypatch.chdir(tmp_path)
    runs = iter(range(100))

    def run(bench, cell="cell-1", notebook="lesson.ipynb"):
        monkeypatch.setattr(benches, "running_cell", lambda: Cell(notebook, cell, f"{tmp_path} {next(runs)}"))
        bench._repr_mimebundle_()
        return Hands(bench)

    return run


def test_half_built_work_comes_back_with_its_history(run_cell):
    hands = run_cell(first := cl.cfg_workbench())
    hands.enter("a name", "loop")
    hands.choose("IR text", first.text + "not yet")
    hands = run_cell(second := cl.cfg_workbench())
    assert second.text == first.text and "made again" in hands.frame["caption"]
    hands.press("Undo", "Undo")
    run_cell(third := cl.cfg_workbench())
    assert third.text == cl.cfg_workbench().text


def test_the_strategy_comes_back_too(run_cell):
    hands = run_cell(cl.cleanup_workbench())
    hands.press("Push")
    hands.choose("Strategy", "shared")
    run_cell(again := cl.cleanup_workbench())
    assert (again.cleanups, len(again.table().rows)) == ("shared", 1)


def test_work_belongs_to_its_cell_and_its_function(run_cell):
    run_cell(cl.cfg_workbench()).enter("a name", "loop")
    assert run_cell(cl.cfg_workbench(), cell="cell-2").widget.calls == []
    assert run_cell(cl.cfg_workbench(function("ret"))).widget.calls == []


def test_a_copy_of_a_notebook_takes_up_the_work_and_then_goes_its_own_way(run_cell):
    run_cell(cl.cleanup_workbench()).press("Push")
    run_cell(cl.cleanup_workbench(), notebook="copy.ipynb").press("Push")
    sizes = [len(run_cell(cl.cleanup_workbench(), notebook=n).widget.state) for n in ("lesson.ipynb", "copy.ipynb")]
    assert sizes == [1, 2]


def test_a_call_in_a_later_cell_is_not_made_twice(run_cell):
    for is_first_time in (True, False, False):
        bench = cl.cfg_workbench()
        bench.add_block("before")
        hands = run_cell(bench)
        bench.add_block("after")
        if is_first_time:
            hands.enter("a name", "clicked")
        assert [block.name for block in bench.function.blocks] == ["entry", "before", "after", "clicked"]


def test_code_alone_saves_nothing(run_cell, tmp_path):
    hands = run_cell(bench := cl.cleanup_workbench())
    bench.push()
    hands.send(hello=True)
    assert not (tmp_path / FOLDER).exists()


@pytest.mark.parametrize("text", ["{", "[]", '{"calls": [["__init__", [], {}]], "from_cells": []}'])
def test_a_damaged_file_is_reported_and_kept(run_cell, tmp_path, text):
    run_cell(cl.cleanup_workbench()).press("Push")
    next((tmp_path / FOLDER).iterdir()).write_text(text)
    assert "not all of your earlier clicks could be made again" in run_cell(cl.cleanup_workbench()).alert
    assert next((tmp_path / FOLDER).glob("*.failed")).read_text() == text


def test_a_folder_that_cannot_be_written_is_reported(run_cell, tmp_path):
    hands = run_cell(bench := cl.cleanup_workbench())
    (tmp_path / FOLDER).write_text("in the way")
    hands.press("Push")
    assert "cannot make the folder" in hands.alert and len(bench.state) == 1
