"""The edit journal: the one undo system.

Every change to a function's body is one of two edits. `Placed` puts an instruction or a block
somewhere, or takes it out; `Changed` sets some of its fields. Each holds the old and the new, so the
journal can wind the function to any moment. Undoing an erasure puts the very same object back, which
is why a trace can point at instructions and needs no copies of the function.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol


class Place(NamedTuple):
    parent: Any
    before: Any  # The next item, or None at the end.


class Editable(Protocol):
    """What the journal needs of an instruction or a block. Neither method checks or records anything."""

    @property
    def place(self) -> Place | None: ...

    def _place(self, parent: Any, before: Any) -> None: ...

    def _assign(self, fields: Mapping[str, Any]) -> None: ...


class Placed(NamedTuple):
    item: Editable
    old: Place | None
    new: Place | None

    def apply(self, forwards: bool = True) -> None:
        parent, before = (self.new if forwards else self.old) or (None, None)
        self.item._place(parent, before)


class Changed(NamedTuple):
    item: Editable
    old: Mapping[str, Any]
    new: Mapping[str, Any]

    def apply(self, forwards: bool = True) -> None:
        self.item._assign(self.new if forwards else self.old)


Edit = Placed | Changed


class Journal:
    """The edits made to a function since `function.record()`. The first `position` are in effect.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"]
    >>> journal = f.record()
    >>> f.entry.start.erase()
    >>> journal.seek(0)
    >>> f.entry.start.opcode.name
    'retain'
    """

    def __init__(self) -> None:
        self.edits: list[Edit] = []
        self.position = 0

    def add(self, edit: Edit) -> None:
        """Note an edit that was just made. As in any editor, it ends the chance to redo."""
        del self.edits[self.position :]
        self.edits.append(edit)
        self.position += 1

    def seek(self, position: int) -> None:
        """Undo or redo until exactly the first `position` edits are in effect."""
        if not 0 <= position <= len(self.edits):
            raise IndexError(f"the journal has positions 0 to {len(self.edits)}, not {position}")
        while self.position > position:
            self.position -= 1
            self.edits[self.position].apply(forwards=False)
        while self.position < position:
            self.edits[self.position].apply()
            self.position += 1
