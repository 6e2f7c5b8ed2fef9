"""The second walk: from each retain downwards, looking for its release.

On the way it finds the first thing that may release the object, since that is as low as the retain
could go. At the end of each block it compares notes with the first walk; see `hazards.py`.
"""

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.passes.arc import events
from compilerlab.passes.arc.bottom_up import BottomUp
from compilerlab.passes.arc.hazards import find_hazards
from compilerlab.passes.arc.kinds import ARGUMENTS, NOTHING, Reach
from compilerlab.passes.arc.states import AT_RISK, RETAINED, TOP_DOWN, USED
from compilerlab.passes.arc.walk import BOUNDARIES, Walk
from compilerlab.tracing import Event


class TopDown(Walk):
    direction = events.Direction.DOWN
    machine = TOP_DOWN

    def __init__(self, upwards: BottomUp, stand_ins: dict[Instruction, Instruction]) -> None:
        super().__init__(upwards.paths, upwards.effects, upwards.report, upwards.max_pointers)
        self.upwards = upwards
        self.stand_ins = stand_ins
        # For each place that the first walk chose for a release, the roots that would be released there.
        self.release_points: dict[Instruction, list[Value]] = {}
        for retain, sequence in upwards.matches.items():
            for point in sequence.points:
                self.release_points.setdefault(point, []).append(self.effects.operand_root[retain])

    def run(self) -> None:
        self.report(events.WalkBegan(self.direction, self.paths))
        for block in self.paths.downwards:
            self.enter(block, self.paths.above[block], self.paths.from_entry)
            if self.here.sequences:
                self.check_edges_in(block)
            if block.arguments:  # To LLVM they are instructions, and it checks after each.
                self.check_limit()
            for instruction in block.instructions:
                if instruction.opcode is not op.DEBUG:
                    self.visit(instruction)
                    if self.may_reach_limit:
                        self.check_limit()
            if self.here.sequences:
                self.check_edges_out(block)

    def visit(self, instruction: Instruction) -> None:
        for root in self.release_points.get(instruction, ()):
            self.here.meet(root)
            if (sequence := self.here.sequences.get(root)) and sequence.state == RETAINED:
                self.forbid_moving(root, instruction, events.WouldPassRelease(instruction))
        own_root = self.visit_boundary(instruction) if instruction.opcode in BOUNDARIES else None
        # A call uses its arguments first and may release afterwards, so it is no threat to its own use.
        effect = self.effects.of[instruction]
        if effect.may_use and self.here.awaiting_use:
            self.look_for_uses(instruction, own_root)
        if effect.releases is not NOTHING or instruction.opcode is op.KEEP_ALIVE:  # No retain may cross that marker.
            self.look_for_threats(instruction, effect.releases, own_root)

    def visit_retain(self, retain: Instruction, root: Value) -> None:
        if retain.opcode is op.RETAIN_RV:  # It must stay right after its call, so it is never paired.
            self.hold(root, retain)
            return
        outer = self.here.sequences.get(root)
        if outer and outer.state == RETAINED:
            self.saw_nesting = True
        self.start(root, "retain", retain)

    def visit_release(self, release: Instruction, root: Value) -> None:
        self.here.meet(root)
        if self.here.is_held(root):
            self.here.let_go([root])
            self.report(events.HoldLost([root], release))
        sequence = self.here.sequences.get(root)
        if sequence is None:
            self.report(events.Unmatched(self.direction, root, release))
            return
        # A precise release counts as a use itself, so for one of those a risk alone is enough.
        is_needed = sequence.state == USED or (sequence.state == AT_RISK and "imprecise" not in release.attrs)
        if sequence.points and not is_needed:
            sequence = sequence._replace(points=())  # With nowhere to go, the retains just vanish.
        self.matches[release] = sequence
        self.finish(root, release, sequence)

    def look_for_uses(self, instruction: Instruction, own_root: Value | None) -> None:
        """Does this instruction use something that has been put at risk?"""
        for root in self.here.perhaps_used_by(instruction, own_root):
            if operand := self.effects.used_operand(instruction, root):
                use = events.Used(root, instruction, operand, AT_RISK)
                self.advance(root, "use", use=use)
                self.report(use)

    def look_for_threats(self, instruction: Instruction, reach: Reach, own_root: Value | None) -> None:
        """May this instruction release something that is held? A retain can sink no further than that.

        A root that is still “retained” has met no threat, so it is among those that are held.
        """
        if reach is ARGUMENTS:
            # LLVM asks about idle pointers too. Provenance remembers its answers, so that can matter later.
            others = [root for root in self.here.met() if root is not own_root]
            threatened = [r for r in others if self.effects.may_release(instruction, r) and self.here.is_held(r)]
        else:
            threatened = self.here.held(besides=own_root)
        if not threatened:
            return
        self.here.let_go(threatened)  # A retain after this is not known safe.
        self.report(events.HoldLost(threatened, instruction))
        for root in threatened:
            if (sequence := self.here.sequences.get(root)) and sequence.state == RETAINED:
                call = self.stand_ins.get(instruction)
                hazard = events.WouldSplitHandshake(call) if call else None
                threat = events.Threatened(root, instruction)
                self.advance(root, "may release", point=instruction, threat=threat, hazard=hazard)
                self.report(threat)

    def check_edges_in(self, block: Block) -> None:
        """A retain that sank into a loop would run once for every trip."""
        followed = self.paths.above[block]
        if len(block.predecessors) != len(followed):
            edges = [(source, block) for source in block.predecessors if source not in followed]
            for root in list(self.here.sequences):
                self.forbid_moving(root, block, events.UnfollowedEdges(block, edges))

    def check_edges_out(self, block: Block) -> None:
        """Compare each sequence with what the first walk found on the far side of each edge."""
        at, targets = block.terminator or block, block.successors
        for root, sequence in list(self.here.sequences.items()):
            ahead, missing = {}, []
            for target in targets:
                if below := self.upwards.after[target].sequences.get(root):
                    ahead[block, target] = below
                else:
                    missing.append((block, target))
            if missing:  # A pair must hold on every path.
                self.drop(root, at, events.MissingOnEdge(self.upwards.direction, root, missing))
                continue
            for hazard, is_known_safe in find_hazards(root, sequence, ahead):
                if not is_known_safe:
                    self.drop(root, at, events.CfgHazard(hazard))
                    break
                self.forbid_moving(root, at, hazard)

    def forbid_moving(self, root: Value, at: Instruction | Block, hazard: Event) -> None:
        """The retain may still be deleted, but not moved."""
        sequence = self.here.sequences[root]
        if sequence.hazard is None:
            self.here.put(root, sequence._replace(hazard=hazard))
            self.report(events.Pinned(root, at, hazard))
