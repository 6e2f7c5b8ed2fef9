"""The contents of one object whose memory is bytes.

It keeps each value whole, at the offset where it was written, so that a pointer which is read back still knows its
object. Only an access that does not line up with what is there takes values apart, and joins the parts. The lowest
byte comes first.
"""

from collections.abc import Callable, Iterator
from typing import Any, Protocol

from compilerlab.ir.types import Type
from compilerlab.runtime.numbers import compute, resize
from compilerlab.runtime.values import UNDEF, Piece

AsNumber = Callable[[Any, int], Any]  # Given a value and its size, the integer that has the same bytes.

_WIDEST = 16  # A value that takes more bytes is kept in parts.


class Bytes(Protocol):
    """What loads and stores need of an object. The checker has its own kind, for memory that others can see."""

    def read(self, offset: Any, size: int, type: Type, as_number: AsNumber) -> Any: ...

    def pieces(self, offset: Any, size: int, as_number: AsNumber) -> list[Piece]: ...

    def write(self, offset: Any, size: int, value: Any, as_number: AsNumber) -> None: ...


class ByteStore(dict[Any, Any]):
    """Maps offsets to values. A byte that none covers holds `filler`, which is zero or undefined."""

    __slots__ = ("filler", "sizes")

    def __init__(self, filler: Any = UNDEF) -> None:
        super().__init__()
        self.filler = filler
        self.sizes: dict[int, int] = {}

    def copy(self) -> "ByteStore":
        twin = ByteStore(self.filler)
        twin.update(self)
        twin.sizes = self.sizes.copy()
        return twin

    def clear(self) -> None:
        super().clear()
        self.sizes.clear()

    def read(self, offset: int, size: int, type: Type | None, as_number: AsNumber) -> Any:
        if self.sizes.get(offset) == size:
            return self[offset]
        return join(self.pieces(offset, size, as_number), as_number)

    def pieces(self, offset: int, size: int, as_number: AsNumber) -> list[Piece]:
        """Values that cover a range exactly, with their offsets from its start."""
        found, end, reached = [], offset + size, offset
        for start in self._overlapping(offset, end):
            whole = Piece(start, self.sizes[start], self[start])
            low, high = max(start, offset), min(start + whole.size, end)
            if low > reached:
                found.append(Piece(reached - offset, low - reached, self.filler))
            found.append(Piece(low - offset, high - low, part(whole, low, high, as_number)))
            reached = high
        if reached < end:
            found.append(Piece(reached - offset, end - reached, self.filler))
        return found

    def write(self, offset: int, size: int, value: Any, as_number: AsNumber) -> None:
        if self.sizes.get(offset) == size:
            self[offset] = value
            return
        end = offset + size
        for start in list(self._overlapping(offset, end)):
            old = Piece(start, self.sizes.pop(start), self.pop(start))
            self._keep(old, start, offset, as_number)
            self._keep(old, end, start + old.size, as_number)
        if value is not self.filler or size <= _WIDEST:
            for start in range(offset, end, _WIDEST):
                self._keep(Piece(offset, size, value), start, min(start + _WIDEST, end), as_number)

    def _keep(self, piece: Piece, low: int, high: int, as_number: AsNumber) -> None:
        if low < high:
            self[low], self.sizes[low] = part(piece, low, high, as_number), high - low

    def _overlapping(self, offset: int, end: int) -> Iterator[int]:
        """The offsets of the values that have a byte in a range, in order."""
        sizes, nearby = self.sizes, range(offset - _WIDEST + 1, end)
        starts = sorted(sizes) if len(sizes) < len(nearby) else filter(sizes.__contains__, nearby)
        return (start for start in starts if offset - sizes[start] < start < end)


def part(piece: Piece, low: int, high: int, as_number: AsNumber) -> Any:
    """The value of those bytes of a piece that lie from offset `low` up to `high`."""
    if high - low == piece.size or piece.value is UNDEF:
        return piece.value
    number, bits = as_number(piece.value, piece.size), 8 * piece.size
    if number == 0:
        return 0
    return resize(compute("lshr", bits, number, 8 * (low - piece.offset)), bits, 8 * (high - low))


def join(pieces: list[Piece], as_number: AsNumber) -> Any:
    """The one value that some pieces make up."""
    if len(pieces) == 1:
        return pieces[0].value
    whole, bits = 0, 8 * sum(piece.size for piece in pieces)
    for offset, size, value in pieces:
        widened = resize(as_number(value, size), 8 * size, bits)
        whole = compute("or", bits, whole, compute("shl", bits, widened, 8 * offset))
    return whole
