"""The life of an owned value or of a borrow: what ends it, what needs it, and where it lasts.

A value is needed by its own uses, and also by whatever depends on it. A part of a borrowed struct, or the address
of a field, is good only within the borrow, so its uses are the borrow's too. A borrow needs its lender until it ends.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from compilerlab.analysis.orders import postorder, predecessor_lists, reverse_postorder
from compilerlab.analysis.uses import is_parameter
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.ownership import (
    Ownership,
    Role,
    Use,
    is_dependent,
    is_scope,
    ownership_of,
    results_of,
    uses_by,
    uses_of,
    yielded_with,
)
from compilerlab.ir.values import Argument, Result, Value, definition


class Flow:
    """What all the lives in one function share. It stays true while instructions are only changed or erased."""

    def __init__(self, function: Function) -> None:
        self.blocks = reverse_postorder(function)
        self.predecessors = predecessor_lists(self.blocks)
        self.position = {i: number for block in self.blocks for number, i in enumerate(block.instructions)}

    @cached_property
    def returning(self) -> set[Block]:
        """The blocks from which the function can still be left. The others are dead ends."""
        last = [block for block in self.blocks if not block.successors]
        exits = [block for block in last if block.terminator and block.terminator.opcode is not op.UNREACHABLE]
        return set(postorder(exits, self.predecessors.__getitem__))

    def values(self) -> Iterator[Value]:
        for block in self.blocks:
            yield from block.arguments
            for instruction in block.instructions:
                yield from instruction.results or [instruction]


class Life:
    def __init__(self, value: Value, flow: Flow) -> None:
        assert isinstance(value, (Instruction, Argument, Result))
        self.value, self.flow = value, flow
        self.is_owned = ownership_of(value) is Ownership.OWNED
        self.uses = [use for use in uses_of(value) if use.user in flow.position]
        self.ends = [use for use in self.uses if self._is_end(use)]
        self.first_end: dict[Block, Instruction] = {}
        for end in sorted(self.ends, key=lambda use: flow.position[use.user]):
            self.first_end.setdefault(end.user.block, end.user)

    def _is_end(self, use: Use) -> bool:
        return use.role in (Role.CONSUME, Role.FORWARD) if self.is_owned else use.role is Role.END

    @property
    def unknown_use(self) -> Use | None:
        """One that may or may not end it."""
        return next((use for use in self.uses if use.role is Role.UNKNOWN), None)

    @property
    def possible_ends(self) -> list[Use]:
        return [use for use in self.uses if self._is_end(use) or use.role is Role.UNKNOWN]

    @cached_property
    def needs(self) -> list[Use]:
        """The uses at which it must still be alive. Some are uses of other values, which depend on it."""
        needs = [use for use in self.uses if use.role is not Role.IGNORE and not self._is_end(use)]
        needs += [use for lent in yielded_with(self.value) for use in uses_of(lent)]
        needs += [use for borrow in self._borrows_passed_along() for use in _ends_of(borrow)]
        followed: set[Value] = set()
        for use in needs:  # The list grows as the loop goes.
            needs += self._needs_through(use, followed)
        return [use for use in needs if use.user in self.flow.position]

    def _needs_through(self, use: Use, followed: set[Value]) -> list[Use]:
        needs = []
        for result in results_of(use):
            if result not in followed and (more := self._dependent_uses(use, result)):
                followed.add(result)
                needs += more
        return needs

    def _dependent_uses(self, use: Use, result: Value) -> list[Use]:
        if use.role is Role.BORROW or (use.role is Role.END and self._goes_on_lending(use)):
            return _ends_of(result)
        if use.role is Role.FORWARD and ownership_of(use.value) is Ownership.OWNED:
            return _ends_of(result)  # A closure on the stack, which borrows, goes on under another name.
        # As in Swift, nothing vouches for an address that is taken from an owned value with no borrow.
        is_derived = use.role in (Role.FORWARD, Role.PROJECT, Role.INSIDE) and not use.phi
        if is_derived and is_dependent(result) and not (self.is_owned and use.value is self.value):
            return [later for later in uses_of(result) if later.role is not Role.IGNORE]
        if use.role is Role.PROJECT and use.phi and self._goes_on_lending(use):
            return uses_of(result)
        return []

    def _goes_on_lending(self, use: Use) -> bool:
        """Whether a borrow crosses an edge without its lender. If both cross, the lender's new name takes over."""
        return use.phi is not None and not any(end.user is use.user for end in self.ends)

    def _borrows_passed_along(self) -> list[Value]:
        """For an argument: its fellow arguments that receive a borrow of what it receives."""
        phi = self.value
        if not isinstance(phi, Argument) or phi.is_parameter or not any(map(is_scope, phi.block.arguments)):
            return []
        borrows: dict[Value, None] = {}
        for branch in phi.block.branches:
            passed = [use for use in uses_by(branch) if use.phi and use.phi.block is phi.block]
            lender = next(use.value for use in passed if use.phi is phi)
            for use in passed:
                if use.phi and use.role is Role.END and _is_borrow_of(use.value, lender):
                    borrows[use.phi] = None
        return list(borrows)

    def successors(self, block: Block) -> list[Block]:
        """A call that throws has no result on that edge."""
        return block.successors[:1] if block.terminator is self.value else block.successors

    @cached_property
    def blocks(self) -> dict[Block, None]:
        """Those in which it is alive somewhere, as an ordered set."""
        return dict.fromkeys(reversed(postorder([self.value.block], self._onwards)))

    def _onwards(self, block: Block) -> list[Block]:
        return [] if block in self.first_end else self.successors(block)

    def outlasts(self, instruction: Instruction) -> bool:
        """Whether it is alive just after an instruction."""
        position, block = self.flow.position, instruction.block
        if block not in self.blocks:
            return False
        if block is self.value.block and self._born_at() > position[instruction]:
            return False
        return block not in self.first_end or position[self.first_end[block]] > position[instruction]

    def _born_at(self) -> int:
        if isinstance(self.value, Argument):
            return -1
        return self.flow.position[self.value.instruction if isinstance(self.value, Result) else self.value]

    def uses_from(self, start: Instruction) -> list[Use]:
        """The needs and the ends that a path from an instruction can meet, nearest first."""
        uses, position = self.by_block(), self.flow.position
        found = [use for use in uses.get(start.block, []) if position[use.user] >= position[start]]
        home = self.value.block
        ahead = postorder(self._onwards(start.block), lambda block: [] if block is home else self._onwards(block))
        return found + [use for block in reversed(ahead) if block is not home for use in uses.get(block, [])]

    def by_block(self) -> dict[Block, list[Use]]:
        """Its needs and its ends, in the order in which each block meets them."""
        found: dict[Block, list[Use]] = defaultdict(list)
        for use in sorted([*self.ends, *self.needs], key=lambda use: self.flow.position[use.user]):
            found[use.user.block].append(use)
        return found


