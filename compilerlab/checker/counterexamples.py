"""Replays a witness once more, to tell it in sentences and to step it in the player."""

from collections.abc import Iterator
from itertools import pairwise

from compilerlab.checker import events, stories
from compilerlab.checker.replays import Witness
from compilerlab.checker.sides import Side
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.watching import Watcher
from compilerlab.tracing import Sentence, Trace

_LONGEST_PATH = 14
_MOST_NUMBERS = 10


class Counterexample:
    """An execution on which the original is defined and the new version is not, or does something else.

    It is made by running the world's choices through the interpreter again, with real numbers. `story` tells it in
    sentences, and `trace` is for the player. `kind` is "use after free", "extra release", "leak", "early death",
    "other calls", "other result", "other volatile accesses", "never returns", "trap", "undefined behaviour", or the
    kind of another fault of the new version.

    >>> import compilerlab as cl
    >>> before = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")
    >>> after = cl.parse("func @f(%x: ptr) {\\n retain %x\\n ret\\n}")
    >>> cl.check(before, after).counterexample.kind
    'leak'
    """

    def __init__(self, before: Function, after: Function, witness: Witness) -> None:
        self.trace = trace = Trace(before)
        trace.other = after
        trace.begin("Start")
        trace.say(Sentence("The two versions of {:v} meet the same world. They take turns, from call to call.", before))
        execution = witness.execution(before, after)
        old, new = execution.sides
        watchers = {old: Watcher(old.machine, trace, "Before"), new: Watcher(new.machine, trace, "After")}
        told: list[events.Event] = []
        steps_to_keep = []

        def report(event: events.Event) -> None:
            text = stories.tell(event)
            is_repeated = event in told and not isinstance(event, events.Dropped)
            if text and not is_repeated:
                watchers[execution.current].remark(text)
            # Both versions lose references, but it is the new one's losses that explain its fault.
            if not (isinstance(event, events.Dropped) and (execution.current is old or execution.finding)):
                told.append(event)

        execution.outside.report = report
        execution.on_answer = lambda side, request, result: watchers[side].answered(request, result)
        execution.on_finding = lambda: steps_to_keep.append((len(trace.steps), len(told)))
        while not execution.is_over:
            execution.advance()
        assert execution.finding, "a witness has been replayed once already"
        finding, (steps, events_before) = execution.finding, steps_to_keep[0]
        self.kind, self.at = finding.kind, finding.at
        self.story = [*_beginning(told[:events_before], finding), *_ending(trace, finding, new)]
        del trace.steps[steps:]
        trace.verdicts = {
            i: kept for i, given in trace.verdicts.items() if (kept := [v for v in given if v.step < steps])
        }
        ending = Sentence("{}: {}. The original is defined on this run.", self.kind.capitalize(), finding.message)
        watchers[new].point_at(finding.subject)
        watchers[new].begin("The fault")
        watchers[new].say(ending, finding.at)

    def __repr__(self) -> str:
        return "\n".join([f"{self.kind}:", *(f"  {sentence}" for sentence in self.story)])


def _beginning(told: list[events.Event], finding: events.Finding) -> list[str]:
    """What the world did, less what has to do with objects that play no part."""
    sentences, numbers = [], 0
    for event in told:
        numbers += isinstance(event, events.NumberIs)
        if isinstance(event, events.NumberIs) and numbers > _MOST_NUMBERS:
            continue
        is_about_one = isinstance(event, events.Dropped) or (isinstance(event, events.PointerIs) and event.is_new)
        if not is_about_one or getattr(event, "object", None) == finding.subject:
            sentences.append(stories.tell(event))
    return list(dict.fromkeys(filter(None, sentences)))


def _enters_block(last: Instruction, now: Instruction) -> bool:
    """A loop of one block is entered again on each trip."""
    return last.block is not now.block or (last.is_terminator and last is not now)


def _ending(trace: Trace, finding: events.Finding, new: Side) -> Iterator[str]:
    """The path that the new version takes, where the object dies, and what goes wrong."""
    steps = [step.at for step in trace.steps if step.phase == "After"]
    if finding.kind != "early death":  # That is noticed later, and points back at a step that is listed already.
        steps.append(finding.at)
    run = [at for at in steps if isinstance(at, Instruction) and at.block.function is trace.other]
    entries = [*run[:1], *(now for last, now in pairwise(run) if _enters_block(last, now))]
    path = [str(entry.block) for entry in entries]
    if len(path) > 1:
        shown = path if len(path) <= _LONGEST_PATH else ["…", *path[-_LONGEST_PATH:]]
        yield f"The new version takes the path `{' → '.join(shown)}`."
    if finding.subject and (death := new.machine.heap.deaths.get(finding.subject)):
        yield str(Sentence("`{}` dies at {:at}.", str(finding.subject), death))
    place = Sentence("At {:at}, ", finding.at) if finding.at and finding.kind != "early death" else "So "
    yield f"{place}{finding.message}."
