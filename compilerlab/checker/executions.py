"""Two versions of a function, run in step from one call of the outside world to the next.

The original always goes first. If the new version goes wrong, that is noted and the original goes on alone, since the
fault counts only if the original turns out to be defined on this execution.
"""

from collections import Counter
from collections.abc import Callable
from copy import copy
from typing import Any

from compilerlab.checker import calls, events, opaque
from compilerlab.checker.behaviour import find_difference
from compilerlab.checker.choices import Choices
from compilerlab.checker.events import Finding
from compilerlab.checker.lifetimes import Lifetimes, compare_balances, final_balance
from compilerlab.checker.logic.labels import Contents
from compilerlab.checker.logic.models import Model
from compilerlab.checker.loops import Endless, TooManyTrips
from compilerlab.checker.outside import Abandoned, Outside
from compilerlab.checker.policy import Policy
from compilerlab.checker.sides import Side
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.effects import callee_attrs, promised
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.results import callee_signature
from compilerlab.runtime.faults import Fault, Trap, Unsupported
from compilerlab.runtime.frames import Frame
from compilerlab.runtime.operations.control import FOREIGN_ERROR
from compilerlab.runtime.surroundings import Request
from compilerlab.runtime.values import Ref, references_in, show

_KINDS = {"double release": "extra release", "trap": "undefined behaviour"}


class OriginalFails(Exception):
    """The original is itself unsafe on this execution, which therefore does not count."""


class NeverReturns(Exception):
    """A version has called a function such as `exit`."""


