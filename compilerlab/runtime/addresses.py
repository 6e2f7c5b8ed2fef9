"""Numbers for pointers. A pointer remembers its object, so an object needs an address only if the program asks."""

from bisect import bisect_right

from compilerlab.ir.integers import round_up
from compilerlab.runtime.values import NOWHERE, Ref

_FIRST = 0x1000_0000
_GAP = 64  # So that a pointer just outside an object is not taken for one into its neighbour.


class AddressSpace:
    """No address is ever used again, so a stale one still leads to the object that has died."""

    def __init__(self) -> None:
        self._starts: dict[Ref, int] = {NOWHERE: 0}
        self._ranges: list[tuple[int, int, Ref]] = []
        self._next = _FIRST

    def start_of(self, ref: Ref, size: int, align: int) -> int:
        if ref not in self._starts:
            start = self._starts[ref] = round_up(self._next, max(align, _GAP))
            self._ranges.append((start - _GAP // 2, start + size + _GAP // 2, ref))
            self._next = start + size + _GAP
        return self._starts[ref]

    def find(self, number: int) -> tuple[Ref, int]:
        """The object at an address, and the offset in it."""
        index = bisect_right(self._ranges, number, key=lambda entry: entry[0]) - 1
        ref = self._ranges[index][2] if index >= 0 and number < self._ranges[index][1] else NOWHERE
        return ref, number - self._starts[ref]
