import pytest

from tests.jupyterlab import browsing, serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("jupyter")) as server:
        yield server


@pytest.fixture
def lab(server):
    with browsing(server) as lab:
        yield lab
