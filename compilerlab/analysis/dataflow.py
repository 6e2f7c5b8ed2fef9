"""Dataflow analysis: push facts through the blocks until nothing changes.

An analysis says which way facts flow, what is known at the start, how one instruction changes the facts,
and how the facts of two paths meet. A path that has not been visited yet is left out of a meet, which is
the optimistic guess, so no analysis needs a "top" element. It ends if the facts only ever move one way.
"""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from compilerlab.analysis.orders import reverse_postorder
from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BARE
from compilerlab.ir.values import Argument, Value
from compilerlab.tracing import Mark, Narrator, Sentence, TableBuilder

MAX_VISITS = 1000
_LONGEST_LABEL = 16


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
        narrator, rows = narrator or Narrator(), TableBuilder("block", "at its top", "at its bottom")
        order = reverse_postorder(function)[:: 1 if self.forwards else -1]
        rank, visits = {block: number for number, block in enumerate(order)}, dict.fromkeys(order, 0)
        incoming, outgoing = dict[Block, Any](), dict[Block, Any]()
        solution = Solution(incoming, outgoing) if self.forwards else Solution(outgoing, incoming)
        # Begin where the facts do. A loop with no way out is the only place that they would never reach.
        starts = [block for block in order if not (block.predecessors if self.forwards else block.successors)]
        pending, waiting = [rank[block] for block in starts], set(starts)
        unvisited = (block for block in order if block not in outgoing)
        while block := order[heapq.heappop(pending)] if pending else next(unvisited, None):
            waiting.discard(block)
            visits[block] += 1
            if visits[block] > MAX_VISITS:
                raise Error(f"`{self.name}` does not settle: the facts of `{block}` have changed {MAX_VISITS:,} times")
            before, after = (block.predecessors, block.successors)[:: 1 if self.forwards else -1]
            known = [other for other in dict.fromkeys(before) if other in outgoing]
            incoming[block] = reduce(
                self.meet, [self._across(other, block, outgoing[other]) for other in known] or [self.start]
            )
            facts = self._through(block, incoming[block])
            is_news = block not in outgoing or facts != outgoing[block]
            outgoing[block] = facts
            again = [other for other in dict.fromkeys(after) if is_news and other in rank and other not in waiting]
            for other in again:
                heapq.heappush(pending, rank[other])
                waiting.add(other)
            if narrator.listening:
                top, bottom = _show(solution.top[block]), _show(solution.bottom[block])
                label = top if len(top) <= _LONGEST_LABEL else top[: _LONGEST_LABEL - 1] + "…"
                rows.set(block, top, bottom, marks=(Mark("tracked", block, label),))
                narrator.say(
                    _visit(block, known, _show(incoming[block]), _show(facts), again), block, table=rows.snapshot()
                )
        ending = "No block is waiting, so {} has reached its fixed point. Each label is the facts at a block's top."
        narrator.say(Sentence(ending, self.name), table=rows.snapshot())
        return solution

    def _across(self, visited: Block, block: Block, facts: Any) -> Any:
        return self.along(visited, block, facts) if self.forwards else self.along(block, visited, facts)

    def _through(self, block: Block, facts: Any) -> Any:
        if self.forwards:
            return reduce(lambda so_far, i: self.transfer(i, so_far), block.instructions, self.arguments(block, facts))
        return self.arguments(
            block, reduce(lambda so_far, i: self.transfer(i, so_far), reversed(block.instructions), facts)
        )


def _visit(block: Block, known: list[Block], incoming: str, outgoing: str, again: list[Block]) -> Sentence:
    source = Sentence("from {}", known) if known else "as the start"
    effect = Sentence(" That is news, so {} must be visited again.", again) if again else ""
    return Sentence("{} gets `{}` {}, and turns it into `{}`.{}", block, incoming, source, outgoing, effect)


def _show(facts: Any) -> str:
    if isinstance(facts, dict):
        return "{" + ", ".join(sorted(f"{_show(key)}: {_show(value)}" for key, value in facts.items())) + "}"
    if isinstance(facts, (set, frozenset)):
        return "{" + "; ".join(sorted(map(_show, facts))) + "}"
    if isinstance(facts, Instruction) and not facts.name:
        return BARE.operation(facts)
    return BARE.value(facts) if isinstance(facts, Value) else str(facts).replace("`", "'")


def _live_before(instruction: Instruction, live: frozenset[Value]) -> frozenset[Value]:
    used = () if instruction.opcode is op.DEBUG else instruction.used_values()
    return live.union(value for value in used if isinstance(value, (Instruction, Argument))) - {instruction}


def _stores_after(instruction: Instruction, stores: frozenset[Instruction]) -> frozenset[Instruction]:
    if instruction.opcode is not op.STORE:
        return stores
    return frozenset(store for store in stores if store.operands[1:] != instruction.operands[1:]) | {instruction}


# The values that some path still uses. A block's arguments are defined at its top.
LIVENESS = Analysis("liveness", False, frozenset(), or_, _live_before, lambda block, live: live - set(block.arguments))
# The stores that some path has not yet overwritten through the same address.
REACHING_STORES = Analysis("reaching stores", True, frozenset(), or_, _stores_after)
