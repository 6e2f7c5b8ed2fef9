"""The words for what alias analysis finds."""

from compilerlab.analysis import aliasing_events as events
from compilerlab.analysis.aliasing_events import Alias, Rule
from compilerlab.analysis.pointers import underlying_object
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BARE
from compilerlab.ir.values import Argument, Value
from compilerlab.tracing import Event, Mark, Narrator, Sentence, TableBuilder

# {0} and {1} are the objects behind the two pointers.
_RULES = {
    Rule.UNDEFINED: "an undefined pointer may be taken to be any address, and so another one",
    Rule.SAME_VALUE: "they are one value",
    Rule.NULL: "no object lies at null",
    Rule.TOO_SMALL: "more bytes can be read through the first than {1:v} has",
    Rule.DISTINCT_OBJECTS: "{0:v} and {1:v} are two objects, and objects do not overlap",
    Rule.OLDER_THAN_LOCAL: "{0:v} is a parameter, and {1:v} is an object to which the caller has no other pointer",
    Rule.NOT_CAPTURED: "the address of {1:v} never gets out, so {0:v} cannot have come by it",
    Rule.NOTHING_KNOWN: "no rule tells {0:v} from {1:v}",
    Rule.TOO_DEEP: "the questions are nested too deep to go on",
    Rule.ASSUMED: "a loop has led back to this question, so that is assumed until something disproves it",
}
_BY_SOURCES = {
    Alias.NO: "that is so for all that they can come from",
    Alias.MUST: "that is so for all that they can come from",
    Alias.MAY: "what they can come from does not settle it",
}


class Wording:
    def __init__(self) -> None:
        self.rows = TableBuilder("pointers", "are")

    def tell(self, event: Event, narrator: Narrator) -> None:
        match event:
            case events.AnotherName(value, original):
                sentence, subject = Sentence("{:v} is only another name for {:v}.", value, original), value
            case events.LookingAtSources(a, b):
                template = "No simple rule settles {:v} and {:v}, so the question goes to what they can come from."
                sentence, subject = Sentence(template, a, b), a
            case events.Answered(a, b, answer):
                marks = tuple(Mark("tracked", value) for value in (a, b) if isinstance(value, Instruction))
                self.rows.set(f"{BARE.value(a)} and {BARE.value(b)}", answer.value, marks=marks)
                sentence, subject = Sentence("{:v} and {:v} are {}: {}.", a, b, answer.value, _ground(event)), a
            case _:
                return
        narrator.say(sentence, _place(subject), table=self.rows.snapshot())


def _ground(event: events.Answered) -> Sentence:
    first, second = underlying_object(event.a), underlying_object(event.b)
    if event.rule is Rule.BY_SOURCES:
        return Sentence(_BY_SOURCES[event.answer])
    if event.rule is Rule.NOTHING_KNOWN and first is second:
        return Sentence("both come from {:v}, and this analysis goes no further", first)
    return Sentence(_RULES[event.rule], first, second)


def _place(value: Value) -> Instruction | Block | None:
    if isinstance(value, Argument):
        return value.block
    return value if isinstance(value, Instruction) else None
