"""A button that downloads a learner's whole folder, for servers such as Binder that forget it.

script/download.js is the other end. It has JupyterLab save first, and borrows a kernel if this one has gone.
"""

import os
import zipfile
from base64 import b64encode
from io import BytesIO
from pathlib import Path

from compilerlab.draw.album import Json
from compilerlab.errors import Error
from compilerlab.widgets.saved_clicks import FOLDER
from compilerlab.widgets.view import ModelView

MAX_BYTES = 50 * 2**20
_ADVICE = "Run this cell in JupyterLab to use the button."


class DownloadButton(ModelView):
    def __init__(self, folder: Path) -> None:
        super().__init__(None)
        self.folder = folder

    def news(self) -> Json:
        return {"downloadAdvice": _ADVICE}

    def reply_to(self, request: Json) -> Json:
        return {"archive": encoded_archive(self.folder)}

    def still_html(self) -> str:
        return f"<p><i>{_ADVICE}</i></p>"


def encoded_archive(folder: Path) -> str:
    """The folder as it is now, as a zip in base 64."""
    with zipfile.ZipFile(archive := BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        for path in _work_in(folder):
            bundle.write(path, path.relative_to(folder))
    return b64encode(archive.getvalue()).decode()


def _work_in(folder: Path) -> list[Path]:
    """Of what is hidden, only the workbenches' clicks are the learner's own."""
    found, size = [], 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name == FOLDER or not name.startswith((".", "__pycache__"))]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            if path.is_file():
                found.append(path)
                size += path.stat().st_size
        if size > MAX_BYTES:
            raise Error(f"the folder is over {MAX_BYTES // 2**20} MB; download its files from the file browser")
    return sorted(found)
