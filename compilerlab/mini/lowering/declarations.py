"""Declarations. Each makes room for its variable, gives it a first value, and pushes the cleanup that ends it."""

from compilerlab.cleanups.entries import State
from compilerlab.cleanups.managed import Managed
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.values import literal
from compilerlab.mini import syntax as ast
from compilerlab.mini.lowering.expressions import Expressions
from compilerlab.mini.lowering.memory import stored_type
from compilerlab.mini.types import ArrayType, lower


class Declarations:
    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.variables, self.memory, self.stack = expressions.variables, expressions.memory, expressions.stack
        self.emitter, self.emit = expressions.emitter, expressions.emit

    def declare(self, variable: ast.Variable, value: ast.Expression | None) -> None:
        if isinstance(variable.type, ArrayType):
            self._array(variable)
        elif not variable.is_in_memory and value:
            self.variables.bind(variable, self.expressions.full_value(value, variable.type))
            self.memory.own(self.variables.values[variable])
        elif variable.is_captured:
            box = self.emit(op.ALLOC_BOX, types=[stored_type(variable)], name=f"{variable.name}.box")
            self.memory.own(box)
            self.variables.open_box(variable, box)
            self._first_value(variable, value)
        else:
            self._slot(variable, value)

    def _slot(self, variable: ast.Variable, value: ast.Expression | None) -> None:
        self.variables.values[variable] = self.emitter.slot(stored_type(variable), f"{variable.name}.addr")
        place, entry = self.variables.place(variable), None
        if not ir.is_trivial(place.held):
            # Dormant for now: if the first value throws, there is nothing in the slot to end.
            entry = self.memory.push(f"end {variable.name}", lambda: self.memory.destroy(place), State.DORMANT)
        self._first_value(variable, value)
        if entry:
            self.stack.set_state(entry, State.ACTIVE)

    def _first_value(self, variable: ast.Variable, value: ast.Expression | None) -> None:
        place = self.variables.place(variable)
        with self.stack.scope():
            if value:
                self.memory.initialize(place, self.expressions.value_as(value, variable.type))
            else:
                type = lower(variable.type)
                self.memory.initialize(place, Managed(literal("null" if ir.is_counted(type) else 0, type)))

    def _array(self, variable: ast.Variable) -> None:
        """Its size is known only now, so it cannot be in the entry block, and a cleanup gives the stack back."""
        written, lengths = variable.written, list[ast.Expression]()
        while isinstance(written, ast.ArrayOf):
            lengths.insert(0, written.size)
            written = written.element
        with self.stack.scope() as scope:
            for length in lengths:
                scope.kept.append(self.expressions.value(length).value)
                is_negative = self.emit("cmp.lt", scope.kept[-1], 0, name="negative")
                self.emit(op.TRAP_IF, is_negative, cause="an array's size is negative")
        self.variables.sizes[variable] = scope.kept[::-1]
        total, *others = scope.kept
        for size in others:
            total = self.emit(op.MUL, total, size, name="size", checked=True)
        top = self.emit(op.STACK_SAVE, name="top")
        self.memory.push("restore the stack", lambda: self.emit(op.STACK_RESTORE, top))
        array = self.emit(op.ALLOC_STACK, total, types=[stored_type(variable)], name=variable.name)
        self.variables.values[variable] = array
        self.emit(op.ZERO, array, total)
        if not ir.is_trivial(stored_type(variable)):
            self.memory.push(f"end {variable.name}", lambda: self.emit(op.DESTROY_ADDR, array, total))
