"""Walks over a graph. They keep their own stack, so that a long chain of blocks cannot overflow Python's."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from compilerlab.errors import counted
from compilerlab.ir.functions import Block, Function
from compilerlab.tracing import CfgEdge, Mark, Narrator, Sentence, TableBuilder

N = TypeVar("N", bound=Hashable)


def depth_first(roots: Iterable[N], successors: Callable[[N], Iterable[N]]) -> Iterator[tuple[N, N | None]]:
    """Yield `(node, target)` as each edge is looked at, and `(node, None)` when a node is finished."""
    seen: set[N] = set()
    for root in roots:
        stack = [] if root in seen else [(root, iter(successors(root)))]
        seen.add(root)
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
    listener = narrator if narrator and narrator.listening else None
    finished: dict[Block, None] = {}
    started, retreating, rows = {function.entry}, dict[CfgEdge, None](), TableBuilder("block", "state")
    for block, target in depth_first([function.entry], lambda block: block.successors):
        if target is None:
            finished[block] = None
            template, state = "{0} has no edge left to follow, so it is finished.", f"finished {len(finished)}"
        elif target not in started:
            started.add(target)
            template, state = "{1} leads to a new block, so the search goes in.", "open"
        elif target in finished:
            template, state = "{1} leads to a block that is finished already.", ""
        else:
            retreating[block, target] = None
            template, state = "{1} leads to a block that is still open, so it closes a cycle.", ""
        if listener:
            if state:
                rows.set(target or block, state, marks=(Mark("tracked", target or block, state),))
            at = (block, target) if target else block
            listener.say(Sentence(template, block, at), at, table=rows.snapshot())
    order = list(reversed(finished))
    if listener:
        rows = TableBuilder("block", "place")
        for number, block in enumerate(order, 1):
            rows.set(block, str(number), marks=(Mark("tracked", block, str(number)),))
        sentence = "Reverse the finishing order. Now every edge leads forwards, except those that close a cycle."
        listener.say(Sentence(sentence), table=rows.snapshot())
    return order, list(retreating)


def critical_edges(function: Function, narrator: Narrator | None = None) -> list[CfgEdge]:
    """The edges on which code cannot go: at the source it would run on other edges too, and so at the target.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n cond_br %c -> then, join\\nthen:\\n br join\\njoin:\\n ret\\n}")["f"]
    >>> critical_edges(f)
    [(entry, join)]
    """
    narrator, rows = narrator or Narrator(), TableBuilder("critical edge")
    ways_in = Counter(target for block in function.blocks for target in block.successors)
    forks = [block for block in function.blocks if len(block.successors) > 1]
    edges = list(dict.fromkeys((b, target) for b in forks for target in b.successors if ways_in[target] > 1))
    for edge in edges:
        rows.set(f"{edge[0]} → {edge[1]}", marks=(Mark("tracked", edge, "critical"),))
        template = "{} is critical: {} has another way out, and {} another way in."
        narrator.say(Sentence(template, edge, *edge), edge, table=rows.snapshot())
    template = "There {} {}. Code for one needs a new block on it." if edges else "No edge is critical."
    narrator.say(
        Sentence(template, "is" if len(edges) == 1 else "are", counted(len(edges), "critical edge")),
        table=rows.snapshot(),
    )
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
    path = [goal] if goal in parents else []
    while path and path[-1] != start:
        path.append(parents[path[-1]])
    return path[::-1]
