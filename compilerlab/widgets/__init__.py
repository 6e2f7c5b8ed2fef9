"""The player and the workbenches. They hold no compiler logic: that is in `compilerlab.workbench`."""

from compilerlab.widgets.cleanups import CleanupWorkbench
from compilerlab.widgets.player import Player

__all__ = ["CleanupWorkbench", "Player"]
