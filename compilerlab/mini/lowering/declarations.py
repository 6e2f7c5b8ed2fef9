"""Declarations. A `let` is an SSA value, a `var` has a slot, and a captured `var` has a box."""

from compilerlab.cleanups.entries import State
from compilerlab.cleanups.managed import Managed
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value, literal
from compilerlab.mini import syntax as ast
from compilerlab.mini.lowering.conditions import ConditionLowering
from compilerlab.mini.lowering.places import Place, stored_type
from compilerlab.mini.types import ArrayType, lower


class DeclarationLowering(ConditionLowering):
    _named: set[Value]

    def declare(self, variable: ast.Variable, value: ast.Expression | None) -> None:
        if isinstance(variable.type, ArrayType):
            self._array(variable)
        elif not variable.is_in_memory and value:
            self.values[variable] = self._renamed(self.full_value(value, variable.type), variable.name)
            self.own(self.values[variable])
        elif variable.is_captured:
            box = self.emit(op.ALLOC_BOX, types=[stored_type(variable)], name=f"{variable.name}.box")
            self.own(box)
            self.open_box(variable, box)
            self._first_value(variable, value)
        else:
            self._slot(variable, value)

    def open_box(self, variable: ast.Variable, box: Value) -> None:
        self.boxes[variable] = box
        self.values[variable] = self.emit(op.CONTENTS, box, name=f"{variable.name}.addr")

    def _renamed(self, value: Value, name: str) -> Value:
        """A fresh value takes its variable's name. One that another variable has already keeps its own."""
        if isinstance(value, Instruction) and value not in self._named:
            self._named.add(value)
            value.update(name=name)
        return value

    def _slot(self, variable: ast.Variable, value: ast.Expression | None) -> None:
        slot = self.values[variable] = self.emitter.slot(stored_type(variable), f"{variable.name}.addr")
        place, entry = Place(slot, variable.ownership), None
        if not ir.is_trivial(place.held):
            # Dormant for now: if the first value throws, there is nothing in the slot to end.
            entry = self.push(f"end {variable.name}", lambda: self.destroy(place), State.DORMANT)
        self._first_value(variable, value)
        if entry:
            self.stack.set_state(entry, State.ACTIVE)

    def _first_value(self, variable: ast.Variable, value: ast.Expression | None) -> None:
        place = Place(self.values[variable], variable.ownership)
        with self.stack.scope():
            if value:
                self.initialize(place, self.value_as(value, variable.type))
            else:
                type = lower(variable.type)
                self.initialize(place, Managed(literal("null" if ir.is_counted(type) else 0, type)))

    def _array(self, variable: ast.Variable) -> None:
        """Its size is known only now, so it cannot be in the entry block, and a cleanup gives the stack back."""
        written, lengths = variable.written, list[ast.Expression]()
        while isinstance(written, ast.ArrayOf):
            lengths.insert(0, written.size)
            written = written.element
        with self.stack.scope() as scope:
            for length in lengths:
                scope.kept.append(self.expression(length).value)
                is_negative = self.emit("cmp.lt", scope.kept[-1], 0, name="negative")
                self.emit(op.TRAP_IF, is_negative, cause="an array's size is negative")
        self.sizes[variable] = scope.kept[::-1]
        total, *others = scope.kept
        for size in others:
            total = self.emit(op.MUL, total, size, name="size", checked=True)
        top = self.emit(op.STACK_SAVE, name="top")
        self.push("restore the stack", lambda: self.emit(op.STACK_RESTORE, top))
        array = self.emit(op.ALLOC_STACK, total, types=[stored_type(variable)], name=variable.name)
        self.values[variable] = array
        self.emit(op.ZERO, array, total)
        if not ir.is_trivial(stored_type(variable)):
            self.push(f"end {variable.name}", lambda: self.emit(op.DESTROY_ADDR, array, total))
