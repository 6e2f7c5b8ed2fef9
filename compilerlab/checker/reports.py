"""The checker's answers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from compilerlab.analysis.calls import reachable_from
from compilerlab.checker.choices import Choices
from compilerlab.checker.executions import Execution
from compilerlab.checker.fingerprints import fingerprint
from compilerlab.checker.search import Found, Search
from compilerlab.errors import Error, counted
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.instructions import Instruction
from compilerlab.limits import TRIPS
from compilerlab.runtime.values import Ref
from compilerlab.runtime.watching import Watcher
from compilerlab.tracing import Sentence, Trace

_LONGEST_PATH = 14
_MOST_LISTED = 10


class Counterexample:
    """An execution on which the original is safe and the new version is not, or does something else.

    It is made by running the world's choices through the interpreter again. `story` tells it in sentences,
    and `trace` is for the player. `kind` is "use after free", "extra release", "leak", "other calls",
    "other result", "early death", or the kind of another fault of the new version.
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
        self.story = [f"`{u}` is {n}." for u, n in found.numbers.items() if not u.operands][:_MOST_LISTED]
        self.story += dict.fromkeys(text for text, subject in notes if subject in (None, finding.subject))
        blocks = [s.at.block for s in trace.steps if isinstance(s.at, Instruction) and s.at.block.function is after]
        path = [str(block) for block, last in zip(blocks, [None, *blocks], strict=False) if block is not last]
        if len(path) > 1:
            self.story.append(f"The new version takes the path `{' → '.join(path[-_LONGEST_PATH:])}`.")
        if finding.subject and (death := new.machine.heap.deaths.get(finding.subject)):
            self.story.append(str(Sentence("`{}` dies at {:at}.", str(finding.subject), death)))
        place = Sentence("At {:at}, ", finding.at) if finding.at and self.kind != "early death" else "So "
        self.story.append(f"{place}{finding.message}.")
        del trace.steps[failed_at:]
        trace.begin("The fault")
        ending = Sentence("{}: {}. The original runs on safely to its end.", self.kind.capitalize(), finding.message)
        watchers[new].say(ending, finding.at)

    def __repr__(self) -> str:
        return "\n".join([f"{self.kind}:", *(f"  {sentence}" for sentence in self.story)])


@dataclass(frozen=True, repr=False)
class Outcome:
    """`verdict` is "ok", "counterexample" or "undecided". `reason` is the bound, the kind of fault, or the cause."""

    verdict: str
    reason: str
    counterexample: Counterexample | None = None

    def __repr__(self) -> str:
        return f"counterexample, {self.counterexample}" if self.counterexample else f"{self.verdict}: {self.reason}"

    def as_json(self) -> dict[str, Any]:
        story = {"story": self.counterexample.story} if self.counterexample else {}
        return {"verdict": self.verdict, "reason": self.reason, **story}


class Report(Mapping[str, Outcome]):
    """An outcome for each function, by name. `verdict` is the worst of them, and `counterexample` the first.

    >>> import compilerlab as cl
    >>> report = cl.check(cl.parse("func @f(%x: ptr) { ret }"), cl.parse("func @f(%x: ptr) {\\n retain %x\\n ret\\n}"))
    >>> report.verdict, report["f"].counterexample.kind
    ('counterexample', 'leak')
    """

    def __init__(self, outcomes: Mapping[str, Outcome]) -> None:
        self._outcomes, verdicts = outcomes, {outcome.verdict for outcome in outcomes.values()}
        self.verdict = next((verdict for verdict in ("counterexample", "undecided") if verdict in verdicts), "ok")
        self.counterexample = next((o.counterexample for o in outcomes.values() if o.counterexample), None)

    def __getitem__(self, name: str) -> Outcome:
        return self._outcomes[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._outcomes)

    def __len__(self) -> int:
        return len(self._outcomes)

    def __repr__(self) -> str:
        is_long = len(self) > _MOST_LISTED
        lines = [f"@{name}: {outcome}" for name, outcome in self.items() if not is_long or outcome.verdict != "ok"]
        fine = [outcome for outcome in self.values() if outcome.verdict == "ok"]
        if is_long and fine:
            bound = max((outcome.reason for outcome in fine), key=lambda reason: (len(reason), reason))
            lines.append(f"{counted(len(fine), 'function')} ok, such as: {bound}")
        return "\n".join(lines) or "There is no function to compare."


def compare(before: Function, after: Function, trips: int = TRIPS, aliases: int | None = None) -> Outcome:
    if after.is_declaration:
        return Outcome("undecided", "the new module has no body for it")
    if before.type != after.type:
        return Outcome("undecided", f"its type has changed from {before.type} to {after.type}")
    if [*map(str, reachable_from(before))] == [*map(str, reachable_from(after))]:
        return Outcome("ok", "it is unchanged, and so is all that it calls")
    return explore(before, after, trips, aliases)


def explore(before: Function, after: Function, trips: int = TRIPS, aliases: int | None = None) -> Outcome:
    search = Search(before, after, trips, aliases)
    try:
        found = search.run()
    except Error as error:
        return Outcome("undecided", error.message)
    if found:
        counterexample = Counterexample(before, after, found)
        return Outcome("counterexample", counterexample.kind, counterexample)
    if search.doubt:
        return Outcome("undecided", search.doubt)
    if not search.finished:
        cause = f" ({search.failure})" if search.failure else ""
        return Outcome("undecided", f"the original never finishes safely within the bounds{cause}")
    bound = (
        f"{counted(trips, 'trip')} round unknown loops and {counted(search.policy.aliases, 'coincidence')} of pointers"
    )
    return Outcome(
        "ok", f"no difference with up to {bound}, where outside references all last or go at the first chance"
    )


def compare_modules(before: Module, after: Module, trips: int = TRIPS, aliases: int | None = None) -> Report:
    missing = Outcome("undecided", "the new module does not have it")
    return Report({f.name: compare(f, after[f.name], trips, aliases) if f.name in after else missing for f in before})
