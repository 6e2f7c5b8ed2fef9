"""Expressions. Each gives a managed value, whose cleanup waits on the stack until its statement ends."""

from collections.abc import Callable

from compilerlab.cleanups.managed import Managed
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.values import NULL, Text, Value, literal
from compilerlab.mini import syntax as ast
from compilerlab.mini.constants import OPCODES
from compilerlab.mini.lowering.calls import Calls
from compilerlab.mini.lowering.conditions import Conditions
from compilerlab.mini.lowering.memory import NOTHING, LValue
from compilerlab.mini.lowering.variables import Variables
from compilerlab.mini.types import Type, as_value, lower


class Expressions:
    def __init__(self, calls: Calls, variables: Variables, function_for: Callable[[ast.Function], Function]) -> None:
        self.calls = calls
        self.variables = variables
        self.function_for = function_for
        self.memory, self.stack, self.emitter, self.emit = calls.memory, calls.stack, calls.emitter, calls.emit
        self.conditions = Conditions(self)

    def value(self, expression: ast.Expression) -> Managed:
        """Each kind of node has the method of its own name: `ast.Binary` has `_binary`."""
        with self.emitter.at(expression.location):
            result: Managed = getattr(self, f"_{type(expression).__name__.lower()}")(expression)
        return result

    def value_as(self, expression: ast.Expression, type: Type) -> Managed:
        return self.calls.adapt(self.value(expression), as_value(type))

    def full_value(self, expression: ast.Expression, type: Type | None = None) -> Value:
        """The value, with its temporaries ended and its own cleanup forwarded to the caller."""
        with self.stack.scope() as scope:
            scope.kept.append(self.value_as(expression, type or expression.type).forward(self.stack))
        return scope.kept[0]

    def place(self, expression: ast.Expression) -> LValue:
        with self.emitter.at(expression.location):
            if isinstance(expression, ast.Member):
                return self.memory.field(self.value(expression.base).value, expression.meaning)
            if isinstance(expression, ast.Index):
                variable, position, _ = self._position(expression)
                return LValue(self.emit(op.OFFSET, self.variables.values[variable], position, name="element"))
            return self.variables.place(_variable(expression))

    def _position(self, index: ast.Index) -> tuple[ast.Variable, Value, int]:
        """The array, the place that the indices so far come to, and how many they are."""
        if isinstance(index.base, ast.Index):
            variable, outer, rank = self._position(index.base)
        else:
            variable, outer, rank = _variable(index.base), None, 0
        position, size = self.value(index.index).value, self.variables.sizes[variable][rank]
        with self.emitter.at(index.index.location):
            # Read as unsigned, a negative index is huge, so one comparison checks both ends.
            self.emit(op.TRAP_IF, self.emit("cmp.uge", position, size, name="outside"), cause="index out of bounds")
        if outer:
            position = self.emit(op.ADD, self.emit(op.MUL, outer, size, name="row"), position, name="position")
        return variable, position, rank + 1

    def _constant(self, constant: ast.Constant) -> Managed:
        if constant.value is None:
            return Managed(NULL)
        if isinstance(constant.value, str):
            return Managed(Text(constant.value))
        return Managed(literal(constant.value))

    def _name(self, name: ast.Name) -> Managed:
        if isinstance(name.meaning, ast.Function):
            return Managed(self.function_for(name.meaning))
        return self.variables.read(_variable(name))

    def _member(self, member: ast.Member) -> Managed:
        return self.memory.read(self.place(member), member.name)

    def _index(self, index: ast.Index) -> Managed:
        return self.memory.read(self.place(index), "item")

    def _labelvalue(self, value: ast.LabelValue) -> Managed:
        return Managed(literal(value.label.number))

    def _prefix(self, prefix: ast.Prefix) -> Managed:
        if prefix.operator == "&":
            return Managed(self.place(prefix.operand).address, is_lvalue=True)
        operand = self.value(prefix.operand)
        if prefix.operator == "-":
            return Managed(self.emit(op.SUB, 0, operand.value, checked=True))
        if prefix.operator == "!":
            return Managed(self.emit(op.XOR, operand.value, True))
        return operand  # `try` only marks a call.

    def _binary(self, binary: ast.Binary) -> Managed:
        if binary.operator not in OPCODES:
            return self.conditions.short_circuit(binary)
        opcode = OPCODES[binary.operator]
        left, right = self.value(binary.left).value, self.value(binary.right).value
        if opcode.startswith("cmp"):
            return Managed(self.emit(opcode, left, right))
        return Managed(self.emit(opcode, left, right, checked=True))

    def _choice(self, choice: ast.Choice) -> Managed:
        return self.conditions.short_circuit(choice)

    def _closure(self, closure: ast.Closure) -> Managed:
        captures = [self.variables.capture(variable) for variable in closure.function.captures]
        return self.calls.close_over(self.function_for(closure.function), captures)

    def _call(self, call: ast.Call) -> Managed:
        if isinstance(call.callee, ast.Name) and call.callee.meaning is None:
            self.emit(op.PRINT, self.value(call.arguments[0]).value)
            return NOTHING
        if isinstance(call.callee, ast.Name) and isinstance(call.callee.meaning, ast.Class):
            return self._construct(call.callee.meaning, call)
        callee = self.value(call.callee)
        arguments = [self.value(argument) for argument in call.arguments]
        result = self.calls.apply(callee.value, [lower(type) for type in call.type_arguments], arguments)
        return self.calls.adapt(result, as_value(call.type))

    def _construct(self, declaration: ast.Class, call: ast.Call) -> Managed:
        """The object is made after its arguments, so an error never finds it half built."""
        pairs = zip(declaration.fields, call.arguments, strict=True)
        arguments = {field: self.value_as(argument, field.type) for field, argument in pairs}
        deinit = [self.function_for(declaration.deinit)] if declaration.deinit else []
        made = self.emit(op.ALLOC_OBJECT, *deinit, types=[lower(call.type)], name=declaration.name.lower())
        for field, argument in arguments.items():
            self.memory.initialize(self.memory.field(made, field), argument)
        return self.memory.own(made)


def _variable(name: ast.Expression) -> ast.Variable:
    assert isinstance(name, ast.Name) and isinstance(name.meaning, ast.Variable)
    return name.meaning
