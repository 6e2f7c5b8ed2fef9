"""What a journal can tell about the instructions that are not in the function at this moment."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.journal import Journal, Placed


class Seat(NamedTuple):
    """A place that an instruction has had, or the end of a block."""

    item: Instruction | Block
    number: int  # How many places it had left before it took this one.


class History:
    """Keeps erased instructions in view, where they were, so that a learner can still ask about them."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.births: dict[Instruction, int] = {}
        self.deaths: dict[object, int] = {}  # Of the instructions and blocks that are gone in the end.
        self._departures: dict[Instruction | Block, list[int]] = {}  # The positions of the edits that erase or move it.
        # A seat that is left is filed under the one that followed it. So it stays put if the follower moves too.
        self._vacated: dict[Seat, list[Seat]] = defaultdict(list)
        for position, edit in enumerate(journal.edits):
            if isinstance(edit, Placed) and edit.new is None:
                self.deaths[edit.item] = position
            elif isinstance(edit, Placed):
                self.deaths.pop(edit.item, None)
            if isinstance(edit, Placed) and isinstance(edit.item, Instruction):
                if edit.old is None:
                    self.births.setdefault(edit.item, position)
                else:
                    following = self._seat(edit.old.before or edit.old.parent, position)
                    self._vacated[following].append(self._seat(edit.item, position))
                    self._departures.setdefault(edit.item, []).append(position)

    def rows(self, block: Block) -> Iterator[Instruction]:
        """The block's instructions, and among them those that have been erased from it so far."""
        now = self.journal.position
        for item in (*block.instructions, block):
            yield from self._erased_before(self._seat(item, now))
            if isinstance(item, Instruction):
                yield item

    def _seat(self, item: Instruction | Block, position: int) -> Seat:
        return Seat(item, bisect_left(self._departures.get(item, ()), position))

    def _erased_before(self, seat: Seat) -> list[Instruction]:
        """It works upwards from the seat, with a stack, since a long run of erasures would overflow Python's."""
        erased, pending = [], self._vacated.get(seat, [])[::-1]
        while pending:
            item, number = vacated = pending.pop()
            departures = self._seat(item, self.journal.position).number
            if number < departures:  # Otherwise it has yet to leave.
                if number == departures - 1 and isinstance(item, Instruction) and not item.placed:
                    erased.append(item)
                pending += self._vacated.get(vacated, [])[::-1]
        return erased[::-1]

    def touched(self, start: int, end: int) -> list[Instruction]:
        """The instructions that the edits between two positions concern."""
        items = (edit.item for edit in self.journal.edits[start:end])
        return [item for item in dict.fromkeys(items) if isinstance(item, Instruction)]
