"""Draws the moment that a playback is at, laying the function out again only when it has changed."""

from collections.abc import Iterator
from itertools import pairwise

from compilerlab.draw.cfg import WINDOW_BLOCKS, box_of, cfg
from compilerlab.draw.diagram import Box, Diagram, Room
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.journal import Placed
from compilerlab.tracing import Mark
from compilerlab.workbench.playback import Playback

LABEL_ROOM = 120
_LONGEST_PATH = 1000


class Scene:
    def __init__(self, playback: Playback) -> None:
        self.playback = playback
        # In a function that is being written from nothing, all is new, and saying so would only be noise.
        births = playback.history.births
        self._added = births if any(i not in births for i in playback.trace.function.instructions()) else {}
        self._halves: dict[Function, Diagram] = {}
        self._drawn: tuple[Function, int] | None = None
        self._written: dict[Block, Box] = {}
        self._room = self._room_at_both_ends() if playback.trace.journal.edits else {}

    def _room_at_both_ends(self) -> dict[Block, Room]:
        """Boxes get the room that they will need from the start, so that the picture does not jump at each edit."""
        function, journal = self.playback.trace.function, self.playback.trace.journal
        room: dict[Block, Room] = {}
        here = journal.position
        if len(function.blocks) <= WINDOW_BLOCKS and (self._added or not self.playback.history.births):
            for position in (0, len(journal.edits)):
                journal.seek(position)
                for block in function.blocks:
                    box = box_of(block, self.playback.history.rows(block))
                    room[block] = box._replace(room=room.get(block, (0, 0))).extent()
            journal.seek(here)
        return room

    def diagram(self) -> Diagram:
        playback, focus = self.playback, self.playback.focus()
        block = focus.block if isinstance(focus, Instruction) else focus
        function = block.function if block else playback.trace.function
        moment = function, playback.trace.journal.position
        if moment != self._drawn or (focus and focus.placed and focus not in self._diagram.areas):
            self._forget_edited()
            self._diagram: Diagram = cfg(
                function,
                rows=playback.history.rows,
                added=self._added,
                focus=focus,
                margin=LABEL_ROOM,
                room=self._room,
                written=self._written,
            )
            self._drawn = moment
        return self._diagram

    def _forget_edited(self) -> None:
        """Most edits change the text of one block. A new name or type may show anywhere."""
        journal = self.playback.trace.journal
        start, end = sorted((journal.position, self._drawn[1] if self._drawn else journal.position))
        for edit in journal.edits[start:end]:
            if isinstance(edit.item, Instruction) and isinstance(edit, Placed):
                blocks = [place.parent for place in (edit.old, edit.new) if place]
            elif isinstance(edit.item, Instruction) and not {"name", "type"}.intersection(edit.new or ()):
                blocks = [edit.item.block]
            else:
                blocks = list(self._written)
            for block in blocks:
                self._written.pop(block, None)

    def marks(self) -> str:
        return self.diagram().marks(self.playback.marks())

    def halves(self) -> Iterator[tuple[Diagram, str, Instruction | None]]:
        """For a trace of two versions: each one's diagram, the marks of its path so far, and where it has got to."""
        playback, trace = self.playback, self.playback.trace
        recent = [step.at for step in trace.steps[max(0, playback.index - _LONGEST_PATH) : playback.index + 1]]
        for top in filter(None, (trace.function, trace.other)):
            ran = [at for at in recent if isinstance(at, Instruction) and at.block.function.module is top.module]
            here = ran[-1] if ran else None
            function = here.block.function if here else top
            if function not in self._halves or (here and here not in self._halves[function].areas):
                self._halves[function] = cfg(function, focus=here)
            marks = [Mark("tracked", at) for at in ran]
            marks += [Mark("tracked", (a.block, b.block)) for a, b in pairwise(ran) if a.is_terminator]
            if here and here is playback.step.at:
                marks.append(Mark("fault" if playback.step is trace.steps[-1] else "current", here))
            yield self._halves[function], self._halves[function].marks(marks), here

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
