"""The plain models behind the widgets. Each of a widget's buttons is one call on its model."""

from compilerlab.workbench.cleanups import CleanupBench
from compilerlab.workbench.playback import Playback

__all__ = ["CleanupBench", "Playback"]
