"""The syntax tree. The parser gives each node its first fields, and the checks fill in those with defaults."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from compilerlab.errors import Location
from compilerlab.mini.types import VOID, FunctionType, Type


@dataclass(eq=False)
class SyntaxNode:
    location: Location


@dataclass(eq=False)
class Anchor(SyntaxNode):
    """Something that a jump may leave but never enter: the scope of a declaration, a `defer` or a pool.

    The anchors in force at a place form a chain, whose length is that place's cleanup depth.
    """

    description: str
    parent: Anchor | None
    has_cleanup: bool = False

    def chain(self) -> Iterator[Anchor]:
        anchor: Anchor | None = self
        while anchor:
            yield anchor
            anchor = anchor.parent


# Types, as they are written


@dataclass(eq=False)
class TypeName(SyntaxNode):
    name: str
    optional: bool


@dataclass(eq=False)
class ArrayOf(SyntaxNode):
    element: TypeSyntax
    size: Expression


@dataclass(eq=False)
class FunctionOf(SyntaxNode):
    parameters: list[tuple[str, TypeSyntax]]
    throws: bool
    result: TypeSyntax


TypeSyntax = TypeName | ArrayOf | FunctionOf

# Declarations


@dataclass(eq=False)
class Variable(SyntaxNode):
    """A local, a parameter or a field."""

    name: str
    keyword: str  # "let", "var", or for a parameter its mode
    written: TypeSyntax | None = None
    ownership: str = ""  # "weak", "unowned", or nothing for strong
    type: Type = VOID
    is_captured: bool = False

    @property
    def is_in_memory(self) -> bool:
        return self.keyword in ("var", "inout") or bool(self.ownership)


@dataclass(eq=False)
class Function(SyntaxNode):
    """A named function, a closure's body or a deinit."""

    name: str
    generics: list[str]
    parameters: list[Variable]
    throws: bool
    result: TypeSyntax | None
    body: Block
    type: FunctionType = field(init=False)
    captures: list[Variable] = field(default_factory=list)


@dataclass(eq=False)
class Class(SyntaxNode):
    name: str
    fields: list[Variable]
    deinits: list[Block]
    deinit: Function | None = None


# Expressions


@dataclass(eq=False)
class Expression(SyntaxNode):
    type: Type = field(default=VOID, kw_only=True)


@dataclass(eq=False)
class Constant(Expression):
    value: int | bool | str | None


@dataclass(eq=False)
class Name(Expression):
    name: str
    meaning: Variable | Function | Class | None = None  # None is the built-in `print`.


@dataclass(eq=False)
class Prefix(Expression):
    operator: str  # "-", "!", "try" or "&"
    operand: Expression


@dataclass(eq=False)
class Binary(Expression):
    operator: str
    left: Expression
    right: Expression


@dataclass(eq=False)
class Choice(Expression):
    condition: Expression
    yes: Expression
    no: Expression


@dataclass(eq=False)
class Member(Expression):
    base: Expression
    name: str
    meaning: Variable = field(init=False)


@dataclass(eq=False)
class Index(Expression):
    base: Expression
    index: Expression


@dataclass(eq=False)
class Call(Expression):
    callee: Expression
    arguments: list[Expression]
    type_arguments: list[Type] = field(default_factory=list)


@dataclass(eq=False)
class Closure(Expression):
    function: Function


@dataclass(eq=False)
class LabelValue(Expression):
    name: str
    label: Label = field(init=False)


def operands(expression: Expression) -> list[Expression]:
    held = (item for value in vars(expression).values() for item in (value if isinstance(value, list) else [value]))
    return [item for item in held if isinstance(item, Expression)]


# Statements


@dataclass(eq=False)
class Statement(SyntaxNode):
    labels: list[Label] = field(default_factory=list, kw_only=True)  # Those in it, however deep.
    anchor: Anchor = field(init=False)  # The one that it opens, or for a label or a jump, is under.


@dataclass(eq=False)
class Block(Statement):
    statements: list[Statement]
    end: Location


@dataclass(eq=False)
class Declare(Statement):
    variable: Variable
    value: Expression | None


@dataclass(eq=False)
class Assign(Statement):
    target: Expression
    value: Expression


@dataclass(eq=False)
class Evaluate(Statement):
    value: Expression


@dataclass(eq=False)
class If(Statement):
    binding: Variable | None
    condition: Expression
    then: Block
    otherwise: Statement | None


@dataclass(eq=False)
class While(Statement):
    condition: Expression
    body: Block


@dataclass(eq=False)
class Case(SyntaxNode):
    values: list[Expression]  # Empty for `default`.
    body: Block


@dataclass(eq=False)
class Switch(Statement):
    subject: Expression
    cases: list[Case]


@dataclass(eq=False)
class Catch(Statement):
    body: Block
    error: Variable
    handler: Block


@dataclass(eq=False)
class Defer(Statement):
    body: Block


@dataclass(eq=False)
class Pool(Statement):
    body: Block


@dataclass(eq=False)
class Leave(Statement):
    keyword: str  # "return", "throw", "break" or "continue"
    value: Expression | None = None


@dataclass(eq=False)
class Label(Statement):
    name: str
    is_targeted: bool = False
    number: int = 0  # Its value as a `Label`, if `&&` ever takes that.


@dataclass(eq=False)
class Goto(Statement):
    target: str | Expression
    candidates: list[Label] = field(default_factory=list)
