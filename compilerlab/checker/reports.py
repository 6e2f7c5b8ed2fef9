"""The checker's answers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from compilerlab.analysis.calls import reachable_from
from compilerlab.checker.blind_spots import blind_spot
from compilerlab.checker.counterexamples import Counterexample
from compilerlab.checker.globals import Globals, mentioned
from compilerlab.checker.policy import Policy
from compilerlab.checker.search import Search
from compilerlab.errors import Error, counted
from compilerlab.ir.functions import Function, Module
from compilerlab.limits import TRIPS

_MOST_LISTED = 10
_QUIET_SECONDS = 3  # A check that takes longer shows a progress bar.


@dataclass(frozen=True, repr=False)
class Outcome:
    """`verdict` is "ok", "counterexample" or "undecided". `reason` is the bound, the kind of fault, or the cause.

    >>> import compilerlab as cl
    >>> before = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")
    >>> after = cl.parse("func @f(%x: ptr) {\\n retain %x\\n ret\\n}")
    >>> cl.check(before, after)["f"].verdict
    'counterexample'
    """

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
    if needs := before.attrs.get("needs"):
        return Outcome("undecided", f"to run it would need {needs}")
    if before.type != after.type:
        return Outcome("undecided", f"its type has changed from {before.type} to {after.type}")
    if _all_that_it_needs(before) == _all_that_it_needs(after):
        return Outcome("ok", "it is unchanged, and so is all that it calls")
    return explore(before, after, trips, aliases)


def _all_that_it_needs(function: Function) -> list[object]:
    functions, facts = reachable_from(function), Globals(function.module)
    named = [(value.attrs, facts.contents(value)) for value in mentioned(functions)]
    return [*map(str, functions), *named]


def explore(before: Function, after: Function, trips: int = TRIPS, aliases: int | None = None) -> Outcome:
    search = Search(before, after, trips, aliases)
    try:
        witness = search.run()
    except Error as error:
        return Outcome("undecided", error.message)
    if witness:
        counterexample = Counterexample(before, after, witness)
        return Outcome("counterexample", counterexample.kind, counterexample)
    if doubt := search.doubt or blind_spot(before, after):
        return Outcome("undecided", doubt)
    if not search.finished:
        cause = f" ({search.failure})" if search.failure else ""
        return Outcome("undecided", f"the original never finishes safely within the bounds{cause}")
    return Outcome("ok", f"no difference with {_bounds(trips, search.reached)}")


def _bounds(trips: int, reached: Policy) -> str:
    """Those on pointers are left out where the code has nothing that they could apply to."""
    code, bounds = reached.code, [f"up to {counted(trips, 'trip')} round loops of unknown length"]
    if reached.aliases and (code.counts_references or code.can_tell_aliases):
        pairs, fewer = counted(reached.aliases, "pair"), counted(reached.trips, "trip")
        bounds.append(f"Nor with {pairs} of pointers the same by chance, and up to {fewer}")
    elif code.counts_references or code.can_tell_aliases:
        bounds.append("Pointers that are the same by chance were not tried")
    if code.counts_references:
        but = "" if reached.is_thorough else ", other than those that the original relies on"
        bounds.append(f"Other owners either kept their references, or dropped them all as soon as they could{but}")
    return ". ".join(bounds)


def compare_modules(before: Module, after: Module, trips: int = TRIPS, aliases: int | None = None) -> Report:
    from tqdm import tqdm  # It is slow to load, and one function needs no bar.

    outcomes, facts = {}, Globals(before, after)
    for function in tqdm(list(before), "Checking", unit="function", delay=_QUIET_SECONDS, leave=False):
        if function.name in after:
            outcomes[function.name] = compare(function, after[function.name], trips, aliases)
        else:
            outcomes[function.name] = Outcome("undecided", "the new module does not have it")
    for name in sorted(before.globals.keys() - {value.name for value in mentioned(list(before))} - outcomes.keys()):
        old, new = before.globals[name], after.globals.get(name)
        is_public = "private" not in old.attrs and not isinstance(old, Function) and facts.has_initializer(old)
        if is_public and (new is None or facts.contents(old) != facts.contents(new)):
            outcomes[name] = Outcome("undecided", "this variable has changed, and no function here uses it")
    return Report(outcomes)
