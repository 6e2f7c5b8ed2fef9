"""What a widget needs to know of the notebook that it is in."""

import os
from collections.abc import Callable
from pathlib import PurePath
from typing import Any, NamedTuple

from IPython import get_ipython


class Cell(NamedTuple):
    notebook: str
    id: str
    run: str  # Differs each time that the cell is run.


def running_cell() -> Cell | None:
    """JupyterLab says which cell it is running. A program that only executes a notebook, as a grader does, does not."""
    request = getattr(get_ipython(), "parent_header", {})
    if cell := request.get("metadata", {}).get("cellId"):
        return Cell(PurePath(os.environ.get("JPY_SESSION_NAME", "")).name, cell, request["header"]["msg_id"])
    return None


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
