"""The words for `licm`, and its table of invariants."""

from compilerlab.errors import counted
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.passes import licm_events as events
from compilerlab.passes.gvn_wording import why_written
from compilerlab.tracing import Event, Mark, Narrator, Sentence, TableBuilder


class Wording:
    def __init__(self) -> None:
        self._table = TableBuilder()
        self._header: Block | None = None

    def tell(self, event: Event, narrator: Narrator) -> None:
        match event:
            case events.LoopEntered(header, blocks):
                self._header, self._table = header, TableBuilder("in the loop", "finding")
                self._table.set(header, "its header", marks=tuple(Mark("tracked", block) for block in blocks))
                narrator.begin(f"Loop at {header}")
                sentence = Sentence("The loop at {} is made of {}.", header, blocks)
                narrator.say(sentence, header, table=self._table.snapshot())
            case events.PreheaderAdded(block):
                template = "No block leads only into the loop, so all ways in now pass through a new one, {}."
                narrator.say(Sentence(template, block), block, table=self._table.snapshot())
            case events.Hoisted(instruction, is_first):
                safety = "the loop would have started with it anyway" if is_first else "it cannot fail"
                template = "{} is the same on every trip, and {}. So it moves to {}."
                self._table.set(instruction, "invariant, and hoisted")
                sentence = Sentence(template, instruction, safety, instruction.block)
                narrator.say(sentence, instruction, table=self._table.snapshot())
                narrator.decide(instruction, "moved", sentence)
            case events.Varies(instruction, operand):
                self._keep(narrator, instruction, "needs the loop", Sentence("{:v} is made inside the loop", operand))
            case events.NotPlain(load):
                self._keep(narrator, load, "must run", Sentence("it is volatile or atomic, or empties its place"))
            case events.Written(load, writer):
                self._keep(narrator, load, "may be written", why_written(writer))
            case events.MayFail(instruction):
                risk = "that its address is valid" if instruction.opcode is op.LOAD else "that it cannot fail"
                template = "it is invariant, but nothing shows {}, and a branch or an effect comes before it"
                self._keep(narrator, instruction, "invariant, but may fail", Sentence(template, risk))
            case events.NoPreheader(instruction):
                reason = Sentence("it is invariant, but the loop is entered by an edge that cannot take a new block")
                self._keep(narrator, instruction, "invariant", reason)
            case events.Finished(loops, irreducible):
                for region in irreducible:
                    blocks = sorted(region, key=lambda block: block.name)
                    narrator.say(Sentence("The cycle of {} has several ways in, so it can have no preheader.", blocks))
                narrator.say(Sentence("The function has {}.", counted(loops, "natural loop")))

    def _keep(self, narrator: Narrator, instruction: Instruction, finding: str, reason: Sentence) -> None:
        self._table.set(instruction, finding)
        sentence = Sentence("{} stays in the loop at {}: {}.", instruction, self._header, reason)
        narrator.say(sentence, instruction, table=self._table.snapshot())
        narrator.decide(instruction, "kept", sentence, also=True)
