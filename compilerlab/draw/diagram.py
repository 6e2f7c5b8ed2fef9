"""Boxes of text and arrows between them, as SVG.

A diagram is painted once, and marks go on a layer of their own. Each box is a piece that says nothing of where
it lies, so after an edit the browser redraws one box and only moves the others. A mark's label is written
inside its row, or beside its arrow's own label, where room has been kept for it. So it covers nothing.
"""

import html
import math
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import NamedTuple

from compilerlab.draw.layout import Link, Point, Route, lay_out
from compilerlab.draw.theme import stylesheet

# For each kind of mark, its sign in the gutter.
SIGNS = {"current": "▶", "selected": "?", "tracked": "●", "changed": "∗", "fault": "!"}

_CHARACTER = 7.25  # The width of one, in the monospaced font.
_SMALL_CHARACTER = 6.7
_ROW = 18
_GUTTER = 26
_PADDING = 8
_LONGEST_LINE = 64

Room = tuple[int, int]  # Columns of text, and rows below the title.


@dataclass(frozen=True)
class Elsewhere:
    """The key of a row that stands for something out of the picture. A click on it goes there."""

    key: Hashable
    way: Hashable = None  # Tells two links to one place apart.


class Line(NamedTuple):
    """A row of a box. `key` is what marks and clicks know it by."""

    key: Hashable
    text: str
    style: str = ""
    sign: str = ""
    tooltip: str = ""


class Box(NamedTuple):
    title: Line
    lines: tuple[Line, ...] = ()
    room: Room = (0, 0)  # The least that it takes up.

    def extent(self, labels: Mapping[Hashable, int] = MappingProxyType({})) -> Room:
        longest = max([_shown_columns(line.text) + labels.get(line.key, 0) for line in (self.title, *self.lines)])
        return max(longest, self.room[0]), max(len(self.lines), self.room[1])


class Arrow(NamedTuple):
    key: Hashable
    source: Hashable  # The keys of two boxes' titles.
    target: Hashable
    label: str = ""
    style: str = ""


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def rect(self, extra: str = "") -> str:
        return f'<rect x="{self.x:.1f}" y="{self.y:.1f}" width="{self.width:.1f}" height="{self.height}"{extra}/>'


class Piece(NamedTuple):
    """A box or an arrow as SVG, and where its origin goes. The `data-id`s in it are indices into `keys`."""

    markup: str
    x: float
    y: float
    span: Point  # Its top and bottom in the picture.
    keys: tuple[Hashable, ...]


