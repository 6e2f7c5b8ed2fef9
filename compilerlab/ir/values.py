"""Values: the things that an instruction can take as operands.

Every value knows its users, so that "who reads this?" and "replace this everywhere" cost no search.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from types import MappingProxyType
from typing import TYPE_CHECKING

from compilerlab.ir.names import quote, spell
from compilerlab.ir.types import BOOL, FLOAT, INT, PTR, STRING, Type

if TYPE_CHECKING:
    from compilerlab.ir.functions import Block, Module

# Attributes are never changed in place, so instructions and their clones can share them.
Attribute = bool | int | str
Attributes = Mapping[str, Attribute]
NO_ATTRIBUTES: Attributes = MappingProxyType({})


class Value:
    """The base of all values. `users` maps each user to how often it names this value.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%n: i64) -> i64 {\\n %square = mul %n, %n\\n ret %square\\n}")["f"]
    >>> f.entry.start.replace_uses(literal(0))
    >>> cl.run(f, [7]).result
    0
    """

    __slots__ = ("attrs", "name", "operands", "type", "users")

    def __init__(self, type: Type, name: str = "", attrs: Attributes = NO_ATTRIBUTES) -> None:
        self.type = type
        self.name = name
        self.attrs = attrs
        self.operands: tuple[Value, ...] = ()
        self.users: dict[Value, int] = {}

    @property
    def spelling(self) -> str:
        """How the value is written as an operand."""
        return "%" + spell(self.name)

    def __repr__(self) -> str:
        return self.spelling

    def add_user(self, user: Value) -> None:
        self.users[user] = self.users.get(user, 0) + 1

    def remove_user(self, user: Value) -> None:
        self.users[user] -= 1
        if not self.users[user]:
            del self.users[user]

    def replace_uses(self, replacement: Value) -> None:
        """Make every instruction that uses this value use `replacement`."""
        for user in list(self.users):
            user.substitute(self, replacement)

    def substitute(self, old: Value, new: Value) -> None:
        """Use `new` in place of `old`. Only instructions can: constants keep what they mention."""


class Argument(Value):
    """An argument of a block, which LLVM would write as a phi. The entry block's are the parameters.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%n: i64) -> i64 {\\n %square = mul %n, %n\\n ret %square\\n}")["f"]
    >>> [(argument.name, argument.is_parameter) for argument in f.entry.arguments]
    [('n', True)]
    """

    __slots__ = ("block",)
    block: Block

    @property
    def is_parameter(self) -> bool:
        return self.block is self.block.function.blocks.first

    def inputs(self) -> list[tuple[Block, Value]]:
        """For each edge into the block, where it comes from and what it passes for this argument."""
        index = self.block.arguments.index(self)
        return [(source, edge.arguments[index]) for source, edge in self.block.edges_in()]


class Literal(Value):
    """A number, or one of `null`, `undef`, `poison` and `none`. Make one with `literal`.

    Equal literals are one object, shared by all modules, so they keep no list of users.
    """

    __slots__ = ("value",)

    def __init__(self, value: float | str, type: Type) -> None:
        super().__init__(type, str(bool(value)).lower() if type == BOOL and value in (0, 1) else str(value))
        self.value = value

    @property
    def spelling(self) -> str:
        return self.name

    def add_user(self, user: Value) -> None:
        pass

    def remove_user(self, user: Value) -> None:
        pass


def literal(value: float | str, type: Type | None = None) -> Literal:
    """The literal for a Python number or bool, or for a word such as "null".

    >>> print(literal(7).type, literal(True).type, literal("null").type)
    i64 i1 ptr
    """
    if type is None:
        type = {bool: BOOL, int: INT, float: FLOAT}.get(value.__class__, PTR)
    return _interned(int(value) if isinstance(value, bool) else value, type)


_interned = cache(Literal)
NULL = literal("null")


class Text(Value):
    """A string literal. Its `name` is the text."""

    __slots__ = ()

    def __init__(self, text: str) -> None:
        super().__init__(STRING, text)

    @property
    def spelling(self) -> str:
        return quote(self.name)


class Constant(Value):
    """An imported constant, kept as its text: a float, an aggregate or an expression over globals.

    `operands` are the globals that it mentions. `form` says what alias analysis may conclude:
    "cast" and "offset" point into their one operand, and "inttoptr" comes from a number.
    """

    __slots__ = ("form",)

    def __init__(self, text: str, type: Type, operands: tuple[Value, ...] = (), form: str = "") -> None:
        super().__init__(type, text)
        self.form = form
        self.operands = operands
        for operand in operands:
            operand.add_user(self)

    @property
    def spelling(self) -> str:
        return quote(self.name)


class Global(Value):
    """The address of a global variable. `operands` are the globals that its initializer mentions."""

    __slots__ = ("module",)
    module: Module

    @property
    def spelling(self) -> str:
        return "@" + spell(self.name)

    def mention(self, operands: tuple[Value, ...]) -> None:
        self.operands += operands
        for operand in operands:
            operand.add_user(self)


def is_constant(value: Value) -> bool:
    """Whether the value is fixed before the program runs. A global's address is."""
    return isinstance(value, (Literal, Text, Constant, Global))
