"""Turns stack slots into SSA values.

A slot whose address goes nowhere but to loads and stores is only a name for the last value stored. Where
two stores can reach one block, the value depends on the way in, and the block needs a phi. Our IR writes a
phi as an argument of the block, for which each edge passes a value.

This is the algorithm of Cytron and others, in two steps:

1. Placing. The phis go at the iterated dominance frontier of the stores: where a store's dominance ends,
   and then where each phi's does, as a phi is a store too. A block at which the slot is dead needs none,
   which makes this "pruned" SSA.
2. Renaming. A walk down the dominator tree keeps each slot's current value, and gives it to the loads.

LLVM finds where each slot is live by a search of its own. Here one analysis serves all slots.
"""

from collections.abc import Mapping, Sequence

from compilerlab.analysis.dominators import Dominators, frontiers
from compilerlab.analysis.orders import depth_first, postorder, unreachable_blocks
from compilerlab.analysis.slots import SlotLiveness, accessed_slot
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import callee_attrs
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Edge, Instruction, is_debug
from compilerlab.ir.types import TOKEN, is_pointer
from compilerlab.ir.values import Argument, Literal, Value, literal
from compilerlab.passes import mem2reg_events as events
from compilerlab.passes.mem2reg_wording import tell
from compilerlab.tracing import Event, Narrator, Report

Slot = Instruction  # An `alloc_stack`.
Phis = dict[Block, dict[Slot, Argument]]


def mem2reg(function: Function, narrator: Narrator) -> None:
    report = narrator.reporter(tell)
    narrator.begin("Choosing slots")
    slots = []
    for slot in function.instructions():
        if slot.opcode is op.ALLOC_STACK:
            obstacle = _obstacle(slot)
            report(obstacle or events.Promotable(slot))
            if obstacle is None:
                slots.append(slot)
    if slots:
        promote(function, slots, narrator)


def _obstacle(slot: Slot) -> Event | None:
    """Why the slot must stay in memory, if it must."""
    holds_one = all(isinstance(count, Literal) and count.value == 1 for count in slot.operands)
    if not holds_one or slot.types[0] == TOKEN:
        return events.NotOneValue(slot)
    for user in slot.users:
        assert isinstance(user, Instruction)
        is_stored_itself = slot in user.operands[:-1]
        if user.opcode in (op.LOAD, op.STORE) and not is_stored_itself:
            value = user.operands[0] if user.opcode is op.STORE else user
            # Null fits any kind of pointer.
            is_null = isinstance(value, Literal) and value.value == "null" and is_pointer(slot.types[0])
            if "volatile" in user.attrs or "ordered" in user.attrs:
                return events.VolatileAccess(slot, user)
            if value.type != slot.types[0] and not is_null:
                return events.OtherType(slot, user)
        elif not _is_marker(user):
            return events.AddressEscapes(slot, user)
    return None


def _is_marker(user: Instruction) -> bool:
    """Whether it only says where the slot is in use, or which variable it is."""
    return is_debug(user) or user.opcode is op.DEALLOC_STACK or "lifetime" in callee_attrs(user)


def promote(function: Function, slots: Sequence[Slot], narrator: Narrator) -> None:
    report = narrator.reporter(tell)
    narrator.begin("Placing arguments")
    phis = _place_phis(function, slots, report)
    narrator.begin("Renaming")
    _Renaming(slots, phis, report).run(function)
    for slot in slots:
        markers = [user for user in slot.users if isinstance(user, Instruction)]
        for instruction in (*markers, slot):
            instruction.erase()
        report(events.SlotErased(slot, markers))


def _place_phis(function: Function, slots: Sequence[Slot], report: Report) -> Phis:
    frontier, liveness = frontiers(function), SlotLiveness(function, slots)
    phis: Phis = {}
    for slot in slots:
        for join in _iterated_frontier(slot, frontier, liveness):
            phi = join.add_argument(Argument(slot.types[0], slot.name.removesuffix(".addr")))
            phis.setdefault(join, {})[slot] = phi
            report(events.PhiPlaced(slot, phi))
    return phis


def _iterated_frontier(slot: Slot, frontier: Mapping[Block, list[Block]], liveness: SlotLiveness) -> list[Block]:
    def live_frontier(block: Block) -> list[Block]:
        return [join for join in frontier.get(block, ()) if liveness.is_live_in(slot, join)]

    first_joins = [join for block in liveness.storing_blocks[slot] for join in live_frontier(block)]
    # The frontier of each join is visited in turn, until no new block is found. That is the "iterated" part.
    return postorder(first_joins, live_frontier)[::-1]


class _Renaming:
    def __init__(self, slots: Sequence[Slot], phis: Phis, report: Report) -> None:
        self.phis = phis
        self.report = report
        # For each slot, the values that the blocks from the entry down to here gave it. The last is current.
        self.stacks: dict[Value, list[Value]] = {slot: [literal("undef", slot.types[0])] for slot in slots}
        self.pushed: dict[Block, list[Value]] = {}  # The slots to which each open block gave a value.

    def run(self, function: Function) -> None:
        tree = Dominators(function)
        for root in [function.entry, *reversed(unreachable_blocks(function))]:
            self.enter(root)
            for block, child in depth_first([root], lambda block: tree.children.get(block, ())):
                if child:
                    self.enter(child)
                else:
                    self.leave(block)

    def enter(self, block: Block) -> None:
        self.pushed[block] = []
        for slot, phi in self.phis.get(block, {}).items():
            self.push(block, slot, phi)
        for instruction in block.instructions:
            if (accessed := accessed_slot(instruction)) in self.stacks:
                self.rename(instruction, accessed)
        self.feed_phis(block)

    def leave(self, block: Block) -> None:
        """What the block stored holds only in the blocks that it dominates, and those are done."""
        for slot in self.pushed.pop(block):
            self.stacks[slot].pop()

    def push(self, block: Block, slot: Value, value: Value) -> None:
        self.stacks[slot].append(value)
        self.pushed[block].append(slot)

    def rename(self, access: Instruction, slot: Value) -> None:
        undefined, current = self.stacks[slot][0], self.stacks[slot][-1]
        if access.opcode is op.LOAD:
            access.replace_uses(current)
            access.erase()
            self.report(events.LoadReplaced(slot, access, current))
        elif access.opcode is op.STORE:
            value = access.operands[0]
            if isinstance(value, Literal):
                value = literal(value.value, undefined.type)  # A `null` takes on the slot's type.
            self.push(access.block, slot, value)
            access.erase()
            self.report(events.StoreErased(slot, access, value))
        else:  # A marker that starts or ends the slot's life, after which it holds nothing.
            self.push(access.block, slot, undefined)

    def feed_phis(self, block: Block) -> None:
        """Make each edge out pass the current values for the phis at its target."""
        branch = block.terminator
        if branch and any(target in self.phis for target in block.successors):
            edges = []
            for target, passed in branch.successors:
                current = [self.stacks[slot][-1] for slot in self.phis.get(target, ())]
                edges.append(Edge(target, (*passed, *current)))
            branch.update(successors=tuple(edges))
            self.report(events.PhisFed(branch))
