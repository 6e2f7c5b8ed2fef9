"""Loops: a bound on those whose length the world decides, and a way to tell one that never ends."""

from typing import Any

from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.heap import Heap


class TooManyTrips(Exception):
    """The execution has gone round more loops than the search allows."""


class Endless(Exception):
    """A version is in a state that it was in before, with no call since. So it will come back to it for ever."""

    def __init__(self, branch: Instruction) -> None:
        self.branch = branch


class Loops:
    def __init__(self, most_trips: int) -> None:
        self.most_trips = most_trips
        self.trips = 0
        self.has_guessed = False  # Whether the world has had a say since the last trip.
        self.start_round()

    def start_round(self) -> None:
        self._turns = 0
        self._saved: tuple[Instruction, Any, Heap] | None = None

    def go_round(self) -> None:
        """A trip counts only if the world had a say in it."""
        if self.has_guessed:
            self.trips, self.has_guessed = self.trips + 1, False
        if self.trips > self.most_trips:
            raise TooManyTrips

    def watch(self, branch: Instruction, registers: Any, heap: Heap) -> None:
        """Brent's way to find a cycle: keep the state of turns 1, 2, 4, 8..., and compare each later one with that."""
        self._turns += 1
        if self._saved and self._saved[:2] == (branch, registers):
            saved_heap = self._saved[2]
            if (saved_heap.counts, saved_heap.cells) == (heap.counts, heap.cells):
                raise Endless(branch)
        if self._turns.bit_count() == 1:
            self._saved = branch, registers, heap.copy()
