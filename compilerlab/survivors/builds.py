"""The survivors of a real build of an Objective-C file.

Clang builds the file several times at once. The plain build has the user's flags and nothing else, and alone says which
calls are listed. Others print each function before and after the ARC optimizer, and one has debug information.
"""

import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from compilerlab.clang.builds import DebugBuild, debug_build, plain_build, watched_build
from compilerlab.clang.commands import Command
from compilerlab.clang.loading import read_output
from compilerlab.clang.sources import Sources
from compilerlab.errors import Location, counted
from compilerlab.ir.functions import Module
from compilerlab.ir.instructions import Instruction
from compilerlab.llvm.debug_info import DebugInfo
from compilerlab.llvm.dumps import AFTER, BEFORE, definitions, with_bodies
from compilerlab.llvm.reader import read_code
from compilerlab.llvm.runtime_calls import RuntimeCall, runtime_calls
from compilerlab.survivors.changes import proposals
from compilerlab.survivors.function_names import functions_named
from compilerlab.survivors.functions import NOT_OPTIMIZED, Examined
from compilerlab.survivors.matching import Located, agrees, ancestors, merge_points
from compilerlab.survivors.remedies import offer_arc_plus, offer_changes
from compilerlab.survivors.report import Kind, Reason, Report, Survivor

T = TypeVar("T")

# Without ARC, Clang makes these of the messages `retain`, `release` and `autorelease`. LLVM leaves them alone.
_MANUAL = re.compile(r"(?:call|invoke) [^@\n]*@objc_(?:retain|release|autorelease)\(")
_MADE_LATER = Reason(
    Kind.UNEXPLAINED,
    "A pass after the ARC optimizer made this call, and we cannot tell which earlier one it stands for.",
)
_NOT_WITH_DEBUG = Reason(
    Kind.UNEXPLAINED, "With debug information, this Clang gives the function other calls, so we cannot watch this one."
)


def report_on_build(command: Command, wanted: str | None) -> Report:
    with ThreadPoolExecutor() as pool:
        before, debug = pool.submit(watched_build, command, BEFORE), pool.submit(debug_build, command)
        # These are not needed until the others have been read, so they wait for a core.
        after = pool.submit(_when_done, before, lambda: watched_build(command, AFTER))
        plain = pool.submit(_when_done, debug, lambda: plain_build(command))
        if debug.exception() or before.exception():
            plain.result()  # If the file is at fault, it is this build's error that the user would have seen.
        build = _Build(command, debug.result(), before.result())
        texts = definitions(plain.result().out)
        real = {name: runtime_calls(texts[name]) for name in (functions_named(texts, wanted) if wanted else texts)}
        names = [name for name in real if real[name]]
        examined = build.examine(names, after)
        survivors = {name: build.survivors(name, examined.get(name), real[name]) for name in names}
        explained = {function: survivors[name] for name, function in examined.items() if function.trace}
        changes = proposals(explained, build.sources.main(), build.module)
        counts = {name: len(calls) for name, calls in real.items()}
        trying = pool.submit(offer_changes, changes, command, build.sources.main(), counts)
        everything = [survivor for found in survivors.values() for survivor in found]
        untried = offer_arc_plus([survivor for found in explained.values() for survivor in found])
        trying.result()
    origin = f"They are those of `{command}`" + (f", from {command.origin}." if command.origin else ".")
    notes = build.notes(everything, examined) + untried
    if manual := sum(len(_MANUAL.findall(texts[name])) for name in real):
        notes.append(
            f"not listed: {counted(manual, 'call')} of `objc_retain` and its kin that the source itself makes."
        )
    return Report(everything, command.name, origin, notes)


def _listed(functions: list[str]) -> str:
    return ", ".join(f"`{name.removeprefix(chr(1))}`" for name in functions)


def _when_done(first: Future[Any], then: Callable[[], T]) -> T:
    wait([first])
    return then()


def _merge(survivor: Survivor, calls: list[Instruction], examined: Examined) -> None:
    """Make the survivor of the first call stand for them all."""
    subjects = list(dict.fromkeys(map(examined.reasons.subject, calls)))
    merged = f"A later pass merged {counted(len(calls) - 1, 'call')} from other branches into it"
    if others := [call for call in calls if examined.say.lines([call]) != examined.say.lines(calls[:1])]:
        merged += f", on {examined.say.lines(others, 'and')}"
    survivor.subject = " or ".join(subjects) if len(subjects) <= 2 else "one of several objects"
    survivor.why = survivor.why._replace(text=f"{survivor.why.text} {merged}.")
    survivor.instruction = None  # So no remedy is claimed for it.


