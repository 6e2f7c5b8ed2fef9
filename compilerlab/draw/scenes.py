"""Draws the moment that a playback is at, laying the function out again only when it has changed."""

from compilerlab.draw.cfg import cfg
from compilerlab.draw.diagram import Diagram
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.workbench.playback import Playback

LABEL_ROOM = 120


class Scene:
    def __init__(self, playback: Playback) -> None:
        self.playback = playback
        # In a function that is being written from nothing, all is new, and saying so would only be noise.
        births = playback.history.births
        self._added = births if any(i not in births for i in playback.trace.function.instructions()) else {}
        self._drawn: tuple[Function, int] | None = None

    def diagram(self) -> Diagram:
        playback, focus = self.playback, self.playback.focus()
        block = focus.block if isinstance(focus, Instruction) else focus
        function = block.function if block else playback.trace.function
        moment = function, playback.trace.journal.position
        if moment != self._drawn or (focus and focus.placed and focus not in self._diagram.areas):
            self._diagram: Diagram = cfg(
                function, rows=playback.history.rows, added=self._added, focus=focus, margin=LABEL_ROOM
            )
            self._drawn = moment
        return self._diagram

    def marks(self) -> str:
        return self.diagram().marks(self.playback.marks())

    def before_and_after(self) -> tuple[Diagram, Diagram]:
        """The function at the trace's two ends, with what goes and what comes marked."""
        playback = self.playback
        function, journal, focus = playback.trace.function, playback.trace.journal, playback.focus()
        here = journal.position
        journal.seek(0)
        originals = set(function.instructions())
        journal.seek(len(journal.edits))
        gone = {instruction for instruction in originals if not instruction.placed}
        after = cfg(function, added=playback.history.births, focus=focus)
        journal.seek(0)
        before = cfg(function, removed=gone, focus=focus)
        journal.seek(here)
        return before, after
