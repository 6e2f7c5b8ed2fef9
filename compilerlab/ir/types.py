"""The types of values. They are immutable, and equal when they print the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from compilerlab.ir.names import quote

CONVENTIONS = ("owned", "guaranteed", "in", "in_guaranteed", "inout", "out")
# For each way to build a type from others, how many it takes. None is any number.
CONSTRUCTORS = {"box": 1, "array": 1, "unowned": 1, "meta": 1, "any": 0, "tuple": None, "struct": None, "enum": None}


class Type:
    """The base of all types.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%n: i64) -> i64 {\\n %square = mul %n, %n\\n ret %square\\n}")["f"]
    >>> print(f.type)
    (i64) -> i64
    """

    def __repr__(self) -> str:
        return str(self)


@dataclass(frozen=True, repr=False)
class Integer(Type):
    bits: int

    def __str__(self) -> str:
        return f"i{self.bits}"


@dataclass(frozen=True, repr=False)
class Float(Type):
    bits: int  # 32 or 64

    def __str__(self) -> str:
        return f"f{self.bits}"


@dataclass(frozen=True, repr=False)
class Pointer(Type):
    """LLVM's `ptr`, which does not say what it points to, and so fits any reference or address."""

    address_space: int = 0

    def __str__(self) -> str:
        return f"ptr<{self.address_space}>" if self.address_space else "ptr"


@dataclass(frozen=True, repr=False)
class Reference(Type):
    """A counted reference to an object of the named class."""

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, repr=False)
class Address(Type):
    """The address of a place that holds a `pointee`."""

    pointee: Type

    def __str__(self) -> str:
        return f"*{self.pointee}"


@dataclass(frozen=True, repr=False)
class Generic(Type):
    """A type parameter. Its size is unknown, so its values stay in memory and go by address."""

    name: str

    def __str__(self) -> str:
        return f"${self.name}"


@dataclass(frozen=True, repr=False)
class Compound(Type):
    """A type built from others, such as `box<i64>` or `struct.Point<i64, i64>`. See `CONSTRUCTORS`."""

    constructor: str
    parts: tuple[Type, ...]
    name: str = ""

    def __str__(self) -> str:
        head = f"{self.constructor}.{self.name}" if self.name else self.constructor
        return f"{head}<{', '.join(map(str, self.parts))}>"


@dataclass(frozen=True, repr=False)
class Unit(Type):
    """A type with no parts: `void`, `string`, or the `token` of a funclet."""

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, repr=False)
class Foreign(Type):
    """An imported type that no pass looks inside, such as a vector or a struct. Its values are so many bytes."""

    text: str
    size: int | None = None

    def __str__(self) -> str:
        return quote(self.text) if self.size is None else f"{quote(self.text)}<{self.size}>"


@dataclass(frozen=True, repr=False)
class Named(Type):
    """An imported type that is known by its name alone. Its own compiler checks it, so here it fits any other."""

    text: str

    def __str__(self) -> str:
        return f"${quote(self.text)}"


@dataclass(frozen=True, repr=False)
class Parameter:
    """A parameter's type, and who owns the argument during the call (one of `CONVENTIONS`)."""

    type: Type
    convention: str = ""

    def __repr__(self) -> str:
        return f"{self.convention} {self.type}".lstrip()


@dataclass(frozen=True, repr=False)
class Signature(Type):
    """The type of a function."""

    parameters: tuple[Parameter, ...]
    result: Type
    variadic: bool = False
    throws: bool = False
    generics: tuple[Generic, ...] = ()

    def __str__(self) -> str:
        return f"{self.heading([str(parameter) for parameter in self.parameters])} -> {self.result}"

    def heading(self, parameters: list[str]) -> str:
        """All but the result, with the parameters spelled as given."""
        generics = f"<{', '.join(map(str, self.generics))}>" if self.generics else ""
        listed = [*parameters, "..."] if self.variadic else parameters
        throws = " throws" if self.throws else ""
        return f"{generics}({', '.join(listed)}){throws}"

    def applied(self, types: Sequence[Type]) -> "Signature":
        """The signature with these types in place of its type parameters."""
        if not types:
            return self
        return _substitute_in(replace(self, generics=()), dict(zip(self.generics, types, strict=False)))


BOOL = Integer(1)
INT = Integer(64)
PTR = Pointer()
VOID = Unit("void")
TOKEN = Unit("token")
FLOAT = Float(64)
STRING = Unit("string")
BY_NAME = {str(type): type for type in (VOID, TOKEN, Float(32), FLOAT, STRING)}


def parts_of(type: Type, *constructors: str) -> tuple[Type, ...]:
    """What a type is built from, if it is built in one of these ways."""
    return type.parts if isinstance(type, Compound) and type.constructor in constructors else ()


def pointee(type: Type) -> Type:
    """What lies at an address. LLVM's `ptr` does not say, so it is taken to hold another."""
    return type.pointee if isinstance(type, Address) else PTR


def is_pointer(type: Type) -> bool:
    return isinstance(type, (Pointer, Reference, Address, Signature)) or bool(parts_of(type, "box", "array"))


def is_named(type: Type) -> bool:
    """Whether it is a `Named` type, or the address of one."""
    return isinstance(type.pointee if isinstance(type, Address) else type, Named)


def is_counted(type: Type) -> bool:
    """Whether a value of the type is one strong reference."""
    return is_pointer(type) and not isinstance(type, Address)


def is_trivial(type: Type) -> bool:
    """Whether a value can be copied bit by bit and forgotten, with no count to adjust."""
    if isinstance(type, Compound):
        is_aggregate = type.constructor in ("tuple", "struct", "enum")
        return type.constructor == "meta" or (is_aggregate and all(map(is_trivial, type.parts)))
    return not is_counted(type) and not isinstance(type, (Generic, Named))


def substitute(type: Type, bindings: Mapping[Generic, Type]) -> Type:
    """The type with its type parameters replaced, wherever in it they are."""
    match type:
        case Generic():
            return bindings.get(type, type)
        case Address():
            return Address(substitute(type.pointee, bindings))
        case Compound(parts=parts):
            return replace(type, parts=tuple(substitute(part, bindings) for part in parts))
        case Signature():
            return _substitute_in(type, {name: to for name, to in bindings.items() if name not in type.generics})
    return type


def _substitute_in(signature: Signature, bindings: Mapping[Generic, Type]) -> Signature:
    parameters = tuple(Parameter(substitute(p.type, bindings), p.convention) for p in signature.parameters)
    return replace(signature, parameters=parameters, result=substitute(signature.result, bindings))


def is_generic(type: Type) -> bool:
    """Whether a type parameter occurs anywhere in the type."""
    match type:
        case Address():
            return is_generic(type.pointee)
        case Compound(parts=parts):
            return any(map(is_generic, parts))
        case Signature(parameters, result):
            return is_generic(result) or any(is_generic(parameter.type) for parameter in parameters)
    return isinstance(type, Generic)


def fits(actual: Type, expected: Type) -> bool:
    """Whether a value of type `actual` may stand where `expected` is wanted."""
    if actual is expected or actual == expected or is_named(actual) or is_named(expected):
        return True
    if isinstance(actual, Pointer) == isinstance(expected, Pointer):
        return False
    return is_pointer(actual) and is_pointer(expected)
