"""What the bottom-up and the top-down walk have in common: merging at blocks, and running the machine.

A walk visits each block once, after the neighbours that it comes from: going up those are the block's
successors, and going down its predecessors. `here` is what it knows at the place that it has come to.
"""

from abc import ABC, abstractmethod

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Attribute, Value
from compilerlab.passes.arc import events
from compilerlab.passes.arc.events import Direction
from compilerlab.passes.arc.kinds import RETAINS, Effects
from compilerlab.passes.arc.paths import OVERFLOW, Paths
from compilerlab.passes.arc.pointers import PointerStates, RootNumbering
from compilerlab.passes.arc.states import IDLE, Sequence, merge
from compilerlab.tracing import CfgEdge, Event, Report, StateMachine, ignore

BOUNDARIES = RETAINS | {op.RELEASE, op.POOL_POP}  # The calls that start and end sequences.


class PointerLimitReached(Exception):
    """The walk has met more pointers than LLVM is willing to track."""


class Walk(ABC):
    direction: Direction
    machine: StateMachine

    def __init__(self, paths: Paths, effects: Effects, report: Report, max_pointers: int) -> None:
        self.paths = paths
        self.effects = effects
        self.report = report
        self.is_watched = report is not ignore  # If not, the commonest events are not worth making.
        self.max_pointers = max_pointers
        # Each instruction brings at most one new pointer, so only a long function need be checked.
        self.may_reach_limit = sum(len(block.instructions) for block in paths.upwards) > max_pointers
        self.numbering = RootNumbering(effects)
        self.here = PointerStates(self.numbering, self.machine)
        self.after: dict[Block, PointerStates] = {}  # What was known on leaving each block.
        self.matches: dict[Instruction, Sequence] = {}  # For each call that ended a sequence, that sequence.
        self.saw_nesting = False  # Whether a sequence began where an outer one had met nothing yet.

    # Entering a block

    def enter(self, block: Block, neighbours: list[Block], path_counts: dict[Block, int]) -> None:
        """Begin a block with what holds on all the edges by which the walk comes to it."""
        self.here = self.after[neighbours[0]].copy() if neighbours else PointerStates(self.numbering, self.machine)
        self.after[block] = self.here
        if self.is_watched:
            self.report(events.BlockEntered(block, self.here))
        if len(neighbours) < 2:
            return
        if path_counts[block] == OVERFLOW:
            self._overflow(block, neighbours, path_counts)
            return
        unsettled = []
        for neighbour in neighbours[1:]:
            self.here.merge_idle_facts(self.after[neighbour])
            unsettled += self.here.differences(self.after[neighbour])
        for root in dict.fromkeys(unsettled):
            self._merge(root, block, neighbours)
        if self.here.sequences:
            self.report(events.Joined(block, [self._edge(block, neighbour) for neighbour in neighbours]))

    def _merge(self, root: Value, block: Block, neighbours: list[Block]) -> None:
        missing = [self._edge(block, other) for other in neighbours if root not in self.after[other].sequences]
        if missing:  # A pair must hold on every path.
            self.drop(root, block, events.MissingOnEdge(self.direction, root, missing))
            return
        merged, *others = (self.after[neighbour].sequences[root] for neighbour in neighbours)
        for other in others:
            # A partial sequence has insertion points on some branches. Through a second merge, the branches
            # might be taken in any combination, and a path could meet two of the points, or none.
            if first_merge := merged.merged_at or other.merged_at:
                self.drop(root, block, events.PartialMerge(self.direction, root, block, first_merge))
                return
            merged = merge(self.machine, merged, other, block)
        self.here.put(root, merged)

    def _overflow(self, block: Block, neighbours: list[Block], path_counts: dict[Block, int]) -> None:
        """Where the count of paths first overflows, LLVM forgets everything. Beyond that, it just does not merge."""
        why = events.PathsOverflowed(block)
        on_other_edges = [root for other in neighbours[1:] for root in self.after[other].sequences]
        left_behind = [root for root in dict.fromkeys(on_other_edges) if root not in self.here.sequences]
        for root in left_behind:
            self.drop(root, block, why)
        if path_counts[neighbours[0]] != OVERFLOW:
            self.forget_all(block, why)

    def _edge(self, block: Block, neighbour: Block) -> CfgEdge:
        return (block, neighbour) if self.direction is Direction.UP else (neighbour, block)

    # The calls that start and end sequences

    def visit_boundary(self, call: Instruction) -> Value | None:
        """Returns the root of a retain or release. To any other root's sequence, it is like any instruction."""
        if call.opcode is op.POOL_POP:
            self.forget_all(call, events.PoolPopped(call))
            return None
        root = self.effects.operand_root[call]
        if call.opcode is op.RELEASE:
            self.visit_release(call, root)
        else:
            self.visit_retain(call, root)
        return root

    @abstractmethod
    def visit_retain(self, retain: Instruction, root: Value) -> None: ...

    @abstractmethod
    def visit_release(self, release: Instruction, root: Value) -> None: ...

    # The life of a sequence: it starts, advances, and is then either finished or dropped

    def start(
        self,
        root: Value,
        trigger: str,
        call: Instruction,
        points: tuple[Instruction, ...] = (),
        imprecise: Attribute | None = None,
    ) -> None:
        """Begin a sequence. Each pointer has only one, so an outer pair must wait for another round."""
        outer = self.here.sequences.get(root)
        known_safe = self.here.is_held(root)
        self.here.put(root, Sequence(self.machine.transitions[IDLE, trigger], (call,), points, known_safe, imprecise))
        self.here.hold(root)
        if self.is_watched:
            self.report(events.Started(self.direction, root, call, trigger, known_safe, outer.calls if outer else ()))

    def advance(
        self,
        root: Value,
        trigger: str,
        *,
        point: Instruction | None = None,
        hazard: Event | None = None,
        threat: events.Threatened | None = None,
        use: events.Used | None = None,
    ) -> None:
        """Take one of the machine's transitions, and note in the sequence what was learned on the way."""
        old = self.here.sequences[root]
        new = Sequence(
            self.machine.transitions[old.state, trigger],
            old.calls,
            (point,) if point else old.points,
            old.known_safe,
            old.imprecise,
            old.merged_at,
            hazard or old.hazard,
            threat or old.threat,
            use or old.use,
        )
        self.here.put(root, new)

    def finish(self, root: Value, call: Instruction, sequence: Sequence) -> None:
        """End a sequence at the call that it was looking for."""
        self.here.pop(root)
        if self.is_watched:
            self.report(events.Matched(self.direction, root, call, sequence))

    def drop(self, root: Value, at: Instruction | Block, why: Event) -> None:
        self.here.pop(root)
        if self.is_watched:
            self.report(events.Dropped(root, at, why))

    # What is known of a pointer, in a sequence or not

    def hold(self, root: Value, call: Instruction) -> None:
        """The call shows that the count is above zero, as one that starts a sequence does. See `known_safe`."""
        self.here.hold(root)
        if self.is_watched:
            self.report(events.Held(root, call))

    def forget_all(self, at: Instruction | Block, why: Event) -> None:
        for root in list(self.here.sequences):
            self.drop(root, at, why)
        self.report(events.HoldLost(self.here.held(), at))
        self.here.forget_idle_roots()

    def check_limit(self) -> None:
        if self.here.count_met() > self.max_pointers:
            raise PointerLimitReached