class Execution:
    def __init__(self, before: Function, after: Function | None, policy: Policy, model: Model | None = None) -> None:
        self.outside = outside = Outside(policy, model)
        self.sides = [Side(before, outside, is_original=True)]
        if after:
            self.sides.append(Side(after, outside, is_original=False))  # It goes once it has failed.
        self.current = self.sides[0]
        self.lifetimes = Lifetimes()
        self.finding: Finding | None = None
        self.owed: Counter[Ref] = Counter()  # What the original has released without having had it.
        self.has_unwound = False
        self.on_answer: Callable[[Side, Request, Any], None] = lambda side, request, result: None
        self.on_finding: Callable[[], None] = lambda: None

    def copy(self, choices: Choices) -> "Execution":
        twin = copy(self)
        twin.outside, twin.lifetimes = self.outside.copy(choices), copy(self.lifetimes)
        twin.sides = [side.copy(twin.outside) for side in self.sides]
        return twin

    @property
    def is_over(self) -> bool:
        return self.outside.round > 0 and not any(side.machine.stack for side in self.sides)

    def advance(self) -> None:
        """Answer the call that both versions are waiting for, and run each up to its next."""
        self._each(self._answer if self.outside.round else self._start)
        while True:
            self._each(self._run)
            self._compare()
            printing = [side for side in self.sides if side.machine.request and side.machine.request.callee is None]
            if not printing:
                break
            for side in printing:
                self._give(side, None)
        self.outside.memo, self.outside.round = {}, self.outside.round + 1
        if self.is_over and self.outside.policy.code.counts_references and not any(side.ending for side in self.sides):
            self._each(lambda side: side.machine.heap.touch(side.machine.result, "returned"))
            self._settle()

    def _each(self, action: Callable[[Side], object]) -> None:
        for side in self.sides:
            self.current = side
            try:
                action(side)
            except (Trap, Endless, NeverReturns) as ending:
                if side.is_original and isinstance(ending, Endless) and _must_progress(ending.branch):
                    raise OriginalFails(None) from None
                side.ending, side.machine.stack, side.machine.request = ending, [], None
            except TooManyTrips:
                if side.is_original:
                    raise
                self._fail(Finding("never returns", "the new version goes on round a loop that the original leaves"))
            except Fault as fault:
                side.machine.explain(fault)
                if fault.kind == "limit":  # The model has run out, and neither version is to blame.
                    raise Unsupported(f"this to its end: {fault.message}", fault.at) from None
                if side.is_original:
                    raise OriginalFails(fault) from None
                self._fail(Finding(_KINDS.get(fault.kind, fault.kind), fault.message, fault.subject, fault.at))

    def _fail(self, finding: Finding) -> None:
        outside = self.outside
        if outside.laws and not outside.policy.oracle.are_possible(outside.lawful_facts()):
            raise Abandoned
        self.finding, self.sides = finding, self.sides[:1]
        self.on_finding()

    def _start(self, side: Side) -> None:
        outside, arguments = self.outside, []
        for index, (parameter, named) in enumerate(
            zip(side.function.type.parameters, side.function.parameters, strict=True)
        ):
            if index not in outside.memo:
                seen_as = [other.function.parameters[index] for other in self.sides]
                outside.memo[index] = outside.make_up(parameter.type, events.Parameter(named), index, seen_as)
            value = outside.memo[index]
            side.references.receive(value, owned={"owned": True, "guaranteed": False}.get(parameter.convention))
            if parameter.convention == "guaranteed":
                side.references.pinned |= {ref for ref in references_in(value) if isinstance(ref, Ref)}
            promises = self.sides[0].function.parameters[index].attrs
            is_copy = "byval" in promises or parameter.convention == "in"
            if value in outside.origins and (is_copy or "noalias" in promises or parameter.convention == "out"):
                side.objects.unaliased |= {value}
                side.objects.copies |= {value} if is_copy else set()
                side.memory.separate[value] = Contents((0, value))
            arguments.append(side.as_promised(value, parameter.type, named.attrs))
        side.machine.enter(side.function, arguments)
        for name in outside.policy.code.changed_variables if outside.policy.starts_afresh else ():
            side.memory.start_with_initializer(side.machine.memory.address(Ref("global", f"@{name}")).base, "written")

    def _run(self, side: Side) -> None:
        """Up to something that the world can see."""
        machine = side.machine
        if not machine.stack or machine.request:
            return
        while (request := machine.advance()) and request.callee and opaque.is_unseen(request):
            self._give(side, opaque.pure_result(side, request))
        if request and request.callee:
            side.handed, side.objects_before_call = calls.handed_over(side, request), len(self.outside.origins)
            calls.touch_what_is_handed(side)
        elif not request and machine.error is None and side.function.type.result != ir.VOID:
            machine.result = side.as_promised(machine.result, side.function.type.result, side.function.attrs)

    def _answer(self, side: Side) -> None:
        outside, request = self.outside, side.machine.request
        if not request:
            return
        call = request.instruction
        key = "answer", side.objects.identity(request.callee), call.type
        outcome, source, result = outside.once(key, lambda: self._decide_on(side, request))
        if outcome == "never returns":
            raise NeverReturns
        signature = callee_signature(call)
        for value, parameter in zip(request.arguments, signature.parameters if signature else (), strict=False):
            if parameter.convention in ("in", "out"):
                raise Unsupported("a call that takes or gives a value by address, with no body to follow", call)
            if parameter.convention == "owned":
                side.references.hold(value)
        calls.undergo(side, request, result)
        if outcome == "throws":
            self.has_unwound = side.loops.has_guessed = True
            outside.report(events.Throws(source))
            side.machine.unwind(call, FOREIGN_ERROR if result is None else result)
        else:
            self._give(side, side.as_promised(result, call.type, {**callee_attrs(call), **call.attrs}))

    def _decide_on(self, side: Side, request: Request) -> tuple[str, events.Call, Any]:
        """The first version to make a call has it answered for both."""
        outside, call, name = self.outside, request.instruction, show(request.callee)
        callers = [s for s in self.sides if s.machine.request and s.machine.request.callee == request.callee]
        outcomes = ["never returns" if calls.never_returns(call) else "returns"]
        if any(map(_may_unwind, callers)):
            outcomes.append("throws")
        outcome, source = (
            outside.choose(("outcome", name), outcomes),
            events.Call(name, outside.next_ordinal(f"call {name}")),
        )
        type = call.type if outcome == "returns" else ir.VOID
        if outcome == "throws" and _throws(call):
            type = ir.INT
        seen_as = [caller.machine.request.instruction for caller in callers if caller.machine.request]
        return outcome, source, outside.make_up(type, source, call if side.is_original else name, seen_as)

    def _give(self, side: Side, result: Any) -> None:
        request = side.machine.request
        assert request
        side.machine.give(request.instruction, result)
        self.on_answer(side, request, result)

    def _compare(self) -> None:
        lifetimes = self.lifetimes
        for side in self.sides:
            side.references.inherit_overwritten()
        if len(self.sides) == 2 and (finding := lifetimes.compare_deaths(*self.sides)):
            self._fail(finding)
        if len(self.sides) == 2 and not lifetimes.has_diverged and (finding := find_difference(*self.sides)):
            lifetimes.has_diverged = lifetimes.is_excused
            if not lifetimes.is_excused:
                self._fail(finding)
        for side in self.sides:
            side.start_round()

    def _settle(self) -> None:
        """Compare what each version still owns at the end."""
        balance = final_balance(self.sides[0])
        self.owed, surplus = -balance, +balance  # Of a `Counter`, these are the negative part and the positive.
        is_balanced = not surplus
        if self.owed or (self.has_unwound and not is_balanced):
            raise OriginalFails(None)
        has_diverged = self.lifetimes.has_diverged
        is_comparable = len(self.sides) == 2 and (is_balanced or not has_diverged)
        if is_comparable and (finding := compare_balances(self.sides[0], self.sides[1], has_diverged=has_diverged)):
            self._fail(finding)


def _must_progress(branch: Instruction) -> bool:
    """In C and C++, most loops that have no effect are undefined if they do not end."""
    return "mustprogress" in branch.attrs or "mustprogress" in branch.block.function.attrs


def _throws(call: Instruction) -> bool:
    signature = callee_signature(call) if call.opcode in op.CALLS else None
    return bool(signature and signature.throws)


def _may_unwind(side: Side) -> bool:
    """An exception is worth trying only if there is a handler for it to reach."""
    request = side.machine.request
    if not request or promised(request.instruction, "nounwind") or request.instruction.opcode not in op.CALLS:
        return False
    waiting = [request.instruction, *(frame.call for frame in side.machine.stack if isinstance(frame, Frame))]
    return any(call and call.opcode is op.INVOKE for call in waiting)