def lenders_of(value: Value) -> list[Value] | None:
    """The owned values and the borrows that keep a value alive. A guaranteed parameter needs none, and None means
    that we cannot tell."""
    lenders, pending = [], [value]
    for value in pending:
        kind, made = ownership_of(value), definition(value)
        if kind is Ownership.OWNED or is_scope(value):
            lenders.append(value)
        elif kind is Ownership.TRIVIAL or is_parameter(value):
            continue
        elif not isinstance(made, Instruction) or kind is Ownership.UNOWNED:
            return None
        else:
            givers = list(made.block.branches) if made.opcode is op.PAYLOAD else [made]
            wholes = [
                use.value for giver in givers for use in uses_by(giver) if use.role in (Role.FORWARD, Role.PROJECT)
            ]
            wholes += filter(is_scope, made.results)
            if not wholes:
                return None
            pending += [whole for whole in wholes if whole not in pending]
    return lenders


def _ends_of(borrow: Value) -> list[Use]:
    """A closure on the stack is owned, and borrows its captures until it is consumed."""
    if ownership_of(borrow) is Ownership.OWNED:
        return [use for use in uses_of(borrow) if use.role in (Role.CONSUME, Role.FORWARD)]
    return [use for use in uses_of(borrow) if use.role is Role.END]


def _is_borrow_of(borrow: Value, lender: Value) -> bool:
    return isinstance(borrow, Instruction) and borrow.opcode is op.BEGIN_BORROW and borrow.operands[0] is lender
