"""What a machine asks of whoever runs it. A `World` and the checker answer in their own ways."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.faults import Unsupported
from compilerlab.runtime.values import EMPTY, Address, Ref, show

if TYPE_CHECKING:
    from compilerlab.runtime.machine import Machine


class Request(NamedTuple):
    """What the machine is waiting for. `callee` is None for `print`."""

    instruction: Instruction
    callee: Any
    arguments: tuple[Any, ...]


class Surroundings:
    """What a machine asks in the middle of an instruction. The checker's world has more to say than this one."""

    def unwritten(self, machine: Machine, address: Address) -> Any:
        """The value in a cell that the program has not written, or EMPTY."""
        return EMPTY

    def accessing(self, machine: Machine, address: Address, value: Any) -> None:
        """Memory is about to be read, with `value` EMPTY, or written."""

    def releasing(self, machine: Machine, ref: Ref) -> None:
        """An object's count is about to go down."""

    def dying(self, machine: Machine, ref: Ref) -> None:
        """An object's count has reached zero."""

    def compute(self, machine: Machine, instruction: Instruction, operands: Sequence[Any]) -> Any:
        """The result of an instruction that the machine cannot work out by itself."""
        raise Unsupported(f"`{instruction!r}` on {', '.join(map(show, operands)) or 'anything'}", instruction)

    def choose_edge(self, machine: Machine, terminator: Instruction, operands: Sequence[Any]) -> int:
        """Likewise, the edge that a terminator takes."""
        raise Unsupported(f"`{terminator!r}`", terminator)

    def jumping(self, machine: Machine, terminator: Instruction, index: int) -> None:
        """An edge is about to be taken."""

    def entering(self, machine: Machine, function: Function) -> None:
        """A function is about to get a frame."""
