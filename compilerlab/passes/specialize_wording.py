"""The words for what `specialize` decides."""

from compilerlab.ir.types import is_trivial
from compilerlab.passes import specialize_events as events
from compilerlab.tracing import Event, Narrator, Sentence

_OBSTACLES = {
    events.Obstacle.NO_BODY: "it has no body here",
    events.Obstacle.GENERIC_TYPES: "the types are not known here either",
    events.Obstacle.GROWING_TYPES: "its types keep growing",
    events.Obstacle.NAME_TAKEN: "something else has the name that the copy needs",
}


def tell(event: Event, narrator: Narrator) -> None:
    match event:
        case events.StaysGeneric(user, callee, obstacle):
            narrator.tell("kept", Sentence("{:v} stays generic: {}.", callee, _OBSTACLES[obstacle]), user)
        case events.Specialized(user, callee, types, copy, is_new):
            template = "{:v} has been cloned for {} before, so {:v} is used again."
            if is_new:
                template = "{:v} is cloned for {}, as {:v}."
            names = [Sentence("`{}`", str(type)) for type in types]
            narrator.tell("changed", Sentence(template, callee, names, copy), user)
        case events.SpelledOut(operation, type):
            template = "`{}` is a reference, so {} comes down to retains and releases."
            if is_trivial(type):
                template = "`{}` is trivial, so {} needs no counting."
            narrator.tell("removed", Sentence(template, str(type), operation), operation)
