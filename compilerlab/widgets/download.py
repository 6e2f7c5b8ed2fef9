"""A button that downloads a learner's whole folder, for servers such as Binder that forget it."""

import zipfile
from io import BytesIO
from pathlib import Path

from compilerlab.draw.album import Json
from compilerlab.errors import Error
from compilerlab.widgets.controls import Control
from compilerlab.widgets.panel import Drawing, Panel
from compilerlab.widgets.saved_clicks import FOLDER

MAX_BYTES = 50 * 2**20


class DownloadButton(Panel):
    advice = "Run this cell in JupyterLab to use the button."

    def __init__(self, folder: Path) -> None:
        super().__init__(None)
        self.folder = folder
        self.above = [[Control("button", "Download all my work"), Control("note", "Save your notebooks first.")]]

    def draw(self) -> Drawing:
        return Drawing()

    def reply_to(self, request: Json) -> Json:
        """The archive is made at the click, so it has whatever has been saved by then."""
        return {"filename": "compilerlab-work.zip", "buffers": [self._archive()]} if "press" in request else {}

    def _archive(self) -> bytes:
        names = [path.relative_to(self.folder) for path in sorted(self.folder.rglob("*")) if path.is_file()]
        names = [name for name in names if not any(part[0] == "." and part != FOLDER for part in name.parts)]
        if sum((self.folder / name).stat().st_size for name in names) > MAX_BYTES:
            raise Error(f"the folder is over {MAX_BYTES // 2**20} MB; download its files from the file browser")
        with zipfile.ZipFile(archive := BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
            for name in names:
                bundle.write(self.folder / name, name)
        return archive.getvalue()
