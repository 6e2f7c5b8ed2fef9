"""Values: the things that an instruction can take as operands.

Every value knows its users, so that "who reads this?" and "replace this everywhere" cost no search.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

from compilerlab.errors import Error
from compilerlab.ir import floats
from compilerlab.ir.integers import wrap
from compilerlab.ir.names import quote, spell
from compilerlab.ir.types import BOOL, FLOAT, INT, PTR, STRING, Float, Integer, Type

if TYPE_CHECKING:
    from compilerlab.ir.functions import Block, Module
    from compilerlab.ir.instructions import Instruction

# Attributes are never changed in place, so instructions and their clones can share them.
Attribute = bool | int | str | tuple[int, ...]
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
        self.type: Type = type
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
        count = self.users.get(user, 0)
        if count > 1:
            self.users[user] = count - 1
        elif count:
            del self.users[user]
        else:
            raise assigned_directly(user)

    def replace_uses(self, replacement: Value) -> None:
        """Make every instruction that uses this value use `replacement`."""
        require_values([replacement], "`replace_uses`")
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


class Result(Value):
    """One of the results of an instruction that has several. To use it is also to use the instruction."""

    __slots__ = ("instruction",)
    instruction: Instruction

    @property
    def block(self) -> Block:
        return self.instruction.block

    def add_user(self, user: Value) -> None:
        super().add_user(user)
        self.instruction.add_user(user)

    def remove_user(self, user: Value) -> None:
        super().remove_user(user)
        self.instruction.remove_user(user)


class Literal(Value):
    """A number, or one of `null`, `undef`, `poison` and `none`. Make one with `literal`.

    Equal literals are one object, shared by all modules, so they keep no list of users.
    """

    __slots__ = ("value",)

    def __init__(self, value: float | str, type: Type) -> None:
        super().__init__(type, _spell_literal(value, type))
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
    if isinstance(type, Integer) and isinstance(value, int):
        value = wrap(int(value), type.bits)
    elif isinstance(type, Float) and not isinstance(value, str):
        value = floats.nearest(value, type.bits)
    # To Python, 0.0 equals -0.0 and a NaN equals nothing, so a float is looked up by its spelling.
    key = _spell_literal(value, type) if isinstance(value, float) else value, type
    if key not in _LITERALS:
        _LITERALS[key] = Literal(value, type)
    return _LITERALS[key]


def _spell_literal(value: float | str, type: Type) -> str:
    if type == BOOL and value in (0, 1):
        return "true" if value else "false"
    if isinstance(value, float) and math.isnan(value):
        return f"nan.{floats.to_bits(value, 64):X}"
    return str(value).replace("e+", "e")


_LITERALS: dict[tuple[float | str, Type], Literal] = {}
NULL = literal("null")


class Text(Value):
    """A string literal. Its `name` is the text."""

    __slots__ = ()

    def __init__(self, text: str) -> None:
        super().__init__(STRING, text)

    @property
    def spelling(self) -> str:
        return quote(self.name)

    @property
    def bytes(self) -> bytes:
        return self.name.encode(errors="surrogateescape")


class Constant(Value):
    """An imported constant that is made from others, its `operands`. Its `name` is how LLVM spells it.

    `form` says what it is:

    offset      The address `bytes` past its operand.
    cast        Its operand, in another address space.
    inttoptr    The address that its operand is the number of.
    aggregate   A struct, an array or a vector: see `layout.contents`.
    label       The address of the `block` of its operand, a function.
    An opcode   What an instruction such as `sub` or `convert.ptrtoint` gives for its operands.
    Nothing     Something that we do not model, such as assembly code. `operands` are the globals that it mentions.
    """

    __slots__ = ("form",)

    def __init__(
        self, text: str, type: Type, operands: tuple[Value, ...] = (), form: str = "", attrs: Attributes = NO_ATTRIBUTES
    ) -> None:
        super().__init__(type, text, attrs)
        self.form = form
        self.operands = operands
        for operand in operands:
            operand.add_user(self)

    @property
    def spelling(self) -> str:
        return quote(self.name)


class Global(Value):
    """The address of a global variable. `operands` are what it holds at the start: see `layout.contents`."""

    __slots__ = ("module",)
    module: Module

    @property
    def spelling(self) -> str:
        return "@" + spell(self.name)

    def mention(self, operands: tuple[Value, ...]) -> None:
        self.operands += operands
        for operand in operands:
            operand.add_user(self)


def definition(value: Value) -> Value:
    """The instruction that gives one of several results. Any other value is its own definition."""
    return value.instruction if isinstance(value, Result) else value


def assigned_directly(instruction: Value) -> Error:
    name = f" of {instruction.spelling}" if instruction.name else ""
    return Error(
        f"the operands{name} were assigned directly, so their values do not know of this use; "
        "write `instruction.update(operands=[...])`"
    )


def require_values(values: Iterable[object], taker: str) -> None:
    for value in values:
        if not isinstance(value, Value):
            hint = f"; `literal({value!r})` makes one" if isinstance(value, (int, float)) else ""
            raise Error(f"{taker} needs a value of the IR, but was given {type(value).__name__}{hint}")


def is_constant(value: Value) -> bool:
    """Whether the value is fixed before the program runs. A global's address is."""
    return isinstance(value, (Literal, Text, Constant, Global))
