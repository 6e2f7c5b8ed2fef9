"""Settings shared by the tests and by the examples in docstrings."""

import os
import shutil

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support", "tests.jupyterlab")

PROGRAMS = {"llvm": ("opt-19", "clang-19"), "browser": ("chromium",), "install": ("uv", "git")}

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.register_profile("long", deadline=None, max_examples=5000, database=None)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the tests that lack LLVM, its corpus or a browser")


def pytest_runtest_setup(item):
    if item.get_closest_marker("swift") and not shutil.which(os.environ.get("SWIFTC", "swiftc")):
        pytest.skip("needs Swift, as `swiftc` or in SWIFTC")  # It takes 3 GB, so not even --no-skips asks for it.
    for marker, programs in PROGRAMS.items():
        missing = [program for program in programs if item.get_closest_marker(marker) and not shutil.which(program)]
        if missing:
            (pytest.fail if item.config.getoption("--no-skips") else pytest.skip)(f"needs {' and '.join(missing)}")


@pytest.fixture(autouse=True)
def _docstring_names(request, doctest_namespace):
    if isinstance(request.node, pytest.DoctestItem):
        doctest_namespace["tmp_path"] = request.getfixturevalue("tmp_path")
        request.getfixturevalue("monkeypatch").chdir(request.config.rootpath)
