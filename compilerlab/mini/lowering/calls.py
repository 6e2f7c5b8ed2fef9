"""Calls: passing each argument as its parameter's convention asks, and the edge that an error takes.

A generic function takes a `T` by address, so a caller puts its values in slots. A function passed to it
must do the same, and gets a wrapper that does: what Swift calls a reabstraction thunk.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from compilerlab.cleanups.entries import Destination
from compilerlab.cleanups.managed import Managed
from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.functions import Function
from compilerlab.ir.values import NULL, Value, literal
from compilerlab.mini.lowering.memory import NOTHING, LValue, Memory

# Given `inner` and `outer`, makes a function like `outer`, which calls the `inner` that is its last argument.
ThunkMaker = Callable[[ir.Signature, ir.Signature], Function]


class Calls:
    def __init__(self, memory: Memory, make_thunk: ThunkMaker) -> None:
        self.memory = memory
        self.make_thunk = make_thunk
        self.stack, self.emitter, self.emit = memory.stack, memory.emitter, memory.emit
        self.handlers: list[Destination] = []  # Where an error goes, innermost last.

    def close_over(self, function: Function, captures: Sequence[Managed]) -> Managed:
        generics = function.type.generics
        if not captures and not generics:
            return Managed(function)
        values = [capture.forward(self.stack) for capture in captures]
        return self.memory.own(self.emit(op.PARTIAL_APPLY, function, *values, types=generics, name="closure"))

    def adapt(self, managed: Managed, type: ir.Type) -> Managed:
        """The same value, represented as `type` asks. It stays owned if it was, and borrowed if not."""
        value, same_way = managed.value, managed.cloner(self.stack)
        if value is NULL and ir.is_counted(type):
            return Managed(literal("null", type))
        if value.type == type:
            return managed
        if isinstance(type, ir.Address):
            managed, slot = self.adapt(managed, type.pointee), self.emitter.slot(type.pointee, "temp")
            self.memory.initialize(LValue(slot), managed)
            return managed.cloner(self.stack)(slot)
        if isinstance(value.type, ir.Address):
            loaded = self.emit(op.LOAD, managed.forward(self.stack), name="value")
            return self.adapt(same_way(loaded), type)
        assert isinstance(value.type, ir.Signature) and isinstance(type, ir.Signature)
        if replace(value.type, throws=True) == type:
            return same_way(self.emit(op.CAST, managed.forward(self.stack), type=type, name="throwing"))
        thunk = self.make_thunk(value.type, type)
        return self.close_over(thunk, [managed if managed.entry else self.memory.retained(value)])

    def apply(self, callee: Value, types: Sequence[ir.Type], arguments: Sequence[Managed]) -> Managed:
        """Call a function. The result is ours, in a slot if that is how the callee gives it."""
        assert isinstance(callee.type, ir.Signature)
        signature = callee.type.applied(types)
        parameters, result = list(signature.parameters), None
        if parameters and parameters[0].convention == "out":
            result = self.emitter.slot(ir.pointee(parameters.pop(0).type), "result")
        passed = [self._argument(*pair) for pair in zip(arguments, parameters, strict=True)]
        # Only now, when no argument is left that could throw, does the callee take over what it consumes.
        for argument, parameter in reversed(list(zip(passed, parameters, strict=True))):
            if parameter.convention in ("owned", "in"):
                argument.forward(self.stack)
        operands = [callee, *(argument.value for argument in passed)]
        if result:
            operands.insert(1, result)
        if signature.throws:
            normal = self.emitter.new_block("normal")
            failure = self.stack.block_for_branch(self.handlers[-1], "unwind", self._landing_pad)
            call = self.emit(op.INVOKE, *operands, types=types, to=[normal, failure], name="call")
            self.emitter.start(normal)
        else:
            call = self.emit(op.CALL, *operands, types=types, name="call")
        if result:
            return self.memory.own(result)
        return NOTHING if call.type == ir.VOID else self.memory.own(call)

    def _landing_pad(self) -> Value:
        return self.emit(op.LANDING_PAD, type=ir.INT, name="thrown")

    def _argument(self, argument: Managed, parameter: ir.Parameter) -> Managed:
        if argument.is_lvalue and argument.value.type != parameter.type:
            message = "a variable that holds a function cannot be passed `inout` as a generic function type"
            raise Error(message, self.emitter.location)
        return self.adapt(argument, parameter.type)
