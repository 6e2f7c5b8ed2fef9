"""Installs compilerlab as a user would, outside the checkout, and opens the course from there."""

import shutil
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

from compilerlab import course
from tests.jupyterlab import browsing, serving, use_the_start_page
from tests.support import ROOT

pytestmark = [pytest.mark.browser, pytest.mark.install]


def run(*command, folder):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def wheel(folder):
    run("uv", "build", "--quiet", "--out-dir", folder, ROOT, folder=folder)  # By way of the source archive.
    return next(folder.glob("*.whl"))


def git_url(folder):
    """Of a repository that holds the working tree, so that what is tested need not be committed yet."""
    (repository := folder / "repository").mkdir()
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-q"], ["--work-tree", ROOT, "add", "--all"], ["commit", "-qm", "All of it"]):
        run(*git, *arguments, folder=repository)
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_gives_the_whole_course(package, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    run("uv", "venv", "--quiet", "--python", sys.executable, "clean", folder=tmp_path)
    run("uv", "pip", "install", "--quiet", "--python", "clean", package(tmp_path), folder=tmp_path)
    program = shutil.which("compilerlab", path=tmp_path / "clean" / ("Scripts" if sys.platform == "win32" else "bin"))
    with serving(tmp_path, [program]) as server, browsing(server) as lab:
        expected = course.course_files()
        assert {name: (lab.folder / name).read_bytes() for name in expected} == expected
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(f"{lab.url}/api/contents")
        lab.open()
        use_the_start_page(lab)
        lab.open(lab.write("print(cl.__file__, cl.exercise('dominators').check(lambda graph: {}))"))
        lab.page.locator(".jp-OutputArea-output", has_text=str(tmp_path / "clean")).filter(has_text="0 of").wait_for()
