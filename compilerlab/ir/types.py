"""The types of values. They are immutable, and equal when they print the same."""

from dataclasses import dataclass

from compilerlab.ir.names import quote

CONVENTIONS = ("owned", "guaranteed", "in", "in_guaranteed", "inout")


class Type:
    """The base of all types."""

    def __repr__(self) -> str:
        return str(self)


@dataclass(frozen=True, repr=False)
class Integer(Type):
    bits: int

    def __str__(self) -> str:
        return f"i{self.bits}"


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
class Unit(Type):
    """A type that carries no data: `void`, or the `token` that names a funclet."""

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, repr=False)
class Foreign(Type):
    """An imported type that no pass looks inside, such as a float, a vector or a struct."""

    text: str

    def __str__(self) -> str:
        return quote(self.text)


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

    def __str__(self) -> str:
        return f"({', '.join([*map(str, self.parameters), *['...'] * self.variadic])}) -> {self.result}"


BOOL = Integer(1)
INT = Integer(64)
PTR = Pointer()
VOID = Unit("void")
TOKEN = Unit("token")


def is_pointer(type: Type) -> bool:
    return isinstance(type, (Pointer, Reference, Address, Signature))


def fits(actual: Type, expected: Type) -> bool:
    """Whether a value of type `actual` may stand where `expected` is wanted."""
    if actual is expected or actual == expected:
        return True
    if isinstance(actual, Pointer) == isinstance(expected, Pointer):
        return False
    return is_pointer(actual) and is_pointer(expected)
