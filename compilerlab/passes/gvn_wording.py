"""The words for `gvn`, and its table of leaders."""

from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BARE
from compilerlab.passes import gvn_events as events
from compilerlab.tracing import Event, Narrator, Sentence, TableBuilder


class Wording:
    def __init__(self) -> None:
        self._table = TableBuilder("value", "computes", "is the same as")

    def tell(self, event: Event, narrator: Narrator) -> None:
        match event:
            case events.Numbered(expression, None):
                self._step(
                    narrator, expression, Sentence("Nothing like {} is in the table, so it goes in.", expression)
                )
            case events.Numbered(expression, equal):
                template = "{:at} computes the same, but not every way to here passes it. So {:v} goes in the table."
                self._step(narrator, expression, Sentence(template, equal, expression))
            case events.Simplified(expression, value):
                sentence = Sentence("By algebra alone, {} is {:v}.", expression, value)
                self._step(narrator, expression, sentence, BARE.value(value))
            case events.Redundant(expression, leader, dropped):
                sentence = Sentence(
                    "{:at} has computed this on every way to here, so it takes the place of {:v}.", leader, expression
                )
                if dropped:
                    flags = [f"`{flag}`" for flag in dropped]
                    sentence = Sentence("{} It loses {}, which only it promised.", sentence, flags)
                self._step(narrator, expression, sentence, BARE.value(leader))
            case events.LoadKnown(load, value, sources):
                template = "Nothing can have written the place since {:at}, so {} would only find {:v}."
                self._step(narrator, load, Sentence(template, sources, load, value), BARE.value(value))
            case events.NotPlain(load):
                self._step(
                    narrator, load, Sentence("{} is volatile or atomic, or empties its place, so it stays.", load)
                )
            case events.Clobbered(load, writer):
                self._step(narrator, load, Sentence("{} stays: {}.", load, why_written(writer)))
            case events.FirstAccess(load, block):
                template = "{} stays: on a path from {}, no access is known to be to that very place, with this type."
                self._step(narrator, load, Sentence(template, load, block))
            case events.TooFar(load, limit):
                template = "{} stays: the search for an earlier access gave up after {:,} instructions."
                self._step(narrator, load, Sentence(template, load, limit))

    def _step(self, narrator: Narrator, instruction: Instruction, sentence: Sentence, same_as: str = "") -> None:
        computes = BARE.operation(instruction).partition(" = ")[2]
        self._table.set(instruction, f"`{computes}`", f"`{same_as}`" if same_as else "")
        narrator.say(sentence, instruction, table=self._table.snapshot())
        narrator.decide(instruction, "kept" if instruction.placed else "removed", sentence)


def why_written(writer: Instruction) -> Sentence:
    """`licm` says the same of a load that must stay in its loop."""
    if writer.opcode is op.STORE:
        return Sentence("{:at} may write the place that it reads. Alias analysis cannot rule that out", writer)
    return Sentence("{:at} may write the place that it reads", writer)
