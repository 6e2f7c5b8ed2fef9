"""Keeps a workbench's list of calls in a file, so that running its cell again brings the work back."""

import hashlib
import json
from collections import Counter
from pathlib import Path
from typing import Any

from compilerlab import files
from compilerlab.errors import Error
from compilerlab.widgets.notebook import Cell
from compilerlab.workbench.calls import Call, Workbench

FOLDER = ".compilerlab-clicks"

_shown = Counter[tuple[str, str]]()  # Tells apart workbenches that one run of a cell shows, and that start alike.


class SavedClicks:
    """The file belongs to a cell and to how its workbench starts. Work on another function is another file."""

    def __init__(self, model: Workbench[Any], cell: Cell) -> None:
        self.model, start = model, model.cell()
        _shown[cell.run, start] += 1
        self._stem = _digest(f"{cell.id} {_shown[cell.run, start]} {start}")
        self._path = Path.cwd() / FOLDER / f"{self._stem}-{_digest(cell.notebook)}.json"
        self._saved = model.calls
        # Later cells may make calls too. They are saved with the clicks, so when those cells run again they are done.
        self._from_cells: list[str] = []
        self._done_already: list[str] = []

    def restore(self) -> bool:
        """Returns whether there was anything. A notebook that was renamed or copied takes up its original's work."""
        others = sorted(self._path.parent.glob(f"{self._stem}-*.json"), key=lambda path: path.stat().st_mtime)
        if not others:
            return False
        path = self._path if self._path in others else others[-1]
        try:
            saved = json.loads(path.read_bytes())
            calls, self._done_already = [Call(*call) for call in saved["calls"]], list(saved["from_cells"])
            self.model.replay(calls)
        except (Error, OSError, ValueError, TypeError, KeyError) as error:
            cause = error.message if isinstance(error, Error) else error
            path.replace(aside := path.with_suffix(".failed"))
            raise Error(f"not all of your earlier clicks could be made again ({cause}); they are in {aside}") from None
        finally:
            self._saved = self.model.calls
        return True

    def make_for_a_cell(self, call: Call) -> Any:
        if self._done_already[:1] == [str(call)]:
            self._from_cells.append(self._done_already.pop(0))
            return None
        before = self.model.calls
        result = call.make(self.model)
        if self.model.calls != before:
            self._from_cells.append(str(call))
            self._saved = self.model.calls
        return result

    def save(self) -> None:
        if self.model.calls != self._saved:
            saved = {"calls": self.model.calls, "from_cells": self._from_cells + self._done_already}
            files.make_folder(self._path.parent)
            files.write_whole(self._path, json.dumps(saved, default=str))
            self._saved = self.model.calls


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
