"""Cycles. A natural loop has one way in, its header, which therefore dominates all of it.

A cycle with two ways in is irreducible. Only `goto` makes those, and most loop optimizations give up on them.
"""

from typing import NamedTuple

from compilerlab.analysis.dominators import Dominators
from compilerlab.analysis.orders import postorder, retreating_edges, search
from compilerlab.ir.functions import Block, Function
from compilerlab.tracing import CfgEdge, Mark, Narrator, Sentence, TableBuilder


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
    narrator, rows, tree = narrator or Narrator(), TableBuilder("edge", "kind"), Dominators(function)
    found = []
    for source, target in retreating_edges(function):
        edge, is_back = (source, target), tree.dominates(target, source)
        found += [edge] * is_back
        kind = "back edge" if is_back else "irreducible"
        rows.set(f"{source} → {target}", kind, marks=(Mark("tracked", edge, kind),))
        outcome = (
            "dominates {2}, so it is a back edge" if is_back else "does not dominate {2}: the cycle has another way in"
        )
        narrator.say(
            Sentence("{0} closes a cycle, and {1} " + outcome + ".", edge, target, source),
            edge,
            table=rows.snapshot(),
        )
    summary = Sentence("The back edges are: {}.", found) if found else Sentence("There is no back edge.")
    narrator.say(summary, table=rows.snapshot())
    return found


def natural_loops(function: Function, narrator: Narrator | None = None) -> list[Loop]:
    """One for each header: the blocks that can reach one of its back edges without passing it.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n br loop\\nloop:\\n cond_br %c -> loop, done\\ndone:\\n ret\\n}")["f"]
    >>> natural_loops(f)
    [Loop(header=loop, blocks=frozenset({loop}))]
    """
    narrator, rows, tree = narrator or Narrator(), TableBuilder("cycle", "blocks"), Dominators(function)
    latches: dict[Block, list[Block]] = {}
    for source, header in back_edges(function):
        latches.setdefault(header, []).append(source)

    def body(header: Block) -> frozenset[Block]:
        def sources(block: Block) -> list[Block]:
            return [] if block is header else list(filter(tree.is_reachable, block.predecessors))

        return frozenset(postorder([header, *latches[header]], sources))

    def show(name: str, blocks: frozenset[Block], sentence: Sentence) -> None:
        members = [block for block in function.blocks if block in blocks]
        rows.set(name, ", ".join(map(str, members)), marks=tuple(Mark("tracked", block, name) for block in members))
        narrator.say(sentence, table=rows.snapshot())

    loops = [Loop(header, body(header)) for header in latches]
    if narrator.listening:
        for header, blocks in loops:
            template = "{0} heads a loop. Walk backwards from {1}, and stop at {0}."
            show(f"loop {header}", blocks, Sentence(template, header, latches[header]))
        for number, region in enumerate(irreducible_regions(function), 1):
            sentence = Sentence(
                "With the back edges gone there is still a cycle. It has several ways in, and no header."
            )
            show(f"irreducible {number}", region, sentence)
        narrator.say(Sentence("Those are all the cycles that the entry reaches."), table=rows.snapshot())
    return loops


def irreducible_regions(function: Function) -> list[frozenset[Block]]:
    """The cycles that are left without the back edges, as strongly connected components (Kosaraju's way).

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n cond_br %c -> a, b\\na:\\n br b\\nb:\\n br a\\n}")["f"]
    >>> [sorted(block.name for block in region) for region in irreducible_regions(f)]
    [['a', 'b']]
    """
    back = set(back_edges(function))
    order = postorder([function.entry], lambda block: [b for b in block.successors if (block, b) not in back])
    unassigned, regions = set(order), []
    for root in reversed(order):
        if root in unassigned:
            region = postorder(
                [root], lambda block: [b for b in block.predecessors if b in unassigned and (b, block) not in back]
            )
            unassigned.difference_update(region)
            regions += [frozenset(region)] * (len(region) > 1)
    return regions


def path_counts(function: Function, narrator: Narrator | None = None) -> dict[Block, int]:
    """How many paths lead from the entry to each reachable block, without going round any cycle.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n cond_br %c -> then, join\\nthen:\\n br join\\njoin:\\n ret\\n}")["f"]
    >>> path_counts(f)
    {entry: 1, then: 1, join: 2}
    """
    narrator, rows = narrator or Narrator(), TableBuilder("block", "paths to it")
    order, retreating = search(function)
    counts, skipped = dict[Block, int](), set(retreating)
    for block in order:
        sources = [source for source in block.predecessors if source in counts and (source, block) not in skipped]
        count = counts[block] = sum(counts[source] for source in sources) or 1
        if narrator.listening:
            text = f"{count:,}" if count < 10**12 else f"about 2^{count.bit_length() - 1}"
            rows.set(block, text, marks=(Mark("tracked", block, f"paths: {text}"),))
            template = "{0} has the sum of the paths to {1}, which is {2}." if sources else "One path starts at {0}."
            narrator.say(Sentence(template, block, sources, text), block, table=rows.snapshot())
    narrator.say(Sentence("Each fork that joins again doubles the count."), table=rows.snapshot())
    return counts
