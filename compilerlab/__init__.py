"""Watch, change and check how production compilers manage object lifetimes."""

import sys
from typing import Any

from compilerlab.api import (
    arc_workbench,
    cfg_workbench,
    chart,
    chart_bars,
    chart_counts,
    chart_lines,
    check,
    cleanup_workbench,
    clone_workbench,
    compile,
    download_button,
    exercise,
    load,
    optimize,
    parse,
    parse_llvm,
    pipeline,
    run,
    save,
    step,
    trace,
    trace_lowering,
    why,
)
from compilerlab.errors import Error

__all__ = [
    "Error",
    "arc_workbench",
    "cfg_workbench",
    "chart",
    "chart_bars",
    "chart_counts",
    "chart_lines",
    "check",
    "cleanup_workbench",
    "clone_workbench",
    "compile",
    "download_button",
    "exercise",
    "load",
    "optimize",
    "parse",
    "parse_llvm",
    "pipeline",
    "run",
    "save",
    "step",
    "trace",
    "trace_lowering",
    "why",
]


def load_ipython_extension(shell: Any) -> None:
    """Add the diagrams and the magics. Importing compilerlab in a notebook does this by itself."""
    from compilerlab.magics import register

    register(shell)


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)
