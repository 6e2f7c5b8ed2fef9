"""Gives each expression its type, or says why it has none."""

from abc import ABC, abstractmethod

from compilerlab.errors import Error, counted, suggestion
from compilerlab.ir.integers import wrap
from compilerlab.mini import syntax as ast
from compilerlab.mini import types
from compilerlab.mini.jumps import Jumps
from compilerlab.mini.names import Names
from compilerlab.mini.types import BOOL, INT, NIL, STRING, VOID, ArrayType, ClassType, FunctionType, Type


class ExpressionChecker(ABC):
    names: Names
    jumps: Jumps
    has_tried = False  # A `try` covers all that follows it in its statement.

    @abstractmethod
    def function(self, function: ast.Function) -> None: ...

    @abstractmethod
    def check_handled(self, what: str, node: ast.SyntaxNode) -> None:
        """Refuse an error that would have nowhere to go."""

    def expect(self, expression: ast.Expression, wanted: Type, role: str) -> None:
        self.value(expression)
        check_converts(expression, wanted, role)

    def value(self, expression: ast.Expression) -> Type:
        """The type of an expression that must give something that a variable could hold."""
        type = self.expression(expression)
        if type == VOID:
            raise Error("a value is needed here, but this gives none", expression.location)
        if type == STRING:
            raise Error("a string can only be printed", expression.location)
        if isinstance(type, ArrayType):
            raise Error("an array cannot be copied or passed; use one element, as in `a[0]`", expression.location)
        return type

    def expression(self, expression: ast.Expression) -> Type:
        found: Type = getattr(self, f"_{type(expression).__name__.lower()}")(expression)
        expression.type = found
        return found

    def assignable(self, target: ast.Expression, verb: str) -> Type:
        type = self.value(target)
        if isinstance(target, ast.Index):
            return type
        variable = target.meaning if isinstance(target, (ast.Name, ast.Member)) else None
        if not isinstance(variable, ast.Variable):
            raise Error(f"only a variable, a field or an element can be {verb}", target.location)
        if variable.keyword not in ("var", "inout"):
            why = "a `let`; make it a `var`" if variable.keyword == "let" else "a parameter; copy it to a `var`"
            raise Error(f"`{variable.name}` cannot be {verb}: it is {why}", target.location)
        if variable.ownership and verb != "assigned":
            raise Error(f"`{variable.name}` cannot be {verb}: it is {variable.ownership}", target.location)
        return type

    def _constant(self, constant: ast.Constant) -> Type:
        if type(constant.value) is int and constant.value != wrap(constant.value, 64):
            raise Error(f"{constant.value} does not fit in an Int, which has 64 bits", constant.location)
        return {bool: BOOL, int: INT, str: STRING}.get(type(constant.value), NIL)

    def _name(self, name: ast.Name) -> Type:
        meaning = name.meaning = self.names.look_up(name)
        if isinstance(meaning, ast.Variable) or (isinstance(meaning, ast.Function) and not meaning.generics):
            return meaning.type
        kind = "generic" if meaning else "built in"
        if isinstance(meaning, ast.Class):
            kind = "a class"
        raise Error(f"`{name.name}` is {kind}, so it can only be called, as in `{name.name}(...)`", name.location)

    def _prefix(self, prefix: ast.Prefix) -> Type:
        if prefix.operator == "try":
            self.has_tried = True
            return self.expression(prefix.operand)
        if prefix.operator == "&":
            raise Error("`&` marks the argument for an `inout` parameter, and this is not one", prefix.location)
        self.expect(prefix.operand, INT if prefix.operator == "-" else BOOL, f"the operand of `{prefix.operator}`")
        return prefix.operand.type

    def _binary(self, binary: ast.Binary) -> Type:
        operator = binary.operator
        if operator in ("==", "!="):
            left, right = self.value(binary.left), self.value(binary.right)
            if not isinstance(types.common(left, right), (types.Builtin, ClassType)):
                raise Error(f"`{operator}` cannot compare {left} with {right}", binary.location)
            return BOOL
        for operand in (binary.left, binary.right):
            self.expect(operand, BOOL if operator in ("&&", "||") else INT, f"an operand of `{operator}`")
        return INT if operator in "+-*/%" else BOOL

    def _choice(self, choice: ast.Choice) -> Type:
        self.expect(choice.condition, BOOL, "a condition")
        yes, no = self.expression(choice.yes), self.expression(choice.no)
        if isinstance(yes, ArrayType):
            raise Error("`?:` cannot choose between arrays; choose between their elements", choice.location)
        if (type := types.common(yes, no)) is None:
            raise Error(f"the arms of `?:` must have one type, but they are {yes} and {no}", choice.location)
        return type

    def _member(self, member: ast.Member) -> Type:
        base = self.value(member.base)
        if not isinstance(base, ClassType):
            raise Error(f"only an object has fields, and this is {base}", member.base.location)
        if base.optional:
            raise Error(f"this is {base}, which may be nil; unwrap it with `if let` first", member.base.location)
        fields = self.names.fields(base)
        if member.name not in fields:
            raise Error(f"{base} has no field `{member.name}`{suggestion(member.name, list(fields))}", member.location)
        member.meaning = fields[member.name]
        return member.meaning.type

    def _index(self, index: ast.Index) -> Type:
        base = self.expression(index.base)
        if not isinstance(base, ArrayType) or not isinstance(index.base, (ast.Name, ast.Index)):
            raise Error(f"only an array variable can be indexed, and this is {base}", index.base.location)
        self.expect(index.index, INT, "an index")
        return base.element

    def _labelvalue(self, value: ast.LabelValue) -> Type:
        self.jumps.values.append(value)
        return types.LABEL

    def _closure(self, closure: ast.Closure) -> Type:
        has_tried = self.has_tried
        self.function(closure.function)
        self.has_tried = has_tried
        return closure.function.type

    def _call(self, call: ast.Call) -> Type:
        callee, generics = call.callee, list[str]()
        title = f"`{callee.name}`" if isinstance(callee, (ast.Name, ast.Member)) else "this function"
        if not isinstance(callee, ast.Name):
            type = self.value(callee)
        elif (meaning := self.names.look_up(callee)) is None:
            return self._print(call)
        elif isinstance(meaning, ast.Class):
            callee.meaning = meaning
            type = FunctionType(tuple(types.ParameterType(f.type) for f in meaning.fields), ClassType(meaning.name))
        else:
            callee.meaning, callee.type, type = meaning, meaning.type, meaning.type
            generics = meaning.generics if isinstance(meaning, ast.Function) else []
        if not isinstance(type, FunctionType):
            raise Error(f"only a function can be called, and this is {type}", callee.location)
        if len(call.arguments) != len(type.parameters):
            wanted = counted(len(type.parameters), "argument")
            raise Error(f"{title} takes {wanted}, but is given {len(call.arguments)}; it is {type}", call.location)
        if type.throws:
            if not self.has_tried:
                raise Error(f"{title} can throw, so the call must be marked with `try`", call.location)
            self.check_handled(f"an error from {title}", call)
        return self._arguments(call, type, generics, title)

    def _arguments(self, call: ast.Call, type: FunctionType, generics: list[str], title: str) -> Type:
        bindings = _Bindings()
        for argument, (pattern, mode) in zip(call.arguments, type.parameters, strict=True):
            if mode != "inout":
                self.value(argument)
            elif isinstance(argument, ast.Prefix) and argument.operator == "&":
                argument.type = self.assignable(argument.operand, "passed `inout`")
            else:
                raise Error("this parameter is `inout`, so its argument needs a `&` in front", argument.location)
            bindings.match(pattern, argument.type, exactly=mode == "inout")
        found = {name: bindings.of(name) for name in generics}
        if missing := [name for name, bound in found.items() if bound == NIL]:
            raise Error(f"the arguments do not tell what `{missing[0]}` is in this call of {title}", call.location)
        call.type_arguments = list(found.values())
        for number, (argument, (pattern, mode)) in enumerate(zip(call.arguments, type.parameters, strict=True), 1):
            wanted = types.substitute(pattern, found)
            check_converts(argument, wanted, f"argument {number} of {title}", exactly=mode == "inout")
        return types.substitute(type.result, found)

    def _print(self, call: ast.Call) -> Type:
        if len(call.arguments) != 1:
            raise Error(f"`print` takes one argument, not {len(call.arguments)}", call.location)
        if (type := self.expression(call.arguments[0])) not in (INT, BOOL, STRING):
            raise Error(f"`print` writes an Int, a Bool or a string, but this is {type}", call.arguments[0].location)
        return VOID


