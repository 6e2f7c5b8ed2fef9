"""Where a value is live, and its lifetime frontier: the first places at which it is needed no more.

Every path from the definition crosses the frontier once, so that is where to put a value's destruction.
A path can lose its last chance of a use on an edge. If other edges share that edge's target, the
frontier needs a block of its own. This is Swift's `ValueLifetimeAnalysis`.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from compilerlab.analysis.orders import postorder
from compilerlab.errors import Error, suggestion
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction, is_debug
from compilerlab.ir.surgery import split_edge
from compilerlab.ir.values import Argument, Value
from compilerlab.tracing import CfgEdge, Mark, Narrator, Sentence, TableBuilder, Target

Way = tuple[Instruction, int]  # An edge, as a terminator and the number of one of its successors.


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

    def __init__(self, value: Instruction | Argument, aliases: Iterable[Value] = ()) -> None:
        self.value = value
        users = (user for name in (value, *aliases) for user in name.users)
        self.users = {user: None for user in users if isinstance(user, Instruction) and not is_debug(user)}
        home = value.block
        reached = postorder(
            [user.block for user in self.users], lambda block: [] if block is home else block.predecessors
        )
        self.live_in = set(reached) - {home}
        self.blocks = [home, *(block for block in reversed(reached) if block is not home)]

    def frontier(self, split: bool = False, narrator: Narrator | None = None) -> Frontier:
        """With `split`, a critical edge gets a block, unless it leads into a funclet. Without, it is reported."""
        found, story = Frontier([], []), _Story(self.value, narrator or Narrator())

        def add(point: Instruction, why: str, where: Block | CfgEdge) -> None:
            found.points.append(point)
            story.dead_before(point, why, where)

        story.live_in(self.blocks)
        exits: dict[Block, list[Way]] = {}
        for block in self.blocks:
            if point := self._end_inside(block):
                add(point, "No path from the end of {1} uses {0:v}, so it ends here.", block)
                continue
            for terminator, index in self._ways_out(block):
                exits.setdefault(block.successors[index], []).append((terminator, index))
        for target, ways in exits.items():
            is_funclet = target.pad is not None and target.pad.opcode is not op.LANDING_PAD
            has_room = bool(target.instructions) and not (is_funclet and target.pad is target.terminator)
            if has_room and len(ways) == len(target.predecessors):
                add(target.start, "{0:v} is live on every edge into {1}, but is not used from there on.", target)
                continue
            for terminator, index in ways:
                edge = terminator.block, target
                if split and not is_funclet:
                    middle = split_edge(terminator, index)
                    add(middle.start, "{0:v} ends on {1}, which has been split to make room.", edge)
                else:
                    found.critical.append(edge)
                    story.dead_after(edge)
        story.say("Every path from the definition of {0:v} crosses its frontier once.", None)
        return found

    def _end_inside(self, block: Block) -> Instruction | None:
        """The place just after the last use, if nothing after the block needs the value."""
        if self.live_in.intersection(block.successors) or not block.instructions:
            return None
        last = next((i for i in reversed(block.instructions) if i in self.users or i is self.value), None)
        if last is None:
            return block.start
        return None if last.successors else last.next or last

    def _ways_out(self, block: Block) -> list[Way]:
        """The edges on which the value leaves its live range. A call that throws has no result on that edge."""
        if not (terminator := block.terminator):
            return []
        targets = block.successors[:1] if terminator is self.value else block.successors
        return [(terminator, index) for index, target in enumerate(targets) if target not in self.live_in]


class _Story:
    """The steps for the player. In a template, `{0:v}` is the value."""

    def __init__(self, value: Value, narrator: Narrator) -> None:
        self.value, self.narrator, self.rows = value, narrator, TableBuilder("block", f"{value.spelling} is")

    def say(self, template: str, at: Target | None, *things: object) -> None:
        self.narrator.say(Sentence(template, self.value, *things), at, table=self.rows.snapshot())

    def live_in(self, blocks: list[Block]) -> None:
        for block in blocks:
            self.rows.set(block, "live", marks=(Mark("tracked", block, "live"),))
        self.say("Walk back from each use of {0:v} to its definition. It is live in {1}.", None, blocks)

    def dead_before(self, point: Instruction, why: str, where: Block | CfgEdge) -> None:
        self.rows.set(f"{point.block}: {point!r}", "dead before it", marks=(Mark("point", point, "frontier"),))
        self.say(why, point, where)

    def dead_after(self, edge: CfgEdge) -> None:
        self.rows.set(f"{edge[0]} → {edge[1]}", "dead after it", marks=(Mark("fault", edge, "critical"),))
        template = "{0:v} ends on {1}, but other paths come to {2} too. The edge would have to be split."
        self.say(template, edge, edge, edge[1])


def find_value(function: Function, name: str) -> Instruction | Argument:
    values: dict[str, Instruction | Argument] = {a.name: a for block in function.blocks for a in block.arguments}
    values |= {instruction.name: instruction for instruction in function.instructions() if instruction.name}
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
