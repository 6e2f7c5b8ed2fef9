"""Expressions. Each gives a managed value, whose cleanup waits on the stack until its statement ends."""

from abc import abstractmethod

from compilerlab.cleanups.managed import Managed
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.values import NULL, Text, Value, literal
from compilerlab.mini import syntax as ast
from compilerlab.mini.constants import OPCODES
from compilerlab.mini.lowering.calls import CallLowering
from compilerlab.mini.lowering.places import NOTHING, Place
from compilerlab.mini.types import Type, TypeParameter, as_value, lower


class ExpressionLowering(CallLowering):
    values: dict[ast.Variable, Value]  # A `let`'s value, or the address of what is in memory.
    boxes: dict[ast.Variable, Value]  # For a captured `var`, the box that its address points into.
    sizes: dict[ast.Variable, list[Value]]  # For an array, its lengths, outermost first.

    @abstractmethod
    def function_for(self, function: ast.Function) -> Function: ...

    @abstractmethod
    def short_circuit(self, expression: ast.Binary | ast.Choice) -> Managed: ...

    def value_as(self, expression: ast.Expression, type: Type) -> Managed:
        return self.adapt(self.expression(expression), as_value(type))

    def expression(self, expression: ast.Expression) -> Managed:
        with self.emitter.at(expression.location):
            result: Managed = getattr(self, f"_{type(expression).__name__.lower()}")(expression)
        return result

    def place(self, expression: ast.Expression) -> Place:
        with self.emitter.at(expression.location):
            if isinstance(expression, ast.Member):
                return self.field(self.expression(expression.base).value, expression.meaning)
            if isinstance(expression, ast.Index):
                variable, position, _ = self._position(expression)
                return Place(self.emit(op.OFFSET, self.values[variable], position, name="element"))
            variable = _variable(expression)
            return Place(self.values[variable], variable.ownership)

    def _position(self, index: ast.Index) -> tuple[ast.Variable, Value, int]:
        """The array, the place that the indices so far come to, and how many they are."""
        if isinstance(index.base, ast.Index):
            variable, outer, rank = self._position(index.base)
        else:
            variable, outer, rank = _variable(index.base), None, 0
        position, size = self.expression(index.index).value, self.sizes[variable][rank]
        with self.emitter.at(index.index.location):
            # Read as unsigned, a negative index is huge, so one comparison checks both ends.
            self.emit(op.TRAP_IF, self.emit("cmp.uge", position, size, name="outside"), cause="index out of bounds")
        if outer:
            position = self.emit(op.ADD, self.emit(op.MUL, outer, size, name="row"), position, name="position")
        return variable, position, rank + 1

    def _variable(self, variable: ast.Variable) -> Managed:
        if variable.is_in_memory or isinstance(variable.type, TypeParameter):
            return self.read(Place(self.values[variable], variable.ownership), variable.name)
        return self.retained(self.values[variable], held_elsewhere=True)

    def _constant(self, constant: ast.Constant) -> Managed:
        value = constant.value
        return Managed(NULL if value is None else Text(value) if isinstance(value, str) else literal(value))

    def _name(self, name: ast.Name) -> Managed:
        if isinstance(name.meaning, ast.Function):
            return Managed(self.function_for(name.meaning))
        return self._variable(_variable(name))

    def _member(self, member: ast.Member) -> Managed:
        return self.read(self.place(member), member.name)

    def _index(self, index: ast.Index) -> Managed:
        return self.read(self.place(index), "item")

    def _labelvalue(self, value: ast.LabelValue) -> Managed:
        return Managed(literal(value.label.number))

    def _prefix(self, prefix: ast.Prefix) -> Managed:
        if prefix.operator == "&":
            return Managed(self.place(prefix.operand).address, is_lvalue=True)
        operand = self.expression(prefix.operand)
        if prefix.operator == "-":
            return Managed(self.emit(op.SUB, 0, operand.value, checked=True))
        return Managed(self.emit(op.XOR, operand.value, True)) if prefix.operator == "!" else operand

    def _binary(self, binary: ast.Binary) -> Managed:
        if binary.operator not in OPCODES:
            return self.short_circuit(binary)
        opcode, left, right = OPCODES[binary.operator], self.expression(binary.left), self.expression(binary.right)
        return Managed(self.emit(opcode, left.value, right.value, **({} if "cmp" in opcode else {"checked": True})))

    def _choice(self, choice: ast.Choice) -> Managed:
        return self.short_circuit(choice)

    def _closure(self, closure: ast.Closure) -> Managed:
        captures = [
            self.retained(self.boxes[variable]) if variable.is_in_memory else self._variable(variable)
            for variable in closure.function.captures
        ]
        return self.close_over(self.function_for(closure.function), captures)

    def _call(self, call: ast.Call) -> Managed:
        if isinstance(call.callee, ast.Name) and call.callee.meaning is None:
            self.emit(op.PRINT, self.expression(call.arguments[0]).value)
            return NOTHING
        if isinstance(call.callee, ast.Name) and isinstance(call.callee.meaning, ast.Class):
            return self._construct(call.callee.meaning, call)
        callee = self.expression(call.callee)
        arguments = [self.expression(argument) for argument in call.arguments]
        result = self.apply(callee.value, [lower(type) for type in call.type_arguments], arguments)
        return self.adapt(result, as_value(call.type))

    def _construct(self, declaration: ast.Class, call: ast.Call) -> Managed:
        """The object is made after its arguments, so an error never finds it half built."""
        pairs = zip(declaration.fields, call.arguments, strict=True)
        arguments = {field: self.value_as(argument, field.type) for field, argument in pairs}
        deinit = [self.function_for(declaration.deinit)] if declaration.deinit else []
        made = self.emit(op.ALLOC_OBJECT, *deinit, types=[lower(call.type)], name=declaration.name.lower())
        for field, argument in arguments.items():
            self.initialize(self.field(made, field), argument)
        return self.own(made)


def _variable(name: ast.Expression) -> ast.Variable:
    assert isinstance(name, ast.Name) and isinstance(name.meaning, ast.Variable)
    return name.meaning
