"""Block A dominates block B if every path from the entry to B goes through A.

A block's dominators form a chain, so each block needs only its nearest one, the immediate dominator.
That is the deepest block that dominates all of its predecessors: walk up the tree built so far from
each of them until the walks meet. Loops need another round or two, until nothing changes.

This is the algorithm of Cooper, Harvey and Kennedy. LLVM's Semi-NCA has a better worst case and
gives the same tree.
"""

from compilerlab.analysis import events
from compilerlab.analysis.orders import postorder, predecessor_lists, reverse_postorder
from compilerlab.analysis.wording import reporter
from compilerlab.ir.functions import Block, Function
from compilerlab.tracing import Narrator, Report


class Dominators:
    """The dominator tree of a function as it is now. `parent` maps a block to its immediate dominator.

    >>> import compilerlab as cl
    >>> f = cl.parse('''func @f(%c: i1) {
    ...     cond_br %c -> left, join
    ... left:
    ...     br join
    ... join:
    ...     ret
    ... }''')["f"]
    >>> Dominators(f).parent
    {left: entry, join: entry}
    """

    def __init__(self, function: Function, narrator: Narrator | None = None) -> None:
        report = reporter(narrator, "block", "immediate dominator")
        report(events.TreeBegun(function.entry, is_reversed=False))
        order = reverse_postorder(function)
        self._build(order, predecessor_lists(order), report)

    def is_reachable(self, block: Block) -> bool:
        return block in self.children

    def dominates(self, a: Block, b: Block) -> bool:
        """A block dominates itself. No path reaches an unreachable block, so everything dominates it."""
        if not self.is_reachable(b):
            return True
        return self.is_reachable(a) and self._descendants[b][-1] in self._descendants[a]

    def _build(self, order: list[Block], sources: dict[Block, list[Block]], report: Report) -> None:
        self.root = order[0]
        self.parent = _immediate_dominators(order, sources, report)
        self.children: dict[Block, list[Block]] = {block: [] for block in order}
        for block, parent in self.parent.items():
            self.children[parent].append(block)
        # In a postorder of the tree, a block's descendants come in one run that ends with the block.
        self._descendants: dict[Block, range] = {}
        for number, block in enumerate(postorder(order[:1], self.children.__getitem__)):
            children = self.children[block]
            first = self._descendants[children[0]].start if children else number
            self._descendants[block] = range(first, number + 1)


def _immediate_dominators(order: list[Block], sources: dict[Block, list[Block]], report: Report) -> dict[Block, Block]:
    """`order` is a reverse postorder, so a block's dominators all come before it."""
    root, rank = order[0], {block: number for number, block in enumerate(order)}
    parent = {root: root}

    def common_dominator(a: Block, b: Block) -> Block:
        while a is not b:
            if rank[a] > rank[b]:
                a = parent[a]
            else:
                b = parent[b]
        return a

    changed = True
    while changed:
        changed = False
        for block in order[1:]:
            # Starting with the deepest, the walk up from all of them passes each block only once.
            known = sorted({source for source in sources[block] if source in parent}, key=rank.__getitem__)
            dominator = known[-1]
            for source in reversed(known):
                dominator = common_dominator(dominator, source)
            if parent.get(block) is not dominator:
                parent[block] = dominator
                changed = True
                report(events.ImmediateDominatorFound(block, known, dominator))
    report(events.TreeSettled())
    del parent[root]
    return parent


class PostDominators(Dominators):
    """A post-dominates B if every path from B out of the function goes through A.

    It is the same algorithm on the reversed graph, from `root`, an imaginary block after all the exits. A
    block from which no exit can be reached is not in the tree.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n cond_br %c -> then, join\\nthen:\\n br join\\njoin:\\n ret\\n}")["f"]
    >>> PostDominators(f).parent[f.entry]
    join
    """

    def __init__(self, function: Function, narrator: Narrator | None = None) -> None:
        end = Block(Function("", function.type), "the.end")
        exits = [block for block in function.blocks if not block.successors]
        predecessors = predecessor_lists(function.blocks) | {end: exits}
        successors = {block: block.successors or [end] for block in function.blocks}
        report = reporter(narrator, "block", "immediate post-dominator")
        report(events.TreeBegun(end, is_reversed=True))
        self._build(postorder([end], predecessors.__getitem__)[::-1], successors, report)


def frontiers(function: Function, narrator: Narrator | None = None) -> dict[Block, list[Block]]:
    """For each reachable block, where its dominance ends: the first blocks that it reaches and does not dominate.

    Only a join can be in a frontier. It is in that of each block from a predecessor up to, but not including,
    its own immediate dominator.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n cond_br %c -> then, join\\nthen:\\n br join\\njoin:\\n ret\\n}")["f"]
    >>> frontiers(f)
    {entry: [], then: [join], join: []}
    """
    report = reporter(narrator, "block", "frontier")
    tree, predecessors = Dominators(function), predecessor_lists(function.blocks)
    found: dict[Block, list[Block]] = {block: [] for block in tree.children}
    for join, immediate_dominator in tree.parent.items():
        for runner in filter(tree.is_reachable, predecessors[join]):
            # If the join is there already, the walk from another predecessor has done the rest.
            while runner is not immediate_dominator and join not in found[runner][-1:]:
                found[runner].append(join)
                report(events.FrontierGrew(runner, join))
                runner = tree.parent[runner]
    report(events.FrontiersFound())
    return found
