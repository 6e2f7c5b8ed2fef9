"""What the download button puts in its zip."""

import io
import zipfile
from base64 import b64decode

from compilerlab.widgets import download
from tests.support import error_of


def test_it_leaves_out_what_is_hidden_and_refuses_a_large_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "MAX_BYTES", 10)
    for name in ("lab.ipynb", ".netrc", ".venv/big", "mine/__pycache__/a.pyc", "mine/a.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("12345")
    archive = zipfile.ZipFile(io.BytesIO(b64decode(download.encoded_archive(tmp_path))))
    assert archive.namelist() == ["lab.ipynb", "mine/a.py"]
    (tmp_path / "more").write_text("6")
    assert "download its files from the file browser" in error_of(download.encoded_archive, tmp_path)
