"""Cycles. A natural loop has one way in, its header, which therefore dominates all of it.

A cycle with two ways in is irreducible. Only `goto` makes those, and most loop optimizations give up on them.
"""

from collections import Counter
from typing import NamedTuple

from compilerlab.analysis import events
from compilerlab.analysis.dominators import Dominators
from compilerlab.analysis.orders import postorder, predecessor_lists, retreating_edges
from compilerlab.analysis.wording import reporter
from compilerlab.errors import Error
from compilerlab.ir.functions import Block, Function
from compilerlab.tracing import CfgEdge, Narrator

# Counting the paths through an irreducible region takes exponential time at worst. This bounds it.
MAX_PARTIAL_PATHS = 50_000


class Loop(NamedTuple):
    header: Block
    blocks: frozenset[Block]


def back_edges(function: Function, narrator: Narrator | None = None) -> list[CfgEdge]:
    """The edges whose target dominates their source.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n br loop\\nloop:\\n cond_br %c -> loop, done\\ndone:\\n ret\\n}")["f"]
    >>> back_edges(f)
    [(loop, loop)]
    """
    report, tree = reporter(narrator, "edge", "kind"), Dominators(function)
    found = []
    for source, target in retreating_edges(function):
        is_back_edge = tree.dominates(target, source)
        if is_back_edge:
            found.append((source, target))
        report(events.CycleClosed((source, target), is_back_edge))
    report(events.BackEdgesFound(found))
    return found


def natural_loops(function: Function, narrator: Narrator | None = None) -> list[Loop]:
    """One for each header: the blocks that can reach one of its back edges without passing it.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n br loop\\nloop:\\n cond_br %c -> loop, done\\ndone:\\n ret\\n}")["f"]
    >>> natural_loops(f)
    [Loop(header=loop, blocks=frozenset({loop}))]
    """
    report, tree, predecessors = (
        reporter(narrator, "cycle", "blocks"),
        Dominators(function),
        predecessor_lists(function.blocks),
    )
    latches: dict[Block, list[Block]] = {}
    for source, header in back_edges(function):
        latches.setdefault(header, []).append(source)

    def body(header: Block) -> frozenset[Block]:
        def sources(block: Block) -> list[Block]:
            return [] if block is header else list(filter(tree.is_reachable, predecessors[block]))

        return frozenset(postorder([header, *latches[header]], sources))

    loops = [Loop(header, body(header)) for header in latches]
    for header, blocks in loops:
        report(events.LoopFound(header, latches[header], blocks))
    if narrator and narrator.listening:
        report(events.IrreducibleRegionsFound(function, irreducible_regions(function)))
    return loops


def irreducible_regions(function: Function) -> list[frozenset[Block]]:
    """The cycles that are left once the back edges are gone.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n cond_br %c -> a, b\\na:\\n br b\\nb:\\n br a\\n}")["f"]
    >>> [sorted(block.name for block in region) for region in irreducible_regions(f)]
    [['a', 'b']]
    """
    return [frozenset(component) for component in _components(function, _forward_sources(function)) if component[1:]]


def _forward_sources(function: Function) -> dict[Block, list[Block]]:
    """The source of each edge into each block, less the back edges."""
    back = set(back_edges(function))
    sources = predecessor_lists(function.blocks)
    return {block: [source for source in sources[block] if (source, block) not in back] for block in function.blocks}


def _components(function: Function, sources: dict[Block, list[Block]]) -> list[list[Block]]:
    """The strongly connected components, each after those that lead to it. This is Kosaraju's algorithm."""
    # The search never goes along a back edge, whose target it is still inside.
    order = postorder([function.entry], lambda block: block.successors)
    unassigned, components = set(order), []
    for root in reversed(order):
        if root in unassigned:
            components.append(postorder([root], lambda block: [b for b in sources[block] if b in unassigned]))
            unassigned.difference_update(components[-1])
    return components


def path_counts(function: Function, narrator: Narrator | None = None) -> dict[Block, int]:
    """How many paths lead from the entry to each reachable block, without coming to any block twice.

    No such path takes a back edge. Without those, a block's count is the sum of its predecessors', except in an
    irreducible region.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n cond_br %c -> then, join\\nthen:\\n br join\\njoin:\\n ret\\n}")["f"]
    >>> path_counts(f)
    {entry: 1, then: 1, join: 2}
    """
    report, sources = reporter(narrator, "block", "paths to it"), _forward_sources(function)
    counts: dict[Block, int] = {}
    for component in _components(function, sources):
        counted = {block: [source for source in sources[block] if source in counts] for block in component}
        entering = {block: sum(counts[source] for source in counted[block]) for block in component}
        if len(component) == 1:
            (block,) = component
            counts[block] = 1 if block is function.entry else entering[block]
            report(events.PathsCounted(block, counts[block], counted[block]))
        else:
            for block, count in _count_in_region(entering).items():
                counts[block] = count
                report(events.PathsCounted(block, count, None))
    report(events.AllPathsCounted())
    return counts


def _count_in_region(entering: dict[Block, int]) -> dict[Block, int]:
    """Given the paths that enter an irreducible region at each block, extend them by one edge at a time.

    Where a path can go next depends only on where it is and where it has been, so those alike are counted together.
    """
    totals, budget = dict.fromkeys(entering, 0), MAX_PARTIAL_PATHS
    paths = Counter({(block, frozenset([block])): count for block, count in entering.items() if count})
    while paths:
        longer: Counter[tuple[Block, frozenset[Block]]] = Counter()
        for (block, visited), count in paths.items():
            totals[block] += count
            for target in block.successors:
                if target in totals and target not in visited:
                    longer[target, visited | {target}] += count
            if len(longer) > budget:
                message = f"the irreducible region around `{block}` is too tangled to count its paths"
                raise Error(
                    f"{message}: they visit over {MAX_PARTIAL_PATHS:,} different sets of blocks", block.location
                )
        paths, budget = longer, budget - len(longer)
    return totals
