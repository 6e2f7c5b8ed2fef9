"""A function's prologue, and its two exits: one for a `return`, and one for an error that nothing catches."""

from compilerlab.analysis.orders import unreachable_blocks
from compilerlab.cleanups.entries import Exit
from compilerlab.cleanups.managed import Managed
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.surgery import erase_blocks
from compilerlab.ir.values import Argument, Value
from compilerlab.mini.lowering.calls import Calls
from compilerlab.mini.lowering.memory import LValue


class Frame:
    def __init__(self, calls: Calls) -> None:
        self.calls = calls
        self.memory, self.stack, self.emitter = calls.memory, calls.stack, calls.emitter
        self.function = calls.emitter.function
        result = self.function.type.result
        self.returning = self.stack.destination("return", Exit.RETURN, None if result == ir.VOID else result)
        self.rethrowing = self.stack.destination("rethrow", Exit.UNWIND, ir.INT)
        calls.handlers.append(self.rethrowing)
        self.out: Value | None = None  # Where a generic result goes.

    def prologue(self, names: list[str]) -> list[Managed]:
        """Give the function its parameters. Those that it consumes get a cleanup."""
        parameters, entry = list(self.function.type.parameters), self.function.entry
        if parameters and parameters[0].convention == "out":
            self.out = entry.add_argument(Argument(parameters.pop(0).type, "result"))
        values = [entry.add_argument(Argument(p.type, name)) for p, name in zip(parameters, names, strict=True)]
        self.stack.say("{:v} starts with an entry block, where its slots will go, and an empty stack.", self.function)
        managed = []
        for value, parameter in zip(values, parameters, strict=True):
            if parameter.convention in ("owned", "in"):
                managed.append(self.memory.own(value))
            else:
                managed.append(Managed(value, is_lvalue=parameter.convention == "inout"))
        return managed

    def give_back(self, result: Managed | None) -> None:
        """Return from the function."""
        if result is None:
            self.stack.branch(self.returning)
        elif self.out is None:
            self.stack.branch(self.returning, result.forward(self.stack))
        else:
            held = ir.pointee(self.out.type)
            if not isinstance(held, ir.Generic):
                result = self.calls.adapt(result, held)
            self.memory.initialize(LValue(self.out), result)
            self.stack.branch(self.returning)

    def epilogue(self) -> None:
        self.stack.narrator.begin("Epilogue")
        for destination, opcode in ((self.returning, op.RET), (self.rethrowing, op.THROW)):
            value = self.stack.enter_exit(destination)
            if self.emitter.is_reachable:
                operands = [value] if value else []
                self.emitter.emit(opcode, *operands)
        erase_blocks(unreachable_blocks(self.function))
        self.stack.say("Done: the stack is empty, and every path has run what it had to.")
