"""Joins the two walks' findings into groups of retains and releases, and judges each group.

Going up, each retain learned its releases; going down, each release learned its retains. Following
those links gives a group, which is deleted or moved as a whole, or else left alone. It can change only
if the links all go both ways and as many paths meet a retain as meet a release, before and after.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from compilerlab.analysis.aliasing import is_constant_variable
from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value, is_constant
from compilerlab.passes.arc.paths import OVERFLOW
from compilerlab.passes.arc.roots import operand_root
from compilerlab.passes.arc.states import Sequence
from compilerlab.passes.arc.top_down import TopDown
from compilerlab.tracing import Sentence


@dataclass
class Group:
    root: Value
    retains: list[Instruction]
    releases: list[Instruction]
    retain_points: list[Instruction]  # Where the new calls go. With no points, the group just vanishes.
    release_points: list[Instruction]
    can_change: bool = False
    reason: Sentence | None = None


class Pairing:
    def __init__(self, second: TopDown) -> None:
        self.paths = second.paths
        self.matches = second.first.matches | second.matches
        self.misses = second.first.misses | second.misses

    def groups(self) -> list[Group]:
        """Every group, judged, in the order in which the first walk met their retains."""
        groups, grouped = [], set[Instruction]()
        for call in self.matches:
            if call not in grouped:
                groups.append(self._gather(call))
                grouped.update(groups[-1].retains, groups[-1].releases)
        return groups

    def _gather(self, first: Instruction) -> Group:
        members, seen, broken = [first], {first}, None
        for call in members:
            for partner in self.matches[call].calls:
                if partner not in self.matches or call not in self.matches[partner].calls:
                    broken = broken or self._one_way(call, partner)
                elif partner not in seen:
                    seen.add(partner)
                    members.append(partner)
        retains = [call for call in members if call.opcode is op.RETAIN]
        releases = [call for call in members if call.opcode is op.RELEASE]
        group = Group(operand_root(first), retains, releases, [], [], reason=broken)
        if broken is None:
            self._judge(group, [self.matches[call] for call in members])
        return group

    def _one_way(self, call: Instruction, partner: Instruction) -> Sentence:
        if partner in self.matches:
            template = "{:at} leads to {:at}, but from there the other walk arrives at {:at}."
            return Sentence(template, call, partner, list(self.matches[partner].calls))
        reason = self.misses.get(partner) or Sentence("No path from the entry reaches {}.", partner.block)
        return Sentence("{:at} leads to {:at}, but the other walk cannot confirm it. {}", call, partner, reason)

    def _judge(self, group: Group, sequences: list[Sequence]) -> None:
        root, retains, releases = group.root, group.retains, group.releases
        if not _is_never_freed(root):
            group.retain_points = _points(self.matches[release] for release in releases)
            group.release_points = _points(self.matches[retain] for retain in retains)
        for place in retains + releases + group.retain_points + group.release_points:
            if self.paths.through(place.block) == OVERFLOW:
                template = "The number of paths through {} overflows 32 bits, so LLVM cannot check the balance."
                group.reason = Sentence(template, place.block)
                return
        is_nested = all(sequence.known_safe for sequence in sequences)
        if is_nested:
            group.retain_points, group.release_points = [], []
        moves = bool(group.retain_points or group.release_points)
        hazard = next((sequence.hazard for sequence in sequences if sequence.hazard), None)
        if self.count(group.retain_points) != self.count(group.release_points):
            group.reason = self._unbalanced_points(group, sequences)
        elif moves and hazard:
            group.reason = Sentence("{} They cannot move closer either: {}.", _need(root, sequences), hazard)
        elif self.count(retains) != self.count(releases):
            template = "The paths do not balance: {} through {:at}, but {} through {:at}."
            group.reason = Sentence(template, self.count(retains), retains, self.count(releases), releases)
        else:
            group.can_change = True
            group.reason = _need(root, sequences) if moves else _no_need(root, sequences, is_nested)

    def count(self, places: list[Instruction]) -> int:
        """The paths through these places, summed as LLVM does, in 32 bits."""
        return sum(self.paths.through(place.block) for place in places) % 2**32

    def _unbalanced_points(self, group: Group, sequences: list[Sequence]) -> Sentence:
        if not group.retain_points and (use := _first(s.use for s in sequences)):
            template = (
                "Going down, nothing made the retain necessary. Going up, {:at} uses {:v}, so the release "
                "keeps a place before {:at}. A release with no retain would not balance, so both stay."
            )
            return Sentence(template, use, group.root, group.release_points)
        if not group.release_points and (threat := _first(s.threat for s in sequences)):
            template = (
                "Going down, {:at} may release {:v}, so the retain keeps a place above it. Going up, nothing "
                "made the release necessary. A retain with no release would not balance, so both stay."
            )
            return Sentence(template, threat, group.root)
        template = (
            "{} Moving them closer would upset the balance of paths: {} through a retain before {:at}, "
            "but {} through a release before {:at}."
        )
        above, below = group.retain_points, group.release_points
        return Sentence(template, _need(group.root, sequences), self.count(above), above, self.count(below), below)


def _points(sequences: Iterable[Sequence]) -> list[Instruction]:
    return list(dict.fromkeys(point for sequence in sequences for point in sequence.points))


def _first(witnesses: Iterable[Instruction | None]) -> Instruction | None:
    return next(filter(None, witnesses), None)


def _is_never_freed(root: Value) -> bool:
    if is_a(root, op.LOAD):
        return is_constant_variable(operand_root(root))
    return is_constant(root) or is_a(root, op.ALLOC_STACK)


def _need(root: Value, sequences: list[Sequence]) -> Sentence:
    """Why a group cannot simply be deleted."""
    for sequence in sequences:
        if sequence.threat and sequence.use:
            template = "The pair is needed: {:at} may release {:v}, and {:at} uses it afterwards."
            return Sentence(template, sequence.threat, root, sequence.use)
    if threat := _first(sequence.threat for sequence in sequences):
        template = "The pair is needed: {:at} may release {:v}, and a precise release promises that it lives on."
        return Sentence(template, threat, root)
    return Sentence("The release of {:v} must stay below {:at}.", root, _first(s.use for s in sequences))


def _no_need(root: Value, sequences: list[Sequence], is_nested: bool) -> Sentence:
    if _is_never_freed(root):
        return Sentence("{:v} is a constant or lives on the stack, so no release can free it.", root)
    if is_nested:
        holders = list(dict.fromkeys(sequence.holder for sequence in sequences))
        template = "Another reference keeps {:v} alive all the while, as {:at} show: the pair is known safe."
        return Sentence(template, root, holders)
    return Sentence("Nothing between the retain and the release could free {:v} before a use.", root)
