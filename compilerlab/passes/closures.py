"""Turns the call of a closure into a direct call, and deletes a closure that is no longer called.

The closure held its captures for the callee, so each direct call must do that itself. A reference is
retained for the call. A capture that goes by address was moved into the closure, so it is first copied
to a temporary that lives as long as the closure does.

This is Swift's `PartialApplyCombiner`. There a call consumed its closure, so the combiner also had to
release it. Here a call only borrows, and the closure's own releases stay where they are.
"""

from compilerlab.analysis.lifetimes import Lifetime
from compilerlab.analysis.orders import postorder
from compilerlab.ir import opcodes as op
from compilerlab.ir.builder import Builder
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.results import callee_signature
from compilerlab.ir.surgery import as_type, start_of_edge
from compilerlab.ir.types import Signature, fits, is_counted, is_trivial, pointee
from compilerlab.ir.values import Value
from compilerlab.tracing import Narrator, Sentence

_INDIRECT = ("in", "in_guaranteed")
_BOOKKEEPING = (op.RETAIN, op.RELEASE, op.KEEP_ALIVE, op.CAST, op.COPY_VALUE, op.DESTROY_VALUE)


def closures(function: Function, narrator: Narrator) -> None:
    # Last first: a closure that is only captured by a later one is free once that has gone.
    for closure in reversed([i for i in function.instructions() if i.opcode is op.PARTIAL_APPLY]):
        if isinstance(closure.operands[0], Function):
            _Combiner(closure, narrator).run()
        else:
            narrator.tell("kept", Sentence("It is not known which function {:v} closes over.", closure), closure)


def _other_names(value: Value) -> list[Value]:
    return [u for u in value.users if isinstance(u, Instruction) and u.opcode in (op.RETAIN, op.CAST, op.COPY_VALUE)]


