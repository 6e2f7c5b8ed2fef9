"""Joins the two walks' findings into groups of retains and releases, and judges each group.

Going up, each retain learned its releases; going down, each release learned its retains. Following
those links gives a group, which is deleted or moved as a whole, or else left alone. It can change only
if the links all go both ways and as many paths meet a retain as meet a release, before and after.
"""

from dataclasses import dataclass, field

from compilerlab.analysis.aliasing import is_constant_variable
from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value, is_constant
from compilerlab.passes.arc import events
from compilerlab.passes.arc.paths import OVERFLOW, Paths
from compilerlab.passes.arc.roots import operand_root
from compilerlab.passes.arc.states import Sequence
from compilerlab.tracing import Report

Matches = dict[Instruction, Sequence]  # For each call, the sequence that ended at it.

_CAN_CHANGE = (events.Redundant, events.NeverFreed, events.KnownSafe, events.Needed)


@dataclass(eq=False)
class Group:
    root: Value
    paths: Paths
    matches: Matches = field(default_factory=dict)
    retains: list[Instruction] = field(default_factory=list)
    releases: list[Instruction] = field(default_factory=list)
    # The calls would move to just before these. With no points, the group vanishes.
    retain_points: list[Instruction] = field(default_factory=list)
    release_points: list[Instruction] = field(default_factory=list)

    @property
    def calls(self) -> list[Instruction]:
        return self.retains + self.releases


def find_changes(matches: Matches, paths: Paths, report: Report) -> list[Group]:
    """The groups that can be moved or deleted, in the order in which the first walk met their retains."""
    changes = []
    grouped: set[Instruction] = set()
    for call in matches:
        if call not in grouped:
            group = Group(operand_root(call), paths)
            judgement = _gather(group, call, matches) or _judge(group)
            report(judgement)
            grouped.update(group.matches)
            if isinstance(judgement, _CAN_CHANGE):
                changes.append(group)
    return changes


def _gather(group: Group, first: Instruction, matches: Matches) -> events.Unconfirmed | None:
    """Fill the group by following the links that go both ways. Returns the first that does not."""
    unconfirmed = None
    group.matches[first] = matches[first]
    members = [first]
    for call in members:  # The list grows as the loop goes.
        for partner in matches[call].calls:
            leads_back_to = matches[partner].calls if partner in matches else ()
            if call not in leads_back_to:
                unconfirmed = unconfirmed or events.Unconfirmed(group, call, partner, leads_back_to)
            elif partner not in group.matches:
                group.matches[partner] = matches[partner]
                members.append(partner)
    group.retains = [call for call in members if call.opcode is op.RETAIN]
    group.releases = [call for call in members if call.opcode is op.RELEASE]
    return unconfirmed


def _judge(group: Group) -> events.Judgement:
    paths, sequences = group.paths, group.matches.values()
    is_never_freed = _is_never_freed(group.root)
    if not is_never_freed:
        # The sequence that ended at a release came down from the retains, and knows where they could go.
        group.retain_points = _points(group, ended_at=group.releases)
        group.release_points = _points(group, ended_at=group.retains)
    for place in group.calls + group.retain_points + group.release_points:
        if paths.through[place.block] == OVERFLOW:
            return events.Uncountable(group, place.block)

    is_known_safe = all(sequence.known_safe for sequence in sequences)
    if is_known_safe:
        group.retain_points, group.release_points = [], []
    must_move = bool(group.retain_points or group.release_points)
    hazards = [sequence.hazard for sequence in sequences if sequence.hazard]

    if paths.through_all(group.retain_points) != paths.through_all(group.release_points):
        return events.UnbalancedMove(group, _blocks(group.retain_points), _blocks(group.release_points))
    if must_move and hazards:
        return events.Immovable(group, hazards[0])
    if paths.through_all(group.retains) != paths.through_all(group.releases):
        return events.Unbalanced(group)
    if must_move:
        return events.Needed(group)
    if is_never_freed:
        return events.NeverFreed(group)
    if is_known_safe:
        return events.KnownSafe(group)
    return events.Redundant(group)


def _points(group: Group, ended_at: list[Instruction]) -> list[Instruction]:
    return list({point: None for call in ended_at for point in group.matches[call].points})


def _blocks(points: list[Instruction]) -> list[Block]:
    return [point.block for point in points]


def _is_never_freed(root: Value) -> bool:
    if is_a(root, op.LOAD):
        return is_constant_variable(operand_root(root))
    return is_constant(root) or is_a(root, op.ALLOC_STACK)
