"""Loops: a bound on those whose length the world decides, and a way to tell one that never ends."""

from typing import Any

from compilerlab.analysis.loops import natural_loops
from compilerlab.analysis.orders import postorder
from compilerlab.analysis.uses import is_a, is_phi
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Literal, Value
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
        self._nulls_offered = 0
        self.start_round()

    def start_round(self) -> None:
        self._turns = 0
        self._saved: tuple[Instruction, Any, Heap] | None = None

    def note_nulls(self, offered: int) -> None:
        """Each pointer that could have been null is a say too, since a list or a tree could have ended there."""
        self.has_guessed = self.has_guessed or offered > self._nulls_offered
        self._nulls_offered = offered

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


def headers_of_walks(function: Function) -> set[Block]:
    """The loops that null can end, as in `while (node)`. One that counts to ten may test pointers all it likes."""
    headers = set()
    for header, blocks in natural_loops(function):
        exits = [block.terminator for block in blocks if not blocks.issuperset(block.successors)]
        tests = [branch for branch in exits if branch and branch.opcode is not op.INVOKE]
        conditions = [value for branch in tests for value in branch.operands]
        if any(map(_may_test_for_null, postorder(conditions, _inputs))):
            headers.add(header)
    return headers


def _may_test_for_null(value: Value) -> bool:
    return is_a(value, op.CALL) or (isinstance(value, Literal) and value.value == "null")


def _inputs(value: Value) -> list[Value]:
    if is_phi(value):
        return [passed for _, passed in value.inputs()]
    return list(value.operands) if isinstance(value, Instruction) else []
