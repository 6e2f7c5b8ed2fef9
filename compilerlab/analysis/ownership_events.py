"""What the ownership verifier finds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.ownership import Ownership, Role, Use
from compilerlab.ir.values import Value
from compilerlab.tracing import Event

if TYPE_CHECKING:
    from compilerlab.analysis.lives import Life


class NotInOwnershipForm(Event):
    function: Function


class Followed(Event):
    life: Life


class Balanced(Event):
    life: Life


class NotChecked(Event):
    use: Use


class Finished(Event):
    faults: list[Fault]


class CountedByHand(Event):
    value: Value
    at: Instruction
    path = ()


class PassedByFork(Event):
    value: Value
    at: Instruction
    path = ()


class WrongKind(Event):
    value: Value
    at: Instruction
    role: Role
    kind: Ownership
    path = ()


class MixedKinds(Event):
    value: Value
    at: Instruction
    other: Value
    path = ()


class EndedTwice(Event):
    value: Value
    at: Instruction
    end: Instruction
    path: tuple[Block, ...]  # From the definition.


class UsedAfterEnd(Event):
    value: Value
    at: Instruction
    end: Instruction
    used: Value  # The value itself, or one that depends on it.
    path: tuple[Block, ...]


class Leaked(Event):
    value: Value
    at: Instruction
    is_loop: bool  # The path comes round to the definition again.
    path: tuple[Block, ...]


Fault = CountedByHand | PassedByFork | WrongKind | MixedKinds | EndedTwice | UsedAfterEnd | Leaked
