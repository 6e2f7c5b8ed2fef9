"""Block A dominates block B if every path from the entry to B goes through A.

A block's dominators form a chain, so each block needs only its nearest one, the immediate dominator.
That is the deepest block that dominates all of its predecessors: walk up the tree built so far from
each of them until the walks meet. Loops need another round or two, until nothing changes.

This is the algorithm of Cooper, Harvey and Kennedy. LLVM's Semi-NCA has a better worst case and
gives the same tree.
"""

from collections.abc import Callable, Sequence

from compilerlab.analysis.orders import postorder, reverse_postorder
from compilerlab.ir.functions import Block, Function
from compilerlab.tracing import Graph, Link, Mark, Narrator, Node, Sentence, Table, TableBuilder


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

    _WORDS = ("dominator", "way into")

    def __init__(self, function: Function, narrator: Narrator | None = None) -> None:
        self._build(reverse_postorder(function), lambda block: block.predecessors, narrator or Narrator())

    def is_reachable(self, block: Block) -> bool:
        return block in self.children

    def dominates(self, a: Block, b: Block) -> bool:
        """A block dominates itself. No path reaches an unreachable block, so everything dominates it."""
        if not self.is_reachable(b):
            return True
        return self.is_reachable(a) and self._descendants[b][-1] in self._descendants[a]

    def _build(self, order: list[Block], sources: Callable[[Block], Sequence[Block]], narrator: Narrator) -> None:
        self.root = order[0]
        self.parent = self._immediate(order, sources, narrator)
        self.children: dict[Block, list[Block]] = {block: [] for block in order}
        for block, parent in self.parent.items():
            self.children[parent].append(block)
        # In a postorder of the tree, a block's descendants come in one run that ends with the block.
        self._descendants: dict[Block, range] = {}
        for number, block in enumerate(postorder(order[:1], self.children.__getitem__)):
            children = self.children[block]
            first = self._descendants[children[0]].start if children else number
            self._descendants[block] = range(first, number + 1)

    def _immediate(
        self, order: list[Block], sources: Callable[[Block], Sequence[Block]], narrator: Narrator
    ) -> dict[Block, Block]:
        rank = {block: number for number, block in enumerate(order)}
        parent, (noun, way) = {self.root: self.root}, self._WORDS
        rows = TableBuilder("block", f"immediate {noun}")

        def meet(a: Block, b: Block) -> Block:
            while a is not b:
                a, b = (parent[a], b) if rank[a] > rank[b] else (a, parent[b])
            return a

        def say(sentence: Sentence, at: Block | None = None) -> None:
            table = rows.snapshot()
            narrator.say(sentence, at, table=table, graph=lambda: _tree(f"The {noun} tree", self.root, table(), at))

        changed = True
        while changed:
            changed = False
            for block in order[1:]:
                # Starting with the deepest, the walk up from all of them passes each block only once.
                known = sorted({source for source in sources(block) if source in parent}, key=rank.__getitem__)
                nearest = known[-1]
                for other in reversed(known):
                    nearest = meet(nearest, other)
                if parent.get(block) is not nearest:
                    parent[block], changed = nearest, True
                    if narrator.listening:
                        rows.set(block, f"`{nearest}`")
                        template = "So far the only {0} {1} is {2}, which is therefore its immediate {3}."
                        if len(known) > 1:
                            template = "Each {0} {1} is one of {2}. Walking up the tree from those, they meet at {4}."
                        say(Sentence(template, way, block, known, noun, nearest), block)
        say(Sentence("Another round changes nothing. A block's {}s are itself and all above it in the tree.", noun))
        del parent[self.root]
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

    _WORDS = ("post-dominator", "way out of")

    def __init__(self, function: Function, narrator: Narrator | None = None) -> None:
        end = Block(Function("", function.type), "the.end")
        exits = [block for block in function.blocks if not block.successors]
        order = postorder([end], lambda block: exits if block is end else block.predecessors)[::-1]
        self._build(order, lambda block: block.successors or [end], narrator or Narrator())


def frontiers(function: Function, narrator: Narrator | None = None) -> dict[Block, list[Block]]:
    """For each reachable block, where its dominance ends: the first blocks that it reaches without ruling.

    Only a join can be in a frontier. It is in that of each block from a predecessor up to its own dominator.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n cond_br %c -> then, join\\nthen:\\n br join\\njoin:\\n ret\\n}")["f"]
    >>> frontiers(f)
    {entry: [], then: [join], join: []}
    """
    narrator, rows, tree = narrator or Narrator(), TableBuilder("block", "frontier"), Dominators(function)
    found: dict[Block, list[Block]] = {block: [] for block in tree.children}
    for join, ruler in tree.parent.items():
        for runner in filter(tree.is_reachable, join.predecessors):
            while runner is not ruler and found[runner][-1:] != [join]:
                found[runner].append(join)
                if narrator.listening:
                    names = ", ".join(map(str, found[runner]))
                    rows.set(runner, names, marks=(Mark("tracked", runner, f"frontier: {names}"),))
                    template = "{0} dominates one way into {1} but not all, so {1} is in its frontier."
                    narrator.say(Sentence(template, runner, join), runner, table=rows.snapshot())
                runner = tree.parent[runner]
    ending = "A value set in a block meets other values in that block's frontier, so block arguments go there."
    narrator.say(Sentence(ending), table=rows.snapshot())
    return found


def _tree(title: str, root: Block, table: Table, lit: Block | None) -> Graph:
    nodes = [Node(str(root)), *(Node(str(row.subject), style="lit" * (row.subject is lit)) for row in table.rows)]
    return Graph(title, tuple(nodes), tuple(Link(row.cells[0].strip("`"), str(row.subject)) for row in table.rows))