class _Combiner:
    def __init__(self, closure: Instruction, narrator: Narrator) -> None:
        self.closure, self.narrator = closure, narrator
        self.names = postorder(list[Value]([closure]), _other_names)
        self.lifetime = Lifetime(closure, self.names)
        signature = callee_signature(closure)
        assert signature
        parameters = signature.parameters[len(signature.parameters) - len(closure.arguments) :]
        self.conventions = [parameter.convention for parameter in parameters]
        self.types = [parameter.type for parameter in parameters]
        self.captures = list(closure.arguments)  # An indirect one is replaced by its temporary.
        self.copies: list[Instruction] = []

    def run(self) -> None:
        closure, narrator, users = self.closure, self.narrator, list(self.lifetime.users)
        calls = [u for u in users if u.opcode in (op.CALL, op.INVOKE) and self._is_called_by(u)]
        escapes = [u for u in users if (u.opcode not in _BOOKKEEPING and u not in calls) or self._is_argument(u, calls)]
        if escapes and not calls:
            narrator.tell("kept", Sentence("{:v} is never called here, and {} needs it.", closure, escapes[0]), closure)
            return
        if not self._make_temporaries():
            return
        for call in calls:
            self._make_direct(call)
        if escapes:
            narrator.tell("kept", Sentence("{:v} is still needed by {}.", closure, escapes[0]), closure)
        else:
            self._delete([user for user in users if user not in calls])

    def _is_called_by(self, call: Instruction) -> bool:
        """A cast lets a program call a closure as what it is not. Such a call could not be written directly."""
        own = self.closure.type
        assert isinstance(own, Signature)
        return (
            call.operands[0] in self.names
            and (call.type, len(call.arguments)) == (own.result, len(own.parameters))
            and all(fits(value.type, wanted.type) for value, wanted in zip(call.arguments, own.parameters, strict=True))
        )

    def _is_argument(self, user: Instruction, calls: list[Instruction]) -> bool:
        return user in calls and any(value in self.names for value in user.used_values()[1:])

    def _builder(self, before: Instruction) -> Builder:
        builder = Builder(before)
        builder.location = self.closure.location
        return builder

    def _make_temporaries(self) -> bool:
        """Nothing is changed unless all of it can be."""
        closure, function = self.closure, self.closure.block.function
        indirect = [index for index, convention in enumerate(self.conventions) if convention in _INDIRECT]
        counted = [index for index in indirect if not is_trivial(pointee(self.types[index]))]
        points, critical = self.lifetime.frontier() if counted else ([], [])
        if critical:
            template = "{:v} dies on the critical edge {}, where a copy of its capture could not be destroyed."
            self.narrator.tell("kept", Sentence(template, closure, critical[0]), closure)
            return False
        exits = [last for block in function.blocks if (last := block.terminator) and last.opcode in op.EXITS]
        self.captures = [as_type(value, type, closure) for value, type in zip(self.captures, self.types, strict=True)]
        for index in indirect:
            original, entry = self.captures[index], self._builder(function.entry.start)
            # Each slot goes first in the function and is freed last, so stack order holds.
            slot = entry.emit(op.ALLOC_STACK, types=[pointee(self.types[index])], name="capture")
            self.captures[index] = slot
            self.copies.append(self._builder(closure).emit(op.COPY_ADDR, original, slot, init=True))
            template = "The closure takes what is in {:v}, so the direct calls need a copy, in {:v}."
            self.narrator.tell("added", Sentence(template, original, slot), self.copies[-1], slot)
        for index in counted:
            if ends := [self._builder(point).emit(op.DESTROY_ADDR, self.captures[index]) for point in points]:
                sentence = Sentence("{:v} is destroyed on the closure's lifetime frontier.", self.captures[index])
                self.narrator.tell("added", sentence, *ends)
        if frees := [self._builder(exit).emit(op.DEALLOC_STACK, self.captures[n]) for exit in exits for n in indirect]:
            self.narrator.tell("added", Sentence("The temporaries are freed at every exit, in stack order."), *frees)
        return True

    def _make_direct(self, call: Instruction) -> None:
        before, passed, borrowed, copies = self._builder(call), [], [], []
        for capture, convention in zip(self.captures, self.conventions, strict=True):
            if convention == "in":  # The callee destroys it, so each call needs a copy of its own.
                copies.append(before.emit(op.ALLOC_STACK, types=[pointee(capture.type)], name="copy"))
                before.emit(op.COPY_ADDR, capture, copies[-1], init=True)
            elif not is_trivial(capture.type):
                _copy(before, capture)
                borrowed += [capture] * (convention != "owned")
            passed.append(copies[-1] if convention == "in" else capture)
        call.update(operands=(self.closure.operands[0], *call.arguments, *passed), types=self.closure.types)
        if borrowed or copies:
            # An edge that shares its target gets a block, or other paths would run the releases too.
            for point in [call.next] if call.next else [start_of_edge(call, n) for n in (0, 1)]:
                after = self._builder(point)
                for capture in borrowed:
                    _destroy(after, capture)
                for copy in reversed(copies):
                    after.emit(op.DEALLOC_STACK, copy)
        kept = Sentence(" {} must be held for the call, and let go after it.", [Sentence("{:v}", v) for v in borrowed])
        template = "The call of {:v} goes straight to {:v}, with the captures as its last arguments.{}"
        self.narrator.tell(
            "changed", Sentence(template, self.closure, call.operands[0], kept if borrowed else ""), call
        )
        self.narrator.statistics["calls made direct"] += 1

    def _delete(self, users: list[Instruction]) -> None:
        """Each reference to the closure becomes one to each capture, so the captures die when it would have."""
        closure = self.closure
        direct = [capture for capture in self.captures if not is_trivial(capture.type)]
        for name in self.names[:-1]:
            name.replace_uses(closure)
        for user in users:
            builder = self._builder(user)
            if user.opcode is op.KEEP_ALIVE:
                others = [value for value in user.operands if value is not closure]
                is_covered = user.next in users and user.next.opcode is op.RELEASE
                if kept := others + direct * (not is_covered):
                    builder.emit(op.KEEP_ALIVE, *kept)
            for capture in direct if user.opcode not in (op.KEEP_ALIVE, op.CAST) else ():
                (_copy if user.opcode in (op.RETAIN, op.COPY_VALUE) else _destroy)(builder, capture)
        for copy in self.copies:
            copy.set(take=True)
        for instruction in (*users, closure):
            instruction.erase()
        template = "Nothing calls {:v} any more, so it goes. Its retains and releases pass to its captures."
        self.narrator.tell("removed", Sentence(template, closure), closure, *users)
        self.narrator.statistics["closures deleted"] += 1


def _copy(builder: Builder, value: Value) -> None:
    builder.emit(op.RETAIN if is_counted(value.type) else op.COPY_VALUE, value, name="")


def _destroy(builder: Builder, value: Value) -> None:
    if is_counted(value.type):
        builder.release(value)
    else:
        builder.emit(op.DESTROY_VALUE, value)
