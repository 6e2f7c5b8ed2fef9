"""The download button, pressed by someone who has not saved."""

import io
import json
import zipfile
from base64 import b64decode

import pytest
from playwright.sync_api import expect

from compilerlab.widgets import download
from tests.support import error_of

TYPE = "text => window.jupyterapp.shell.currentWidget.model.cells.get(1).sharedModel.setSource(text)"
KERNELS = "async () => (await (await fetch('/api/kernels')).json()).length"


def open_button(lab):
    """In a folder below the server's own, beside a workbench's clicks."""
    folder = lab.folder / (name := lab.write("answer = ...", "cl.download_button()")).removesuffix(".ipynb") / "wéek: 1"
    (folder / ".compilerlab-clicks").mkdir(parents=True)
    (folder / ".compilerlab-clicks" / "a.json").write_text("{}")
    path = (lab.folder / name).rename(folder / "lab.ipynb")
    lab.open(path.relative_to(lab.folder).as_posix())
    return path


def press(lab):
    """The answer in the zip."""
    with lab.page.expect_download() as downloaded:
        lab.page.get_by_role("button", name="Download all my work").click()
    with zipfile.ZipFile(downloaded.value.path()) as archive:
        assert archive.namelist() == [".compilerlab-clicks/a.json", "lab.ipynb"]
        return "".join(json.loads(archive.read("lab.ipynb"))["cells"][1]["source"])


@pytest.mark.browser
def test_it_saves_first_and_outlives_its_kernel(lab):
    name = open_button(lab).relative_to(lab.folder).as_posix()
    for number, befall in enumerate([lambda: None, lab.restart, lambda: lab.come_back(name)]):
        befall()
        kernels = lab.page.evaluate(KERNELS)
        lab.page.evaluate(TYPE, f"answer = {number}")
        assert press(lab) == f"answer = {number}"
        expect(lab.page.locator(".cl-notice")).to_contain_text("was saved")
        assert lab.page.evaluate(KERNELS) <= kernels
    lab.screenshot(lab.page, "download")


@pytest.mark.browser
def test_it_names_what_could_not_be_saved(lab):
    path = open_button(lab)
    expect(lab.page.get_by_role("button", name="Download all my work")).to_be_enabled()
    lab.page.evaluate(TYPE, "answer = 1")
    lab.page.wait_for_timeout(1000)  # JupyterLab overlooks a change within half a second of its own.
    path.write_text(path.read_text().replace("...", "'from another window'"))
    assert press(lab) == "answer = 'from another window'"
    expect(lab.page.locator(".cl-notice")).to_contain_text("lacks your latest changes to lab.ipynb")
    lab.screenshot(lab.page, "download-unsaved")
    lab.page.get_by_role("button", name="Overwrite").click()
    assert press(lab) == "answer = 1"


def test_it_leaves_out_what_is_hidden_and_refuses_a_large_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "MAX_BYTES", 10)
    for name in ("lab.ipynb", ".netrc", ".venv/big", "mine/__pycache__/a.pyc", "mine/a.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("12345")
    archive = zipfile.ZipFile(io.BytesIO(b64decode(download.encoded_archive(tmp_path))))
    assert archive.namelist() == ["lab.ipynb", "mine/a.py"]
    (tmp_path / "more").write_text("6")
    assert "download its files from the file browser" in error_of(download.encoded_archive, tmp_path)
