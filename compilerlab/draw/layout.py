"""Asks Graphviz where boxes and arrows go.

The DOT holds only sizes and numbers, never text. So no name can be misread as markup, no font needs
measuring, and graphs of one shape share one layout. Lengths are in points, with y running down.
"""

import json
from functools import lru_cache
from typing import NamedTuple

import graphviz

from compilerlab.errors import Error

Point = tuple[float, float]

LABEL_HEIGHT = 14
_POINTS_PER_INCH = 72


class Link(NamedTuple):
    source: int
    target: int
    label_width: int = 0
    ranks: bool = True  # Whether the link puts its target after its source.


class Route(NamedTuple):
    curve: tuple[Point, ...]  # A start, and then three points for each cubic Bézier piece.
    tip: Point
    label: Point | None


class Layout(NamedTuple):
    size: Point
    centres: list[Point]
    routes: list[Route]


def to_dot(sizes: tuple[Point, ...], links: tuple[Link, ...], direction: str) -> str:
    spacing = {"rankdir": direction, "nodesep": "0.3", "ranksep": "0.3"}
    graph = graphviz.Digraph(graph_attr=spacing, node_attr={"shape": "box", "fixedsize": "true", "label": ""})
    for number, size in enumerate(sizes):
        width, height = (f"{length / _POINTS_PER_INCH:.3f}" for length in size)
        graph.node(str(number), width=width, height=height)
    for number, link in enumerate(links):
        cell = f'<td width="{link.label_width}" height="{LABEL_HEIGHT}"></td>'
        blank = f'<<table border="0" cellspacing="0"><tr>{cell}</tr></table>>' if link.label_width else None
        attrs = {"id": str(number), "arrowsize": "0.8", "constraint": str(link.ranks).lower()}
        graph.edge(str(link.source), str(link.target), blank, **attrs)
    return str(graph.source)


@lru_cache(maxsize=128)
def lay_out(sizes: tuple[Point, ...], links: tuple[Link, ...], direction: str = "TB") -> Layout:
    found = json.loads(_run_dot(to_dot(sizes, links, direction)))
    _, _, width, height = map(float, found["bb"].split(","))

    def point(text: str) -> Point:
        x, y = text.split(",")[-2:]
        return float(x), round(height - float(y), 2)

    routes = []
    for edge in sorted(found.get("edges", []), key=lambda edge: int(edge["id"])):
        tip, *curve = map(point, edge["pos"].split())
        routes.append(Route(tuple(curve), tip, point(edge["lp"]) if "lp" in edge else None))
    nodes = sorted(found.get("objects", []), key=lambda node: int(node["name"]))
    return Layout((width, height), [point(node["pos"]) for node in nodes], routes)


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
