"""Carries out what pairing decided: a group's calls go to its insertion points, or vanish if it has none.

LLVM makes a new call at each point, and erases all of the old ones. The function comes out the same here,
but an old call is used again where there is one. So a call can be followed as it moves, it keeps its line
of source, and one that is already in the right place is left there.
"""

from itertools import pairwise
from typing import NamedTuple

from compilerlab.analysis.uses import is_unused
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction, retire
from compilerlab.ir.values import Attribute
from compilerlab.passes.arc import events, statistics
from compilerlab.passes.arc.pairing import Group
from compilerlab.passes.arc.rewriter import Rewriter

_RETAIN_MARKS: dict[str, Attribute] = {"nounwind": True, "tail": True}


class _Destination(NamedTuple):
    group: Group
    point: Instruction
    model: Instruction  # The call that LLVM would make there.


def move_or_delete(rewriter: Rewriter, groups: list[Group]) -> None:
    destinations: dict[Instruction, _Destination] = {}
    for group in groups:
        paths_freed = group.paths.through_all(group.retains) - group.paths.through_all(group.release_points)
        rewriter.count(statistics.PAIRS, paths_freed % 2**32)
        if group.retain_points or group.release_points:
            destinations |= _assign(rewriter, group, group.retains, group.retain_points, _RETAIN_MARKS)
            destinations |= _assign(
                rewriter, group, group.releases, group.release_points, _shared_marks(group.releases)
            )
    # One group's call may be another's point, so the new order is fixed before anything changes.
    orders = _new_orders(destinations)
    for group in reversed(groups):
        _renew_or_erase(rewriter, group, destinations)
    for block, order in orders.items():
        remaining = [instruction for instruction in order if instruction.placed or instruction in destinations]
        for call, follower in reversed(list(pairwise(remaining))):
            if call in destinations and call.next is not follower:
                is_new = not call.placed
                block.insert(call, follower)
                rewriter.report(events.Placed(destinations[call].group, call, is_new))


def _shared_marks(releases: list[Instruction]) -> dict[str, Attribute]:
    """The moved releases may claim only what all of the old ones did."""
    marks: dict[str, Attribute] = {"nounwind": True}
    imprecise = releases[0].attrs.get("imprecise")
    if imprecise and all(release.attrs.get("imprecise") == imprecise for release in releases):
        marks["imprecise"] = imprecise
    if all(release.attrs.get("tail") in (True, "must") for release in releases):
        marks["tail"] = True
    return marks


def _assign(
    rewriter: Rewriter, group: Group, calls: list[Instruction], points: list[Instruction], marks: dict[str, Attribute]
) -> dict[Instruction, _Destination]:
    """Choose a call for each point: one from the same block, or else any that is spare, or else a new one."""
    in_block = {call.block: call for call in calls}
    chosen = {point: in_block.pop(point.block) for point in points if point.block in in_block}
    taken = set(chosen.values())
    spare = (call for call in calls if call not in taken)
    destinations = {}
    for point in points:
        model = rewriter.make(calls[0].opcode, group.root, point, (), **marks)
        call = chosen.get(point) or next(spare, model)
        destinations[call] = _Destination(group, point, model)
    return destinations


def _new_orders(destinations: dict[Instruction, _Destination]) -> dict[Block, list[Instruction]]:
    """The instructions of each block that a call goes to, in the order that they are to have."""
    arrivals: dict[Instruction, list[Instruction]] = {}
    for call, destination in destinations.items():
        arrivals.setdefault(destination.point, []).append(call)
    orders: dict[Block, list[Instruction]] = {point.block: [] for point in arrivals}
    for block, order in orders.items():
        for instruction in block.instructions:
            order += arrivals.get(instruction, [])
            if instruction not in destinations:
                order.append(instruction)
    return orders


def _renew_or_erase(rewriter: Rewriter, group: Group, destinations: dict[Instruction, _Destination]) -> None:
    erased: list[Instruction] = []
    renewed: list[Instruction] = []
    for call in reversed(group.calls):
        if call not in destinations:
            rewriter.erase(call)
            erased.append(call)
        elif _renew(rewriter, call, destinations[call].model):
            renewed.append(call)
    if erased:
        rewriter.report(events.Erased(group, erased[::-1]))
    if renewed:
        rewriter.report(events.Renewed(group, renewed[::-1]))


def _renew(rewriter: Rewriter, call: Instruction, model: Instruction) -> bool:
    """Make an old call like a new one, which names the root and has no users. Returns whether it was not."""
    if _form(call) == _form(model):
        return False
    operand = call.operands[0]
    was_used = call.opcode is op.RETAIN and not is_unused(call)
    if was_used:
        call.replace_uses(operand)
    retire(call, "move")
    call.update(**_form(model))
    if not was_used:
        rewriter.erase_if_dead(operand, call)
    return True


def _form(call: Instruction) -> dict[str, object]:
    return {
        "operands": call.operands,
        "type": call.type,
        "name": call.name,
        "attrs": call.attrs,
        "bundles": call.bundles,
    }
