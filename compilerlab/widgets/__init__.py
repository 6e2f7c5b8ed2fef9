"""The player and the workbenches. They hold no compiler logic: that is in `compilerlab.workbench`."""

from compilerlab.widgets.arc import ArcWorkbench
from compilerlab.widgets.cfg import CfgWorkbench
from compilerlab.widgets.cleanups import CleanupWorkbench
from compilerlab.widgets.clones import CloneWorkbench
from compilerlab.widgets.pipeline import PipelineView
from compilerlab.widgets.player import Player

__all__ = ["ArcWorkbench", "CfgWorkbench", "CleanupWorkbench", "CloneWorkbench", "PipelineView", "Player"]
