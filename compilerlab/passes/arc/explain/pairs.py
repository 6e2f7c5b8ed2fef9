"""The steps of pairing: each group's judgement, with the path counts that it compares, and then the edits."""

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BARE
from compilerlab.passes.arc import events
from compilerlab.passes.arc.explain.phrases import cite_all, path_sum
from compilerlab.passes.arc.explain.reasons import reason
from compilerlab.passes.arc.pairing import Group
from compilerlab.passes.arc.paths import OVERFLOW
from compilerlab.tracing import Event, Mark, Narrator, Row, Sentence, Table


def tell_pairing(event: Event, narrator: Narrator) -> None:
    match event:
        case events.Judgement():
            _tell_judgement(event, narrator)
        case events.Erased(group, calls) if group.retain_points:
            template = "The pair is made shorter, and fewer calls do the work in the new places, so {:at} can go."
            narrator.say(sentence := Sentence(template, calls), calls[0], group.root)
            for call in calls:
                narrator.decide(call, "removed", sentence)
        case events.Erased(group, calls):
            narrator.say(Sentence("{:at} are deleted.", calls), calls[0], group.root)
        case events.Renewed(group, calls):
            template = (
                "LLVM writes a needed pair afresh, so {:at} must name {:v} directly, with no users and "
                "only the marks that the whole group shares."
            )
            narrator.say(Sentence(template, calls, group.root), calls[0], group.root)
        case events.Placed(group, call, is_new=True):
            template = "The pair is made shorter, for which this path needs a {} of its own, just before {:at}."
            narrator.say(sentence := Sentence(template, call.opcode.name, call.next), call, group.root)
            narrator.decide(call, "added", sentence)
        case events.Placed(group, call):
            narrator.say(Sentence("{} moves to just before {:at}.", call, call.next), call, group.root)
        case events.RoundEnded(goes_again=True):
            narrator.say(Sentence("Both walks saw one pair inside another, and a pair has gone, so they run again."))
        case events.NeverPaired(call):
            narrator.say(Sentence("{} stays. {}", call, reason(event)), call)
        case events.Unreachable(block):
            narrator.say(reason(event), block)


def _tell_judgement(judgement: events.Judgement, narrator: Narrator) -> None:
    group = judgement.group
    calls = group.calls
    if isinstance(judgement, events.Unconfirmed):
        verb = "stay" if len(calls) > 1 else "stays"
        narrator.say(Sentence("{:at} {}. {}", calls, verb, reason(judgement)), calls[0], group.root)
        return
    why_unneeded = _why_unneeded(judgement)
    if why_unneeded:
        sentence = Sentence("{:at} can go. {} {}", calls, why_unneeded, _balance(group))
    elif isinstance(judgement, events.Needed):
        template = "{:at} stay, as close together as they can be. {} {}"
        sentence = Sentence(template, calls, reason(judgement), _balance(group))
    else:
        sentence = Sentence("{:at} stay. {}", calls, reason(judgement))
    table = _path_table(group)
    narrator.say(sentence, calls[0], group.root, lambda: table)
    if why_unneeded:
        for call in calls:
            narrator.decide(call, "removed", why_unneeded)


def _why_unneeded(judgement: events.Judgement) -> Sentence | None:
    root = judgement.group.root
    match judgement:
        case events.Redundant():
            return Sentence("Nothing between the retain and the release could free {:v} before a use.", root)
        case events.NeverFreed():
            return Sentence("{:v} is a constant or lives on the stack, so no release can free it.", root)
        case events.KnownSafe():
            holders = dict.fromkeys(start.holder for start in judgement.starts if start.holder)
            template = (
                "LLVM takes {} to show that another reference keeps {:v} alive all the while: the pair is known safe."
            )
            return Sentence(template, cite_all(holders), root)
    return None


def _balance(group: Group) -> Sentence:
    retains, releases = (path_sum(group.paths, [c.block for c in calls]) for calls in (group.retains, group.releases))
    return Sentence("The paths balance: {} through a retain, and {} through a release.", retains, releases)


def _path_table(group: Group) -> Table:
    paths, name = group.paths, BARE.value(group.root)

    def row(what: str, place: Instruction, mark: Mark) -> Row:
        block = place.block
        counts = paths.from_entry.get(block, 0), paths.to_exit[block], paths.through[block]
        cells = tuple("too many" if count == OVERFLOW else f"{count:,}" for count in counts)
        return Row(group.root, (f"{what} in `{block}`", *cells), (mark,))

    rows = [row(call.opcode.name, call, Mark("tracked", call)) for call in group.calls]
    for carried, points in (("retain", group.retain_points), ("release", group.release_points)):
        rows += [row(f"place for a {carried}", point, Mark("point", point, f"{carried} {name}")) for point in points]
    return Table(("pointer", "call", "paths in", "× paths out", "= paths through"), tuple(rows))
