"""The `target datalayout` line, which says how large and how aligned the basic types are on the target machine."""

import re
from typing import NamedTuple

from compilerlab.ir.integers import round_up

_ALIGNMENT = re.compile(r"([ifv])([0-9]{1,7}):([0-9]{1,5})(:.*)?")
_POINTER = re.compile(r"p([0-9]{0,8}):([0-9]{1,3}):([0-9]{1,5})(:.*)?")
_DEFAULTS = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32"
_USUAL = "i64:64-i128:128"  # A file that names no layout will be compiled for some 64-bit machine.


class Layout(NamedTuple):
    size: int  # The bytes that a load or a store touches.
    align: int

    @property
    def stride(self) -> int:
        """The distance between two elements of an array."""
        return round_up(self.size, self.align)


class DataLayout:
    def __init__(self, text: str = _USUAL) -> None:
        self._alignments: dict[tuple[str, int], int] = {}
        self._pointers: dict[int, Layout] = {}
        entries = f"{_DEFAULTS}-{text}".split("-")
        self.is_big_endian = "E" in entries
        for entry in entries:
            if found := _ALIGNMENT.fullmatch(entry):
                self._alignments[found[1], int(found[2])] = int(found[3]) // 8
            elif found := _POINTER.fullmatch(entry):
                self._pointers[int(found[1] or 0)] = Layout(int(found[2]) // 8, int(found[3]) // 8)

    def pointer(self, address_space: int = 0) -> Layout:
        return self._pointers.get(address_space, self._pointers[0])

    def integer(self, bits: int) -> Layout:
        """A width that is not listed is aligned as the next wider one, or else as the widest."""
        listed = sorted(width for kind, width in self._alignments if kind == "i")
        like = next((width for width in listed if width >= bits), listed[-1])
        return Layout((bits + 7) // 8, self._alignments["i", like])

    def float_or_vector(self, kind: str, bits: int) -> Layout:
        """`kind` is "f" or "v". One that is not listed is aligned to its size, rounded up to a power of two."""
        size = (bits + 7) // 8
        return Layout(size, self._alignments.get((kind, bits), 1 << (size - 1).bit_length()))
