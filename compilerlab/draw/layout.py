"""Asks Graphviz where boxes and arrows go.

The DOT holds only sizes and numbers, never text. So no name can be misread as markup, no font needs
measuring, and graphs of one shape share one layout. Lengths are in points, with y running down.

Graphviz puts the boxes in ranks, and gives an arrow a hidden node in every rank that it passes. Early exits
pass many, so a few hundred blocks can make tens of thousands of nodes. To bound the time, Graphviz gets
only as many arrows as fit a budget, shortest first. The rest go round by lanes at the side.
"""

import json
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import graphviz

from compilerlab.analysis.orders import postorder
from compilerlab.errors import Error

Point = tuple[float, float]

_LABEL_HEIGHT = 14
_POINTS_PER_INCH = 72
_BUDGET = 600  # Ranks passed, by all arrows together, beyond the one arrow that holds each box in its rank.
_LARGE = 100  # Boxes. Past this, Graphviz is told to settle for a layout that is less than its best.
_LESS_EFFORT = {"nslimit": "2", "mclimit": "0.2"}
_LANE = 6
_INSET = 8  # From a box's right side to where a lane's arrow leaves or enters it.
_HEAD = 7


class Link(NamedTuple):
    source: int
    target: int
    label_width: int = 0


class Route(NamedTuple):
    curve: tuple[Point, ...]  # A start, and then three points for each cubic Bézier piece.
    tip: Point
    label: Point | None


class Layout(NamedTuple):
    size: Point
    centres: list[Point]
    routes: list[Route]
    effort: int  # How much of the budget it took, which is about what it cost in time.


@lru_cache(maxsize=128)
def lay_out(sizes: tuple[Point, ...], links: tuple[Link, ...]) -> Layout:
    chosen, effort = _within_budget(len(sizes), links)
    found = json.loads(_run_dot(_to_dot(sizes, {number: links[number] for number in sorted(chosen)})))
    _, _, width, height = map(float, found["bb"].split(","))

    def point(text: str) -> Point:
        x, y = text.split(",")[-2:]
        return float(x), round(height - float(y), 2)

    nodes = sorted(found.get("objects", []), key=lambda node: int(node["name"]))
    centres = [point(node["pos"]) for node in nodes]
    routes = {}
    for edge in found.get("edges", []):
        if "pos" in edge:  # Graphviz now and then fails to route an arrow, which then gets a lane too.
            tip, *curve = map(point, edge["pos"].split())
            routes[int(edge["id"])] = Route(tuple(curve), tip, point(edge["lp"]) if "lp" in edge else None)
    lanes = _Lanes(sizes, centres, width)
    rest = [number for number in range(len(links)) if number not in routes]
    for number in sorted(rest, key=lambda number: lanes.length(links[number])):
        routes[number] = lanes.route(links[number])
    return Layout((lanes.width, height), centres, [routes[number] for number in range(len(links))], effort)


def _within_budget(count: int, links: tuple[Link, ...]) -> tuple[set[int], int]:
    """The numbers of the links that Graphviz is to route, and how much of the budget they take."""
    leaving: dict[int, list[int]] = defaultdict(list)
    for number, link in enumerate(links):
        leaving[link.source].append(number)
    order = postorder(range(count), lambda box: [links[number].target for number in leaving[box]])[::-1]
    # A box's rank is the length of the longest path to it, and that path's last link holds it there.
    rank, holder, ranked = [0] * count, {}, set()
    for box in order:
        ranked.add(box)
        for number in leaving[box]:
            target = links[number].target
            if target not in ranked and rank[target] <= rank[box]:
                rank[target], holder[target] = rank[box] + 1, number
    spans = [max(abs(rank[link.target] - rank[link.source]), 1) for link in links]
    chosen, spent = set(holder.values()), 0
    for number in sorted(set(range(len(links))) - chosen, key=spans.__getitem__):
        spent += spans[number]
        if spent <= _BUDGET:
            chosen.add(number)
    return chosen, min(spent, _BUDGET)


class _Lanes:
    """Routes arrows along the gaps between ranks, and up or down the right side. Those to one box share a lane."""

    def __init__(self, sizes: tuple[Point, ...], centres: list[Point], width: float) -> None:
        self.sizes, self.centres, self.width = sizes, centres, width
        self._lanes: dict[int, float] = {}
        self._tallest: dict[float, float] = defaultdict(float)  # The boxes of a rank have their centres level.
        for (_, height), (_, y) in zip(sizes, centres, strict=True):
            self._tallest[y] = max(self._tallest[y], height)

    def length(self, link: Link) -> float:
        return abs(self.centres[link.target][1] - self.centres[link.source][1])

    def route(self, link: Link) -> Route:
        if link.target not in self._lanes:
            self.width += _LANE
            self._lanes[link.target] = self.width
        lane = self._lanes[link.target]
        start, below = self._port(link.source, 1, _LANE)
        tip, above = self._port(link.target, -1, _HEAD + 3)
        corners = [start, below, (lane, below[1]), (lane, above[1]), above, (tip[0], tip[1] - _HEAD)]
        curve = [start]
        for here, there in pairwise(corners):
            curve += [here, there, there]
        label = (below[0] + _INSET + link.label_width / 2, below[1] - _LABEL_HEIGHT / 2)
        return Route(tuple(curve), tip, label if link.label_width else None)

    def _port(self, box: int, side: int, gap: float) -> tuple[Point, Point]:
        """A point on a box's bottom (side 1) or top (side -1), and one in the gap beyond its rank."""
        (x, y), (width, height) = self.centres[box], self.sizes[box]
        x += width / 2 - _INSET
        return (x, y + side * height / 2), (x, y + side * (self._tallest[y] / 2 + gap))


def _to_dot(sizes: tuple[Point, ...], links: dict[int, Link]) -> str:
    settings = {"nodesep": "0.3", "ranksep": "0.3"}
    if len(sizes) > _LARGE:
        settings |= _LESS_EFFORT
    graph = graphviz.Digraph(graph_attr=settings, node_attr={"shape": "box", "fixedsize": "true", "label": ""})
    for number, size in enumerate(sizes):
        width, height = (f"{length / _POINTS_PER_INCH:.3f}" for length in size)
        graph.node(str(number), width=width, height=height)
    for number, link in links.items():
        cell = f'<td width="{link.label_width}" height="{_LABEL_HEIGHT}"></td>'
        blank = f'<<table border="0" cellspacing="0"><tr>{cell}</tr></table>>' if link.label_width else None
        graph.edge(str(link.source), str(link.target), blank, id=str(number), arrowsize="0.8")
    return str(graph.source)


def _run_dot(dot: str) -> bytes:
    try:
        import pygraphviz
    except ImportError:  # It has no wheel for this platform, or a library that the wheel needs is missing.
        try:
            return bytes(graphviz.pipe("dot", "json0", dot.encode()))
        except graphviz.ExecutableNotFound:
            message = "pygraphviz does not load here, so diagrams need Graphviz: see https://graphviz.org/download/"
            raise Error(message) from None
    return bytes(pygraphviz.AGraph(string=dot).draw(format="json0", prog="dot"))
