"""Makes instructions from Python, one after another."""

from collections.abc import Mapping, Sequence

from compilerlab.errors import Error, Location, suggestion
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function, Module
from compilerlab.ir.instructions import Bundle, Edge, Instruction
from compilerlab.ir.opcodes import OPCODES, Opcode
from compilerlab.ir.parser import parse_constant, parse_type
from compilerlab.ir.types import VOID, Parameter, Signature, Type
from compilerlab.ir.values import Argument, Attribute, Attributes, Result, Value, literal


class Builder:
    """Holds an insertion point: the end of a block, or the place in front of an instruction.

    >>> b = Builder.function("twice", x="i64", returns="i64")
    >>> (x,) = b.block.arguments
    >>> _ = b.emit("ret", b.emit("mul", x, 2, name="y"))
    >>> print(b.block.function)
    func @twice(%x: i64) -> i64 {
    entry:
      %y = mul %x, 2
      ret %y
    }
    """

    def __init__(self, place: Block | Instruction) -> None:
        self.location: Location | None = None  # Stamped on each new instruction.
        self.stamp: Attributes = {}  # Attributes that are too.
        self.move_to(place)

    @classmethod
    def function(
        cls, name: str, module: Module | None = None, /, *, returns: Type | str = VOID, **types: Type | str
    ) -> "Builder":
        """Start a function, in a module of its own unless one is given, and build in its entry block."""
        signature = Signature(tuple(Parameter(_type(type)) for type in types.values()), _type(returns))
        function = (module or Module()).add(Function(name, signature))
        return cls(_with_arguments(function.add_block("entry"), types))

    def move_to(self, place: Block | Instruction) -> None:
        self.block = place if isinstance(place, Block) else place.block
        self.before = None if isinstance(place, Block) else place

    def add_block(self, name: str, /, **types: Type | str) -> Block:
        """Add a block, with the given arguments, to the end of the function. The builder stays put."""
        return _with_arguments(self.block.function.add_block(name), types)

    def emit(
        self,
        opcode: Opcode | str,
        *operands: Value | int | str,
        to: Sequence[Block | Edge] = (),
        name: str | None = None,
        type: Type | str | None = None,
        types: Sequence[Type | str] = (),
        bundles: Sequence[Bundle] = (),
        results: Mapping[str, Type | str] | None = None,
        **attrs: Attribute,
    ) -> Instruction:
        """Insert any instruction. `opcode` is as in the text form, such as "retain" or "cmp.eq".

        An operand is a value, a number, or a constant in the text form, such as "null" or "@f".
        `results` gives names and types, for an instruction that has several.
        """
        if isinstance(opcode, str):
            word, _, variant = opcode.partition(".")
            if word not in OPCODES:
                raise Error(f"there is no opcode `{word}`{suggestion(word, list(OPCODES))}")
            opcode = OPCODES[word]
            attrs = {"variant": variant, **attrs} if variant else attrs
        instruction = Instruction(
            opcode,
            tuple(map(self._operand, operands)),
            type=None if type is None else _type(type),
            types=tuple(map(_type, types)),
            successors=tuple(edge if isinstance(edge, Edge) else Edge(edge) for edge in to),
            bundles=tuple(bundles),
            attrs={**self.stamp, **attrs},
            location=self.location,
            results=tuple(Result(_type(type), name) for name, type in (results or {}).items()),
        )
        if instruction.type != VOID:
            instruction.name = "t" if name is None else name
        return self.block.insert(instruction, self.before)

    def release(self, value: Value) -> None:
        """A release that can be paired and removed, but that cannot move up and run a deinit early."""
        self.emit(op.KEEP_ALIVE, value)
        self.emit(op.RELEASE, value, imprecise=True)

    def edge(self, block: Block, *values: Value | int | str) -> Edge:
        """An edge that passes values, for `emit`'s `to`."""
        return Edge(block, tuple(map(self._operand, values)))

    def _operand(self, value: Value | int | str) -> Value:
        if isinstance(value, str):
            return parse_constant(value, self.block.function.module)
        return value if isinstance(value, Value) else literal(value)


def _type(type: Type | str) -> Type:
    return parse_type(type) if isinstance(type, str) else type


def _with_arguments(block: Block, types: dict[str, Type | str]) -> Block:
    for name, type in types.items():
        block.add_argument(Argument(_type(type), name))
    return block
