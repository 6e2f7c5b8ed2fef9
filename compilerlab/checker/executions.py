"""Two versions of a function, run in step from one call of the outside world to the next."""

from collections import Counter
from collections.abc import Callable, Hashable
from copy import copy
from typing import Any

from compilerlab.checker.behaviour import Finding, difference
from compilerlab.checker.choices import Choices
from compilerlab.checker.outside import Outside
from compilerlab.checker.policy import Policy
from compilerlab.checker.sides import Side
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.effects import promised
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.results import callee_signature
from compilerlab.runtime.faults import Fault, Unsupported
from compilerlab.runtime.frames import Frame
from compilerlab.runtime.operations.control import FOREIGN_ERROR
from compilerlab.runtime.surroundings import Request
from compilerlab.runtime.values import Ref, references_in, show


class OriginalFails(Exception):
    """The original is itself unsafe on this execution, which therefore does not count."""


class Execution:
    def __init__(self, before: Function, after: Function | None, policy: Policy) -> None:
        self.function, self.outside = before, Outside(policy)
        self.functions = [before, *filter(None, [after])]
        self.sides = [Side(f, self.outside) for f in self.functions]  # The second goes once it has failed.
        self.current = self.sides[0]
        self.finding: Finding | None = None
        self.owed: Counter[Ref] = Counter()  # What the original has released without having had it.
        self.has_started = self.has_unwound = False
        self.is_excused = False  # An imprecise release has made an object die at another time.
        self.has_diverged = False  # And the two versions have behaved differently since.
        self.early: frozenset[Ref] = frozenset()  # What died in the new version while the original had it.
        self.on_answer: Callable[[Side, Request, Any], None] | None = None

    def copy(self, choices: Choices) -> "Execution":
        twin = copy(self)
        twin.outside = self.outside.copy(choices)
        twin.sides = [side.copy(twin.outside) for side in self.sides]
        return twin

    @property
    def is_over(self) -> bool:
        return self.has_started and not any(side.machine.stack for side in self.sides)

    def advance(self) -> None:
        """Answer the call that both versions are waiting for, and run each up to its next."""
        self._each(self._answer if self.has_started else self._start)
        self.has_started = True
        while True:
            self._each(lambda side: side.machine.advance())
            self._compare()
            printing = [side for side in self.sides if side.machine.request and side.machine.request.callee is None]
            if not printing:
                break
            for side in printing:
                self._give(side, None)
        self.outside.memo = {}
        if self.is_over:
            self._each(lambda side: side.machine.heap.touch(side.machine.result, "returned"))
            self._settle()

    def _each(self, action: Callable[[Side], object]) -> None:
        for side in self.sides:
            self.current = side
            try:
                action(side)
            except Fault as fault:
                side.machine.explain(fault)
                is_wild = fault.kind == "bad access" and "at null" not in fault.message and not fault.subject
                if is_wild or fault.kind == "limit":  # The model has run out, and neither version is to blame.
                    raise Unsupported(f"this to its end: {fault.message}", fault.at) from None
                if side is self.sides[0]:
                    raise OriginalFails(fault) from None
                kind = {"double release": "extra release"}.get(fault.kind, fault.kind)
                self._fail(Finding(kind, fault.message, fault.subject, fault.at))

    def _fail(self, finding: Finding) -> None:
        self.finding, self.sides = finding, self.sides[:1]

    def _start(self, side: Side) -> None:
        outside, arguments = self.outside, []
        for index, parameter in enumerate(self.function.type.parameters):
            named = [function.parameters[index] for function in self.functions]
            if index not in outside.memo:
                outside.memo[index] = outside.make_up(parameter.type, named[0].spelling, index, named)
            arguments.append(value := outside.memo[index])
            is_borrowed = parameter.convention == "guaranteed"
            side.receive(value, owned={"owned": True, "guaranteed": False}.get(parameter.convention))
            side.pinned |= {ref for ref in references_in(value) if is_borrowed and isinstance(ref, Ref)}
        side.machine.enter(self.functions[self.sides.index(side)], arguments)

    def _answer(self, side: Side) -> None:
        outside, request = self.outside, side.machine.request
        if not request:
            return
        call, name = request.instruction, show(request.callee)
        key = name, call.type
        if key not in outside.memo:  # The first version to make this call has it answered for both.
            callers = [
                other
                for other in self.sides
                if other.machine.request and other.machine.request.callee == request.callee
            ]
            unwinds = any(map(_may_unwind, callers)) and outside.choices.pick(2)
            seen_as = [other.machine.request.instruction for other in callers if other.machine.request]
            origin = call if side is self.sides[0] else name
            type = (ir.INT if _throws(call) else ir.VOID) if unwinds else call.type
            outside.memo[key] = unwinds, outside.make_up(type, f"{name}()", origin, seen_as, call)
        unwinds, result = outside.memo[key]
        signature = callee_signature(call)
        for value, parameter in zip(request.arguments, signature.parameters if signature else (), strict=False):
            if parameter.convention in ("in", "out"):
                raise Unsupported("a call that takes or gives a value by address, with no body to follow", call)
            if parameter.convention == "owned":
                side.hold(value)
        side.undergo_call(request.arguments, result, None if isinstance(call.type, ir.Pointer) else True)
        if unwinds:
            self.has_unwound = side.has_guessed = True
            if outside.note:
                outside.note(f"`{call!r}` throws.", None)
            side.machine.unwind(call, FOREIGN_ERROR if result is None else result)
        else:
            self._give(side, result)

    def _give(self, side: Side, result: Any) -> None:
        request = side.machine.request
        assert request
        side.machine.give(request.instruction, result)
        if self.on_answer:
            self.on_answer(side, request, result)

    def _compare(self) -> None:
        """Both versions have stopped, at a call, a `print` or their end."""
        if len(self.sides) == 2:
            self._compare_deaths(*self.sides)
        if len(self.sides) == 2 and not self.has_diverged and (found := difference(*self.sides)):
            self.has_diverged = self.is_excused
            if not self.is_excused:
                self._fail(found)
        for side in self.sides:
            side.deaths, side.precisely_released, side.written, side.clock = [], [], {}, 0

    def _compare_deaths(self, before: Side, after: Side) -> None:
        # A death since the last call is not yet early: it may have come at the very same release.
        early = self.early | {death.ref for death in after.deaths if death.clock < 0 and not death.is_knock_on}
        if before.deaths != after.deaths:
            times = [{death.ref: death for death in side.deaths} for side in (before, after)]
            for ref in times[0].keys() | times[1].keys():
                old, new = times[0].get(ref), times[1].get(ref)
                if old and new and old.clock == new.clock:
                    continue
                is_earlier = new and (new.clock < old.clock if old else ref not in before.machine.heap.deaths)
                if new and is_earlier and not new.is_knock_on and (new.clock < 0 or not old):
                    self.early |= {ref}
                # Only a precise release promises a time, and only the original's promises count.
                self.is_excused |= not (old and old.is_precise)
        for ref in () if self.has_diverged else early.intersection(before.precisely_released):
            message = f"{ref} dies early: the original keeps it alive until a precise release"
            self._fail(Finding("early death", message, ref, after.machine.heap.deaths[ref]))
            break

    def _settle(self) -> None:
        """Compare what each version still owns at the end."""
        balances = [side.balances() for side in self.sides]
        if not isinstance(self.function.type.result, ir.Pointer):
            for side, balance in zip(self.sides, balances, strict=True):
                balance.subtract(ref for ref in references_in(side.machine.result) if isinstance(ref, Ref))
        self.owed = -balances[0]
        is_balanced = not +balances[0]
        if self.owed or (self.has_unwound and not is_balanced):
            raise OriginalFails(None)
        if len(self.sides) == 1 or (self.has_diverged and not is_balanced):
            return
        old, new = ({self._identity(ref): (ref, n) for ref, n in balance.items() if n} for balance in balances)
        for key in (key for key in {**old, **new} if old.get(key, (0, 0))[1] != new.get(key, (0, 0))[1]):
            ref, excess = (new.get(key) or old[key])[0], new.get(key, (0, 0))[1] - old.get(key, (0, 0))[1]
            kind, verb = ("leak", "more") if excess > 0 else ("extra release", "fewer")
            self._fail(
                Finding(
                    kind,
                    f"{ref} is left with {abs(excess)} {verb} in its count than it should have",
                    ref,
                    self.sides[1].machine.at,
                )
            )
            return
        alive = [
            Counter(r.label for r in side.machine.heap.counts if r.kind == "object" and r not in self.outside.origins)
            for side in self.sides
        ]
        if not self.has_diverged and (extra := alive[1] - alive[0]):
            message = f"a cycle still keeps a {min(extra)} alive"
            self._fail(Finding("leak", message, None, self.sides[1].machine.at))

    def _identity(self, ref: Ref) -> Hashable:
        """A pass may remove allocations, so the two versions need not number their own objects alike."""
        return ref if ref in self.outside.origins else ref.label


def _throws(call: Instruction) -> bool:
    signature = callee_signature(call)
    return bool(signature and signature.throws)


def _may_unwind(side: Side) -> bool:
    """An exception is worth trying only if there is a handler for it to reach."""
    request = side.machine.request
    if not request or promised(request.instruction, "nounwind"):
        return False
    calls = [request.instruction, *(frame.call for frame in side.machine.stack if isinstance(frame, Frame))]
    return any(call and call.opcode is op.INVOKE for call in calls)
