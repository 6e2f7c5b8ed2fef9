"""The world outside a program: its caller, its globals, and the functions that it only declares."""

import random
from collections.abc import Callable, Sequence
from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Global, Value
from compilerlab.runtime.faults import Unsupported
from compilerlab.runtime.heap import Birth
from compilerlab.runtime.machine import Machine
from compilerlab.runtime.surroundings import Request, Surroundings
from compilerlab.runtime.values import EMPTY, Address, Ref, is_counted

_HANDSHAKES = (op.RETAIN_RV, op.CLAIM_RV)


class World(Surroundings):
    """Answers for a function that is only declared: with your Python function of that name, or else at random.

    Yours is called with the machine and the arguments. A made-up answer is a small number, or a new object.
    A `hostile` world also lets one call in four drop every reference that the program does not own.

    >>> import compilerlab as cl
    >>> module = cl.parse("declare @ask() -> i64\\nfunc @main() {\\n %n = call @ask()\\n print %n\\n ret\\n}")
    >>> cl.run(module, world=World(ask=lambda machine: 42)).output
    '42\\n'
    """

    def __init__(self, seed: int = 0, hostile: bool = False, **functions: Callable[..., Any]) -> None:
        self.random = random.Random(seed)
        self.hostile = hostile
        self.functions = functions
        self.lent: list[Ref] = []  # The references that the caller holds.
        self._lenders: dict[Value, bool] = {}

    def arguments(self, machine: Machine, function: Function) -> list[Any]:
        arguments = []
        for parameter in function.type.parameters:
            arguments.append(self.make_up(machine, parameter.type, None))
            if is_counted(arguments[-1]) and parameter.convention != "owned":
                self.lent.append(arguments[-1])
        return arguments

    def call(self, machine: Machine, request: Request) -> Any:
        """The result of a call of a declaration."""
        call, callee = request.instruction, machine.function_at(request.callee)
        if callee and callee.name in self.functions:
            return self.functions[callee.name](machine, *request.arguments)
        if self.hostile and self.random.randrange(4) == 0:
            self.drop_references(machine)
        if callee:
            passed = zip(request.arguments, callee.type.parameters, strict=False)
            machine.destroy_values([value for value, parameter in passed if parameter.convention == "owned"])
        result = self.make_up(machine, call.type, call)
        if is_counted(result) and self._lends(call.operands[0]):
            machine.pools[-1].append(result)
        return result

    def finish(self, machine: Machine, function: Function) -> None:
        """Let go of everything, as the caller would. A result whose type is a class is the caller's to release."""
        machine.heap.touch(machine.result, "returned")
        machine.later(Machine.drain, [0])
        self.drop_references(machine)
        if not isinstance(function.type.result, ir.Pointer):
            machine.destroy_values([machine.result])

    def drop_references(self, machine: Machine) -> None:
        """The caller and the globals let go of their objects."""
        held, self.lent = self.lent, []
        for ref, cells in machine.heap.cells.items():
            for cell, value in cells.items() if ref.kind == "global" else ():
                if is_counted(value):
                    held.append(value)
                    cells[cell] = None
        machine.destroy_values(held)

    def make_up(self, machine: Machine, type: ir.Type, at: Instruction | None) -> Any:
        if isinstance(type, ir.Integer):
            return self.random.randrange(2 if type.bits == 1 else 3)
        if isinstance(type, (ir.Pointer, ir.Reference)):
            return machine.heap.allocate("object", "object" if isinstance(type, ir.Pointer) else str(type), Birth(at))
        if type != ir.VOID:
            raise Unsupported(f"with a made-up {type}; pass `arguments`, or a `World` that gives one", at)
        return None

    def unwritten(self, machine: Machine, address: Address) -> Any:
        """A global starts as zero, unless the module says otherwise."""
        variable = machine.module.globals.get(address.base.label[1:]) if address.base.kind == "global" else None
        if not isinstance(variable, Global) or not machine.at:
            return EMPTY
        initial = variable.attrs.get("initial", 0)
        if not isinstance(initial, int):
            raise Unsupported(f"the initializer of {variable.spelling}", machine.at)
        return initial if isinstance(machine.at.type, ir.Integer) else None

    def choose_edge(self, machine: Machine, terminator: Instruction, operands: Sequence[Any]) -> int:
        if terminator.opcode is op.CATCH_SWITCH:
            return len(terminator.successors) - 1
        return super().choose_edge(machine, terminator, operands)

    def _lends(self, callee: Value) -> bool:
        """LLVM IR does not say who owns a result. If some call answers with a handshake, a pool owns it."""
        if callee not in self._lenders:
            self._lenders[callee] = any(_shakes_hands(call) for call in callee.users if isinstance(call, Instruction))
        return self._lenders[callee]


def _shakes_hands(call: Instruction) -> bool:
    is_attached = any(op.OPCODES.get(bundle.tag) in _HANDSHAKES for bundle in call.bundles)
    return is_attached or any(isinstance(user, Instruction) and user.opcode in _HANDSHAKES for user in call.users)