def check_converts(expression: ast.Expression, wanted: Type, role: str, *, exactly: bool = False) -> None:
    actual = expression.type
    if actual != wanted and (exactly or not types.converts(actual, wanted)):
        hint = ""
        if isinstance(wanted, ClassType) and not wanted.optional and types.common(actual, wanted):
            hint = f"; only `{wanted}?` can be nil" if actual == NIL else "; unwrap it with `if let`"
        elif wanted == BOOL and (actual == INT or types.is_optional(actual)):
            hint = f"; compare it, as in `x != {0 if actual == INT else 'nil'}`"
        raise Error(f"{role} must be {wanted}, but this is {actual}{hint}", expression.location)


class _Bindings:
    """What the arguments of a call say about its type parameters. A plain argument may still be converted."""

    def __init__(self) -> None:
        self._exact: dict[str, Type] = {}
        self._loose: dict[str, Type] = {}

    def match(self, pattern: Type, actual: Type, exactly: bool) -> None:
        if isinstance(pattern, types.TypeParameter) and actual != VOID:
            if exactly:
                self._exact.setdefault(pattern.name, actual)
            earlier = self._loose.get(pattern.name, actual)
            self._loose[pattern.name] = types.common(earlier, actual) or earlier
        elif isinstance(pattern, FunctionType) and isinstance(actual, FunctionType):
            for inner, given in zip(pattern.parameters, actual.parameters, strict=False):
                self.match(inner.type, given.type, exactly=True)
            self.match(pattern.result, actual.result, exactly=True)

    def of(self, name: str) -> Type:
        return self._exact.get(name) or self._loose.get(name, NIL)
