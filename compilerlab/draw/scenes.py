"""Draws the moment that a playback is at, writing out again only the blocks that have changed."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from compilerlab.draw.annotations import Colours
from compilerlab.draw.cfg import SHEET_BLOCKS, Focus, box_of, cfg
from compilerlab.draw.diagram import Box, Diagram, Room, label_room
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.journal import Edit, Placed
from compilerlab.tracing import Mark
from compilerlab.workbench.playback import Playback, table_marks

_LONGEST_PATH = 300
_MOST_MEASURED_BLOCKS = 6 * SHEET_BLOCKS
_MOST_MEASURED_ROWS = 20_000


class Shot(NamedTuple):
    """A function to show, and what to point out in it."""

    function: Function
    marks: list[Mark]
    focus: Focus
    title: str = ""


class Scene:
    def __init__(self, playback: Playback) -> None:
        self.playback, self.journal = playback, playback.trace.journal
        # In a function that is being written from nothing, all is new, and saying so would only be noise.
        births = playback.history.births
        self._added = births if any(i not in births for i in playback.trace.function.instructions()) else {}
        self._position = self.journal.position  # That of what is written and drawn.
        self._written: dict[Block, Box] = {}
        self._colours: Colours = {}
        self._drawn: dict[Function, list[Diagram]] = {}
        # Boxes get the room that they will need from the start, so that the picture does not jump at each step.
        self._labels = self._room_for_labels()
        self._room = self._room_at_both_ends()

    def shots(self) -> list[Shot]:
        """What this step shows. The marks of its table's rows are not included."""
        if self.playback.trace.other:
            return list(self._both_versions(self.playback.trace.other))
        focus = self.playback.focus()
        block = focus.block if isinstance(focus, Instruction) else focus
        return [Shot(block.function if block else self.playback.trace.function, self.playback.step_marks(), focus)]

    def diagram(self, function: Function, focus: Focus) -> Diagram:
        """The sheet of a function that has the focus, as it is at this moment."""
        self._forget_edited()
        drawn = self._drawn.setdefault(function, [])
        wanted = focus or function.blocks.first
        for diagram in drawn:
            if wanted in diagram.keys:
                return diagram
        diagram = cfg(
            function,
            focus=focus,
            rows=self.playback.history.rows,
            added=self._added,
            labels=self._labels,
            room=self._room,
            written=self._written,
            colours=self._colours,
        )
        # A focus that has no row, such as a deleted block, leads to a sheet that may have been drawn before.
        if same := [other for other in drawn if other.pieces == diagram.pieces]:
            return same[0]
        drawn.append(diagram)
        return diagram

    @contextmanager
    def at_end(self, is_after: bool) -> Iterator[None]:
        """Wind the function to before the first edit, or to after the last."""
        here = self.journal.position
        self.journal.seek(len(self.journal.edits) if is_after else 0)
        try:
            yield
        finally:
            self.journal.seek(here)

    def _room_for_labels(self) -> dict[Hashable, int]:
        steps, room, rows = self.playback.trace.steps, dict[Hashable, int](), 0
        for step in (*steps[-2:], *steps):
            if step.table:
                table = step.table()
                for key, columns in label_room(table_marks(table)).items():
                    room[key] = max(columns, room.get(key, 0))
                rows += len(table.rows) + 1
            if rows > _MOST_MEASURED_ROWS:  # A label that was not measured may stick out of its box.
                break
        return room

    def _room_at_both_ends(self) -> dict[Block, Room]:
        function, history = self.playback.trace.function, self.playback.history
        is_from_nothing = history.births and not self._added
        room: dict[Block, Room] = {}
        if self.journal.edits and len(function.blocks) <= _MOST_MEASURED_BLOCKS and not is_from_nothing:
            for is_after in (False, True):
                with self.at_end(is_after):
                    for block in function.blocks:
                        box = box_of(block, history.rows(block))
                        room[block] = box._replace(room=room.get(block, (0, 0))).extent(self._labels)
        return room

    def _forget_edited(self) -> None:
        start, end = sorted((self.journal.position, self._position))
        for edit in self.journal.edits[start:end]:
            for block in self._blocks_changed_by(edit):
                self._written.pop(block, None)
            self._drawn.clear()
        self._position = self.journal.position

    def _blocks_changed_by(self, edit: Edit) -> list[Block]:
        """Most edits change the text of one block. A new name or type may show anywhere."""
        if isinstance(edit.item, Instruction):
            if isinstance(edit, Placed):
                return [place.parent for place in (edit.old, edit.new) if place]
            if "name" not in edit.new and "type" not in edit.new:
                return [edit.item.block]
        return list(self._written)

    def _both_versions(self, other: Function) -> Iterator[Shot]:
        """Each version, with the path that it has taken so far."""
        playback, trace = self.playback, self.playback.trace
        recent = [step.at for step in trace.steps[max(0, playback.index - _LONGEST_PATH) : playback.index + 1]]
        for title, top in (("Before", trace.function), ("After", other)):
            function = playback.function_at_work(after=top is other)
            ran = [at for at in recent if isinstance(at, Instruction) and at.block.function.module is top.module]
            here = ran[-1] if ran else None
            marks = [Mark("tracked", at) for at in ran]
            marks += [Mark("tracked", (a.block, b.block)) for a, b in pairwise(ran) if a.is_terminator]
            if here and here is playback.step.at:
                marks.append(Mark("fault" if playback.step is trace.steps[-1] else "current", here))
            yield Shot(function, list(dict.fromkeys(marks)), here, title)


class Comparison:
    """The function at a trace's two ends, with what goes, what comes and what is edited."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.function = scene, scene.playback.trace.function
        before, after = self._texts(is_after=False), self._texts(is_after=True)
        self._removed, self._added = before.keys() - after.keys(), after.keys() - before.keys()
        moved = {edit.item for edit in scene.journal.edits if isinstance(edit, Placed)}
        edited = {row for row in before.keys() & after.keys() if before[row] != after[row] or row in moved}
        self.marks = [Mark("changed", row) for row in before if row in edited]
        # For each block that differs, a place to look at on each side. Rows that went or came matter most.
        self.differences: list[tuple[Focus, Focus]] = []
        seen = set()
        for differing in (self._removed | self._added, edited):
            for row, (block, _) in (*before.items(), *after.items()):
                if row in differing and block not in seen:
                    seen.add(block)
                    left = row if row in before else block
                    right = row if row in after else block
                    self.differences.append((left, right))

    def first_difference(self, is_after: bool) -> Focus:
        before, after = self.differences[0] if self.differences else (None, None)
        return after if is_after else before

    def diagram(self, is_after: bool, focus: Focus) -> Diagram:
        """Call it while the scene is at that end."""
        if is_after:
            return cfg(self.function, focus=focus, added=self._added)
        return cfg(self.function, focus=focus, removed=self._removed)

    def _texts(self, is_after: bool) -> dict[Instruction, tuple[Block, str]]:
        with self.scene.at_end(is_after):
            return {row: (row.block, repr(row)) for row in self.function.instructions()}
