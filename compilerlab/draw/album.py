"""Diagrams as plain data, for the script in the page. widgets/script/types.d.ts describes the result.

Most of a picture is the same as the one before it. So each text, piece and picture is kept once, in a list,
and known by its place there.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from compilerlab.draw.diagram import Diagram, Elsewhere, Piece
from compilerlab.tracing import Mark

Json = dict[str, Any]
Name = int | str  # What the script calls an instruction, a block or an edge.

_CHARACTERS_PER_EFFORT = 600  # Writing so many takes about as long as one unit of a layout's effort.


class Pool:
    def __init__(self) -> None:
        self.items: list[Any] = []
        self._places: dict[Hashable, int] = {}

    def place_of(self, key: Hashable, make: Callable[[], object] | None = None) -> int:
        """`make` gives the item, if it is new. Without it the key is the item."""
        if key not in self._places:
            self.items.append(make() if make else key)
            self._places[key] = len(self.items) - 1
        return self._places[key]


class Album:
    def __init__(self, name_of: Callable[[Hashable], Name], describe: Callable[[Piece], Json] = lambda _: {}) -> None:
        """`describe` gives more to say of a piece, the first time that it is seen."""
        self.name_of, self._describe = name_of, describe
        self._texts, self._pieces, self._pictures = Pool(), Pool(), Pool()
        self._shapes: set[Hashable] = set()
        self.size = 0  # About how many characters it holds, with more counted for what took long to make.

    def as_json(self) -> Json:
        return {"texts": self._texts.items, "pieces": self._pieces.items, "pictures": self._pictures.items}

    def text(self, text: str) -> int:
        def counted() -> str:
            self.size += len(text)
            return text

        return self._texts.place_of(text, counted)

    def picture(self, diagram: Diagram) -> int:
        def encoded() -> Json:
            self.size += 4 * len(diagram.pieces)
            if diagram.shape not in self._shapes:
                self._shapes.add(diagram.shape)
                self.size += _CHARACTERS_PER_EFFORT * diagram.effort
            pieces = [self._piece(piece) for piece in diagram.pieces]
            edits = sorted(diagram.styles & {"added", "removed"})
            return {"viewBox": diagram.view_box, "description": diagram.description, "pieces": pieces, "edits": edits}

        return self._pictures.place_of(diagram, encoded)

    def marks(self, marks: Iterable[Mark]) -> list[tuple[str, Name, str]]:
        listed = [(kind, self.name_of(target), label) for kind, target, label in marks]
        self.size += 20 * len(listed)
        return listed

    def _piece(self, piece: Piece) -> int:
        def encoded() -> Json:
            self.size += 80 + 10 * len(piece.keys)
            keys: list[Name | None] = []
            links = {}
            for index, key in enumerate(piece.keys):
                if isinstance(key, Elsewhere):
                    links[index] = self.name_of(key.key)
                keys.append(None if key is None or index in links else self.name_of(key))
            place = {"x": piece.x, "y": piece.y, "span": [round(y) for y in piece.span]}
            return {"markup": self.text(piece.markup), **place, "keys": keys, "links": links, **self._describe(piece)}

        return self._pieces.place_of(piece, encoded)
