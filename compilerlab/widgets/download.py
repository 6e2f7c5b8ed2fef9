"""A button that downloads a learner's whole folder, for servers such as Binder that forget it."""

import zipfile
from io import BytesIO
from pathlib import Path
from typing import Any

import anywidget

MAX_BYTES = 50 * 2**20


class DownloadButton(anywidget.AnyWidget):
    _esm = (Path(__file__).parent / "download.js").read_text(encoding="utf-8")

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.on_msg(self._send_archive)

    def _send_archive(self, *_: object) -> None:
        """The archive is made at the click, so it has whatever has been saved by then."""
        found = (path for path in sorted(self.folder.rglob("*")) if path.is_file())
        paths = [path for path in found if not any(part[0] == "." for part in path.relative_to(self.folder).parts)]
        if sum(path.stat().st_size for path in paths) > MAX_BYTES:
            self.send(
                {"error": f"The folder is over {MAX_BYTES // 2**20} MB. Download its files from the file browser."}
            )
            return
        with zipfile.ZipFile(archive := BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
            for path in paths:
                bundle.write(path, path.relative_to(self.folder))
        self.send({}, buffers=[archive.getvalue()])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return {**data, "text/html": "<p><i>Run this cell in JupyterLab to get the button.</i></p>"}, metadata
