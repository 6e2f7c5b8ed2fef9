"""Block A dominates block B if every path from the entry to B goes through A.

A block's dominators form a chain, so each block needs only its nearest one, the immediate dominator.
That is the deepest block that dominates all of its predecessors: walk up the tree built so far from
each of them until the walks meet. Loops need another round or two, until nothing changes.

This is the algorithm of Cooper, Harvey and Kennedy. LLVM's Semi-NCA has a better worst case and
gives the same tree.
"""

from compilerlab.analysis.orders import postorder, reverse_postorder
from compilerlab.ir.functions import Block, Function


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

    def __init__(self, function: Function) -> None:
        order = reverse_postorder(function)
        self.parent = _immediate_dominators(order)
        self.children: dict[Block, list[Block]] = {block: [] for block in order}
        for block, parent in self.parent.items():
            self.children[parent].append(block)
        # In a postorder of the tree, a block's descendants come in one run that ends with the block.
        self._descendants: dict[Block, range] = {}
        for number, block in enumerate(postorder(order[:1], self.children.__getitem__)):
            children = self.children[block]
            first = self._descendants[children[0]].start if children else number
            self._descendants[block] = range(first, number + 1)

    def is_reachable(self, block: Block) -> bool:
        return block in self.children

    def dominates(self, a: Block, b: Block) -> bool:
        """A block dominates itself. No path reaches an unreachable block, so everything dominates it."""
        if not self.is_reachable(b):
            return True
        return self.is_reachable(a) and self._descendants[b][-1] in self._descendants[a]


def _immediate_dominators(order: list[Block]) -> dict[Block, Block]:
    rank = {block: number for number, block in enumerate(order)}
    parent = {order[0]: order[0]}

    def meet(a: Block, b: Block) -> Block:
        while a is not b:
            a, b = (parent[a], b) if rank[a] > rank[b] else (a, parent[b])
        return a

    changed = True
    while changed:
        changed = False
        for block in order[1:]:
            nearest, *others = (source for source in block.predecessors if source in parent)
            for other in others:
                nearest = meet(nearest, other)
            changed |= parent.get(block) is not nearest
            parent[block] = nearest
    del parent[order[0]]
    return parent
