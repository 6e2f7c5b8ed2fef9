"""Draws a step's graph, such as a heap or a dominator tree."""

from functools import lru_cache

from compilerlab.draw.diagram import Arrow, Box, Diagram, Line
from compilerlab.tracing import Graph

_MOST_NODES = 60


@lru_cache(maxsize=32)
def graph_svg(graph: Graph) -> str:
    nodes = graph.nodes[:_MOST_NODES]
    boxes = [
        Box(Line(node.name, node.name), tuple(Line(None, text, node.style) for text in node.lines)) for node in nodes
    ]
    if hidden := len(graph.nodes) - len(nodes):
        boxes.append(Box(Line(None, f"… and {hidden:,} more", "faint")))
    names = {node.name for node in nodes}
    arrows = [
        Arrow(link, link.source, link.target, link.label, "dashed" if link.dashed else "")
        for link in graph.links
        if link.source in names and link.target in names
    ]
    diagram = Diagram(boxes, arrows, graph.title, gutter=8)
    return diagram.svg(diagram.marks(("current", node.name, "") for node in nodes if node.style == "lit"), style="")
