"""Where a walk truly met no call to pair with, finds what the path has instead."""

from collections import defaultdict
from functools import cached_property

from compilerlab.analysis.orders import postorder
from compilerlab.analysis.uses import is_a, is_phi, uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.passes.arc.events import Absence, Direction
from compilerlab.passes.arc.kinds import AUTORELEASES
from compilerlab.passes.arc.paths import Paths
from compilerlab.passes.arc.roots import operand_root, root_of
from compilerlab.tracing import CfgEdge


class Absences:
    def __init__(self, direction: Direction, paths: Paths) -> None:
        self.is_up = direction is Direction.UP
        self.paths = paths

    def beyond(self, root: Value, block: Block, call: Instruction | None = None) -> Absence:
        """What the walk had come through when it reached `call`, or else the far end of `block`."""
        heirs = _heirs(root) if self.is_up else []
        may_be_in_loop = bool(self.paths.back_edges) and root in self._partners
        if not heirs and not may_be_in_loop:
            return Absence()
        came_from = self.paths.below if self.is_up else self.paths.above
        region = set(postorder([block], came_from.__getitem__))
        passed = (heir for heir, place in heirs if place.block in region and not _is_above(place, call))
        return Absence(next(passed, None), self._back_edge(root, region) if may_be_in_loop else None)

    def _back_edge(self, root: Value, region: set[Block]) -> CfgEdge | None:
        """One by which the region leads to a release of the root, or a retain of the root leads to the region."""
        for source, target in self.paths.back_edges:
            if self.is_up and source in region:
                beyond = postorder([target], lambda block: block.successors)
            elif not self.is_up and target in region:
                beyond = postorder([source], lambda block: block.predecessors)
            else:
                continue
            if not self._partners[root].isdisjoint(beyond):
                return source, target
        return None

    @cached_property
    def _partners(self) -> dict[Value, set[Block]]:
        """For each root, the blocks in which this walk starts a sequence for it."""
        opcode = op.RELEASE if self.is_up else op.RETAIN
        blocks = defaultdict(set)
        for block in self.paths.downwards:
            for call in block.instructions:
                if call.opcode is opcode:
                    blocks[operand_root(call)].add(block)
        return dict(blocks)


def _heirs(root: Value) -> list[tuple[Value, Instruction]]:
    """Whatever the object is handed on to, under any of its names, each with the instruction that does that."""
    heirs: list[tuple[Value, Instruction]] = []
    names = [root]
    for name in names:  # The list grows as the loop goes.
        for user, index in uses(name):
            if is_phi(user):
                sources = (source.terminator for source, passed in user.inputs() if passed is name)
                heirs += [(user, branch) for branch in sources if branch]
            elif is_a(user, op.RET, *AUTORELEASES) or (is_a(user, op.STORE) and index == 0):
                heirs.append((user, user))
            elif root_of(user) is root and user not in names:
                names.append(user)
    return heirs


def _is_above(place: Instruction, call: Instruction | None) -> bool:
    return call is not None and place.block is call.block and place.index < call.index
