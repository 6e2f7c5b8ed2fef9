"""Imported once, by the server that forks a worker for each notebook, so that no worker has to do any of this."""

import contextlib
import importlib
import os
import pkgutil
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

from compilerlab.grading import isolation, worker

_OURS = ("checker", "llvm", "magics", "passes", "runtime", "widgets", "cli")
_IPYTHONS = ("application", "completer", "completerlib", "logger", "magics", "oinspect")


def _import_all(name: str) -> None:
    for module in pkgutil.walk_packages(getattr(importlib.import_module(name), "__path__", []), f"{name}."):
        importlib.import_module(module.name)


for _name in _OURS:
    _import_all(f"compilerlab.{_name}")
for _name in _IPYTHONS:
    importlib.import_module(f"IPython.core.{_name}")
# These build their tables at first use: Mini's parser, and Python's tokenizer.
importlib.import_module("compilerlab").compile("func main() { }")
TransformerManager().transform_cell("print(1)")
for _path in filter(None, os.environ.pop(isolation.EXERCISES_VARIABLE, "").split(os.pathsep)):
    with contextlib.suppress(Exception):  # A worker will meet it again, and report it.
        worker.prepare(Path(_path))
