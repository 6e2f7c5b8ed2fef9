"""What a walk knows about all pointers at one place in a function.

LLVM copies a state for every pointer that it has ever met into every block. Here only the pointers
in mid-sequence have one. For the rest a bit each is enough, so a long function stays cheap.
"""

from collections.abc import Iterator
from typing import Generic, TypeVar

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.passes.arc.states import Sequence
from compilerlab.tracing import Sentence

T = TypeVar("T")


class Bits(dict[Value, int]):
    """Gives each root its own bit, so that a set of roots is an integer."""

    def __missing__(self, root: Value) -> int:
        self[root] = 1 << len(self)
        return self[root]

    def members(self, mask: int) -> Iterator[Value]:
        return (root for root, bit in self.items() if mask & bit)


class Notes(Generic[T]):
    """The latest note on each root, on some path to here. Blocks point to their neighbours' notes."""

    __slots__ = ("_bits", "_earlier", "_known", "_own")

    def __init__(self, bits: Bits, earlier: list["Notes[T]"]) -> None:
        self._bits, self._earlier = bits, earlier
        self._own: dict[Value, T] = {}
        self._known = 0
        for notes in earlier:
            self._known |= notes._known

    def write(self, root: Value, note: T) -> None:
        self._own[root] = note
        self._known |= self._bits[root]

    def read(self, root: Value) -> T | None:
        bit, notes = self._bits[root], self
        if not self._known & bit:
            return None
        while root not in notes._own:
            notes = next(earlier for earlier in notes._earlier if earlier._known & bit)
        self._own[root] = notes._own[root]
        return self._own[root]


class Pointers:
    def __init__(self, bits: Bits, neighbours: list["Pointers"]) -> None:
        """Start with what the first neighbour knows."""
        self.sequences: dict[Value, Sequence] = dict(neighbours[0].sequences) if neighbours else {}
        self.positive: int = neighbours[0].positive if neighbours else 0  # Known to be held by a reference.
        self.met: int = neighbours[0].met if neighbours else 0  # These count towards LLVM's limit.
        self.endings: Notes[Sentence] = Notes(bits, [other.endings for other in neighbours])
        self.holders: Notes[Instruction] = Notes(bits, [other.holders for other in neighbours])
