"""What the ownership verifier finds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.ownership import Ownership, Role, Use
from compilerlab.ir.values import Value
from compilerlab.tracing import Event

if TYPE_CHECKING:
    from compilerlab.analysis.lives import Life


@dataclass
class NotInOwnershipForm(Event):
    function: Function


@dataclass
class Followed(Event):
    life: Life


@dataclass
class Balanced(Event):
    life: Life


@dataclass
class NotChecked(Event):
    use: Use


@dataclass
class Finished(Event):
    faults: list[Fault]


@dataclass
class CountedByHand(Event):
    value: Value
    at: Instruction
    path = ()


@dataclass
class PassedByFork(Event):
    value: Value
    at: Instruction
    path = ()


@dataclass
class WrongKind(Event):
    value: Value
    at: Instruction
    role: Role
    kind: Ownership
    path = ()


@dataclass
class MixedKinds(Event):
    value: Value
    at: Instruction
    other: Value
    path = ()


@dataclass
class EndedTwice(Event):
    value: Value
    at: Instruction
    end: Instruction
    path: tuple[Block, ...]  # From the definition.


@dataclass
class UsedAfterEnd(Event):
    value: Value
    at: Instruction
    end: Instruction
    used: Value  # The value itself, or one that depends on it.
    path: tuple[Block, ...]


@dataclass
class Leaked(Event):
    value: Value
    at: Instruction
    is_loop: bool  # The path comes round to the definition again.
    path: tuple[Block, ...]


Fault = CountedByHand | PassedByFork | WrongKind | MixedKinds | EndedTwice | UsedAfterEnd | Leaked
