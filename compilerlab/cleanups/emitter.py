"""A builder for a front end, which writes a function from top to bottom.

After a jump there is no insertion point until the next block starts. A block can be named before it has
a place in the function, which is how a forward jump works.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from compilerlab.analysis.uses import is_a
from compilerlab.errors import Error, Location
from compilerlab.ir import opcodes as op
from compilerlab.ir.builder import Builder
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.types import Type
from compilerlab.ir.values import Value

# Each exit copies the `defer`s that it leaves, so nested ones can multiply without end.
MAX_INSTRUCTIONS = 100_000


class Point(NamedTuple):
    """A place to come back to: after an instruction, or at the top of a block."""

    block: Block
    after: Instruction | None

    @classmethod
    def before(cls, instruction: Instruction) -> "Point":
        return cls(instruction.block, instruction.prev)


class Emitter:
    """Starts at the end of a function's entry block.

    >>> emitter = Emitter(Builder.function("f").block)
    >>> emitter.jump(emitter.new_block("later"))
    br later
    >>> emitter.is_reachable
    False
    """

    def __init__(self, entry: Block) -> None:
        self.function = entry.function
        self.block: Block | None = entry
        self.location: Location | None = None
        self._slots = Point(entry, None)  # Clang's "alloca insertion point".
        self._emitted = 0

    @property
    def is_reachable(self) -> bool:
        return self.block is not None

    @property
    def point(self) -> Point:
        if self.block is None:
            raise Error("there is no insertion point: the code before has jumped away, so nothing here could run")
        return Point(self.block, self.block.instructions.last)

    def emit(self, opcode: op.Opcode | str, *operands: Value | int, **options: Any) -> Instruction:
        """Append an instruction, as `Builder.emit` does. A terminator ends the block."""
        instruction = self.emit_at(self.point, opcode, *operands, **options)
        if instruction.is_terminator:
            self.block = None
        return instruction

    def emit_at(self, point: Point, opcode: op.Opcode | str, *operands: Value | int, **options: Any) -> Instruction:
        self._emitted += 1
        if self._emitted > MAX_INSTRUCTIONS:
            limit = f"the limit of {MAX_INSTRUCTIONS:,} instructions"
            raise Error(f"{self.function.spelling} grows past {limit}", self.location)
        if point.block is self._slots.block and (not point.after or self.is_available_everywhere(point.after)):
            point = self._slots  # Slots made since the point was noted must still come first.
        builder = Builder((point.after.next if point.after else point.block.instructions.first) or point.block)
        builder.location = self.location
        return builder.emit(opcode, *operands, **options)

    def slot(self, type: Type, name: str) -> Instruction:
        """A stack slot. All go at the top of the entry block, so each dominates everything and is made once."""
        slot = self.emit_at(self._slots, op.ALLOC_STACK, types=[type], name=name)
        self._slots = Point(slot.block, slot)
        return slot

    def is_available_everywhere(self, value: Value) -> bool:
        return is_a(value, op.ALLOC_STACK) and not value.operands and value.block is self.function.entry

    def new_block(self, name: str) -> Block:
        """A block that has no place yet."""
        return Block(self.function, name)

    def jump(self, block: Block, values: Sequence[Value] = ()) -> Instruction:
        return self.emit(op.BR, to=[Edge(block, tuple(values))])

    def start(self, block: Block) -> None:
        """Place a block and go on in it. The code before, if it can be reached, falls into it."""
        self.function.insert(block).location = self.location
        if self.is_reachable:
            self.jump(block)
        self.block = block

    def resume(self, branch: Instruction) -> None:
        """Take back a jump, and go on where it stood."""
        branch.erase()
        self.block = branch.block

    @contextmanager
    def aside(self, block: Block | None = None) -> Iterator[None]:
        """Write some other code, in `block` if given, and then come back."""
        here, self.block = self.block, None
        if block:
            self.start(block)
        yield
        self.block = here

    @contextmanager
    def at(self, location: Location | None) -> Iterator[None]:
        outer, self.location = self.location, location
        yield
        self.location = outer
