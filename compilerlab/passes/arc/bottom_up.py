"""The first walk: from each release upwards, looking for its retain.

On the way it finds the object's last use, since that is as high as the release could go.
"""

from compilerlab.analysis.pointers import strip_casts
from compilerlab.analysis.uses import is_phi, next_real, uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import is_call
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.passes.arc.attached import attached_bundle
from compilerlab.passes.arc.kinds import RETAINS, used_operand
from compilerlab.passes.arc.roots import operand_root
from compilerlab.passes.arc.states import AT_RISK, BOTTOM_UP, MOVABLE, PINNED, USED, Sequence
from compilerlab.passes.arc.walk import Walk, describe_threat, describe_use
from compilerlab.tracing import CfgEdge, Sentence


class BottomUp(Walk):
    machine = BOTTOM_UP
    carried = "release"

    def edge(self, block: Block, neighbour: Block) -> CfgEdge:
        return block, neighbour

    def run(self) -> None:
        for block in self.paths.upwards:
            self.enter(block, self.paths.below[block], self.paths.to_exit)
            for instruction in reversed(block.instructions):
                if instruction.opcode not in (op.INVOKE, op.DEBUG):
                    self.visit(instruction, block)
                    if len(self.bits) > self.max_pointers:
                        self.check_limit()
            # Nothing can go after an invoke in its own block, so it is visited from each block below it.
            for source in self.paths.above[block]:
                if (invoke := source.terminator) and invoke.opcode is op.INVOKE:
                    self.visit(invoke, block)

    def visit(self, instruction: Instruction, block: Block) -> None:
        opcode, own_root = instruction.opcode, None
        if opcode is op.POOL_POP:
            self.pop_pool(instruction)
        elif opcode is op.RELEASE:
            self.release(instruction, own_root := operand_root(instruction))
        elif opcode in RETAINS:
            self.retain(instruction, own_root := operand_root(instruction))
        if not self.here.met or (effect := self.effects[instruction]).is_inert:
            return
        if effect.threatens == "arguments":
            # LLVM asks about idle pointers too. Provenance remembers its answers, so that can matter later.
            for root in self.bits.members(self.here.met):
                if root is not own_root:
                    self.may_release(instruction, root)
        for root, sequence in list(self.here.sequences.items()):
            if root is not own_root:
                self.cross(instruction, block, root, sequence)

    def release(self, release: Instruction, root: Value) -> None:
        earlier = self.here.sequences.get(root)
        self.saw_nesting |= earlier is not None and earlier.state == MOVABLE
        if mark := release.attrs.get("imprecise"):
            template = "{} starts a search upwards for its retain. It is imprecise, so it may rise to the last use."
            self.start(root, "imprecise release", release, Sentence(template, release), imprecise=mark)
        else:
            template = "{} starts a search upwards for its retain. It is precise, so it may not rise."
            self.start(root, "precise release", release, Sentence(template, release), points=(release,))

    def retain(self, retain: Instruction, root: Value) -> None:
        self.hold(root, retain)
        sequence = self.here.sequences.get(root)
        if retain.opcode is op.RETAIN_RV:
            reason = Sentence("A `retain_rv` is half of a return handshake, so LLVM never moves or pairs one.")
            if sequence:
                template = "{} ends the search of {:at}. {}"
                self.finish(root, "retain", retain, Sentence(template, retain, list(sequence.calls), reason))
            if retain not in self.rewriter.stand_ins:
                self.narrator.decide(retain, "kept", reason)
        elif sequence is None:
            self.miss(root, retain)
        else:
            if sequence.state == AT_RISK:
                finding = Sentence("Between them {} may release the object before a use.", sequence.threat)
            elif sequence.state == USED and not sequence.imprecise:
                finding = Sentence("The object is used between them, so a precise release keeps its place.")
            else:
                finding = Sentence("Nothing between them could free the object before a use.")
                sequence = self.here.sequences[root] = sequence._replace(points=())
            self.matches[retain] = sequence
            sentence = Sentence("{} is the retain for {:at}. {}", retain, list(sequence.calls), finding)
            self.finish(root, "retain", retain, sentence)

    def describe_absence(self, root: Value) -> Sentence:
        if heirs := list(dict.fromkeys(user for user, _ in uses(root) if is_phi(user))):
            template = "No `release` names {:v} below it. The object travels on as {:v}, which to LLVM is another root."
            return Sentence(template, root, heirs)
        loops = " without going round a loop" if self.paths.back_edges else ""
        return Sentence("No `release` of {:v} follows it{}.", root, loops)

    def cross(self, instruction: Instruction, block: Block, root: Value, sequence: Sequence) -> None:
        """Carry one pointer's sequence up across an instruction."""
        if sequence.state == USED and self.may_release(instruction, root):
            template = "{}, and {} needs it afterwards. Something must keep it alive here."
            sentence = Sentence(template, describe_threat(instruction, root), sequence.use)
            self.advance(root, "may release", instruction, sentence, threat=instruction)
        elif sequence.state not in (MOVABLE, PINNED):
            return
        elif operand := used_operand(instruction, root, self.provenance):
            sentence = Sentence("{}, so it must be alive here.", describe_use(instruction, operand, root))
            points, hazard = sequence.points, sequence.hazard
            if sequence.state == MOVABLE:
                points, hazard = _place_below(instruction, block, hazard)
                sentence = Sentence("{} The release can rise to just below this, and no further.", sentence)
            self.advance(root, "use", instruction, sentence, use=instruction, points=points, hazard=hazard)
        elif sequence.state == MOVABLE and instruction.opcode is op.RETAIN_RV:
            call = strip_casts(instruction.operands[0])
            if isinstance(call, Instruction) and is_call(call) and used_operand(call, root, self.provenance):
                template = "{} uses {:v}, and nothing may come between it and {}. The release stops below both."
                sentence = Sentence(template, call, root, instruction)
                points, hazard = _place_below(instruction, block, sequence.hazard)
                self.advance(root, "handshake", instruction, sentence, points=points, hazard=hazard)


def _place_below(
    user: Instruction, block: Block, hazard: Sentence | None
) -> tuple[tuple[Instruction, ...], Sentence | None]:
    """The place just after `user`, which for an invoke is at the top of `block`, and why no call may go there."""
    above = block.pad if user.opcode is op.INVOKE else user
    if above is None:
        point = next(i for i in block.instructions if i.opcode is not op.DEBUG)
    else:
        point = next_real(above) or above
        if point is above:
            hazard = Sentence("no call can go into {}, after {}", block, above)
    if attached_bundle(user):
        hazard = Sentence("a release would come between {:at} and its attached handshake", user)
    return (point,), hazard
