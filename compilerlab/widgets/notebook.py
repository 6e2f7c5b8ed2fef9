"""What a widget needs to know of the notebook that it is in."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from IPython import get_ipython


class Cell(NamedTuple):
    notebook: str
    id: str  # Or its code, where ids do not last.
    run: str  # Differs each time that the cell is run.


def running_cell() -> Cell | None:
    """JupyterLab says which cell it is running. A program that only executes a notebook, as a grader does, does not."""
    request = getattr(get_ipython(), "parent_header", {})
    cell = request.get("metadata", {}).get("cellId")
    if not cell:
        return None
    notebook = Path(os.environ.get("JPY_SESSION_NAME", ""))
    if _forgets_cell_ids(notebook):
        cell = request["content"].get("code", cell)
    return Cell(notebook.name, cell, request["header"]["msg_id"])


def _forgets_cell_ids(notebook: Path) -> bool:
    """Before format 4.5 a file has no place for them, so JupyterLab makes up new ones each time that it opens it."""
    try:
        return bool(json.loads(notebook.read_bytes())["nbformat_minor"] < 5)
    except (OSError, ValueError, KeyError):  # It may have been renamed since its kernel started.
        return False


def track_name(thing: object, tell: Callable[[str], None]) -> None:
    """Say what the notebook calls something: now, and after each cell, since a cell may give its name to another."""
    if shell := get_ipython():
        if name := _name_of(thing, shell.user_ns):
            tell(name)
        shell.events.register("post_run_cell", lambda _: tell(_name_of(thing, shell.user_ns)))


def _name_of(thing: object, namespace: dict[str, Any]) -> str:
    names = [name for name, value in namespace.items() if value is thing and not name.startswith("_")]
    outputs = [f"Out[{number}]" for number, value in namespace.get("_oh", {}).items() if value is thing]
    return next(iter(names + outputs), "")
