"""Where each variable is. A `let` is an SSA value, a `var` has a slot, and a captured `var` has a box."""

from compilerlab.cleanups.managed import Managed
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.mini import syntax as ast
from compilerlab.mini.lowering.memory import LValue, Memory
from compilerlab.mini.types import TypeParameter


class Variables:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.values: dict[ast.Variable, Value] = {}  # A `let`'s value, or the address of what is in memory.
        self.sizes: dict[ast.Variable, list[Value]] = {}  # For an array, its lengths, outermost first.
        self.named: set[Value] = set()  # The values that some variable has given a name for good.
        self._boxes: dict[ast.Variable, Value] = {}  # For a captured `var`, the box that its address points into.

    def bind(self, variable: ast.Variable, value: Value) -> None:
        """A fresh value takes its variable's name. One that another variable has already keeps its own."""
        self.values[variable] = value
        if isinstance(value, Instruction) and value not in self.named:
            self.named.add(value)
            value.update(name=variable.name)

    def open_box(self, variable: ast.Variable, box: Value) -> None:
        self._boxes[variable] = box
        self.values[variable] = self.memory.emit(op.CONTENTS, box, name=f"{variable.name}.addr")

    def place(self, variable: ast.Variable) -> LValue:
        return LValue(self.values[variable], variable.ownership)

    def read(self, variable: ast.Variable) -> Managed:
        if variable.is_in_memory or isinstance(variable.type, TypeParameter):
            return self.memory.read(self.place(variable), variable.name)
        return self.memory.retained(self.values[variable], held_elsewhere=True)

    def capture(self, variable: ast.Variable) -> Managed:
        """What a closure takes: a copy of a `let`, but a share in the box of a `var`."""
        return self.memory.retained(self._boxes[variable]) if variable.is_in_memory else self.read(variable)
