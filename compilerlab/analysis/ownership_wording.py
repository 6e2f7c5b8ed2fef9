"""The words, tables and marks for what the ownership verifier finds."""

from collections.abc import Callable
from itertools import pairwise

from compilerlab.analysis import ownership_events as events
from compilerlab.analysis.lives import Life
from compilerlab.analysis.wording import path_text
from compilerlab.errors import counted
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.ownership import Ownership, Role, is_scope, ownership_of
from compilerlab.ir.printer import BARE
from compilerlab.ir.values import Argument, Value, definition
from compilerlab.tracing import Event, Mark, Narrator, Row, Sentence, Table, Target


def describe(fault: events.Fault) -> Sentence:
    value, at = _name(fault.value), _cited(fault.at)
    is_borrow = is_scope(fault.value)
    subject = Sentence("the borrow {}", value) if is_borrow else value
    ended = "ended" if is_borrow else "consumed"
    path = f", on the path {path_text(fault.path)}" if fault.path[1:] else ""
    match fault:
        case events.CountedByHand():
            template = "{} changes a count by hand. In ownership form, write `copy_value` and `destroy_value`."
            return Sentence(template, at)
        case events.PassedByFork():
            return Sentence("only a `br` may pass {} to a block. Give this edge a block of its own.", value)
        case events.WrongKind(role=role, kind=kind):
            return Sentence(_wrong_kind(role, kind), value, at)
        case events.MixedKinds(other=other):
            template = "{} puts together {}, which is {}, and {}, which is {}. The parts must be of one kind."
            return Sentence(template, at, _name(other), _kind(other), value, _kind(fault.value))
        case events.EndedTwice(end=end) if end is fault.at and not fault.path[1:]:
            return Sentence("{} is {} twice by {}.", subject, ended, at)
        case events.EndedTwice(end=end) if end is fault.at:
            return Sentence("{} is {} by {} on every trip round a loop{}.", subject, ended, at, path)
        case events.EndedTwice(end=end):
            return Sentence("{} is {} twice{}: by {}, and again by {}.", subject, ended, path, _cited(end), at)
        case events.UsedAfterEnd(end=end, used=used):
            how = Sentence("") if used is fault.value else Sentence(", through {}", _name(used))
            template = "{} is {} by {}, but {} still needs it{}{}."
            return Sentence(template, subject, ended, _cited(end), at, how, path)
        case events.Leaked(is_loop=is_loop):
            path = f" on the path {path_text(fault.path)}"
            where = Sentence("before the loop makes it again") if is_loop else Sentence("before {}", at)
            if is_borrow:
                return Sentence("{} is never ended{}: there is no `end_borrow` {}.", subject, path, where)
            return Sentence("{} leaks{}: it is owned, and nothing consumes it {}.", subject, path, where)


def _wrong_kind(role: Role, kind: Ownership) -> str:
    if role is Role.CONSUME:
        return f"{{}} is {kind.value}, so it has no count to give away, but {{}} consumes it. Use a `copy_value` of it."
    if role is Role.END:
        return "{} is no borrow, so {} cannot end it. That takes the result of a `begin_borrow` itself."
    advice = "a `begin_borrow`" if kind is Ownership.OWNED else "a borrow of a `copy_value`"
    return f"{{}} is {kind.value}, but {{}} needs a guaranteed value. Use {advice} of it."


def _kind(value: Value) -> str:
    return ownership_of(value).value


def _name(value: Value) -> Sentence:
    """A value that is shown by its variable's name has another in the file."""
    if "alias" in value.attrs:
        return Sentence("{:v} (`{}` in the file)", value, value.attrs["alias"])
    return Sentence("{:v}", value) if value.name else Sentence("the result of {}", _cited(definition(value)))


def _cited(instruction: Value) -> Sentence:
    if isinstance(instruction, Instruction) and instruction.location:
        return Sentence("{} on line {}", instruction, instruction.location.line)
    return Sentence("{:at}", instruction)


def _birthplace(value: Value) -> Target:
    made = value.block if isinstance(value, Argument) else definition(value)
    assert not isinstance(made, Value) or isinstance(made, Instruction)
    return made


