"""The first walk: from each release upwards, looking for its retain.

On the way it finds the object's last use, since that is as high as the release could go.
"""

from compilerlab.analysis.pointers import strip_casts
from compilerlab.analysis.uses import next_real
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import is_call
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.passes.arc import events
from compilerlab.passes.arc.attached import attached_bundle
from compilerlab.passes.arc.kinds import ANYTHING, ARGUMENTS, Reach
from compilerlab.passes.arc.states import AT_RISK, BOTTOM_UP, MOVABLE, USED
from compilerlab.passes.arc.walk import BOUNDARIES, Walk
from compilerlab.tracing import Event


class BottomUp(Walk):
    direction = events.Direction.UP
    machine = BOTTOM_UP

    def run(self) -> None:
        self.report(events.WalkBegan(self.direction, self.paths))
        for block in self.paths.upwards:
            self.enter(block, self.paths.below[block], self.paths.to_exit)
            for instruction in reversed(block.instructions):
                if instruction.opcode is not op.INVOKE and instruction.opcode is not op.DEBUG:
                    self.visit(instruction, block)
                    if self.may_reach_limit:
                        self.check_limit()
            # Nothing can go after an invoke in its own block, so it is visited from each block below it.
            for source in self.paths.above[block]:
                if (invoke := source.terminator) and invoke.opcode is op.INVOKE:
                    self.visit(invoke, block)

    def visit(self, instruction: Instruction, block: Block) -> None:
        own_root = self.visit_boundary(instruction) if instruction.opcode in BOUNDARIES else None
        # A call uses its arguments first and may release afterwards, so going up the threat comes first.
        effect = self.effects.of[instruction]
        if effect.releases is ARGUMENTS or (effect.releases is ANYTHING and self.here.awaiting_threat):
            self.look_for_threats(instruction, effect.releases, own_root)
        if effect.may_use and self.here.awaiting_use:
            self.look_for_uses(instruction, block, own_root)
        if instruction.opcode is op.RETAIN_RV:
            self.stop_below_handshake(instruction, block)

    def visit_release(self, release: Instruction, root: Value) -> None:
        outer = self.here.sequences.get(root)
        if outer and outer.state == MOVABLE:
            self.saw_nesting = True
        if mark := release.attrs.get("imprecise"):
            self.start(root, "imprecise release", release, imprecise=mark)
        else:
            self.start(root, "precise release", release, points=(release,))

    def visit_retain(self, retain: Instruction, root: Value) -> None:
        self.hold(root, retain)
        sequence = self.here.sequences.get(root)
        if retain.opcode is op.RETAIN_RV:  # It must stay right after its call, so it is never paired.
            if sequence:
                self.finish(root, retain, sequence)
        elif sequence is None:
            self.report(events.Unmatched(self.direction, root, retain))
        else:
            # With a precise release, LLVM keeps a pair round a use even if nothing puts the object at risk.
            is_needed = sequence.state == AT_RISK or (sequence.state == USED and not sequence.imprecise)
            if sequence.points and not is_needed:
                sequence = sequence._replace(points=())  # With nowhere to go, the releases just vanish.
            self.matches[retain] = sequence
            self.finish(root, retain, sequence)

    def look_for_threats(self, instruction: Instruction, reach: Reach, own_root: Value | None) -> None:
        """Is something that is used below here put at risk by this instruction?"""
        # LLVM asks about idle pointers too. Provenance remembers its answers, so that can matter later.
        roots = self.here.met() if reach is ARGUMENTS else self.here.in_state(USED)
        for root in roots:
            if root is own_root or not self.effects.may_release(instruction, root):
                continue
            if (sequence := self.here.sequences.get(root)) and sequence.state == USED:
                threat = events.Threatened(root, instruction)
                self.advance(root, "may release", threat=threat)
                self.report(threat)

    def look_for_uses(self, instruction: Instruction, block: Block, own_root: Value | None) -> None:
        """Is this the last use of something that is released below here?"""
        for root in self.here.perhaps_used_by(instruction, own_root):
            if operand := self.effects.used_operand(instruction, root):
                use = events.Used(root, instruction, operand, self.here.sequences[root].state)
                if use.state == MOVABLE:
                    point, hazard = _place_below(instruction, block)
                    self.advance(root, "use", use=use, point=point, hazard=hazard)
                else:
                    self.advance(root, "use", use=use)
                self.report(use)

    def stop_below_handshake(self, retain_rv: Instruction, block: Block) -> None:
        """If the call above uses an object, its release would rise to between the call and this `retain_rv`."""
        call = strip_casts(retain_rv.operands[0])
        if not isinstance(call, Instruction) or not is_call(call):
            return
        for root in self.here.in_state(MOVABLE):
            if operand := self.effects.used_operand(call, root):
                point, hazard = _place_below(retain_rv, block)
                self.advance(root, "handshake", point=point, hazard=hazard)
                self.report(events.StoppedAtHandshake(root, retain_rv, events.Used(root, call, operand)))


def _place_below(user: Instruction, block: Block) -> tuple[Instruction, Event | None]:
    """The place just after `user`, which for an invoke is at the top of `block`, and why no call may go there."""
    hazard: Event | None = None
    above = block.pad if user.opcode is op.INVOKE else user
    if above is None:
        point = next(i for i in block.instructions if i.opcode is not op.DEBUG)
    else:
        point = next_real(above) or above
        if point is above:
            hazard = events.NoRoomAfterPad(above)
    if attached_bundle(user):
        hazard = events.WouldSplitHandshake(user)
    return point, hazard
