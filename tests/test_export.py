import re

import nbformat
import pytest
from playwright.sync_api import expect

from compilerlab import course
from compilerlab.export import export
from compilerlab.grading.syllabus import START_PAGE, Lesson, Syllabus
from tests.jupyterlab import offline_page
from tests.support import error_of


@pytest.mark.browser
def test_the_export_is_a_site_whose_players_step_offline(tmp_path, capfd):
    (lessons := tmp_path / "lessons").mkdir()
    start = nbformat.read(course.lessons_folder() / "00-start-here.ipynb", as_version=4)
    start.cells.append(nbformat.v4.new_code_cell("%%mini\nclass C { deinit { } }"))
    links = "[near](01.ipynb#part) [a lab](lab-04.ipynb) [far](https://example.org/x.ipynb)"
    start.cells.append(nbformat.v4.new_markdown_cell(links))
    nbformat.write(start, lessons / "00-start-here.ipynb")
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("# A <b>")]), lessons / "01.ipynb")
    export(tmp_path / "site", Syllabus("", [Lesson(lessons / "01.ipynb")], {START_PAGE: lessons / START_PAGE}))
    page = (tmp_path / "site" / "00-start-here.html").read_text(encoding="utf-8")
    assert "data:image/svg+xml" in page and '<a href="01.html#part">near</a> a lab <a' in page
    assert '<span class="k">deinit</span>' in page and ".highlight .k {" in page
    assert re.findall(r'[^"]*\.ipynb', page) == ["https://example.org/x.ipynb"]
    progress = capfd.readouterr().err
    assert "2/2" in progress and "WARNING" not in progress
    with offline_page() as browser:
        browser.goto((tmp_path / "site" / "index.html").as_uri())
        browser.get_by_role("link", name="A <b>").click()
        browser.get_by_role("link", name="←").first.click()
        browser.get_by_role("button", name="Next").click()
        expect(browser.locator(".cl-caption").first).to_contain_text("Step 1 of")
        expect(browser.get_by_role("button", name="Download all my work")).to_be_disabled()


def test_a_lesson_that_fails_is_named(tmp_path):
    codes = ["import ipywidgets\nwith ipywidgets.Output():\n    print(1)", "1 / 0"]
    cells = [nbformat.v4.new_markdown_cell("# Sums"), *map(nbformat.v4.new_code_cell, codes)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "01.ipynb")
    syllabus = Syllabus("", [Lesson(tmp_path / "01.ipynb")], {})
    assert "a cell of “Sums” fails with ZeroDivisionError" in error_of(export, tmp_path / "site", syllabus)
