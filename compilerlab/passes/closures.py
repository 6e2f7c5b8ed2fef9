"""Turns the call of a closure into a direct call, and deletes a closure that is no longer called.

The closure held its captures for the callee, so each direct call must do that itself. `closures_captures.py`
does so for references. A capture that goes by address was moved into the closure, so it is first copied
to a temporary that lives as long as the closure does.

This is Swift's `PartialApplyCombiner`. There a call consumed its closure, so the combiner also had to
release it. Here a call only borrows, and the closure's own releases stay where they are.
"""

from compilerlab.analysis.lifetimes import Lifetime
from compilerlab.analysis.orders import postorder
from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.builder import Builder
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.ownership import Role, roles_of, uses_by
from compilerlab.ir.results import callee_signature
from compilerlab.ir.surgery import as_type, builder_like, places_after
from compilerlab.ir.types import Signature, fits, is_named, is_trivial, pointee
from compilerlab.ir.values import Value
from compilerlab.passes import closures_events as events
from compilerlab.passes.closures_captures import MIRRORED, CountedCaptures, OwnedCaptures, destroy
from compilerlab.passes.closures_wording import tell
from compilerlab.tracing import Narrator

_INDIRECT = ("in", "in_guaranteed")
_RENAMING = (op.RETAIN, op.CAST, op.COPY_VALUE, op.MOVE_VALUE, op.BEGIN_BORROW)
_BOOKKEEPING = (*_RENAMING, op.RELEASE, op.KEEP_ALIVE, op.DESTROY_VALUE, op.END_BORROW)


def closures(function: Function, narrator: Narrator) -> None:
    report = narrator.reporter(tell)
    lasts = [block.terminator for block in function.blocks if not block.successors]
    exits = [last for last in lasts if last and last.opcode is not op.UNREACHABLE]
    made = [instruction for instruction in function.instructions() if instruction.opcode is op.PARTIAL_APPLY]
    # Last first: a closure that is only captured by a later one is free once that has gone.
    for closure in reversed(made):
        if not isinstance(closure.operands[0], Function):
            report(events.UnknownFunction(closure))
        elif obstacle := _obstacle(closure, function):
            report(events.Declined(closure, obstacle))
        else:
            _Combiner(closure, exits, narrator).run()


def _obstacle(closure: Instruction, function: Function) -> events.Obstacle | None:
    if callee_signature(closure) is None:
        return events.Obstacle.GENERIC
    if "opaque" in function.attrs and "ossa" not in function.attrs:
        return events.Obstacle.NO_OWNERSHIP
    return events.Obstacle.UNCHECKED_MOVES if "unchecked_moves" in function.attrs else None


