"""The plain models behind the widgets. Each of a widget's buttons is one call on its model."""

from compilerlab.workbench.arc import ArcBench
from compilerlab.workbench.cfg import CfgBench
from compilerlab.workbench.cleanups import CleanupBench
from compilerlab.workbench.clones import CloneBench
from compilerlab.workbench.pipeline import Pipeline
from compilerlab.workbench.playback import Playback

__all__ = ["ArcBench", "CfgBench", "CleanupBench", "CloneBench", "Pipeline", "Playback"]
