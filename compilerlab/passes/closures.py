"""Turns the call of a closure into a direct call, and deletes a closure that is no longer called.

The closure held its captures for the callee, so each direct call must do that itself. A reference is
retained for the call. A capture that goes by address was moved into the closure, so it is first copied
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
from compilerlab.ir.results import callee_signature
from compilerlab.ir.surgery import as_type, start_of_edge
from compilerlab.ir.types import Signature, fits, is_counted, is_trivial, pointee
from compilerlab.ir.values import Value
from compilerlab.passes import closures_events as events
from compilerlab.passes.closures_wording import tell
from compilerlab.tracing import Narrator

_INDIRECT = ("in", "in_guaranteed")
_BOOKKEEPING = (op.RETAIN, op.RELEASE, op.KEEP_ALIVE, op.CAST, op.COPY_VALUE, op.DESTROY_VALUE)


def closures(function: Function, narrator: Narrator) -> None:
    exits = [last for block in function.blocks if is_a(last := block.terminator, *op.EXITS)]
    made = [instruction for instruction in function.instructions() if instruction.opcode is op.PARTIAL_APPLY]
    # Last first: a closure that is only captured by a later one is free once that has gone.
    for closure in reversed(made):
        if isinstance(closure.operands[0], Function):
            _Combiner(closure, exits, narrator).run()
        else:
            narrator.reporter(tell)(events.UnknownFunction(closure))


def _other_names(value: Value) -> list[Value]:
    return [user for user in value.users if is_a(user, op.RETAIN, op.CAST, op.COPY_VALUE)]


class _Combiner:
    def __init__(self, closure: Instruction, exits: list[Instruction], narrator: Narrator) -> None:
        self.closure = closure
        self.exits = exits
        self.report = narrator.reporter(tell)
        self.statistics = narrator.statistics
        self.names = dict.fromkeys(postorder(list[Value]([closure]), _other_names))  # As an ordered set.
        self.lifetime = Lifetime(closure, self.names)
        signature = callee_signature(closure)
        assert signature
        # The captures are the callee's last parameters.
        self.parameters = signature.parameters[len(signature.parameters) - len(closure.arguments) :]
        self.captures = list(closure.arguments)  # An indirect one is replaced by its temporary.
        self.copies: list[Instruction] = []  # What fills the temporaries.

    def run(self) -> None:
        calls, bookkeeping, escapes = [], [], []
        for user in self.lifetime.users:
            if self._is_called_by(user):
                calls.append(user)
                if any(value in self.names for value in user.used_values()[1:]):
                    escapes.append(user)  # It is passed to itself.
            elif user.opcode in _BOOKKEEPING:
                bookkeeping.append(user)
            else:
                escapes.append(user)
        if escapes and not calls:
            self.report(events.NeverCalled(self.closure, escapes[0]))
            return
        if not self._make_temporaries():
            return
        for call in calls:
            self._make_direct(call)
        if escapes:
            self.report(events.StillNeeded(self.closure, escapes[0]))
        else:
            self._delete(bookkeeping)

    def _is_called_by(self, user: Instruction) -> bool:
        """A cast lets a program call a closure as what it is not. Such a call could not be written directly."""
        own = self.closure.type
        assert isinstance(own, Signature)
        if user.opcode not in (op.CALL, op.INVOKE) or user.operands[0] not in self.names:
            return False
        if user.type != own.result or len(user.arguments) != len(own.parameters):
            return False
        return all(fits(value.type, wanted.type) for value, wanted in zip(user.arguments, own.parameters, strict=True))

    def _builder(self, before: Instruction) -> Builder:
        builder = Builder(before)
        builder.location = self.closure.location
        return builder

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

    def _make_direct(self, call: Instruction) -> None:
        before = self._builder(call)
        passed, borrowed, copies = list[Value](), list[Value](), list[Instruction]()
        for capture, parameter in zip(self.captures, self.parameters, strict=True):
            if parameter.convention == "in":  # The callee destroys it, so each call needs a copy of its own.
                copies.append(before.emit(op.ALLOC_STACK, types=[pointee(capture.type)], name="copy"))
                before.emit(op.COPY_ADDR, capture, copies[-1], init=True)
                passed.append(copies[-1])
                continue
            passed.append(capture)
            if not is_trivial(capture.type):
                _copy(before, capture)
                if parameter.convention != "owned":
                    borrowed.append(capture)
        call.update(operands=(self.closure.operands[0], *call.arguments, *passed), types=self.closure.types)
        if borrowed or copies:
            for after in map(self._builder, _places_after(call)):
                for capture in borrowed:
                    _destroy(after, capture)
                for copy in reversed(copies):
                    after.emit(op.DEALLOC_STACK, copy)
        self.report(events.MadeDirect(self.closure, call, borrowed))
        self.statistics["calls made direct"] += 1

    def _delete(self, bookkeeping: list[Instruction]) -> None:
        """Each reference to the closure becomes one to each capture, so the captures die when it would have."""
        closure, going = self.closure, set(bookkeeping)
        captures = [capture for capture in self.captures if not is_trivial(capture.type)]
        for name in self.names:
            if name is not closure:
                name.replace_uses(closure)
        for user in bookkeeping:
            builder = self._builder(user)
            if user.opcode is op.KEEP_ALIVE:
                kept = [value for value in user.operands if value is not closure]
                # A release that follows at once will bring a `keep_alive` of its own for each capture.
                if not (is_a(user.next, op.RELEASE) and user.next in going):
                    kept += captures
                if kept:
                    builder.emit(op.KEEP_ALIVE, *kept)
            elif user.opcode in (op.RETAIN, op.COPY_VALUE):
                for capture in captures:
                    _copy(builder, capture)
            elif user.opcode is not op.CAST:
                for capture in captures:
                    _destroy(builder, capture)
        for copy in self.copies:
            copy.set(take=True)
        for instruction in (*bookkeeping, closure):
            instruction.erase()
        self.report(events.ClosureDeleted(closure, bookkeeping))
        self.statistics["closures deleted"] += 1


def _places_after(call: Instruction) -> list[Instruction]:
    """An `invoke` has two. An edge that shares its target gets a block, or other paths would run the code too."""
    if call.next:
        return [call.next]
    return [start_of_edge(call, 0), start_of_edge(call, 1)]


def _copy(builder: Builder, value: Value) -> None:
    builder.emit(op.RETAIN if is_counted(value.type) else op.COPY_VALUE, value, name="")


def _destroy(builder: Builder, value: Value) -> None:
    if is_counted(value.type):
        builder.release(value)
    else:
        builder.emit(op.DESTROY_VALUE, value)