class _Combiner:
    def __init__(self, closure: Instruction, exits: list[Instruction], narrator: Narrator) -> None:
        self.closure = closure
        self.exits = exits
        self.report = narrator.reporter(tell)
        self.statistics = narrator.statistics
        self.is_ossa = "ossa" in closure.block.function.attrs
        self.bookkeeping = MIRRORED if self.is_ossa else _BOOKKEEPING
        self.names = dict.fromkeys(postorder(list[Value]([closure]), self._other_names))  # As an ordered set.
        self.lifetime = Lifetime(closure, self.names)
        signature = callee_signature(closure)
        assert signature
        # The captures are the callee's last parameters.
        self.parameters = signature.parameters[len(signature.parameters) - len(closure.arguments) :]
        self.captures = list(closure.arguments)  # An indirect one is replaced by its temporary.
        self.copies: list[Instruction] = []  # What fills the temporaries.

    def _other_names(self, value: Value) -> list[Value]:
        return [user for user in value.users if is_a(user, *_RENAMING) and user.opcode in self.bookkeeping]

    def run(self) -> None:
        calls, bookkeeping, escapes = [], [], []
        for user in self.lifetime.users:
            if self._is_called_by(user):
                calls.append(user)
                if any(value in self.names for value in user.used_values()[1:]):
                    escapes.append(user)  # It is passed to itself.
            elif user.opcode in self.bookkeeping:
                bookkeeping.append(user)
            else:
                escapes.append(user)
        if escapes and not calls:
            self.report(events.NeverCalled(self.closure, escapes[0]))
            return
        if self.is_ossa and (escape := self._hard_to_follow(calls, escapes)):
            self.report(events.HardToFollow(self.closure, escape))
            return
        if not self._make_temporaries():
            return
        names = list(reversed(self.names))
        holder = (
            OwnedCaptures(self.closure, names, bool(escapes)) if self.is_ossa else CountedCaptures(self.closure, names)
        )
        for call in calls:
            self._make_direct(call, holder)
        if escapes:
            self.report(events.StillNeeded(self.closure, escapes[0]))
        else:
            holder.take_over(self.captures, bookkeeping)
            self._delete(bookkeeping)

    def _is_called_by(self, user: Instruction) -> bool:
        """A cast lets a program call a closure as what it is not. Such a call could not be written directly."""
        own = self.closure.implied_type()
        assert isinstance(own, Signature)
        if user.opcode not in (op.CALL, op.INVOKE) or user.operands[0] not in self.names:
            return False
        if user.type != own.result and not is_named(user.type):
            return False
        if len(user.arguments) != len(own.parameters) or roles_of(user)[0] is Role.CONSUME:
            return False
        return all(fits(value.type, wanted.type) for value, wanted in zip(user.arguments, own.parameters, strict=True))

    def _hard_to_follow(self, calls: list[Instruction], escapes: list[Instruction]) -> Instruction | None:
        """A use after which we could not end the captures' lives just when the closure's ends."""
        has_temporaries = any(parameter.convention in _INDIRECT for parameter in self.parameters)
        for user in escapes:
            roles = [use.role for use in uses_by(user) if use.value in self.names]
            if has_temporaries or user in calls or Role.UNKNOWN in roles:
                return user
        return None

    def _builder(self, before: Instruction) -> Builder:
        return builder_like(self.closure, before)

    def _make_temporaries(self) -> bool:
        """Nothing is changed unless all of it can be."""
        closure, parameters = self.closure, self.parameters
        indirect = [index for index, parameter in enumerate(parameters) if parameter.convention in _INDIRECT]
        counted = [index for index in indirect if not is_trivial(pointee(parameters[index].type))]
        points, critical = self.lifetime.frontier() if counted else ([], [])
        if critical:
            self.report(events.DiesOnCriticalEdge(closure, critical[0]))
            return False
        for index, parameter in enumerate(parameters):
            self.captures[index] = as_type(self.captures[index], parameter.type, closure)
        for index in indirect:
            # Each slot goes first in the function and is freed last, so stack order holds.
            entry = self._builder(closure.block.function.entry.start)
            slot = entry.emit(op.ALLOC_STACK, types=[pointee(parameters[index].type)], name="capture")
            self.copies.append(self._builder(closure).emit(op.COPY_ADDR, self.captures[index], slot, init=True))
            self.captures[index] = slot
            self.report(events.TemporaryMade(slot, self.copies[-1]))
        for index in counted:
            if ends := [self._builder(point).emit(op.DESTROY_ADDR, self.captures[index]) for point in points]:
                self.report(events.TemporaryDestroyed(self.captures[index], ends))
        if indirect and self.exits:
            slots = [self.captures[index] for index in indirect]
            frees = [self._builder(exit).emit(op.DEALLOC_STACK, slot) for exit in self.exits for slot in slots]
            self.report(events.TemporariesFreed(frees))
        return True

    def _make_direct(self, call: Instruction, holder: CountedCaptures | OwnedCaptures) -> None:
        before = self._builder(call)
        passed, borrowed, copies = list[Value](), list[Value](), list[Instruction]()
        for capture, parameter in zip(self.captures, self.parameters, strict=True):
            if parameter.convention == "in":  # The callee destroys it, so each call needs a copy of its own.
                copies.append(before.emit(op.ALLOC_STACK, types=[pointee(capture.type)], name="copy"))
                before.emit(op.COPY_ADDR, capture, copies[-1], init=True)
                passed.append(copies[-1])
                continue
            value, is_borrowed = holder.pass_to(call, capture, parameter.convention)
            passed.append(value)
            if is_borrowed:
                borrowed.append(value)
        call.update(operands=(self.closure.operands[0], *call.arguments, *passed), types=self.closure.types)
        if "uses" in call.attrs:
            call.set(uses=None)  # The callee's own type says it now.
        if borrowed or copies:
            for after in map(self._builder, places_after(call)):
                for capture in borrowed:
                    destroy(after, capture)
                for copy in reversed(copies):
                    after.emit(op.DEALLOC_STACK, copy)
        self.report(events.MadeDirect(self.closure, call, borrowed))
        self.statistics["calls made direct"] += 1

    def _delete(self, bookkeeping: list[Instruction]) -> None:
        if Role.BORROW not in roles_of(self.closure):
            for copy in self.copies:
                copy.set(take=True)
        for instruction in (*bookkeeping, self.closure):
            instruction.erase()
        self.report(events.ClosureDeleted(self.closure, bookkeeping))
        self.statistics["closures deleted"] += 1
