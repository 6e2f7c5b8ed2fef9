"""What a machine asks of whoever runs it. A `World` and the checker answer in their own ways."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.layout import number
from compilerlab.ir.values import Global
from compilerlab.runtime.byte_store import Bytes, ByteStore
from compilerlab.runtime.constants import variable_at
from compilerlab.runtime.faults import Fault, Unsupported
from compilerlab.runtime.heap import Allocation
from compilerlab.runtime.values import EMPTY, NOWHERE, Address, Ref, show

if TYPE_CHECKING:
    from compilerlab.runtime.machine import Machine
    from compilerlab.runtime.terms import Term

_USUAL_ROOM = 1 << 16  # The addresses that are set aside for an object whose size is not known.


class Request(NamedTuple):
    """What the machine is waiting for. `callee` is None for `print`."""

    instruction: Instruction
    callee: Any
    arguments: tuple[Any, ...]


class Surroundings:
    """What a machine asks in the middle of an instruction. These are the answers when every value is known."""

    follows_blocks = True  # Whether the machine copies Objective-C's blocks itself, or leaves that to the world.

    # Memory

    def unwritten(self, machine: Machine, address: Address) -> Any:
        """The value in a cell that the program has not written, or EMPTY."""
        return EMPTY

    def accessing(self, machine: Machine, address: Address, value: Any) -> None:
        """A cell is about to be read, with `value` EMPTY, or written."""

    def loaded(self, machine: Machine, load: Instruction, pointer: Any, value: Any) -> Any:
        """What a load gives, now that memory has given this value."""
        return value

    def stored(self, machine: Machine, store: Instruction, pointer: Any, value: Any) -> None:
        """A `store` has just run."""

    def bytes_at(self, machine: Machine, address: Address) -> Bytes:
        store = machine.heap.cells[address.base]
        assert isinstance(store, ByteStore)
        return store

    def importing(self, machine: Machine, ref: Ref, variable: Global) -> None:
        """A variable that another module defines is used for the first time. It holds zeros so far."""

    def forgetting(self, machine: Machine, slot: Ref) -> None:
        """What a slot holds is about to lose its meaning."""

    def start_of(self, machine: Machine, ref: Ref) -> Any:
        """The address of an object, as a number."""
        allocation = machine.heap.allocations.get(ref, Allocation())
        declaration = variable_at(machine, ref) or allocation.at
        attrs = declaration.attrs if declaration else {}
        size = number(attrs, "size", _USUAL_ROOM) if allocation.size is None else allocation.size
        return machine.addresses.start_of(ref, size, number(attrs, "align"))

    def pointer_at(self, machine: Machine, number: Any) -> Any:
        ref, offset = machine.addresses.find(number)
        return machine.memory.moved(None if ref is NOWHERE else ref, offset)

    def may_coincide(self, machine: Machine, a: Address, b: Address) -> bool:
        """Whether two pointers that were made from different objects could be equal."""
        for ref in (a.base, b.base):
            if (variable := variable_at(machine, ref)) and "may_be_null" in variable.attrs:
                raise Unsupported(f"a test of {ref}, which only the linker can say is there or not", machine.at)
        return False

    # Counting

    def releasing(self, machine: Machine, ref: Ref) -> None:
        """An object's count is about to go down."""

    def dying(self, machine: Machine, ref: Ref) -> None:
        """An object's count has reached zero."""

    # Values

    def compute(self, machine: Machine, instruction: Instruction, operands: Sequence[Any]) -> Any:
        """The result of an instruction that the machine cannot work out by itself."""
        types = " and ".join(dict.fromkeys(str(value.type) for value in instruction.arguments))
        raise Unsupported(f"`{instruction!r}`" + (f" on {types}" if types else ""), instruction)

    def arbitrary(self, machine: Machine, instruction: Instruction) -> Any:
        """What `freeze` puts in place of undefined bits."""
        return 0

    def decide(self, machine: Machine, condition: Term) -> bool:
        """Whether a condition holds."""
        raise Unsupported(f"a branch on {show(condition)}", machine.at)

    def pin_down(self, machine: Machine, number: Any) -> int:
        """The value of a number that is not known."""
        raise Unsupported(f"with {show(number)} as a size or an index", machine.at)

    def rule_out(self, machine: Machine, condition: Term | int, fault: Fault) -> None:
        """The program is at fault if the condition holds."""
        if machine.holds(condition):
            raise fault

    # Control

    def may_be_code(self, machine: Machine, pointer: Any) -> bool:
        """Whether a pointer that is no function of the module can be called, as one from outside can."""
        return isinstance(pointer, Ref) and pointer.kind == "object"

    def choose_edge(self, machine: Machine, terminator: Instruction, operands: Sequence[Any]) -> int:
        """The edge that a terminator takes, when that depends on no number."""
        raise Unsupported(f"`{terminator!r}`", terminator)

    def jumping(self, machine: Machine, terminator: Instruction, index: int) -> None:
        """An edge is about to be taken."""

    def entering(self, machine: Machine, function: Function) -> None:
        """A function is about to get a frame."""
