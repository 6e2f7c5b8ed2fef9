"""What would get rid of a call. A remedy is offered only after it has been tried, and the function had fewer calls."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from compilerlab.analysis.orders import postorder
from compilerlab.clang.builds import build_edited
from compilerlab.clang.commands import Command
from compilerlab.compilers import CompilerError
from compilerlab.errors import Location, Source, counted
from compilerlab.ir.journal import Journal
from compilerlab.llvm.dumps import definitions
from compilerlab.llvm.runtime_calls import runtime_calls
from compilerlab.passes.arc_plus import over_module
from compilerlab.passes.arc_plus.callees import callees_of
from compilerlab.survivors.changes import Change
from compilerlab.survivors.ownership import counting_call
from compilerlab.survivors.report import ARC_PLUS, Survivor
from compilerlab.tracing import Narrator

_MOST_BUILDS = 4
_MOST_CALLS = 500  # In one function. With that many objects alive at once, `arc-plus` takes seconds.


def offer_arc_plus(survivors: list[Survivor]) -> list[str]:
    """Run it on what `arc` left, see which calls have gone, and undo it. Returns notes on where it was not tried."""
    too_long = [name for name, count in Counter(s.function for s in survivors).items() if count > _MOST_CALLS]
    calls = {survivor: survivor.instruction for survivor in survivors if survivor.instruction}
    needed = postorder(dict.fromkeys(call.block.function for call in calls.values()), callees_of)
    journals = {function: function.journal for function in needed}
    for function, rewrite in over_module(needed[0].module) if needed else ():
        if function in journals:
            function.journal = Journal()
            if "optnone" not in function.attrs and function.name.removeprefix("\1") not in too_long:
                rewrite(function, Narrator())
    for survivor, call in calls.items():
        is_gone = not (call.placed and counting_call(call))
        if is_gone and survivor.call != "load_weak_retained":  # That one only gives way to a retain.
            survivor.remedies.insert(0, ARC_PLUS)
    for function, journal in journals.items():
        function.record().seek(0)
        function.journal = journal
    return [f"`arc-plus` was not tried on `{name}`, which has more than {_MOST_CALLS} calls." for name in too_long]


def offer_changes(changes: list[Change], command: Command, source: Source, counts: Mapping[str, int]) -> None:
    """Functions are optimized apart from one another, so one build tries a change in each of them."""
    by_function = defaultdict(list)
    for change in changes:
        by_function[change.function].append(change)
    batches = [[own[turn] for own in by_function.values() if turn < len(own)] for turn in range(_MOST_BUILDS)]
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(partial(_tried, command, source), filter(None, batches)))
    for result in results:
        for change, count in result:
            if count < counts[change.function]:
                left = counted(count, "counting call")
                gain = f"Compiled that way, the function has {left} and not {counts[change.function]}."
                for survivor in change.survivors:
                    survivor.remedies.append(f"{change.advice}. {gain} Do so only if {change.condition}.")


def _tried(command: Command, source: Source, batch: list[Change], may_retry: bool = True) -> list[tuple[Change, int]]:
    """Each change that compiles, with the number of calls that its function is left with."""
    pieces, position = [], 0
    for start, end, text in sorted(edit for change in batch for edit in change.edits):
        pieces += [source.text[position:start], text]
        position = end
    try:
        functions = definitions(build_edited(command, "".join(pieces) + source.text[position:]).out)
    except CompilerError as error:
        # No edit adds a line, so an error's line tells whose change it is.
        lines = {int(line) for line in re.findall(r":([0-9]+):[0-9]+: (?:fatal )?error", error.message)}
        innocent = [change for change in batch if lines.isdisjoint(_lines(change, source))]
        return _tried(command, source, innocent, False) if may_retry and 0 < len(innocent) < len(batch) else []
    return [
        (change, len(runtime_calls(functions[change.function]))) for change in batch if change.function in functions
    ]


def _lines(change: Change, source: Source) -> range:
    return range(Location(source, change.extent.start).line, Location(source, change.extent.stop - 1).line + 1)