class _Build:
    def __init__(self, command: Command, debug: DebugBuild, before: dict[str, str]) -> None:
        self.command, self.sources = command, Sources(command)
        self._before, self._later = before, debug.module
        self._after: dict[str, str] = {}
        self._final, self._unoptimized = definitions(debug.final), definitions(debug.module)
        self._final_debug = DebugInfo(debug.final, self.sources.find)
        self._debug = DebugInfo(debug.module, self.sources.find)
        self._differing: list[str] = []
        self.module = self._read({name: text for name, text in before.items() if "@llvm.objc." in text})

    def _read(self, bodies: dict[str, str]) -> Module:
        return read_output(with_bodies(self._later, bodies), self.command, read_code)

    def examine(self, names: list[str], after: Future[dict[str, str]]) -> dict[str, Examined]:
        """Each function as LLVM's optimizer left it: by our own run of it, or else as Clang printed it."""
        present = (name for name in names if name in self.module)
        examined = {name: Examined(self.module[name], self._debug, optimize=name in self._before) for name in present}
        self._after = after.result()
        for name, ours in examined.items():
            if name in self._after and not agrees(ours.function, ours.llvm_names, runtime_calls(self._after[name])):
                self._differing.append(name)
        if self._differing:
            theirs = self._read({name: self._after[name] for name in self._differing})
            examined |= {name: Examined(theirs[name], self._debug, optimize=False) for name in self._differing}
        return examined

    def survivors(self, name: str, examined: Examined | None, real: list[RuntimeCall]) -> list[Survivor]:
        final = [
            Located(call, self._final_debug.location(call.place)) for call in runtime_calls(self._final.get(name, ""))
        ]
        if Counter(call.opcode for call in real) == Counter(call.opcode for call, *_ in final):
            return self._matched(name, examined, final)
        found = []
        for call in real:  # The build with debug information can still say roughly where each is.
            twin = next((located for located in final if located.call.opcode == call.opcode), None)
            found.append(self._bare(name, examined, Located(call, twin.place if twin else None), _NOT_WITH_DEBUG))
            if twin:
                final.remove(twin)
        return found

    def _matched(self, name: str, examined: Examined | None, final: list[Located]) -> list[Survivor]:
        if examined is None:
            return [self._bare(name, None, located, _MADE_LATER) for located in final]
        printed = runtime_calls(self._after.get(name) or self._unoptimized[name])
        earlier = [
            Located(call, examined.say.place(ours), merge_points(ours.block))
            for call, ours in zip(printed, examined.calls, strict=True)
        ]
        sources = [[examined.calls[index] for index in found] for found in ancestors(final, earlier)]
        for located, calls in zip(final, sources, strict=True):
            if located.place and len(calls) == 1:
                examined.say.places[calls[0]] = located.place
        survivors = []
        for located, calls in zip(final, sources, strict=True):
            if not calls:
                survivors.append(self._bare(name, examined, located, _MADE_LATER))
                continue
            survivor = examined.survivor(calls[0], None if name in self._after else NOT_OPTIMIZED)
            survivor.location = located.place or survivor.location
            if len(calls) > 1:
                _merge(survivor, calls, examined)
            survivors.append(survivor)
        for survivor in survivors:
            if not survivor.location.source.is_compiled:
                survivor.location = self._start(None)
        return survivors

    def _bare(self, name: str, examined: Examined | None, located: Located, reason: Reason) -> Survivor:
        name, place = name.removeprefix("\1"), located.place or self._start(examined)
        return Survivor(name, located.call.opcode, place, reason, title=examined.title if examined else name)

    def _start(self, examined: Examined | None) -> Location:
        """That of a function, or else of the file."""
        place = examined.function.location if examined and examined.say.has_source else None
        return place or Location(self.sources.main(), 0)

    def notes(self, survivors: list[Survivor], examined: dict[str, Examined]) -> list[str]:
        notes = []
        if lost := [name for name, function in examined.items() if function.has_lost_source]:
            notes.append(f"no source is found for {_listed(lost)}, as after `#line`, so reasons cite Clang's IR.")
        if self._differing:
            names = _listed(self._differing)
            notes.append(f"our optimizer decides as LLVM 19's does, and this Clang's result differs in {names}.")
        if survivors and not self._after:
            notes.append("the ARC optimizer did not run. It needs -fobjc-arc, and -O1 or more.")
        elif not survivors and "-fobjc-arc" not in self.command.flags:
            notes.append("these flags have no -fobjc-arc, so Clang adds no counting calls.")
        return notes
