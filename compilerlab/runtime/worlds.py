"""The world outside a program: its caller, its globals, and the functions that it only declares."""

import random
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, Self

from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.effects import promised
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Global, Value
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.constants import variable_at
from compilerlab.runtime.faults import Unsupported
from compilerlab.runtime.heap import Allocation
from compilerlab.runtime.library import stdio
from compilerlab.runtime.library.process import FUNCTIONS, Process
from compilerlab.runtime.machine import Machine
from compilerlab.runtime.surroundings import Request, Surroundings
from compilerlab.runtime.values import EMPTY, Address, Aggregate, Piece, Ref, is_counted, show

_HANDSHAKES = (op.RETAIN_RV, op.CLAIM_RV)
_COMMAND_LINE = (ir.Integer(32), ir.PTR, ir.PTR)


class _Random(random.Random):
    def __deepcopy__(self, memo: object) -> Self:
        """Each run copies its world. To copy these 625 numbers one by one would take longer than most runs."""
        return copy(self)


class World(Surroundings):
    """Answers for a function that is only declared: with your Python function of that name, with the C library's,
    or else at random.

    Yours is called with the machine and the arguments. A made-up answer is a small number, or a new object.
    A `hostile` world also lets one call in four drop every reference that the program does not own.

    >>> import compilerlab as cl
    >>> module = cl.parse("declare @ask() -> i64\\nfunc @main() {\\n %n = call @ask()\\n print %n\\n ret\\n}")
    >>> cl.run(module, world=World(ask=lambda machine: 42)).output
    '42\\n'
    """

    process: Process  # The run sets this, and the next.
    made_up: dict[str, None]  # The functions and variables that it has had to make up, in order.

    def __init__(self, seed: int = 0, hostile: bool = False, **functions: Callable[..., Any]) -> None:
        self.random: random.Random = _Random(seed)
        self.hostile = hostile
        self.functions = functions
        self.lent: list[Ref] = []  # The references that the caller holds.
        self._lenders: dict[Value, bool] = {}

    def arguments(self, machine: Machine, function: Function) -> list[Any]:
        types = tuple(parameter.type for parameter in function.type.parameters)
        if function.name == "main" and types and types == _COMMAND_LINE[: len(types)]:
            return self._command_line()[: len(types)]
        arguments = []
        for parameter in function.type.parameters:
            arguments.append(self.make_up(machine, parameter.type, None))
            if is_counted(arguments[-1]) and parameter.convention != "owned":
                self.lent.append(arguments[-1])
        return arguments

    def _command_line(self) -> list[Any]:
        """What C's `main` gets: one word, which is the program's name, and an empty environment."""
        static = self.process.static
        name = static("the program's name", ir.Integer(8), lambda: [*b"program", 0])
        return [1, static("argv", ir.PTR, lambda: [name, None]), static("envp", ir.PTR, lambda: [None])]

    def call(self, machine: Machine, request: Request) -> Any:
        """The result of a call of a declaration."""
        call, callee = request.instruction, machine.function_at(request.callee)
        if callee and callee.name in self.functions:
            return self.functions[callee.name](machine, *request.arguments)
        # Apple's headers rename some functions, as in `\01_fputs`.
        entry = FUNCTIONS.get(callee.name.removeprefix("\1_")) if callee else None
        if entry and entry.fits(call):
            return self.process.perform(entry, request.arguments)
        self.inventing(machine, show(request.callee))
        if promised(call, "returns_twice"):
            raise Unsupported(f"a call of {show(request.callee)}, which returns twice", call)
        for argument in request.arguments:
            machine.heap.touch(argument, "passed to a call")
        if self.hostile and self.random.randrange(4) == 0:
            self.drop_references(machine)
        if callee:
            passed = zip(request.arguments, callee.type.parameters, strict=False)
            machine.destroy_values([value for value, parameter in passed if parameter.convention == "owned"])
        result = self.make_up(machine, call.type, call)
        if is_counted(result) and self._lends(call.operands[0]):
            machine.pools[-1].append(result)
        return result

    def inventing(self, machine: Machine, name: str) -> None:
        """The program needs a function or a variable that nothing defines."""
        self.made_up[name] = None

    def finish(self, machine: Machine, function: Function) -> None:
        """Let go of everything, as the caller would. A result whose type is a class is the caller's to release."""
        machine.heap.touch(machine.result, "returned")
        machine.later(Machine.drain, [0])
        self.drop_references(machine)
        if not isinstance(function.type.result, (ir.Pointer, ir.Foreign)):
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
        if isinstance(type, ir.Float):
            return float(self.random.randrange(3))
        if isinstance(type, ir.Foreign) and type.size:
            return Aggregate((Piece(0, type.size, 0),))
        if isinstance(type, (ir.Pointer, ir.Reference)):
            label = "object" if isinstance(type, ir.Pointer) else str(type)
            return machine.heap.allocate("object", label, Allocation(at), ByteStore(0))
        if type != ir.VOID:
            raise Unsupported(f"with a made-up {type}; pass `arguments`, or a `World` that gives one", at)
        return None

    def importing(self, machine: Machine, ref: Ref, variable: Global) -> None:
        if variable.name in stdio.VARIABLES:
            machine.memory.store(ref, stdio.VARIABLES[variable.name], ir.PTR)
        else:
            self.inventing(machine, ref.label)

    def unwritten(self, machine: Machine, address: Address) -> Any:
        """A global starts as zero."""
        if not variable_at(machine, address.base) or not machine.at:
            return EMPTY
        return 0 if isinstance(machine.at.type, ir.Integer) else None

    def choose_edge(self, machine: Machine, terminator: Instruction, operands: Sequence[Any]) -> int:
        if terminator.opcode is op.CATCH_SWITCH:
            return len(terminator.successors) - 1
        return super().choose_edge(machine, terminator, operands)

    def _lends(self, callee: Value) -> bool:
        """LLVM IR does not say who owns a result. If some call answers with a handshake, a pool owns it."""
        if callee not in self._lenders:
            self._lenders[callee] = any(_shakes_hands(call) for call in callee.users if isinstance(call, Instruction))
        return self._lenders[callee]


class ClosedWorld(World):
    """The world of a whole program. It has the C library, and makes nothing up."""

    def inventing(self, machine: Machine, name: str) -> None:
        location, word = machine.at.location if machine.at else None, name.removeprefix("@")
        if machine.request is None:
            advice = "define it in the program, or run with `world=World()` to have it start as zero"
            raise Error(f"the program uses the variable {name}, which nothing defines; {advice}", location)
        problem = "which is neither defined in it nor in compilerlab's small C library"
        if word in FUNCTIONS:
            problem = "but not with the types that the C library's has"
        keyword = f"{word}=mine" if word.isidentifier() else f"**{{{word!r}: mine}}"
        advice = (
            "Define it in the program, or supply a Python function `mine(machine, *arguments)` with "
            f"`cl.run(module, world=compilerlab.runtime.World({keyword}))`"
        )
        raise Error(f"the program calls {name}, {problem}. {advice}", location)


def _shakes_hands(call: Instruction) -> bool:
    is_attached = any(op.OPCODES.get(bundle.tag) in _HANDSHAKES for bundle in call.bundles)
    return is_attached or any(isinstance(user, Instruction) and user.opcode in _HANDSHAKES for user in call.users)
