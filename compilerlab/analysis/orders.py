"""Walks over a graph. They keep their own stack, so that a long chain of blocks cannot overflow Python's."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from compilerlab.analysis import events
from compilerlab.analysis.wording import reporter
from compilerlab.ir.functions import Block, Function
from compilerlab.tracing import CfgEdge, Narrator

N = TypeVar("N", bound=Hashable)


def depth_first(roots: Iterable[N], successors: Callable[[N], Iterable[N]]) -> Iterator[tuple[N, N | None]]:
    """Yield `(node, target)` as each edge is looked at, and `(node, None)` when a node is finished."""
    seen: set[N] = set()
    for root in roots:
        if root in seen:
            continue
        seen.add(root)
        stack = [(root, iter(successors(root)))]
        while stack:
            node, targets = stack[-1]
            target = next(targets, None)
            yield node, target
            if target is None:
                stack.pop()
            elif target not in seen:
                seen.add(target)
                stack.append((target, iter(successors(target))))


def postorder(roots: Iterable[N], successors: Callable[[N], Iterable[N]]) -> list[N]:
    return [node for node, target in depth_first(roots, successors) if target is None]


def reverse_postorder(function: Function, narrator: Narrator | None = None) -> list[Block]:
    """The reachable blocks, each after all of its predecessors except those that close a loop.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n br loop\\nloop:\\n cond_br %c -> loop, done\\ndone:\\n ret\\n}")["f"]
    >>> reverse_postorder(f)
    [entry, loop, done]
    """
    return search(function, narrator)[0]


def retreating_edges(function: Function) -> list[CfgEdge]:
    """The edges that lead back to a block that the search is still inside. Without them there is no cycle."""
    return search(function)[1]


def search(function: Function, narrator: Narrator | None = None) -> tuple[list[Block], list[CfgEdge]]:
    """One depth-first search, which gives both the reverse postorder and the retreating edges."""
    report = reporter(narrator, "block", "state")
    states = {function.entry: "open"}  # A block is open from when the search enters it until it is finished.
    finished, retreating = list[Block](), dict[CfgEdge, None]()
    for block, target in depth_first([function.entry], lambda block: block.successors):
        if target is None:
            states[block] = "finished"
            finished.append(block)
            report(events.BlockFinished(block, len(finished)))
            continue
        report(events.EdgeFollowed((block, target), states.get(target, "new")))
        if target not in states:
            states[target] = "open"
        elif states[target] == "open":
            retreating[block, target] = None
    order = finished[::-1]
    report(events.OrderFound(order))
    return order, list(retreating)


def predecessor_lists(blocks: Iterable[Block]) -> dict[Block, list[Block]]:
    """Which of these blocks lead to each block. Asking one by one would go through a `switch` once per case."""
    sources: dict[Block, list[Block]] = defaultdict(list)
    for block in blocks:
        for target in block.successors:
            sources[target].append(block)
    return sources


def critical_edges(function: Function, narrator: Narrator | None = None) -> list[CfgEdge]:
    """The edges on which code cannot go: at the source it would run on other edges too, and so at the target.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n cond_br %c -> then, join\\nthen:\\n br join\\njoin:\\n ret\\n}")["f"]
    >>> critical_edges(f)
    [(entry, join)]
    """
    ways_in = Counter(target for block in function.blocks for target in block.successors)
    forks = [block for block in function.blocks if len(block.successors) > 1]
    edges = list(dict.fromkeys((b, target) for b in forks for target in b.successors if ways_in[target] > 1))
    reporter(narrator, "critical edge")(events.CriticalEdgesFound(edges))
    return edges


def unreachable_blocks(function: Function) -> list[Block]:
    reachable = set(reverse_postorder(function))
    return [block for block in function.blocks if block not in reachable]


def shortest_path(start: N, goal: N, successors: Callable[[N], Iterable[N]]) -> list[N]:
    """The nodes of a shortest path, both ends included. Empty if there is none."""
    parents = {start: start}
    queue = deque([start])
    while queue and goal not in parents:
        node = queue.popleft()
        for target in successors(node):
            if target not in parents:
                parents[target] = node
                queue.append(target)
    if goal not in parents:
        return []
    path = [goal]
    while path[-1] != start:
        path.append(parents[path[-1]])
    return path[::-1]
