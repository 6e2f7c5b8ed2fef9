"""Where a value is live, and its lifetime frontier: the first places at which it is needed no more.

Every path from the definition crosses the frontier once, so that is where to put a value's destruction.
A path can lose its last chance of a use on an edge. If other edges share that edge's target, the
frontier needs a block of its own. This is Swift's `ValueLifetimeAnalysis`.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from compilerlab.analysis import events
from compilerlab.analysis.orders import postorder
from compilerlab.analysis.wording import reporter
from compilerlab.errors import Error, suggestion
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction, is_debug
from compilerlab.ir.surgery import split_edge
from compilerlab.ir.values import Argument, Result, Value, definition
from compilerlab.tracing import CfgEdge, Narrator

OutEdge = tuple[Instruction, int]  # A terminator, and the number of one of its successors.


class Frontier(NamedTuple):
    points: list[Instruction]  # The value is dead just before each.
    critical: list[CfgEdge]  # The edges that would have to be split for the rest.


class Lifetime:
    """The live range of a value, and of any `aliases`, which are other names for it.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: i64) {\\n print %x\\n print 2\\n ret\\n}")["f"]
    >>> Lifetime(f.parameters[0]).frontier().points
    [print 2]
    """

    def __init__(self, value: Instruction | Argument | Result, aliases: Iterable[Value] = ()) -> None:
        self.value = value
        users = (user for name in (value, *aliases) for user in name.users)
        self.users = {user: None for user in users if isinstance(user, Instruction) and not is_debug(user)}

    @cached_property
    def blocks(self) -> list[Block]:
        """The blocks in which it is live somewhere: those on a path back from a use to its definition."""
        home = self.value.block
        using = [user.block for user in self.users]
        reached = postorder(using, lambda block: [] if block is home else block.predecessors)
        return [home, *(block for block in reversed(reached) if block is not home)]

    @cached_property
    def live_in(self) -> set[Block]:
        return set(self.blocks[1:])

    def frontier(self, split: bool = False, narrator: Narrator | None = None) -> Frontier:
        """With `split`, a critical edge gets a block, unless it leads into a funclet. Without, it is reported."""
        value, found = self.value, Frontier([], [])
        report = reporter(narrator, "block", f"{value.spelling} is")
        report(events.LiveRangeFound(value, self.blocks))
        exits: dict[Block, list[OutEdge]] = {}  # The edges that leave the live range, by their targets.
        for block in self.blocks:
            if point := self._end_inside(block):
                found.points.append(point)
                report(events.DiesInBlock(value, point))
                continue
            for terminator, index in self._edges_out(block):
                exits.setdefault(block.successors[index], []).append((terminator, index))
        for target, edges in exits.items():
            is_funclet = target.pad is not None and target.pad.opcode is not op.LANDING_PAD
            has_room = bool(target.instructions) and not (is_funclet and target.pad is target.terminator)
            if has_room and len(edges) == len(target.predecessors):
                found.points.append(target.start)
                report(events.DiesOnEntering(value, target.start))
                continue
            for terminator, index in edges:
                edge, point = (terminator.block, target), None
                if split and not is_funclet:
                    point = split_edge(terminator, index).start
                    found.points.append(point)
                else:
                    found.critical.append(edge)
                report(events.DiesOnEdge(value, edge, point))
        report(events.LifetimeFrontierFound(value))
        return found

    def _end_inside(self, block: Block) -> Instruction | None:
        """The place just after the last use, if nothing after the block needs the value."""
        if self.live_in.intersection(block.successors) or not block.instructions:
            return None
        last = self._last_need(block)
        if last is None:
            return block.start
        if last.successors:
            return None
        return last.next or last

    def _last_need(self, block: Block) -> Instruction | None:
        """The last use in the block, or else the definition. It looks only at the stretch where the value is live."""
        made = definition(self.value)
        last = made if isinstance(made, Instruction) and made.block is block else None
        ahead, instruction = self._uses_by_block[block], last or block.instructions.first
        while instruction and ahead:
            if instruction in self.users:
                last, ahead = instruction, ahead - 1
            instruction = instruction.next
        return last

    @cached_property
    def _uses_by_block(self) -> Counter[Block]:
        return Counter(user.block for user in self.users)

    def _edges_out(self, block: Block) -> list[OutEdge]:
        """The edges on which the value leaves its live range. A call that throws has no result on that edge."""
        if not (terminator := block.terminator):
            return []
        targets = block.successors[:1] if terminator is self.value else block.successors
        return [(terminator, index) for index, target in enumerate(targets) if target not in self.live_in]


def find_value(function: Function, name: str) -> Instruction | Argument | Result:
    values: dict[str, Instruction | Argument | Result] = {a.name: a for b in function.blocks for a in b.arguments}
    values |= {instruction.name: instruction for instruction in function.instructions() if instruction.name}
    values |= {result.name: result for instruction in function.instructions() for result in instruction.results}
    name = name.removeprefix("%")
    if name not in values:
        raise Error(f"{function.spelling} has no value `%{name}`{suggestion(name, list(values))}")
    return values[name]


def lifetime_of(name: str, split: bool = False) -> Callable[[Function, Narrator], Frontier]:
    """The lifetime frontier of a value, as something to give to `cl.step`.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%n: i64) -> i64 {\\n %square = mul %n, %n\\n ret %square\\n}")["f"]
    >>> player = cl.step(f, lifetime_of("%n"))
    """

    def lifetime(function: Function, narrator: Narrator) -> Frontier:
        return Lifetime(find_value(function, name)).frontier(split, narrator)

    return lifetime
