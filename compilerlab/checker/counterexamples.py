"""Replays what the search found, to tell it in sentences and to step it in the player."""

from collections.abc import Iterator
from itertools import groupby

from compilerlab.checker.behaviour import Finding
from compilerlab.checker.choices import Choices
from compilerlab.checker.executions import Execution
from compilerlab.checker.fingerprints import fingerprint
from compilerlab.checker.search import Found
from compilerlab.checker.sides import Side
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.values import Ref
from compilerlab.runtime.watching import Watcher
from compilerlab.tracing import Sentence, Trace

_LONGEST_PATH = 14
_MOST_NUMBERS = 10


class Counterexample:
    """An execution on which the original is safe and the new version is not, or does something else.

    It is made by running the world's choices through the interpreter again. `story` tells it in sentences,
    and `trace` is for the player. `kind` is "use after free", "extra release", "leak", "other calls",
    "other result", "early death", or the kind of another fault of the new version.

    >>> import compilerlab as cl
    >>> before = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")
    >>> after = cl.parse("func @f(%x: ptr) {\\n retain %x\\n ret\\n}")
    >>> cl.check(before, after).counterexample.kind
    'leak'
    """

    def __init__(self, before: Function, after: Function, found: Found) -> None:
        self.trace = trace = Trace(before)
        trace.other = after
        trace.begin("Start")
        trace.say(Sentence("The two versions of {:v} meet the same world. They take turns, from call to call.", before))
        execution = Execution(before, after, found.policy)
        watchers = {
            side: Watcher(side.machine, trace, name)
            for side, name in zip(execution.sides, ("Before", "After"), strict=True)
        }
        new, notes = execution.sides[1], list[tuple[str, Ref | None]]()

        def note(text: str, subject: Ref | None) -> None:
            watchers[execution.current].remark(text)
            if (subject is None or execution.current is new) and not execution.finding:
                notes.append((text, subject))

        execution.outside.choices, execution.outside.note = Choices(found.script), note
        execution.on_answer = lambda side, request, result: watchers[side].answered(request, result)
        failed_at = None
        while not execution.is_over:
            execution.advance()
            fingerprint(execution)
            failed_at = len(trace.steps) if failed_at is None and execution.finding else failed_at
        assert execution.finding, "a counterexample must replay"
        finding = execution.finding
        self.kind, self.at = finding.kind, finding.at
        self.story = [f"`{u}` is {n}." for u, n in found.numbers.items() if not u.operands][:_MOST_NUMBERS]
        self.story += dict.fromkeys(text for text, subject in notes if subject in (None, finding.subject))
        self.story += _ending(trace, finding, new)
        del trace.steps[failed_at:]
        trace.begin("The fault")
        ending = Sentence("{}: {}. The original runs on safely to its end.", self.kind.capitalize(), finding.message)
        watchers[new].point_at(finding.subject)
        watchers[new].say(ending, finding.at)

    def __repr__(self) -> str:
        return "\n".join([f"{self.kind}:", *(f"  {sentence}" for sentence in self.story)])


def _ending(trace: Trace, finding: Finding, new: Side) -> Iterator[str]:
    """The path that the new version takes, where the object dies, and what goes wrong."""
    blocks = [step.at.block for step in trace.steps if isinstance(step.at, Instruction)]
    path = [str(block) for block, _ in groupby(block for block in blocks if block.function is trace.other)]
    if len(path) > 1:
        yield f"The new version takes the path `{' → '.join(path[-_LONGEST_PATH:])}`."
    if finding.subject and (death := new.machine.heap.deaths.get(finding.subject)):
        yield str(Sentence("`{}` dies at {:at}.", str(finding.subject), death))
    place = Sentence("At {:at}, ", finding.at) if finding.at and finding.kind != "early death" else "So "
    yield f"{place}{finding.message}."
