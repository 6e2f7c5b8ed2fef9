"""Boxes of text and arrows between them, as SVG.

A diagram is painted once. Marks go on a layer of their own, so a step that edits nothing sends the
browser a few shapes and keeps the picture and the scroll position. Each box is a piece that says nothing
of where it lies, so after an edit the browser redraws one box and only moves the others.
"""

import html
import math
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from compilerlab.draw.layout import LABEL_HEIGHT, Link, Point, Route, lay_out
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


class Line(NamedTuple):
    """A row of a box. `key` is what marks and clicks know it by."""

    key: Hashable
    text: str
    style: str = ""
    sign: str = ""
    tooltip: str = ""


class Box(NamedTuple):
    title: Line
    lines: Sequence[Line] = ()
    room: Room = (0, 0)  # The least that it takes up.

    def extent(self) -> Room:
        longest = max(_columns(_shortened(line.text)) for line in (self.title, *self.lines))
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
    keys: Sequence[Hashable]


def escape(text: str) -> str:
    """The one way by which a user's text gets into SVG or HTML. XML forbids control characters."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in text)
    return html.escape(text)


class Diagram:
    def __init__(
        self,
        boxes: Sequence[Box],
        arrows: Sequence[Arrow],
        description: str,
        *,
        gutter: int = _GUTTER,
        margin: int = 0,
    ) -> None:
        """`margin` leaves room on the right for the marks' labels."""
        self.description = description
        self.areas: dict[Hashable, Area] = {}
        self._gutter = gutter
        self._paths: dict[Hashable, list[Route]] = defaultdict(list)
        number = {box.title.key: index for index, box in enumerate(boxes)}
        sizes = tuple(self._size(box) for box in boxes)
        links = (Link(number[a.source], number[a.target], _label_width(a.label)) for a in arrows)
        layout = lay_out(sizes, tuple(links))
        self.width, self.height = layout.size[0] + 2 * _PADDING + margin, layout.size[1] + 2 * _PADDING
        self.pieces = [self._arrow(arrow, route) for arrow, route in zip(arrows, layout.routes, strict=True)]
        self.pieces += [self._box(*placed) for placed in zip(boxes, layout.centres, sizes, strict=True)]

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
        labels: dict[tuple[str, Hashable], dict[str, None]] = defaultdict(dict)
        signs: dict[Hashable, str] = {}
        for kind, key, label in marks:
            labels[kind, key][label] = None
            signs[key] = kind if kind in SIGNS else signs.get(key, "")
        parts = []
        for (kind, key), texts in labels.items():
            label = ", ".join(filter(None, texts))
            shapes = [self._lit_arrow(route, label) for route in self._paths.get(key, ())]
            if key in self.areas:
                shapes.append(self._lit_row(kind, self.areas[key], label, signs[key] == kind))
            parts.append(f'<g class="cl-mark cl-{escape(kind)}">{"".join(shapes)}</g>' if shapes else "")
        return "".join(parts)

    def _lit_row(self, kind: str, area: Area, label: str, has_sign: bool) -> str:
        right = area.x + area.width
        if kind == "point":  # It lies between two rows.
            return f'<path d="M{area.x:.1f},{area.y:.1f}H{right + 5:.1f}"/>' + _tag(right + 6, area.y, f"◂ {label}")
        sign = _text(area.x + 3, area.y, SIGNS[kind]) if has_sign and self._gutter > _PADDING else ""
        return area.rect() + sign + _tag(right + 4, area.y + _ROW / 2, label)

    def _lit_arrow(self, route: Route, label: str) -> str:
        x, y = route.curve[len(route.curve) // 2]
        return f'<path d="{_path(route)}"/>{_head(route)}{_tag(x + 6, y, label)}'

    def _size(self, box: Box) -> Point:
        columns, rows = box.extent()
        return math.ceil(columns * _CHARACTER) + self._gutter + _PADDING, _ROW * (1 + rows)

    def _box(self, box: Box, centre: Point, size: Point) -> Piece:
        x, y, lines = centre[0] - size[0] / 2, centre[1] - size[1] / 2, (box.title, *box.lines)
        for index, line in enumerate(lines):
            self.areas[line.key] = Area(x, y + index * _ROW, size[0], _ROW)
        markup = _box_markup(tuple(line[1:] for line in lines), size, self._gutter)
        return Piece(markup, round(x, 1), round(y, 1), (y, y + size[1]), [line.key for line in lines])

    def _arrow(self, arrow: Arrow, route: Route) -> Piece:
        self._paths[arrow.key].append(route)
        heights = [y for _, y in route.curve]
        return Piece(_arrow_markup(route, arrow.label, arrow.style), 0, 0, (min(heights), max(heights)), [arrow.key])


@lru_cache(maxsize=512)
def _arrow_markup(route: Route, label: str, style: str) -> str:
    path, text = _path(route), ""
    if route.label:
        x, y = route.label
        text = _text(x, y - _ROW / 2, label, ' class="cl-label" text-anchor="middle"')
    return f'{_open(0, "arrow", style)}<path d="{path}"/><path class="cl-reach" d="{path}"/>{_head(route)}{text}</g>'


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
    return f'<g class="{" ".join(f"cl-{style}" for style in styles if style)}" data-id="{index}">'


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_LINE else f"{text[: _LONGEST_LINE - 21]}…{text[-20:]}"


def _columns(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _label_width(label: str) -> int:
    return math.ceil(_columns(label) * _SMALL_CHARACTER) + 4 if label else 0


def _text(x: float, top: float, text: str, extra: str = "") -> str:
    return f'<text x="{x:.1f}" y="{top + 13:.1f}"{extra}>{escape(text)}</text>'


def _tag(x: float, middle: float, label: str) -> str:
    if not label:
        return ""
    backing = Area(x, middle - LABEL_HEIGHT / 2, _label_width(label), LABEL_HEIGHT).rect(' class="cl-backing"')
    return backing + _text(x + 1, middle - _ROW / 2, label, ' class="cl-tag"')


def _path(route: Route) -> str:
    start, *rest = (f"{x:.1f},{y:.1f}" for x, y in route.curve)
    return f"M{start}C{' '.join(rest)}"


def _head(route: Route) -> str:
    (x, y), (tip_x, tip_y) = route.curve[-1], route.tip
    across_x, across_y = (y - tip_y) * 0.42, (tip_x - x) * 0.42
    corners = [(tip_x, tip_y), (x + across_x, y + across_y), (x - across_x, y - across_y)]
    return f'<polygon points="{" ".join(f"{a:.1f},{b:.1f}" for a, b in corners)}"/>'
