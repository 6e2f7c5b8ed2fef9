"""Copies instructions, blocks, functions and modules.

A copy is the original with each of its parts looked up in a map: values in `values`, blocks in
`blocks`, type parameters in `types`. What is not in a map stands for itself, which is how a copied
region still refers to the values around it.

A subclass changes the copy by overriding a `remap_` hook, as Swift's `SILCloner`
does. That one has a method for each instruction; ours have one shape, so one method clones them all.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from compilerlab.errors import Error, Location
from compilerlab.ir.functions import Block, Function, Module
from compilerlab.ir.instructions import Bundle, Edge, Instruction
from compilerlab.ir.types import Generic, Signature, Type, substitute
from compilerlab.ir.values import Argument, Constant, Global, Literal, Result, Value, literal, require_values

T = TypeVar("T")


class Cloner:
    """Makes exact copies, and remembers which copy stands for which original.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: i64) {\\n print %x\\n ret\\n}")["f"]
    >>> Cloner().clone_function(f, "g").entry.instructions[0]
    print %x
    """

    def __init__(self) -> None:
        self.values: dict[Value, Value] = {}
        self.blocks: dict[Block, Block] = {}
        self.types: dict[Generic, Type] = {}

    def remap_value(self, value: Value) -> Value:
        if isinstance(value, Function):
            return self.remap_function(value)
        if isinstance(value, Literal) and value not in self.values:
            return literal(value.value, self.remap_type(value.type))
        if isinstance(value, Constant) and value not in self.values:
            mentioned = self._remap_all(value.operands)
            if mentioned != value.operands:
                self.values[value] = Constant(value.name, value.type, mentioned, value.form, value.attrs)
        return self.values.get(value, value)

    def remap_function(self, function: Function) -> Value:
        return self.values.get(function, function)

    def remap_block(self, block: Block) -> Block:
        return self.blocks.get(block, block)

    def remap_type(self, type: Type) -> Type:
        return substitute(type, self.types) if self.types else type

    def remap_location(self, location: Location | None) -> Location | None:
        return location

    def post_process(self, original: Instruction, clone: Instruction) -> Value | None:
        """Called for each clone, once it is in its block. It may return another value to stand for the original."""
        return None

    def clone_instruction(self, original: Instruction, into: Block, before: Instruction | None = None) -> Instruction:
        """Put a copy of one instruction in front of `before`, or at the end of a block."""
        return self._fill(original, self._blank(original), into, before)

    def clone_blocks(self, originals: Iterable[Block], into: Function, before: Block | None = None) -> list[Block]:
        """Add copies of some blocks to a function. A parameter that is in the map already is not copied."""
        originals = list(originals)
        # A use can come before its definition in the list, so all copies exist before any is filled in.
        blanks = []
        for block in originals:
            copy = self.blocks[block] = into.add_block(block.name, before)
            copy.location = self.remap_location(block.location)
            for argument in block.arguments:
                if argument not in self.values or not argument.is_parameter:
                    blank = Argument(self._type(argument.type), argument.name, argument.attrs)
                    self.values[argument] = copy.add_argument(blank)
            blanks += [(original, self._blank(original), copy) for original in block.instructions]
        for original, clone, copy in blanks:
            self._fill(original, clone, copy, None)
        return [self.blocks[block] for block in originals]

    def clone_function(self, original: Function, name: str) -> Function:
        """Copy a function into its own module, under another name."""
        copy = original.module.add(self.declare(original, name))
        self.clone_blocks(original.blocks, copy)
        return copy

    def clone_module(self, original: Module) -> Module:
        """A module that shares nothing changeable with the original."""
        module = Module(original.attrs)
        for name, value in original.globals.items():
            is_function = isinstance(value, Function)
            blank = self.declare(original[name], name) if is_function else Global(value.type, name, value.attrs)
            self.values[value] = module.add(blank)
        for name, value in original.globals.items():
            module.globals[name].mention(self._remap_all(value.operands))
        for function in original:
            self.clone_blocks(function.blocks, module[function.name])
        return module

    def declare(self, original: Function, name: str) -> Function:
        """A copy with no body yet. A type parameter that is in the map is one no longer."""
        unbound = tuple(generic for generic in original.type.generics if generic not in self.types)
        signature = self._type(replace(original.type, generics=()))
        assert isinstance(signature, Signature)
        copy = Function(name, replace(signature, generics=unbound), original.attrs)
        copy.location = self.remap_location(original.location)
        return copy

    def _blank(self, original: Instruction) -> Instruction:
        clone = Instruction(
            original.opcode,
            type=self._type(original.type),
            name=original.name,
            types=tuple(map(self._type, original.types)),
            attrs=original.attrs,
            location=self.remap_location(original.location),
            results=tuple(map(self._blank_result, original.results)),
        )
        self.values[original] = clone
        return clone

    def _blank_result(self, original: Result) -> Result:
        copy = self.values[original] = Result(self._type(original.type), original.name, original.attrs)
        return copy

    def _fill(self, original: Instruction, clone: Instruction, into: Block, before: Instruction | None) -> Instruction:
        clone.operands = self._remap_all(original.operands)
        clone.bundles = tuple(map(self._bundle, original.bundles))
        clone.successors = tuple(map(self._edge, original.successors))
        into.insert(clone, before)
        replacement = self.post_process(original, clone)
        if isinstance(replacement, Value) and replacement is not clone:
            self._replace(original, clone, replacement)
        return clone

    def _replace(self, original: Instruction, clone: Instruction, replacement: Value) -> None:
        """The clone stays only if the replacement is made from it."""
        self.values[original] = replacement
        for user in list(clone.users):
            is_from_hook = isinstance(user, Instruction) and user.block is clone.block
            if not is_from_hook:  # A use that was copied before its definition.
                user.substitute(clone, replacement)
        if clone.placed and not clone.users:
            clone.erase()

    def _type(self, type: Type) -> Type:
        return _returned(self.remap_type(type), "remap_type")

    def _bundle(self, bundle: Bundle) -> Bundle:
        return Bundle(bundle.tag, self._remap_all(bundle.values))

    def _edge(self, edge: Edge) -> Edge:
        return Edge(_returned(self.remap_block(edge.block), "remap_block"), self._remap_all(edge.arguments))

    def _remap_all(self, values: tuple[Value, ...]) -> tuple[Value, ...]:
        return tuple(map(self._value, values))

    def _value(self, value: Value) -> Value:
        copy = self.remap_value(value)
        if not isinstance(copy, Value):
            hook = "remap_function` or `remap_value" if isinstance(value, Function) else "remap_value"
            require_values([_returned(copy, hook)], f"the result of `{hook}`")
        return copy


def _returned(result: T, hook: str) -> T:
    if result is None:
        raise Error(f"your `{hook}` returned nothing; end it with `return`, or leave the case to `super()`")
    return result
