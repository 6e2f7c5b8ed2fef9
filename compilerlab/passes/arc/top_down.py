"""The second walk: from each retain downwards, looking for its release.

On the way it finds the first thing that may release the object, since that is as low as the retain
could go. At the end of each block it compares notes with the first walk; see `hazards.py`.
"""

from collections import defaultdict

from compilerlab.analysis.uses import is_phi
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.passes.arc.bottom_up import BottomUp
from compilerlab.passes.arc.hazards import check_edges
from compilerlab.passes.arc.kinds import RETAINS, used_operand
from compilerlab.passes.arc.roots import operand_root
from compilerlab.passes.arc.states import AT_RISK, RETAINED, TOP_DOWN, USED, Sequence
from compilerlab.passes.arc.walk import Walk, describe_threat, describe_use
from compilerlab.tracing import CfgEdge, Sentence


class TopDown(Walk):
    machine = TOP_DOWN
    carried = "retain"

    def __init__(self, first: BottomUp) -> None:
        super().__init__(first.rewriter, first.paths, first.max_pointers)
        self.first = first
        self.release_points: dict[Instruction, dict[Value, None]] = defaultdict(dict)
        for retain, sequence in first.matches.items():
            for point in sequence.points:
                self.release_points[point][operand_root(retain)] = None

    def edge(self, block: Block, neighbour: Block) -> CfgEdge:
        return neighbour, block

    def run(self) -> None:
        for block in self.paths.downwards:
            self.enter(block, self.paths.above[block], self.paths.from_entry)
            self.note_unseen_edges(block)
            if block.arguments:
                self.check_limit()
            for instruction in block.instructions:
                if instruction.opcode is not op.DEBUG:
                    self.visit(instruction)
                    if len(self.bits) > self.max_pointers:
                        self.check_limit()
            for root, sequence in list(self.here.sequences.items()):
                below = [(to, self.first.after[to].sequences.get(root)) for to in block.successors]
                check_edges(self, root, sequence, block, below)

    def note_unseen_edges(self, block: Block) -> None:
        """A retain that sank into a loop would run once for every trip."""
        if self.here.sequences and len(block.predecessors) != len(self.paths.above[block]):
            unseen = [(source, block) for source in block.predecessors if source not in self.paths.above[block]]
            hazard = Sentence("{} is also entered by {}, which the walks do not follow", block, unseen)
            for root in self.here.sequences:
                self.forbid_moving(root, hazard, block)

    def forbid_moving(self, root: Value, hazard: Sentence, at: Instruction | Block) -> None:
        sequence = self.here.sequences[root]
        if sequence.hazard is None:
            self.here.sequences[root] = sequence._replace(hazard=hazard)
            template = "The retain of {:v} may still be deleted, but not moved (a CFG hazard): {}."
            self.say(Sentence(template, root, hazard), at, root)

    def visit(self, instruction: Instruction) -> None:
        here, opcode, own_root = self.here, instruction.opcode, None
        for root in self.release_points.get(instruction, ()):
            here.met |= self.bits[root]
            if root in here.sequences and here.sequences[root].state == RETAINED:
                hazard = Sentence("it would sink past the release's own place, before {:at}", instruction)
                self.forbid_moving(root, hazard, instruction)
        if opcode is op.POOL_POP:
            self.pop_pool(instruction)
        elif opcode is op.RELEASE:
            self.release(instruction, own_root := operand_root(instruction))
        elif opcode in RETAINS:
            self.retain(instruction, own_root := operand_root(instruction))
        if not here.met or (effect := self.effects[instruction]).is_inert:
            return
        threatened = self.threatened(instruction, own_root) if effect.threatens or opcode is op.KEEP_ALIVE else 0
        here.positive &= ~threatened
        for root, sequence in list(here.sequences.items()):
            if root is not own_root:
                self.cross(instruction, root, sequence, bool(threatened & self.bits[root]))

    def threatened(self, instruction: Instruction, own_root: Value | None) -> int:
        """The roots that the instruction may release, as bits."""
        others = self.here.met & ~self.bits[own_root] if own_root else self.here.met
        if self.effects[instruction].threatens != "arguments":
            return others
        return sum(self.bits[root] for root in self.bits.members(others) if self.may_release(instruction, root))

    def retain(self, retain: Instruction, root: Value) -> None:
        earlier = self.here.sequences.get(root)
        if retain.opcode is op.RETAIN:
            self.saw_nesting |= earlier is not None and earlier.state == RETAINED
            sentence = Sentence("{} starts a search downwards for its release.", retain)
            self.start(root, "retain", retain, sentence)
            return
        self.hold(root, retain)
        template = "Its reference comes from {:at}, which is half of a return handshake and is never paired."
        self.note_ending(root, Sentence(template, self.rewriter.stand_ins.get(retain, retain)))

    def release(self, release: Instruction, root: Value) -> None:
        self.here.met |= self.bits[root]
        self.here.positive &= ~self.bits[root]
        sequence = self.here.sequences.get(root)
        if sequence is None:
            self.miss(root, release)
            return
        if sequence.state == USED:
            finding = Sentence("Between them {} may release the object before a use.", sequence.threat)
        elif sequence.state == AT_RISK and "imprecise" not in release.attrs:
            finding = Sentence("The release is precise, so the object must outlive {}.", sequence.threat)
        else:
            finding = Sentence("Nothing between them could free the object before a use.")
            sequence = self.here.sequences[root] = sequence._replace(points=())
        self.matches[release] = sequence
        sentence = Sentence("{} is the release for {:at}. {}", release, list(sequence.calls), finding)
        self.finish(root, "release", release, sentence)

    def describe_absence(self, root: Value) -> Sentence:
        if is_phi(root):
            template = (
                "{:v} is a block argument, so a root of its own: a retain of what is passed for it does not count."
            )
        else:
            template = "No `retain` of {:v} comes before it: it gives up a reference that was gained some other way."
        return Sentence(template, root)

    def cross(self, instruction: Instruction, root: Value, sequence: Sequence, is_threat: bool) -> None:
        """Carry one pointer's sequence down across an instruction."""
        if sequence.state == RETAINED and is_threat:
            hazard = sequence.hazard
            if call := self.rewriter.stand_ins.get(instruction):
                hazard = Sentence("a retain would come between {:at} and its attached handshake", call)
            template = "{}, so the retain of {:v} cannot sink below it."
            sentence = Sentence(template, describe_threat(instruction, root), root)
            self.advance(
                root, "may release", instruction, sentence, points=(instruction,), threat=instruction, hazard=hazard
            )
        elif sequence.state == AT_RISK and (operand := used_operand(instruction, root, self.provenance)):
            template = "{}. After {}, only the retain keeps it alive for that."
            sentence = Sentence(template, describe_use(instruction, operand, root), sequence.threat)
            self.advance(root, "use", instruction, sentence, use=instruction)
