"""What each name means at a place in the program: a variable, a function, a class or a type."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from compilerlab.errors import Error, Location, suggestion
from compilerlab.mini import syntax as ast
from compilerlab.mini import types
from compilerlab.mini.types import VOID, ArrayType, ClassType, FunctionType, ParameterType, Type, TypeParameter

BUILTIN_TYPES = {type.name: type for type in (types.INT, types.BOOL, types.LABEL, VOID)}
Declaration = TypeVar("Declaration", bound=ast.Variable | ast.Class | ast.Function)


class Names:
    def __init__(self, declarations: list[ast.Class | ast.Function]) -> None:
        self.globals: dict[str, ast.Class | ast.Function] = {}
        self.generics: list[str] = []
        self.functions: list[ast.Function] = []  # The one being checked, after those around it.
        self._scopes: list[tuple[ast.Function, dict[str, ast.Variable]]] = []
        for declaration in declarations:
            if declaration.name in (*BUILTIN_TYPES, "print"):
                raise Error(f"`{declaration.name}` is built in; choose another name", declaration.location)
            _add(self.globals, declaration)

    @contextmanager
    def scope(self) -> Iterator[None]:
        self._scopes.append((self.functions[-1], {}))
        yield
        self._scopes.pop()

    def declare(self, variable: ast.Variable) -> None:
        if variable.name != "_":
            _add(self._scopes[-1][1], variable)

    def look_up(self, name: ast.Name) -> ast.Variable | ast.Function | ast.Class | None:
        """A variable of a function further out becomes a capture of every closure in between."""
        for owner, variables in reversed(self._scopes):
            if variable := variables.get(name.name):
                for closure in self.functions[self.functions.index(owner) + 1 :]:
                    _capture(closure, variable, name.location)
                return variable
        if name.name not in self.globals and name.name != "print":
            known = [*self.globals, "print", *(word for _, variables in self._scopes for word in variables)]
            raise Error(f"`{name.name}` is not declared here{suggestion(name.name, known)}", name.location)
        return self.globals.get(name.name)

    def fields(self, type: ClassType) -> dict[str, ast.Variable]:
        declaration = self.globals[type.name]
        assert isinstance(declaration, ast.Class)
        fields: dict[str, ast.Variable] = {}
        for field in declaration.fields:
            _add(fields, field)
        return fields

    def resolve(self, written: ast.TypeSyntax | None, *, void: bool = False, array: bool = False) -> Type:
        """The type that some syntax means. `void` and `array` say whether those are allowed here."""
        match written:
            case None:
                return VOID
            case ast.FunctionOf():
                parameters = tuple(ParameterType(self.resolve(type), mode) for mode, type in written.parameters)
                return FunctionType(parameters, self.resolve(written.result, void=True), written.throws)
            case ast.ArrayOf() if array:
                return ArrayType(self.resolve(written.element, array=True))
            case ast.ArrayOf():
                raise Error("an array lives on the stack, so only a local `var` can be one", written.location)
        type = self._named(written)
        if type == VOID and not void:
            raise Error("`Void` has no values, so it can only be a function's result", written.location)
        return type

    def _named(self, written: ast.TypeName) -> Type:
        name = written.name
        classes = [known for known, meaning in self.globals.items() if isinstance(meaning, ast.Class)]
        if name in classes and name not in self.generics:
            return ClassType(name, written.optional)
        if name not in BUILTIN_TYPES and name not in self.generics:
            hint = suggestion(name, [*BUILTIN_TYPES, *self.generics, *classes])
            raise Error(f"there is no type `{name}`{hint}", written.location)
        if written.optional:
            raise Error(f"only a class can be optional, and `{name}` is not one", written.location)
        return TypeParameter(name) if name in self.generics else BUILTIN_TYPES[name]


def _add(table: dict[str, Declaration], declaration: Declaration) -> None:
    if (first := table.setdefault(declaration.name, declaration)) is not declaration:
        raise Error(f"`{declaration.name}` is already declared, on line {first.location.line}", declaration.location)


def _capture(closure: ast.Function, variable: ast.Variable, location: Location) -> None:
    if variable.keyword == "inout" or isinstance(variable.type, ArrayType):
        kind = "an `inout` parameter" if variable.keyword == "inout" else "an array"
        raise Error(
            f"a closure cannot capture `{variable.name}`: it is {kind}, which the closure could outlive", location
        )
    variable.is_captured = True
    if variable not in closure.captures:
        closure.captures.append(variable)
