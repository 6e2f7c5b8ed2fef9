"""The words for what `dce` decides."""

from compilerlab.ir.instructions import Instruction
from compilerlab.passes import dce_events as events
from compilerlab.tracing import Event, Mark, Narrator, Sentence, TableBuilder


class Wording:
    def __init__(self) -> None:
        self.rows = TableBuilder("live", "because")

    def tell(self, event: Event, narrator: Narrator) -> None:
        match event:
            case events.RootsMarked(roots):
                for root in roots:
                    self.rows.set(repr(root), "it has an effect", marks=(Mark("tracked", root),))
                sentence = Sentence("Terminators, and instructions that may have an effect, are live.")
                narrator.say(sentence, table=self.rows.snapshot())
                for root in roots:
                    narrator.decide(root, "kept", _why_root(root))
            case events.Marked(Instruction() as value, user):
                reason = Sentence("{} is live, and needs {:v}.", user, value)
                self.rows.set(repr(value), "it is needed", marks=(Mark("tracked", value),))
                narrator.say(reason, value, table=self.rows.snapshot())
                narrator.decide(value, "kept", reason)
            case events.Swept(value):
                sentence = Sentence("Nothing that has an effect needs {}.", value)
                if isinstance(value, Instruction):
                    narrator.tell("removed", sentence, value)
                else:
                    narrator.say(sentence, value.block)


def _why_root(root: Instruction) -> Sentence:
    if root.is_terminator:
        return Sentence("It decides what runs next.")
    return Sentence("It has an effect, or nothing promises that it has none.")
