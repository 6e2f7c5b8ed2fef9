"""Blocks, the functions that they make up, and the modules that hold those."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from compilerlab.errors import Error, Location, suggestion
from compilerlab.ir.chain import Chain
from compilerlab.ir.instructions import Edge, Instruction, is_debug, retire
from compilerlab.ir.journal import Changed, Edit, Editable, Journal, Place, Placed
from compilerlab.ir.names import Namespace, spell
from compilerlab.ir.types import Signature
from compilerlab.ir.values import NO_ATTRIBUTES, Argument, Attributes, Global

G = TypeVar("G", bound=Global)


class Block:
    """Instructions that run in order. The last is a terminator, which says where to go next.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n cond_br %c -> then, join\\nthen:\\n br join\\njoin:\\n ret\\n}")["f"]
    >>> f.entry.successors
    [then, join]
    """

    __slots__ = (
        "arguments", "branches", "function", "instructions", "location", "name", "next", "placed", "prev"
    )  # fmt: skip

    def __init__(self, function: Function, name: str) -> None:
        self.function = function
        self.name = function.block_names.claim(name, self)
        self.arguments: tuple[Argument, ...] = ()
        self.instructions: Chain[Instruction] = Chain()
        self.branches: dict[Instruction, None] = {}  # The terminators that lead here, as an ordered set.
        self.location: Location | None = None
        self.placed = False
        self.prev: Block | None = None
        self.next: Block | None = None

    def __repr__(self) -> str:
        return spell(self.name)

    @property
    def terminator(self) -> Instruction | None:
        last = self.instructions.last
        return last if last is not None and last.opcode.is_terminator else None

    @property
    def pad(self) -> Instruction | None:
        """The instruction that opens the block, if it has one to receive an exception or a payload."""
        first = next((instruction for instruction in self.instructions if not is_debug(instruction)), None)
        return first if first and "pad" in first.opcode.traits else None

    @property
    def start(self) -> Instruction:
        """The first instruction that new code may go in front of."""
        first = self.pad.next if self.pad else self.instructions.first
        if first is None:
            raise Error(f"block `{self}` has no place for new code", self.location)
        return first

    @property
    def successors(self) -> list[Block]:
        """The target of each edge out. A block that two edges reach is there twice."""
        last = self.instructions.last
        return [edge.block for edge in last.successors] if last else []

    @property
    def predecessors(self) -> list[Block]:
        """The source of each edge in."""
        return [source for source, _ in self.edges_in()]

    def at(self, index: int) -> Instruction:
        """The instruction at a position, counting from 0."""
        if not isinstance(index, int) or not 0 <= index < len(self.instructions):
            raise Error(f"`{self}` has no instruction at position {index}")
        return self.instructions[index]

    def edges_in(self) -> list[tuple[Block, Edge]]:
        return [(br.block, edge) for br in self.branches for edge in br.successors if edge.block is self]

    def insert(self, instruction: Instruction, before: Instruction | None = None) -> Instruction:
        """Put an instruction, new or from elsewhere in the function, in front of `before` or at the end."""
        if before is not None and (not before.placed or before.block is not self or before is instruction):
            raise Error(f"cannot insert before `{before!r}`: it is not another instruction of `{self}`")
        self.function.put(instruction, self, before)
        return instruction

    def add_argument(self, argument: Argument) -> Argument:
        """Add a last argument. Each edge into the block must then be given a value for it."""
        argument.block = self
        argument.name = self.function.value_names.claim(argument.name or "t", argument)
        self.update(arguments=(*self.arguments, argument))
        return argument

    def remove_argument(self, argument: Argument) -> None:
        """Remove an unused argument, with the value that each edge passes for it."""
        retire(argument, "remove")
        index = self.arguments.index(argument)
        for branch in list(self.branches):
            edges = (
                Edge(block, values[:index] + values[index + 1 :] if block is self else values)
                for block, values in branch.successors
            )
            branch.update(successors=tuple(edges))
        self.update(arguments=self.arguments[:index] + self.arguments[index + 1 :])

    def update(self, **fields: Any) -> None:
        """Change `name` or `arguments`, as one edit."""
        if "name" in fields:
            fields["name"] = self.function.block_names.claim(fields["name"], self)
        self.function.change(self, fields)

    def erase(self) -> None:
        """Take the block and its instructions out. Nothing outside it may lead here or use its values."""
        users = [user for value in (*self.arguments, *self.instructions) for user in value.users]
        for user in (*self.branches, *users):
            if isinstance(user, Instruction) and user.block is not self:
                raise Error(f"cannot erase block `{self}`, because `{user!r}` in `{user.block}` needs it")
        for instruction in reversed(self.instructions):
            self.function.put(instruction, None)
        self.function.put(self, None)

    @property
    def place(self) -> Place | None:
        return Place(self.function, self.next) if self.placed else None

    def _place(self, parent: Function | None, before: Block | None) -> None:
        if self.placed:
            self.function.blocks.unlink(self)
        self.placed = parent is not None
        if parent is not None:
            parent.blocks.link(self, before)

    def _assign(self, fields: Mapping[str, Any]) -> None:
        for name, value in fields.items():
            setattr(self, name, value)


class Function(Global):
    """A control-flow graph (CFG) of blocks, entered at the first. With no blocks it is a declaration.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%n: i64) -> i64 {\\n %square = mul %n, %n\\n ret %square\\n}")["f"]
    >>> [instruction.opcode.name for instruction in f.instructions()]
    ['mul', 'ret']
    """

    __slots__ = ("block_names", "blocks", "journal", "location", "value_names")
    type: Signature

    def __init__(self, name: str, signature: Signature, attrs: Attributes = NO_ATTRIBUTES) -> None:
        super().__init__(signature, name, attrs)
        self.blocks: Chain[Block] = Chain()
        self.block_names = Namespace()
        self.value_names = Namespace()
        self.journal: Journal | None = None
        self.location: Location | None = None

    def __str__(self) -> str:
        from compilerlab.ir.printer import FULL

        return FULL.function(self)

    def __getitem__(self, name: str) -> Block:
        """The block of that name."""
        blocks = {block.name: block for block in self.blocks}
        if name not in blocks:
            raise Error(f"{self.spelling} has no block `{name}`{suggestion(name, list(blocks))}")
        return blocks[name]

    @property
    def is_declaration(self) -> bool:
        return not self.blocks

    @property
    def entry(self) -> Block:
        if self.blocks.first is None:
            raise Error(f"{self.spelling} is only declared: it has no body")
        return self.blocks.first

    @property
    def parameters(self) -> tuple[Argument, ...]:
        return self.entry.arguments

    def instructions(self) -> Iterator[Instruction]:
        for block in self.blocks:
            yield from block.instructions

    def add_block(self, name: str, before: Block | None = None) -> Block:
        return self.insert(Block(self, name), before)

    def insert(self, block: Block, before: Block | None = None) -> Block:
        self.put(block, self, before)
        return block

    def record(self) -> Journal:
        """Keep every edit from now on, so that it can be undone."""
        self.journal = self.journal or Journal()
        return self.journal

    # Every edit is one of these two. What it replaces is noted only if there is a journal to keep it.

    def put(self, item: Editable, parent: Block | Function | None, before: Editable | None = None) -> None:
        """Put an instruction in a block, or a block in the function. With no `parent`, take it out."""
        if self.journal:
            self.perform(Placed(item, item.place, Place(parent, before) if parent else None))
        else:
            item._place(parent, before)

    def change(self, item: Editable, fields: Mapping[str, Any]) -> None:
        if self.journal:
            self.perform(Changed(item, {name: getattr(item, name) for name in fields}, fields))
        else:
            item._assign(fields)

    def perform(self, edit: Edit) -> None:
        edit.apply()
        if self.journal:
            self.journal.add(edit)


class Module:
    """Functions and global variables, by name. `module["f"]` is a function; a loop gets those with bodies.

    >>> import compilerlab as cl
    >>> list(cl.parse("declare @outside()\\nfunc @f() { ret }"))
    [@f]
    """

    def __init__(self, attrs: Attributes = NO_ATTRIBUTES) -> None:
        self.attrs = attrs
        self.globals: dict[str, Global] = {}

    def __str__(self) -> str:
        from compilerlab.ir.printer import FULL

        return FULL.module(self)

    def __repr__(self) -> str:
        return f"<module of {_listed(self) or 'no functions'}>"

    def __iter__(self) -> Iterator[Function]:
        return iter([f for f in self.globals.values() if isinstance(f, Function) and f.blocks])

    def __contains__(self, name: str) -> bool:
        return self._find(name) is not None

    def __getitem__(self, name: str) -> Function:
        found = self._find(name)
        if found is None:
            hint = suggestion(name, [f.name.removeprefix("\1") for f in self])
            raise Error(f"there is no function `{name}`{hint or '; there is ' + (_listed(self) or 'none')}")
        return found

    def _find(self, name: str) -> Function | None:
        # Clang puts the byte 1 before the name of a method, such as `-[Song next]`. Nobody types that.
        spellings = (name, name.removeprefix("@"), "\1" + name)
        if found := next((f for f in map(self.globals.get, spellings) if isinstance(f, Function)), None):
            return found
        # Swift's `work(_:)` is also found by its mangled `symbol`, and as `work` if no other has that name.
        mangled = [f for f in self.globals.values() if isinstance(f, Function) and "symbol" in f.attrs]
        matches = [f for f in mangled if f.attrs["symbol"] in spellings]
        matches = matches or [f for f in mangled if f.blocks and f.name.partition("(")[0] in spellings]
        return matches[0] if len(matches) == 1 else None

    def add(self, value: G, location: Location | None = None) -> G:
        if value.name in self.globals:
            raise Error(f"{value.spelling} is defined twice", location)
        value.module = self
        self.globals[value.name] = value
        return value


def _listed(functions: Iterable[Function], most: int = 12) -> str:
    names = [function.spelling for function in functions]
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
