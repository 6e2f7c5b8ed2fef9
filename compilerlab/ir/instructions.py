"""The one shape that every instruction has. What an opcode means is in the opcode table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from compilerlab.errors import Error, Location
from compilerlab.ir import opcodes as op
from compilerlab.ir.journal import Place
from compilerlab.ir.opcodes import Opcode
from compilerlab.ir.results import RULES
from compilerlab.ir.types import VOID, Type
from compilerlab.ir.values import NO_ATTRIBUTES, Attribute, Attributes, Result, Text, Value, literal, require_values

if TYPE_CHECKING:
    from compilerlab.ir.functions import Block


_LISTS = {"operands", "types", "successors", "bundles"}
_FIELDS = _LISTS | {"opcode", "type", "name", "attrs", "location"}


class Edge(NamedTuple):
    """A terminator's way to a block, with a value for each of that block's arguments.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%c: i1) {\\n cond_br %c -> then, join\\nthen:\\n br join\\njoin:\\n ret\\n}")["f"]
    >>> [edge.block for edge in f.entry.terminator.successors]
    [then, join]
    """

    block: Block
    arguments: tuple[Value, ...] = ()


class Bundle(NamedTuple):
    """Extra operands of a call that are no arguments, such as the `funclet` that it runs in.

    >>> Bundle("retain_rv").values
    ()
    """

    tag: str
    values: tuple[Value, ...] = ()


class Instruction(Value):
    """An operation, and also the value that it gives.

    Read its fields freely, but change them through `update`, which keeps use lists and the journal
    true. After `erase`, `placed` is false while `block` still says where it was. One that gives several
    values has them as `results`, and is no value itself.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%n: i64) -> i64 {\\n %square = mul %n, %n\\n ret %square\\n}")["f"]
    >>> from compilerlab.ir import literal
    >>> square = f.entry.start
    >>> square.update(operands=(square.operands[0], literal(2)))
    >>> cl.run(f, [7]).result
    14
    """

    __slots__ = ("block", "bundles", "location", "next", "opcode", "placed", "prev", "results", "successors", "types")
    block: Block

    def __init__(
        self,
        opcode: Opcode,
        operands: tuple[Value, ...] = (),
        *,
        type: Type | None = None,
        name: str = "",
        types: tuple[Type, ...] = (),
        successors: tuple[Edge, ...] = (),
        bundles: tuple[Bundle, ...] = (),
        attrs: Attributes = NO_ATTRIBUTES,
        location: Location | None = None,
        results: tuple[Result, ...] = (),
    ) -> None:
        super().__init__(type or VOID, name, attrs)
        self.results: tuple[Result, ...] = results
        for result in results:
            result.instruction = self
        self.opcode = opcode
        self.operands = operands
        self.types = types
        self.successors = successors
        self.bundles = bundles
        self.location = location
        self.placed = False
        self.prev: Instruction | None = None
        self.next: Instruction | None = None
        if type is None:
            self.type = self.implied_type() or VOID

    def __repr__(self) -> str:
        from compilerlab.ir.printer import BRIEF

        return BRIEF.instruction(self)

    @property
    def is_terminator(self) -> bool:
        return self.opcode.is_terminator

    @property
    def index(self) -> int:
        """Its position in its block."""
        return list(self.block.instructions).index(self)

    @property
    def variant(self) -> str:
        return str(self.attrs.get("variant", ""))

    @property
    def arguments(self) -> tuple[Value, ...]:
        """The operands, less a call's callee."""
        return self.operands[1:] if self.opcode in op.APPLICATIONS else self.operands

    def used_values(self) -> tuple[Value, ...]:
        """The operands, with the values in bundles and on edges."""
        values = self.operands
        for bundle in self.bundles:
            values += bundle.values
        for edge in self.successors:
            values += edge.arguments
        return values

    def implied_type(self) -> Type | None:
        """The result type that the opcode table gives for these operands, if it gives one."""
        rule = RULES.get(self.opcode.gives)
        return rule(self) if rule else None

    def update(self, **fields: Any) -> None:
        """Change any of the constructor's fields, as one edit."""
        if not fields.keys() <= _FIELDS:
            raise Error(f"`update` can change {', '.join(sorted(_FIELDS))}, but not {min(fields.keys() - _FIELDS)}")
        for name in fields.keys() & _LISTS:
            fields[name] = tuple(fields[name])
        require_values(fields.get("operands", ()), "an operand")
        self._change(fields)

    def set(self, **attrs: Attribute | None) -> None:
        """Set attributes. None removes one."""
        merged = {**self.attrs, **attrs}
        self._change({"attrs": {key: value for key, value in merged.items() if value is not None}})

    def _change(self, fields: Mapping[str, Any]) -> None:
        if self.placed:
            self.block.function.change(self, fields)
        else:
            self._assign(fields)

    def substitute(self, old: Value, new: Value) -> None:
        def swap(values: tuple[Value, ...]) -> tuple[Value, ...]:
            return tuple(new if value is old else value for value in values)

        self.update(
            operands=swap(self.operands),
            bundles=tuple(Bundle(tag, swap(values)) for tag, values in self.bundles),
            successors=tuple(Edge(block, swap(values)) for block, values in self.successors),
        )

    def erase(self) -> None:
        """Take the instruction out of its block. Nothing may still use its result."""
        retire(self, "erase")
        self.block.function.put(self, None)

    @property
    def place(self) -> Place | None:
        return Place(self.block, self.next) if self.placed else None

    def _place(self, parent: Block | None, before: Instruction | None) -> None:
        if self.placed:
            self._detach()
            self.block.instructions.unlink(self)
        self.placed = parent is not None
        if parent is not None:
            self.block = parent
            parent.instructions.link(self, before)
            self._attach()

    def _assign(self, fields: Mapping[str, Any]) -> None:
        affects_uses = self.placed and fields.keys() != {"attrs"}
        if affects_uses:
            self._detach()
        for name, value in fields.items():
            setattr(self, name, value)
        if affects_uses:
            self._attach()

    def _attach(self) -> None:
        names = self.block.function.value_names
        if self.name:
            self.name = names.claim(self.name, self)
        for result in self.results:
            result.name = names.claim(result.name or "t", result)
        for value in self.used_values():
            value.add_user(self)
            # A result can do without a name only until something refers to it.
            if not value.name and not isinstance(value, Text):
                value.name = names.claim("t", value)
        for edge in self.successors:
            edge.block.branches[self] = None

    def _detach(self) -> None:
        for value in self.used_values():
            value.remove_user(self)
        for edge in self.successors:
            edge.block.branches.pop(self, None)


def is_debug(value: Value) -> bool:
    return isinstance(value, Instruction) and value.opcode is op.DEBUG


def retire(value: Value, verb: str) -> None:
    """Check that a value about to be removed is unused, and tell debug records that it is gone."""
    if not value.users:
        return
    for user in value.users:
        if user is not value and not is_debug(user):
            raise Error(f"cannot {verb} `{value!r}`, because `{user!r}` still uses it")
    for gone in (*getattr(value, "results", ()), value):
        for user in list(gone.users):
            if user is not value:
                user.substitute(gone, literal("undef", gone.type))