def escape(text: str) -> str:
    """The one way by which a user's text gets into SVG or HTML. XML forbids control characters."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in text)
    return html.escape(text)


def label_room(marks: Iterable[tuple[str, Hashable, str]]) -> dict[Hashable, int]:
    """The columns that each row or arrow needs for its labels."""
    return {key: _columns(label) + 2 for key, (_, label) in _labels(marks).items()}


def _labels(marks: Iterable[tuple[str, Hashable, str]]) -> dict[Hashable, tuple[str, str]]:
    """For each key, all its labels as one, and the kind of the last."""
    texts: dict[Hashable, dict[str, None]] = defaultdict(dict)
    kinds = {}
    for kind, key, label in marks:
        if label:
            texts[key][f"▴ {label}" if kind == "point" else label] = None
            kinds[key] = kind
    return {key: (kinds[key], ", ".join(texts[key])) for key in texts}


class Diagram:
    def __init__(
        self,
        boxes: Sequence[Box],
        arrows: Sequence[Arrow],
        description: str,
        *,
        gutter: int = _GUTTER,
        labels: Mapping[Hashable, int] = MappingProxyType({}),
    ) -> None:
        """`labels` is the room to keep, as `label_room` gives it."""
        self.description = description
        self._gutter = gutter
        number = {box.title.key: index for index, box in enumerate(boxes)}
        sizes = tuple(self._size(box.extent(labels)) for box in boxes)
        widths = [_label_width(_columns(arrow.label) + labels.get(arrow.key, 0)) for arrow in arrows]
        links = (Link(number[a.source], number[a.target], width) for a, width in zip(arrows, widths, strict=True))
        self.shape = sizes, tuple(links)  # Diagrams of one shape share a layout.
        layout = lay_out(*self.shape)
        self.effort = layout.effort
        self.width, self.height = layout.size[0] + 2 * _PADDING, layout.size[1] + 2 * _PADDING
        self._arrows = {a.key: (a, route, w) for a, route, w in zip(arrows, layout.routes, widths, strict=True)}
        self._boxes = list(zip(boxes, layout.centres, sizes, strict=True))
        self.pieces = [_arrow_piece(*placed) for placed in zip(arrows, layout.routes, widths, strict=True)]
        self.pieces += [_box_piece(*placed, gutter) for placed in self._boxes]
        self.styles = {line.style for box in boxes for line in (box.title, *box.lines)}
        self.keys = {key for piece in self.pieces for key in piece.keys}

    @cached_property
    def areas(self) -> dict[Hashable, Area]:
        """Where each row is."""
        areas = {}
        for box, (x, y), (width, height) in self._boxes:
            for index, line in enumerate((box.title, *box.lines)):
                areas[line.key] = Area(x - width / 2, y - height / 2 + index * _ROW, width, _ROW)
        return areas

    def svg(self, marks: str = "", style: str | None = None) -> str:
        """A whole picture. It carries the light theme unless another stylesheet, or none, is given."""
        style = stylesheet() if style is None else style
        size = f'width="{self.width:.0f}" height="{self.height:.0f}"'
        paper = f'<style>{style}</style><rect class="cl-paper" x="-{_PADDING}" y="-{_PADDING}" {size}/>'
        body = "".join(f'<g transform="translate({x} {y})">{markup}</g>\n' for markup, x, y, *_ in self.pieces)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="cl-graph" {size} role="img" viewBox="{self.view_box}" '
            f'aria-label="{escape(self.description)}">{paper if style else ""}\n'
            f'{body}<g class="cl-marks">{marks}</g></svg>\n'
        )

    @property
    def view_box(self) -> str:
        return f"-{_PADDING} -{_PADDING} {self.width:.0f} {self.height:.0f}"

    def marks(self, marks: Iterable[tuple[str, Hashable, str]]) -> str:
        """Shapes for marks, each a kind, a key and a label. Those on things that are not shown are left out."""
        marks = list(marks)
        signed = {key: kind for kind, key, _ in marks if kind in SIGNS}
        parts = []
        for kind, key in dict.fromkeys((kind, key) for kind, key, _ in marks):
            if key in self.areas:
                parts.append(_mark(kind, self._lit_row(kind, self.areas[key], signed.get(key) == kind)))
            elif key in self._arrows:
                _, route, _ = self._arrows[key]
                parts.append(_mark(kind, f'<path d="{_path(route)}"/>{_head(route)}'))
        for key, (kind, label) in _labels(marks).items():
            if area := self.areas.get(key):
                x, y = area.x + area.width - _label_width(_columns(label)), area.y
            elif key in self._arrows:
                arrow, route, width = self._arrows[key]
                x, y = _label_corner(route, width)
                x += _label_width(_columns(arrow.label))
            else:
                continue
            parts.append(_mark(kind, _text(x, y, label, ' class="cl-tag"')))
        return "".join(parts)

    def _lit_row(self, kind: str, area: Area, has_sign: bool) -> str:
        if kind == "point":  # It lies in front of the row.
            return f'<path d="M{area.x:.1f},{area.y:.1f}h{area.width:.1f}"/>'
        if has_sign and self._gutter > _PADDING:
            return area.rect() + _text(area.x + 3, area.y, SIGNS[kind])
        return area.rect()

    def _size(self, room: Room) -> Point:
        columns, rows = room
        return math.ceil(columns * _CHARACTER) + self._gutter + _PADDING, _ROW * (1 + rows)


@lru_cache(maxsize=1024)
def _arrow_piece(arrow: Arrow, route: Route, label_width: int) -> Piece:
    path, label = _path(route), _text(*_label_corner(route, label_width), arrow.label, ' class="cl-label"')
    shapes = f'<path d="{path}"/><path class="cl-reach" d="{path}"/>{_head(route)}{label}'
    heights = [y for _, y in route.curve]
    return Piece(f"{_open(0, 'arrow', arrow.style)}{shapes}</g>", 0, 0, (min(heights), max(heights)), (arrow.key,))


def _label_corner(route: Route, width: int) -> Point:
    x, y = route.label or route.curve[len(route.curve) // 2]
    return x - width / 2 + 3, y - _ROW / 2


@lru_cache(maxsize=512)
def _box_piece(box: Box, centre: Point, size: Point, gutter: int) -> Piece:
    x, y, lines = centre[0] - size[0] / 2, centre[1] - size[1] / 2, (box.title, *box.lines)
    markup = _box_markup(tuple(line[1:] for line in lines), size, gutter)
    return Piece(markup, round(x, 1), round(y, 1), (y, y + size[1]), tuple(line.key for line in lines))


@lru_cache(maxsize=256)
def _box_markup(lines: tuple[tuple[str, str, str, str], ...], size: Point, gutter: int) -> str:
    whole = Area(0, 0, *size)
    parts = [whole.rect(' class="cl-box"')]
    for index, (text, style, sign, tooltip) in enumerate(lines):
        top, shown = index * _ROW, _shortened(text)
        tooltip = tooltip or (text if shown != text else "")
        parts += [
            _open(index, "row" if index else "title", style),
            f"<title>{escape(tooltip)}</title>" if tooltip else "",
            Area(0, top, whole.width, _ROW).rect(),
            _text(15, top, sign) if sign else "",
            _text(gutter, top, shown, ' class="cl-code"'),
            "</g>",
        ]
    return "".join([*parts, whole.rect(' class="cl-frame"')])


def _open(index: int, *styles: str) -> str:
    return f'<g class="{" ".join(f"cl-{style}" for style in " ".join(styles).split())}" data-id="{index}">'


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_LINE else f"{text[: _LONGEST_LINE - 21]}…{text[-20:]}"


@lru_cache(maxsize=4096)
def _shown_columns(text: str) -> int:
    return _columns(_shortened(text))


def _columns(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _label_width(columns: int) -> int:
    return math.ceil(columns * _SMALL_CHARACTER) + 4 if columns else 0


def _text(x: float, top: float, text: str, extra: str = "") -> str:
    return f'<text x="{x:.1f}" y="{top + 13:.1f}"{extra}>{escape(text)}</text>'


def _mark(kind: str, shapes: str) -> str:
    return f'<g class="cl-mark cl-{escape(kind)}">{shapes}</g>'


def _path(route: Route) -> str:
    start, *rest = (f"{x:.1f},{y:.1f}" for x, y in route.curve)
    return f"M{start}C{' '.join(rest)}"


def _head(route: Route) -> str:
    (x, y), (tip_x, tip_y) = route.curve[-1], route.tip
    across_x, across_y = (y - tip_y) * 0.42, (tip_x - x) * 0.42
    corners = [(tip_x, tip_y), (x + across_x, y + across_y), (x - across_x, y - across_y)]
    return f'<polygon points="{" ".join(f"{a:.1f},{b:.1f}" for a, b in corners)}"/>'
