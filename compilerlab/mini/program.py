"""Checks a whole program: its classes, its functions and their statements."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from compilerlab.errors import Error
from compilerlab.mini import syntax as ast
from compilerlab.mini import types
from compilerlab.mini.constants import fold
from compilerlab.mini.expressions import ExpressionChecker
from compilerlab.mini.jumps import Jumps
from compilerlab.mini.names import Names
from compilerlab.mini.types import BOOL, INT, LABEL, NIL, VOID, ArrayType, ClassType, FunctionType, ParameterType


class _Context(NamedTuple):
    """What the code around a statement allows. A `defer` body starts afresh, since nothing may leave it."""

    labels: list[ast.Label]
    can_break: bool = False
    can_continue: bool = False
    can_throw: bool = False
    is_deferred: bool = False


def check(declarations: list[ast.Class | ast.Function]) -> list[ast.Function]:
    """Returns the functions to lower, deinits included."""
    return _Checker(declarations).program()


class _Checker(ExpressionChecker):
    def __init__(self, declarations: list[ast.Class | ast.Function]) -> None:
        self.names = Names(declarations)
        self.label_numbers = count(1)
        self.jumps = Jumps(self.label_numbers)
        self.context = _Context([])
        self.anchor: ast.Anchor | None = None

    def program(self) -> list[ast.Function]:
        declared = [self._class(d) if isinstance(d, ast.Class) else d for d in self.names.globals.values()]
        functions = [function for function in declared if function]
        for step in (self._signature, self.function):
            for function in functions:
                self.names.generics = function.generics
                step(function)
        return functions

    def _class(self, declaration: ast.Class) -> ast.Function | None:
        for field in self.names.fields(ClassType(declaration.name)).values():
            field.type = self.names.resolve(field.written)
            _check_ownership(field)
        if len(declaration.deinits) > 1:
            raise Error(f"{declaration.name} already has a `deinit`", declaration.deinits[1].location)
        at = declaration.location
        if declaration.deinits or any(types.needs_cleanup(field.type) for field in declaration.fields):
            body = declaration.deinits[0] if declaration.deinits else ast.Block(at, [], at)
            this = ast.Variable(at, "self", "", ast.TypeName(at, declaration.name, False))
            declaration.deinit = ast.Function(at, f"{declaration.name}.deinit", [], [this], False, None, body)
        return declaration.deinit

    def _signature(self, function: ast.Function) -> None:
        if len(set(function.generics)) < len(function.generics):
            raise Error(f"`{function.name}` names a type parameter twice", function.location)
        for parameter in function.parameters:
            parameter.type = self.names.resolve(parameter.written)
        parameters = tuple(ParameterType(parameter.type, parameter.keyword) for parameter in function.parameters)
        function.type = FunctionType(parameters, self.names.resolve(function.result, void=True), function.throws)

    def function(self, function: ast.Function) -> None:
        self._signature(function)
        outer, self.jumps = self.jumps, Jumps(self.label_numbers)
        self.names.functions.append(function)
        with self._scope():
            for parameter in function.parameters:
                self.names.declare(parameter)
            self._region(function.body, "the function", _Context([], can_throw=function.throws))
        self.names.functions.pop()
        self.jumps.resolve()
        self.jumps = outer

    def _region(self, body: ast.Block, description: str, context: _Context) -> None:
        outer = self.context, self.anchor
        self.context, self.anchor = context, ast.Anchor(body.location, description, None)
        self.statement(body)
        self.context, self.anchor = outer

    @contextmanager
    def _scope(self, **allowed: Any) -> Iterator[None]:
        outer = self.context, self.anchor
        self.context = self.context._replace(**allowed)
        with self.names.scope():
            yield
        self.context, self.anchor = outer

    def _open(self, statement: ast.Statement, description: str, has_cleanup: bool) -> None:
        statement.anchor = self.anchor = ast.Anchor(statement.location, description, self.anchor, has_cleanup)

    def check_handled(self, what: str, node: ast.SyntaxNode) -> None:
        if not self.context.can_throw:
            advice = "it cannot leave a `defer`" if self.context.is_deferred else "or mark the function `throws`"
            raise Error(f"{what} has nowhere to go: put this in `do {{ }} catch {{ }}`, {advice}", node.location)

    def statement(self, statement: ast.Statement) -> None:
        assert self.anchor
        statement.anchor, self.has_tried = self.anchor, False
        first = len(self.context.labels)
        getattr(self, f"_{type(statement).__name__.lower()}")(statement)
        statement.labels = self.context.labels[first:]

    def _block(self, block: ast.Block) -> None:
        with self._scope():
            for statement in block.statements:
                self.statement(statement)

    def _declare(self, declare: ast.Declare) -> None:
        variable, value = declare.variable, declare.value
        variable.type = self.names.resolve(variable.written, array=variable.keyword == "var")
        written = variable.written
        while isinstance(written, ast.ArrayOf):
            self.expect(written.size, INT, "an array's size")
            written = written.element
        if value and isinstance(variable.type, ArrayType):
            raise Error("an array starts as all zeros, and takes no `=`", value.location)
        if value and variable.written:
            self.expect(value, variable.type, f"the value of `{variable.name}`")
        elif value:
            variable.type = self.value(value)
            if variable.ownership == "weak" and isinstance(variable.type, ClassType):
                variable.type = ClassType(variable.type.name, optional=True)
        if variable.type in (NIL, VOID):
            raise Error(f"`{variable.name}` needs a type, as in `var {variable.name}: Node?`", variable.location)
        if not value:
            _check_starts_as_zero(variable)
        _check_ownership(variable)
        self.names.declare(variable)
        self._open(declare, f"`{variable.name}`", types.needs_cleanup(variable.type))
        self.jumps.declared.append((declare.anchor, variable))

    def _assign(self, assign: ast.Assign) -> None:
        self.expect(assign.value, self.assignable(assign.target, "assigned"), "the value assigned")

    def _evaluate(self, evaluate: ast.Evaluate) -> None:
        if isinstance(self.expression(evaluate.value), ArrayType):
            raise Error("this names an array, but does nothing with it", evaluate.location)

    def _if(self, statement: ast.If) -> None:
        with self._scope():
            if binding := statement.binding:
                type = self.value(statement.condition)
                if not isinstance(type, ClassType) or not type.optional:
                    raise Error(f"`if let` unwraps an optional, but this is {type}", statement.condition.location)
                binding.type = ClassType(type.name)
                self.names.declare(binding)
                self._open(statement, f"`{binding.name}`", has_cleanup=True)
            else:
                self.expect(statement.condition, BOOL, "a condition")
            self.statement(statement.then)
        if statement.otherwise:
            self.statement(statement.otherwise)

    def _while(self, loop: ast.While) -> None:
        self.expect(loop.condition, BOOL, "a condition")
        with self._scope(can_break=True, can_continue=True):
            self.statement(loop.body)

    def _switch(self, switch: ast.Switch) -> None:
        self.expect(switch.subject, INT, "the subject of a `switch`")
        seen: set[int | None] = set()
        for case in switch.cases:
            for value in case.values:
                self.expect(value, INT, "a case")
                if fold(value) is None:
                    raise Error("a case must be a constant", value.location)
            for number in [fold(value) for value in case.values] or [None]:
                if number in seen:
                    which = "a `default`" if number is None else f"a case for {number}"
                    raise Error(f"this `switch` already has {which}", case.location)
                seen.add(number)
            with self._scope(can_break=True):
                self.statement(case.body)

    def _catch(self, catch: ast.Catch) -> None:
        with self._scope(can_throw=True):
            self.statement(catch.body)
        with self._scope():
            catch.error.type = INT
            self.names.declare(catch.error)
            self._open(catch, f"`{catch.error.name}`", has_cleanup=False)
            self.statement(catch.handler)

    def _defer(self, defer: ast.Defer) -> None:
        self._region(defer.body, "a `defer`", _Context([], is_deferred=True))
        self._open(defer, "the `defer`", has_cleanup=True)

    def _pool(self, pool: ast.Pool) -> None:
        with self._scope():
            self._open(pool, "the `autoreleasepool`", has_cleanup=True)
            self.statement(pool.body)

    def _leave(self, leave: ast.Leave) -> None:
        keyword, context, function = leave.keyword, self.context, self.names.functions[-1]
        allowed = {"break": context.can_break, "continue": context.can_continue, "return": not context.is_deferred}
        if not allowed.get(keyword, True):
            if context.is_deferred:
                raise Error(f"`{keyword}` cannot leave a `defer`, whose body must run to its end", leave.location)
            place = "a loop or a `switch`" if keyword == "break" else "a loop"
            raise Error(f"`{keyword}` must be inside {place}", leave.location)
        if keyword == "throw" and leave.value:
            self.check_handled("this error", leave)
            self.expect(leave.value, INT, "an error")
        elif leave.value and function.type.result != VOID:
            self.expect(leave.value, function.type.result, f"the result of `{function.name}`")
        elif leave.value and self.expression(leave.value) != VOID:
            raise Error(f"`{function.name}` has no result; add `-> {leave.value.type}` to it", leave.value.location)
        elif keyword == "return" and function.type.result != VOID:
            raise Error(f"`{function.name}` must return {function.type.result}", leave.location)

    def _label(self, label: ast.Label) -> None:
        self.jumps.define(label)
        self.context.labels.append(label)

    def _goto(self, goto: ast.Goto) -> None:
        if not isinstance(goto.target, str):
            self.expect(goto.target, LABEL, "the target of `goto *`")
        self.jumps.gotos.append(goto)


def _check_starts_as_zero(variable: ast.Variable) -> None:
    element = types.innermost(variable.type)
    if element in (INT, BOOL, LABEL) or types.is_optional(element):
        if variable.keyword == "var":
            return
    elif isinstance(variable.type, ArrayType):
        raise Error(
            f"an array starts as zeros, so it holds Int, Bool, Label or optionals, not {element}", variable.location
        )
    raise Error(
        f"`{variable.name}` needs a first value, as in `{variable.keyword} {variable.name} = ...`", variable.location
    )


def _check_ownership(variable: ast.Variable) -> None:
    if variable.ownership and not isinstance(variable.type, ClassType):
        message = f"only a reference to an object can be {variable.ownership}, and this is {variable.type}"
        raise Error(message, variable.location)
    if variable.ownership == "weak" and not types.is_optional(variable.type):
        raise Error(f"a weak reference can turn nil, so its type must be `{variable.type}?`", variable.location)
