"""Mini's types, and the IR type that stands for each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from compilerlab.ir import types as ir


@dataclass(frozen=True)
class Builtin:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class TypeParameter:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class ClassType:
    name: str
    optional: bool = False

    def __str__(self) -> str:
        return f"{self.name}?" if self.optional else self.name


@dataclass(frozen=True)
class ArrayType:
    element: "Type"

    def __str__(self) -> str:
        return f"[{self.element}; n]"


class ParameterType(NamedTuple):
    type: "Type"
    mode: str = ""  # "owned", "inout", or nothing for borrowed


@dataclass(frozen=True)
class FunctionType:
    parameters: tuple[ParameterType, ...]
    result: "Type"
    throws: bool = False

    def __str__(self) -> str:
        listed = ", ".join(f"{mode} {type}".lstrip() for type, mode in self.parameters)
        throws = " throws" if self.throws else ""
        return f"({listed}){throws} -> {self.result}"


Type = Builtin | TypeParameter | ClassType | ArrayType | FunctionType
INT, BOOL, LABEL, VOID, NIL, STRING = map(Builtin, ("Int", "Bool", "Label", "Void", "nil", "a string"))


def is_optional(type: Type) -> bool:
    return isinstance(type, ClassType) and type.optional


def innermost(type: Type) -> Type:
    return innermost(type.element) if isinstance(type, ArrayType) else type


def needs_cleanup(type: Type) -> bool:
    return not isinstance(type, Builtin)


def converts(actual: Type, wanted: Type) -> bool:
    """An object is also an optional, and a function that does not throw is also one that may."""
    if isinstance(wanted, ClassType) and wanted.optional:
        return actual in (NIL, wanted, ClassType(wanted.name))
    return actual == wanted or (isinstance(actual, FunctionType) and replace(actual, throws=True) == wanted)


def common(a: Type, b: Type) -> Type | None:
    """The type that both convert to, if there is one."""
    optionals = [ClassType(type.name, True) for type in (a, b) if isinstance(type, ClassType)]
    return next((type for type in (a, b, *optionals) if converts(a, type) and converts(b, type)), None)


def substitute(type: Type, bindings: Mapping[str, Type]) -> Type:
    if isinstance(type, FunctionType):
        parameters = tuple(ParameterType(substitute(held, bindings), mode) for held, mode in type.parameters)
        return FunctionType(parameters, substitute(type.result, bindings), type.throws)
    return bindings.get(type.name, type) if isinstance(type, TypeParameter) else type


def lower(type: Type) -> ir.Type:
    """An optional is a reference that may be null, a label is its number, and an array is its first element."""
    match type:
        case ClassType(name):
            return ir.Reference(name if name[0].isupper() else f"Class.{name}")
        case TypeParameter(name):
            return ir.Generic(name)
        case ArrayType(element):
            return lower(element)
        case FunctionType():
            return signature(type)
    return {BOOL: ir.BOOL, VOID: ir.VOID, NIL: ir.PTR, STRING: ir.STRING}.get(type, ir.INT)


def as_value(type: Type) -> ir.Type:
    """The type of the IR value that an expression gives. A generic value is the address where it lies."""
    return ir.Address(lower(type)) if isinstance(type, TypeParameter) else lower(type)


def parameter(type: Type, mode: str = "") -> ir.Parameter:
    if mode == "inout":
        return ir.Parameter(ir.Address(lower(type)), "inout")
    if isinstance(type, TypeParameter):
        return ir.Parameter(as_value(type), "in" if mode else "in_guaranteed")
    return ir.Parameter(lower(type), (mode or "guaranteed") if needs_cleanup(type) else "")


def signature(type: FunctionType) -> ir.Signature:
    """A generic result is written to memory that the caller passes first."""
    parameters = tuple(parameter(*one) for one in type.parameters)
    if isinstance(type.result, TypeParameter):
        return ir.Signature((ir.Parameter(as_value(type.result), "out"), *parameters), ir.VOID, throws=type.throws)
    return ir.Signature(parameters, lower(type.result), throws=type.throws)