class Wording:
    def __init__(self) -> None:
        self.balanced = self.unchecked = 0

    def tell(self, event: Event, narrator: Narrator) -> None:
        match event:
            case events.NotInOwnershipForm(function):
                template = "{:v} is not marked `[ossa]`, so its values have no ownership to check."
                narrator.say(Sentence(template, function), table=lambda: Table(("value",), ()))
            case events.Followed(life):
                duty = (
                    "is owned, so each path must consume it"
                    if life.is_owned
                    else "is a borrow, so each path must end it"
                )
                sentence = Sentence("{:v} {} exactly once.", life.value, duty)
                narrator.say(sentence, _birthplace(life.value), life.value, _table(life, []))
            case events.Balanced(life):
                self.balanced += 1
                self._balanced(life, narrator)
            case events.NotChecked(use):
                self.unchecked += 1
                template = "{:v} is not checked: it is not known whether {} consumes it."
                narrator.say(Sentence(template, use.value, use.user), use.user, use.value)
            case events.Finished(faults):
                self._sum_up(faults, narrator)
            case _:
                assert isinstance(event, events.Fault)
                sentence = Sentence("A fault: {}", describe(event))
                narrator.say(sentence, event.at, event.value, _path_table(event))
                narrator.decide(event.at, "kept", sentence)

    def _balanced(self, life: Life, narrator: Narrator) -> None:
        blocks = life.blocks
        edges = [(source, b) for source in blocks if source not in life.first_end for b in life.successors(source)]
        ends, verb = [use.user for use in life.ends], "consumed" if life.is_owned else "ended"
        stops = [block for block in blocks if block not in life.first_end and not life.successors(block)]
        if ends:
            once = " Each path meets just one of them." if ends[1:] else ""
            sentence = Sentence("It is {} by {}, and not needed afterwards.{}", verb, list(map(_at, ends)), once)
        else:
            sentence = Sentence("It is never {}, which is allowed: no path from here returns.", verb)
        if ends and stops:
            sentence = Sentence("{} It may leak in {}, where the program stops.", sentence, stops)
        marks = [Mark("tracked", edge) for edge in edges]
        narrator.say(sentence, ends[0] if ends else _birthplace(life.value), life.value, _table(life, marks))
        for end in ends:
            narrator.decide(end, "kept", Sentence("{:v} is {} here.", life.value, verb), also=True)

    def _sum_up(self, faults: list[events.Fault], narrator: Narrator) -> None:
        skipped = f" {counted(self.unchecked, 'value')} could not be checked." if self.unchecked else ""
        if faults:
            sentence = Sentence("{}. The first: {}{}", counted(len(faults), "fault"), describe(faults[0]), skipped)
            narrator.say(sentence, faults[0].at, faults[0].value, _path_table(faults[0]))
        else:
            counts = Table(("values", "how many"), (Row("owned or borrowed", (str(self.balanced),)),))
            sentence = Sentence("No fault: each value that was checked ends once on every path.{}", skipped)
            narrator.say(sentence, table=lambda: counts)


def _at(instruction: Instruction) -> Sentence:
    return Sentence("{:at}", instruction)


def _table(life: Life, marks: list[Mark]) -> Callable[[], Table]:
    """The value's own story. It is fixed now, since a later pass may edit the function."""
    born = Mark("tracked", _birthplace(life.value), "owned" if life.is_owned else "borrow")
    rows = [Row(life.value, ("is defined",), (born, *marks))]
    story = life.by_block()
    for use in (use for block in life.flow.blocks if block in story for use in story[block]):
        if use in life.ends:
            what = "consumes it" if life.is_owned else "ends it"
            rows.append(Row(_row_name(use.user), (what,), (Mark("tracked", use.user, what),)))
        else:
            what = "uses it" if use.value is life.value else f"needs it, for `{use.value.spelling}`"
            rows.append(Row(_row_name(use.user), (what,)))
    table = Table(("instruction", "role"), tuple(rows))
    return lambda: table


def _path_table(fault: events.Fault) -> Callable[[], Table]:
    path = tuple(Mark("fault", edge) for edge in pairwise(fault.path))
    rows = []
    if fault.path:
        rows.append(Row(fault.value, ("is defined",), (Mark("tracked", _birthplace(fault.value), "defined"), *path)))
    if isinstance(fault, (events.EndedTwice, events.UsedAfterEnd)):
        rows.append(Row(_row_name(fault.end), ("ends its life",), (Mark("tracked", fault.end, "ends here"),)))
    label = "still alive" if isinstance(fault, events.Leaked) else "fault"
    rows.append(Row(_row_name(fault.at), (label,), (Mark("fault", fault.at, label),)))
    table = Table(("instruction", "role"), tuple(rows))
    return lambda: table


def _row_name(instruction: Instruction) -> str:
    return f"{instruction.block}: {BARE.operation(instruction)}"
