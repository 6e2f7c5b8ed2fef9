"""The words for what `closures` decides."""

from compilerlab.passes import closures_events as events
from compilerlab.tracing import Event, Narrator, Sentence

_OBSTACLES = {
    events.Obstacle.GENERIC: "its function is generic, and imported types cannot be substituted",
    events.Obstacle.NO_OWNERSHIP: "this imported code is not marked `[ossa]`, so nothing says who holds its captures",
    events.Obstacle.UNCHECKED_MOVES: "Swift has yet to check the values here that must not be copied",
}


def tell(event: Event, narrator: Narrator) -> None:
    match event:
        case events.UnknownFunction(closure):
            narrator.tell("kept", Sentence("It is not known which function {:v} closes over.", closure), closure)
        case events.Declined(closure, obstacle):
            narrator.tell("kept", Sentence("{:v} is left as it is: {}.", closure, _OBSTACLES[obstacle]), closure)
        case events.HardToFollow(closure, user):
            template = "{:v} goes to {}, after which it is not known when a copy of its captures should be destroyed."
            narrator.tell("kept", Sentence(template, closure, user), closure)
        case events.NeverCalled(closure, user):
            narrator.tell("kept", Sentence("{:v} is never called here, and {} needs it.", closure, user), closure)
        case events.DiesOnCriticalEdge(closure, edge):
            template = "{:v} dies on the critical edge {}, where a copy of its capture could not be destroyed."
            narrator.tell("kept", Sentence(template, closure, edge), closure)
        case events.TemporaryMade(slot, copy):
            template = "The closure takes what is in {:v}, so the direct calls need a copy, in {:v}."
            narrator.tell("added", Sentence(template, copy.operands[0], slot), copy, slot)
        case events.TemporaryDestroyed(slot, ends):
            narrator.tell("added", Sentence("{:v} is destroyed on the closure's lifetime frontier.", slot), *ends)
        case events.TemporariesFreed(frees):
            narrator.tell("added", Sentence("The temporaries are freed at every exit, in stack order."), *frees)
        case events.MadeDirect(closure, call, borrowed):
            template = "The call of {:v} goes straight to {:v}, with the captures as its last arguments."
            sentence = Sentence(template, closure, call.operands[0])
            if borrowed:
                sentence = Sentence("{} {:v} must be held for the call, and let go after it.", sentence, borrowed)
            narrator.tell("changed", sentence, call)
        case events.StillNeeded(closure, user):
            narrator.tell("kept", Sentence("{:v} is still needed by {}.", closure, user), closure)
        case events.ClosureDeleted(closure, bookkeeping):
            template = "Nothing calls {:v} any more, so it goes. Its {} pass to its captures."
            counting = (
                "moves, borrows, copies and destroys"
                if "ossa" in closure.block.function.attrs
                else "retains and releases"
            )
            narrator.tell("removed", Sentence(template, closure, counting), closure, *bookkeeping)
