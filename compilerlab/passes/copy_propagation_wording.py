"""The words for what `copy-propagation` decides."""

from compilerlab.analysis.uses import is_parameter
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.ownership import Ownership, is_scope, ownership_of
from compilerlab.passes import copy_propagation_events as events
from compilerlab.tracing import Event, Narrator, Sentence


def tell(event: Event, narrator: Narrator) -> None:
    match event:
        case events.MovesUnchecked(function):
            template = (
                "{:v} borrows or consumes values that must not be copied. Swift has yet to check that, and needs "
                "to find these copies as they are. It is left alone."
            )
            narrator.say(sentence := Sentence(template, function))
            for instruction in function.instructions():
                if instruction.opcode is op.COPY_VALUE:
                    narrator.decide(instruction, "kept", sentence)
        case events.OriginalOutlives(copy, original, destroys, None):
            sentence = Sentence("{} So {:v} is not needed: its users take {:v}.", _lives(event), copy, original)
            narrator.tell("removed", sentence, copy, *destroys)
        case events.OriginalOutlives(copy, original, destroys, Instruction() as variable):
            template = "{} So {:v} needs no count of its own: it becomes a borrow of {:v}, with the same scope."
            sentence = Sentence(template, _lives(event), variable, original)
            narrator.tell("removed", sentence, copy)
            for instruction in (variable, *destroys):
                narrator.decide(instruction, "changed", sentence)
        case events.HandedOn(copy, original, destroys, borrow):
            template = (
                "{:v} would only be destroyed, at a moment when its copy {:v} holds the object. So it is handed on."
            )
            if not destroys:
                template = "No path from here returns, so {:v} is never destroyed, and can stand for its copy {:v}."
            narrator.tell("removed", Sentence(template, original, copy), copy, *destroys, *borrow)
        case events.Kept(copy):
            narrator.tell("kept", reason(event), copy)


def _lives(event: events.OriginalOutlives) -> Sentence:
    if is_parameter(event.original) and ownership_of(event.original) is Ownership.GUARANTEED:
        return Sentence(
            "The caller keeps {:v} alive for the whole call, and nothing takes the copy over.", event.original
        )
    return Sentence("{:v} is alive for as long as the copy is, and nothing takes the copy over.", event.original)


def reason(event: events.Kept) -> Sentence:
    match event:
        case events.UnknownUser(_, user):
            return Sentence("It is not known what {} does with its operand.", user)
        case events.GivenAway(_, consumer, original):
            template = "{} takes over a count, and {:v} is only borrowed, so it has none to give."
            return Sentence(template, consumer, original)
        case events.OutlivesOriginal(_, lender, end):
            what = "the borrow {:v} ends at {:at}" if is_scope(lender) else "{:v} is consumed by {:at}"
            return Sentence("The copy is still alive after {}.", Sentence(what, lender, end))
        case events.BothNeeded(copy, consumer, original, user) if user is copy:
            return Sentence(
                "{} takes over a count, and the loop needs {:v} again for its next trip.", consumer, original
            )
        case events.BothNeeded(_, consumer, original, user) if user is consumer:
            return Sentence("{} takes over a count, and needs {:v} itself as well.", consumer, original)
        case events.BothNeeded(_, consumer, original, user):
            return Sentence("{} takes over a count, and {:at} needs {:v} too.", consumer, user, original)
        case events.WouldDieSooner(_, consumer, original, witness, destroy):
            until = Sentence("until {:at}", destroy) if destroy else Sentence("until the program stops")
            when = "from then on" if witness is consumer else Sentence("by the time of {}", witness)
            template = (
                "{} takes over a count, and {:v} holds the object {}. If it were handed on, nothing here would "
                "keep the object alive {}, so a deinit might run sooner."
            )
            return Sentence(template, consumer, original, until, when)
    return Sentence("It is not known what keeps {:v} alive, or for how long.", event.copy.operands[0])
