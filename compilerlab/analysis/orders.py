"""Walks over a graph. They keep their own stack, so that a long chain of blocks cannot overflow Python's."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from compilerlab.ir.functions import Block, Function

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


def reverse_postorder(function: Function) -> list[Block]:
    """The reachable blocks, each after all of its predecessors except those that close a loop."""
    return postorder([function.entry], lambda block: block.successors)[::-1]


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
