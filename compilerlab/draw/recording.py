"""Turns a trace into a recording: plain data that plays with no Python. widgets/script/types.d.ts describes it.

A recording has an outline of all the steps, and a page. A page holds a run of steps with everything that they
need: words, pictures, tables, and the answer to a click on any row. It is as long as a budget allows, which for
most traces is to the end. The player asks for other pages while there is a kernel.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple

from compilerlab.draw.album import Album, Json, Pool
from compilerlab.draw.cfg import SHEET_BLOCKS, Focus, find, readable
from compilerlab.draw.diagram import Diagram, Elsewhere, Piece, escape
from compilerlab.draw.graphs import graph_svg
from compilerlab.draw.machines import machine_svg
from compilerlab.draw.pages import cells_html, head_html, prose, section, source_html
from compilerlab.draw.scenes import Comparison, Scene, Shot
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BARE
from compilerlab.ir.values import Value
from compilerlab.tracing import Row, Step, Table
from compilerlab.workbench.playback import Playback


class Budget(NamedTuple):
    characters: int  # As `Album.size` counts them. Compression leaves about a twentieth.
    sheets: int  # A function with more than this is recorded only where the steps are.


FOR_A_CELL = Budget(4_000_000, 6)
FOR_A_FILE = Budget(100_000_000, 100)
FOR_A_REPLY = Budget(50_000, 1)


class Recorder:
    """Instructions, blocks and edges are known by numbers, which stay the same from page to page."""

    def __init__(self, playback: Playback) -> None:
        self.playback, self.scene = playback, Scene(playback)
        self.comparison = Comparison(self.scene) if playback.trace.journal.edits else None
        self._keys = Pool()
        self.subject_numbers = {value: number for number, value in enumerate(playback.subjects.values())}

    def name_of(self, key: Hashable) -> int:
        return self._keys.place_of(key)

    def key_of(self, name: int) -> Any:
        return self._keys.items[name]

    def recording(self, budget: Budget) -> Json:
        playback, steps = self.playback, self.playback.trace.steps
        differences = self.comparison.differences if self.comparison else []
        return {
            "count": len(steps),
            "phases": [(readable(phase), first) for phase, first in playback.phases.items()],
            "subjects": self._subjects(),
            "changes": [index for index in range(len(steps)) if playback.is_change(index)],
            "differences": [[self.name_of(place) for place in pair] for pair in differences],
            "page": self.page(playback.index, budget, playback.selected, with_ends=True),
        }

    def page(self, index: int, budget: Budget, wanted: Focus = None, with_ends: bool = False) -> Json:
        """The steps around one. That step, and the two ends, also get the sheet on which `wanted` is."""
        with self.playback.visiting(index):
            writer = _PageWriter(self, budget)
            writer.add_step(index, wanted)
            if with_ends and self.comparison:
                writer.add_ends(self.comparison, wanted)
            writer.album.size = 0  # That much is needed whatever it takes. The budget is for the steps around it.
            last = len(self.playback.trace.steps) - 1
            # Readers mostly go forwards, but the way back gets its share.
            writer.add_steps(range(index + 1, last + 1), share=0.7)
            writer.add_steps(range(index - 1, -1, -1), share=1)
            writer.add_steps(range(max(writer.frames) + 1, last + 1), share=1)
            return writer.as_json()

    def find(self, index: int, text: str) -> list[int]:
        """The names of the rows that have some text in them, at a step."""
        with self.playback.visiting(index):
            shown = [shot.function for shot in self.scene.shots()]
            return [self.name_of(key) for f in shown for key in find(f, text, self.playback.history.rows)]

    def _subjects(self) -> list[Json]:
        """For each value that can be followed: the steps about it, and where they take place."""
        subjects: list[Json] = [{"name": name, "steps": [], "places": []} for name in self.playback.subjects]
        for index, step in enumerate(self.playback.trace.steps):
            if step.about in self.subject_numbers:
                subject = subjects[self.subject_numbers[step.about]]
                subject["steps"].append(index)
                place = step.at[1] if isinstance(step.at, tuple) else step.at
                subject["places"].append(self.name_of(place) if place else None)
        return subjects


class _PageWriter:
    def __init__(self, recorder: Recorder, budget: Budget) -> None:
        self.recorder, self.budget = recorder, budget
        self.playback, self.scene = recorder.playback, recorder.scene
        self.album = Album(recorder.name_of, self._describe)
        self.frames: dict[int, Json] = {}
        self.ends: list[Json] = []
        self._atlases, self._rows = Pool(), Pool()
        self._answers: dict[int, Json] = {}

    def as_json(self) -> Json:
        lists = {"atlases": self._atlases.items, "rows": self._rows.items, "answers": self._answers}
        return {"frames": self.frames, "ends": self.ends, **lists, **self.album.as_json()}

    def add_steps(self, indices: range, share: float) -> None:
        for index in indices:
            if self.album.size > share * self.budget.characters:
                return
            self.add_step(index)

    def add_step(self, index: int, wanted: Focus = None) -> None:
        self.playback.go_to(index)
        step = self.playback.step
        frame = {
            "phase": self.album.text(readable(step.phase)),
            "words": self.album.text(prose(step.text)),
            "panes": [self._pane_of_step(shot, wanted) for shot in self.scene.shots()],
            "above": [self.album.text(html) for html in _sections_above_table(step, self.playback.trace.function)],
            "table": self._table(step.table(), step.about or step.at) if step.table else None,
            "below": [self.album.text(html) for html in _sections_below_table(step)],
        }
        self.frames[index] = frame
        self.album.size += 200
        if isinstance(wanted, Instruction):
            self._add_answer(wanted)

    def add_ends(self, comparison: Comparison, wanted: Focus) -> None:
        for is_after, title in ((False, "Before"), (True, "After")):
            with self.scene.at_end(is_after):
                shot = Shot(comparison.function, comparison.marks, comparison.first_difference(is_after), title)
                draw = partial(comparison.diagram, is_after)
                atlas = self._atlases.place_of(title, partial(self._cover, shot.function, draw))
                self.ends.append(self._pane(shot, atlas, draw, wanted))

    def _pane_of_step(self, shot: Shot, wanted: Focus) -> Json:
        draw, moment = partial(self.scene.diagram, shot.function), (shot.function, self.scene.journal.position)
        atlas = self._atlases.place_of(moment, partial(self._cover, shot.function, draw))
        return self._pane(shot, atlas, draw, wanted)

    def _cover(self, function: Function, draw: Callable[[Focus], Diagram]) -> Json:
        """An atlas: the pictures of a function at one moment."""
        self.album.size += 2 * len(function.blocks)  # Drawing a sheet takes time for all of them.
        if len(function.blocks) <= self.budget.sheets * SHEET_BLOCKS:
            sheets = _follow_links(draw, self.budget.sheets)
            if sheets:
                return {"pictures": [self.album.picture(sheet) for sheet in sheets], "isWhole": True}
        return {"pictures": [], "isWhole": False}

    def _pane(self, shot: Shot, atlas: int, draw: Callable[[Focus], Diagram], wanted: Focus) -> Json:
        sheets = self._atlases.items[atlas]
        if not sheets["isWhole"]:
            for place in (shot.focus, wanted) if wanted else (shot.focus,):
                if (picture := self.album.picture(draw(place))) not in sheets["pictures"]:
                    sheets["pictures"].append(picture)
        focus = self.recorder.name_of(shot.focus) if shot.focus else None
        return {"title": shot.title, "atlas": atlas, "marks": self.album.marks(shot.marks), "focus": focus}

    def _table(self, table: Table, lit: object) -> Json:
        rows = [self._rows.place_of(row, partial(self._row, row)) for row in table.rows]
        self.album.size += 10 * len(rows)
        about = [place for place, row in zip(rows, table.rows, strict=True) if row.subject is lit]
        lit_row = about[0] if len(about) == 1 else None
        return {"head": self.album.text(head_html(table)), "rows": rows, "lit": lit_row}

    def _row(self, row: Row) -> Json:
        """Following a value hides the rows about other values, whether or not those can be followed."""
        subject = self.recorder.subject_numbers.get(row.subject, -1) if isinstance(row.subject, Value) else None
        return {"subject": subject, "cells": self.album.text(cells_html(row)), "marks": self.album.marks(row.marks)}

    def _describe(self, piece: Piece) -> Json:
        """For each row of a block: its text, and the arguments by which `why` finds it."""
        block = piece.keys[0]
        if not isinstance(block, Block):
            return {}
        other = self.playback.trace.other
        is_after = other is not None and block.function.module is other.module
        named = _names_for_why(block, self.playback.history.rows(block), is_after)
        rows = [key for key in piece.keys if isinstance(key, Instruction)]
        for row in rows:
            self._add_answer(row)
        return {"questions": {self.recorder.name_of(row): [*map(self.album.text, named[row])] for row in rows}}

    def _add_answer(self, instruction: Instruction) -> None:
        name = self.recorder.name_of(instruction)
        if name in self._answers:
            return
        verdicts, paragraphs = self.playback.answer(instruction), []
        for verdict in verdicts:
            link = f' <button data-command="{verdict.link}">Go to step {verdict.link}</button>'
            fate = escape(verdict.fate.capitalize())
            paragraphs.append(f"<p><b>{fate}.</b> {prose(verdict.reason)}{link if verdict.link >= 0 else ''}</p>")
        self._answers[name] = {
            "fate": verdicts[-1].fate,
            "text": self.album.text(BARE.instruction(instruction)),
            "words": self.album.text("".join(paragraphs)),
            "marks": self.album.marks(self.playback.answer_marks(instruction)),
        }


def _follow_links(draw: Callable[[Any], Diagram], most: int) -> list[Diagram]:
    """All the sheets of a function, or none if they are too many."""
    sheets = [draw(None)]
    for sheet in sheets:
        for key in [key for piece in sheet.pieces for key in piece.keys if isinstance(key, Elsewhere)]:
            if not any(key.key in other.keys for other in sheets):
                if len(sheets) == most:
                    return []
                sheets.append(draw(key.key))
    return sheets


def _names_for_why(block: Block, rows: Iterable[Instruction], is_after: bool) -> dict[Instruction, tuple[str, str]]:
    texts = {row: BARE.instruction(row) for row in rows}
    totals, seen, named = Counter(texts.values()), Counter[str](), {}
    for row, text in texts.items():
        seen[text] += 1
        arguments = [repr(text), repr(block.name)]
        if totals[text] > 1:
            arguments.append(str(seen[text]))
        if is_after:
            arguments.append("after=True")
        named[row] = text, ", ".join(arguments)
    return named


def _sections_above_table(step: Step, function: Function) -> list[str]:
    sections = []
    at = step.at[1] if isinstance(step.at, tuple) else step.at
    place = step.source or (at or function).location
    if step.source and step.source.source.is_mini:
        sections.append(section("Source", source_html(step.source)))
    elif place and place.source.is_compiled:
        sections.append(section(f"Source: {PurePath(place.source.name).name}", source_html(place)))
    if step.graph:
        graph = step.graph()
        sections.append(section(graph.title, graph_svg(graph) if graph.nodes else "<p><i>empty</i></p>"))
    return sections


def _sections_below_table(step: Step) -> list[str]:
    if not step.move:
        return []
    machine, state = step.move.machine, step.move.state
    meaning = f"<p><b>{escape(state)}</b>: {prose(machine.states[state])}</p>"
    return [section(machine.name, meaning + machine_svg(step.move))]
