"""Traces each failure of a walk back to its first cause.

The walks know only that a call found no sequence waiting, or that an edge brought none. That is often a
symptom: a sequence was on its way, and was given up further back. So this keeps a log, by root and by
block, of where sequences ended, and looks back through the blocks that the walk came from.
"""

from collections import defaultdict

from compilerlab.analysis.orders import depth_first
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.passes.arc import events
from compilerlab.passes.arc.events import Direction
from compilerlab.passes.arc.explain.absences import Absences
from compilerlab.passes.arc.explain.witnesses import recorded_witness
from compilerlab.passes.arc.paths import Paths
from compilerlab.passes.arc.pointers import PointerStates
from compilerlab.tracing import Event


class _WalkLog:
    """What one walk has done so far. For each root and block, only the latest entry matters."""

    def __init__(self, direction: Direction, paths: Paths) -> None:
        self.came_from = paths.below if direction is Direction.UP else paths.above
        self.absences = Absences(direction, paths)
        self.pointers: dict[Block, PointerStates] = {}
        self.endings: dict[Value, dict[Block, Event]] = defaultdict(dict)
        self.holds: dict[Value, dict[Block, events.Held | events.HoldLost]] = defaultdict(dict)

    def ending(self, root: Value, block: Block) -> Event | None:
        """Why the root has no sequence when the walk leaves the block. None if none ever began on the way."""
        endings = self.endings[root]
        if block in endings or not endings:
            return endings.get(block)
        for _, earlier in depth_first([block], self.came_from.__getitem__):
            if earlier in endings:
                return endings[earlier]
        return None

    def last_hold(self, root: Value, block: Block, is_held: bool) -> events.Held | events.HoldLost | None:
        """What makes the root held, or not held, in the block. It follows a path on which that is so."""
        holds = self.holds[root]
        while holds and block not in holds:
            alike = [other for other in self.came_from[block] if self.pointers[other].is_held(root) == is_held]
            if not alike:
                return None
            block = alike[0]
        return holds.get(block)


class Causes:
    """Fills in the fields of events that are marked "found later"."""

    paths: Paths
    block: Block
    log: _WalkLog

    def __init__(self) -> None:
        self.logs: dict[Direction, _WalkLog] = {}
        self.starts: dict[Instruction, events.Started] = {}
        self.misses: dict[Instruction, events.Unmatched] = {}
        # For each call that began a sequence, why there is no other once that one has found its partner.
        self.behind: dict[Instruction, Event | None] = {}

    def observe(self, event: Event) -> None:
        match event:
            case events.WalkBegan(direction, paths):
                self.paths = paths
                self.log = self.logs[direction] = _WalkLog(direction, paths)
            case events.BlockEntered(block, pointers):
                self.block = block
                self.log.pointers[block] = pointers
            case events.Held(root, call):
                self.log.holds[root][self.block] = event
                if call.opcode is op.RETAIN_RV and self.log is self.logs.get(Direction.DOWN):
                    self.log.endings[root][self.block] = event
            case events.HoldLost(roots):
                for root in roots:
                    self.log.holds[root][self.block] = event
            case events.Started():
                self._note_start(event)
            case events.Matched(_, root):
                self.log.endings[root][self.block] = self._behind(event)
            case events.Dropped(root, _, why):
                if isinstance(why, events.MissingOnEdge):
                    self._explain_edges(why)
                self.log.endings[root][self.block] = _first_cause(event)
            case events.Unmatched():
                self._explain_miss(event)
            case events.Unconfirmed():
                event.cause = self._why_unconfirmed(event)
            case events.Judgement(group):
                event.starts = [self.starts[call] for call in group.calls]
                event.witness = recorded_witness(group)

    def _note_start(self, start: events.Started) -> None:
        self.starts[start.call] = start
        self.behind[start.call] = start if start.displaced else self.log.ending(start.root, self.block)
        match self.log.last_hold(start.root, self.block, start.known_safe):
            case events.Held(_, holder):
                start.holder = holder
            case events.HoldLost(_, place):
                start.hold_lost_at = place
        self.log.holds[start.root][self.block] = events.Held(start.root, start.call)

    def _behind(self, match: events.Matched) -> Event:
        """A call further out now finds nothing. Had it a partner that was lost, or was this pair's the only one?"""
        for call in match.sequence.calls:
            cause = self.behind[call]
            if cause and not isinstance(cause, events.Matched):
                return cause
        return match

    def _explain_edges(self, gap: events.MissingOnEdge) -> None:
        """An edge that really has no such call is reason enough. Otherwise something happened beyond it."""
        log = self.logs[gap.direction]
        far_end = 1 if gap.direction is Direction.UP else 0
        causes = {edge: log.ending(gap.root, edge[far_end]) for edge in gap.missing}
        gap.edge = next((edge for edge, cause in causes.items() if cause is None), gap.missing[0])
        gap.cause = causes[gap.edge]
        if gap.cause is None:
            gap.absence = log.absences.beyond(gap.root, gap.edge[far_end])

    def _explain_miss(self, miss: events.Unmatched) -> None:
        self.misses[miss.call] = miss
        if self.block not in self.paths.from_entry:
            miss.cause = events.Unreachable(self.block)
            return
        miss.cause = self.log.ending(miss.root, self.block)
        if miss.cause is None:
            miss.absence = self.log.absences.beyond(miss.root, self.block, miss.call)

    def _why_unconfirmed(self, link: events.Unconfirmed) -> Event | None:
        if link.partner.block not in self.paths.from_entry:
            return events.Unreachable(link.partner.block)
        return None if link.rivals else self.misses[link.partner].cause


def _first_cause(dropped: events.Dropped) -> Event:
    """An edge without a sequence is only a symptom, if one was given up or displaced beyond it."""
    why = dropped.why
    if isinstance(why, events.MissingOnEdge) and isinstance(why.cause, (events.Dropped, events.Started)):
        return why.cause
    return dropped
