import pytest

from tests.jupyterlab import browsing, serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("jupyter")) as server:
        yield server


@pytest.fixture(scope="module")
def lab_of_this_file(server):
    with browsing(server) as lab:
        yield lab


@pytest.fixture
def lab(lab_of_this_file):
    yield lab_of_this_file
    errors, lab_of_this_file.errors = lab_of_this_file.errors, []
    assert errors == []
