"""Dataflow analysis: push facts through the blocks until nothing changes.

An analysis says which way facts flow, what is known at the start, how one instruction changes the facts,
and how the facts of two paths meet. A path that has not been visited yet is left out of a meet, which is
the optimistic guess, so no analysis needs a "top" element. It ends if the facts only ever move one way.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from compilerlab.analysis import events
from compilerlab.analysis.orders import predecessor_lists, reverse_postorder
from compilerlab.analysis.wording import reporter
from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Argument, Result, Value
from compilerlab.tracing import Narrator

MAX_VISITS = 1000


class Solution(NamedTuple):
    """The facts at the top and at the bottom of each reachable block."""

    top: dict[Block, Any]
    bottom: dict[Block, Any]


@dataclass(frozen=True)
class Analysis:
    """Call one on a function to solve it, or give it to `cl.step`. Facts must not be changed in place.

    `arguments(block, facts)` is the transfer for a block's arguments, and `along(source, target, facts)` for an
    edge, if those matter.

    >>> import compilerlab as cl
    >>> has_printed = Analysis("has printed", True, False, max, lambda i, facts: facts or i.opcode.name == "print")
    >>> has_printed(cl.parse("func @f() {\\n print 1\\n ret\\n}")["f"]).bottom
    {entry: True}

    The library has two ready made.

    >>> f = cl.parse("func @f(%p: *i64) {\\n store 1, %p\\n br next\\nnext:\\n print %p\\n ret\\n}")["f"]
    >>> LIVENESS(f).bottom[f.entry], len(REACHING_STORES(f).bottom[f.entry])
    (frozenset({%p}), 1)
    """

    name: str
    forwards: bool
    start: Any
    meet: Callable[[Any, Any], Any]
    transfer: Callable[[Instruction, Any], Any]
    arguments: Callable[[Block, Any], Any] = lambda block, facts: facts
    along: Callable[[Block, Block, Any], Any] = lambda source, target, facts: facts

    def __call__(self, function: Function, narrator: Narrator | None = None) -> Solution:
        report = reporter(narrator, "block", "at its top", "at its bottom")
        # A backward analysis is a forward one on the reversed graph.
        order = reverse_postorder(function)
        upstream, downstream = (
            predecessor_lists(function.blocks),
            {block: block.successors for block in function.blocks},
        )
        if not self.forwards:
            order, upstream, downstream = order[::-1], downstream, upstream

        incoming, outgoing, visits = dict[Block, Any](), dict[Block, Any](), Counter[Block]()
        worklist = _Worklist(order, first=(block for block in order if not upstream[block]))
        while block := worklist.pop():
            visits[block] += 1
            if visits[block] > MAX_VISITS:
                raise Error(f"`{self.name}` does not settle: the facts of `{block}` have changed {MAX_VISITS:,} times")
            sources = [source for source in dict.fromkeys(upstream[block]) if source in outgoing]
            arriving = [self._across(source, block, outgoing[source]) for source in sources]
            incoming[block] = reduce(self.meet, arriving) if arriving else self.start
            facts = self._through(block, incoming[block])
            has_changed = block not in outgoing or facts != outgoing[block]
            outgoing[block] = facts
            requeued = worklist.add(downstream[block]) if has_changed else []
            report(events.BlockVisited(block, sources, incoming[block], facts, self.forwards, requeued))
        report(events.FixedPointReached(self.name))
        return Solution(incoming, outgoing) if self.forwards else Solution(outgoing, incoming)

    def _across(self, source: Block, block: Block, facts: Any) -> Any:
        return self.along(source, block, facts) if self.forwards else self.along(block, source, facts)

    def _through(self, block: Block, facts: Any) -> Any:
        if self.forwards:
            facts = self.arguments(block, facts)
            for instruction in block.instructions:
                facts = self.transfer(instruction, facts)
            return facts
        for instruction in reversed(block.instructions):
            facts = self.transfer(instruction, facts)
        return self.arguments(block, facts)


class _Worklist:
    """The blocks that wait for a visit. The earliest in `order` comes out first, so facts flow with few repeats."""

    def __init__(self, order: list[Block], first: Iterable[Block]) -> None:
        self._order = order
        self._ranks = {block: rank for rank, block in enumerate(order)}
        self._heap: list[int] = []
        self._waiting: set[Block] = set()
        self._visited: set[Block] = set()
        self._unvisited = (block for block in order if block not in self._visited)
        self.add(first)

    def add(self, blocks: Iterable[Block]) -> list[Block]:
        """Returns those that were not waiting already. Unreachable blocks are left out."""
        added = [block for block in dict.fromkeys(blocks) if block in self._ranks and block not in self._waiting]
        for block in added:
            heapq.heappush(self._heap, self._ranks[block])
            self._waiting.add(block)
        return added

    def pop(self) -> Block | None:
        """When none waits, any block that the facts never reached. Going backwards, an endless loop is one."""
        block = self._order[heapq.heappop(self._heap)] if self._heap else next(self._unvisited, None)
        if block:
            self._waiting.discard(block)
            self._visited.add(block)
        return block


def _live_before(instruction: Instruction, live: frozenset[Value]) -> frozenset[Value]:
    used = () if instruction.opcode is op.DEBUG else instruction.used_values()
    local = (value for value in used if isinstance(value, (Instruction, Argument, Result)))
    return live.union(local) - {instruction, *instruction.results}


def _stores_after(instruction: Instruction, stores: frozenset[Instruction]) -> frozenset[Instruction]:
    if instruction.opcode is not op.STORE:
        return stores
    return frozenset(store for store in stores if store.operands[1:] != instruction.operands[1:]) | {instruction}


# The values that some path still uses. A block's arguments are defined at its top.
LIVENESS = Analysis("liveness", False, frozenset(), or_, _live_before, lambda block, live: live - set(block.arguments))
# The stores that some path has not yet overwritten through the same address.
REACHING_STORES = Analysis("reaching stores", True, frozenset(), or_, _stores_after)
