"""The words for what `mem2reg` decides."""

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import TOKEN
from compilerlab.passes import mem2reg_events as events
from compilerlab.tracing import Event, Narrator, Sentence


def tell(event: Event, narrator: Narrator) -> None:
    def keep(slot: Instruction, obstacle: Sentence) -> None:
        narrator.tell("kept", Sentence("{:v} must stay in memory: {}.", slot, obstacle), slot)

    match event:
        case events.Promotable(slot):
            narrator.say(Sentence("{:v} is only loaded and stored, so it can become SSA values.", slot), slot)
        case events.NotOneValue(slot):
            keep(slot, Sentence("no phi can carry a token" if slot.types[0] == TOKEN else "it is an array"))
        case events.VolatileAccess(slot, access):
            keep(slot, Sentence("{} must really touch memory", access))
        case events.OtherType(slot, access):
            keep(slot, Sentence("{} treats it as another type", access))
        case events.AddressEscapes(slot, user):
            keep(slot, Sentence("{} needs its address", user))
        case events.PhiPlaced(slot, phi):
            template = "Different values of {:v} can reach {}, and it is read later, so the block takes {:v} (a phi)."
            narrator.say(Sentence(template, slot, phi.block, phi), phi.block, slot)
        case events.LoadReplaced(slot, load, value):
            sentence = Sentence("{:v} holds {:v} here, so {} is not needed.", slot, value, load)
            narrator.say(sentence, load, slot)
            narrator.decide(load, "removed", sentence)
        case events.StoreErased(slot, store, value):
            sentence = Sentence("From here on {:v} means {:v}, so {} goes.", slot, value, store)
            narrator.say(sentence, store, slot)
            narrator.decide(store, "removed", sentence)
        case events.PhisFed(branch):
            sentence = Sentence("The branch passes on the values that are current: `{}`.", repr(branch))
            narrator.tell("changed", sentence, branch)
        case events.SlotErased(slot, markers):
            narrator.tell("removed", Sentence("Nothing reads or writes {:v} any more.", slot), slot, *markers)
