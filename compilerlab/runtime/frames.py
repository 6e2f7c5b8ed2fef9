"""One call in progress: its values, its slots and where it has got to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.runtime.constants import value_of
from compilerlab.runtime.values import Ref

if TYPE_CHECKING:
    from compilerlab.runtime.machine import Machine


class Registers(dict[Value, Any]):
    """A frame's values. A constant is worked out when it is first needed."""

    __slots__ = ("machine",)
    machine: Machine

    def __missing__(self, constant: Value) -> Any:
        value = self[constant] = value_of(self.machine, constant)
        return value


class Frame:
    __slots__ = ("arguments", "call", "function", "next", "slots", "values")

    def __init__(self, machine: Machine, function: Function, arguments: list[Any], call: Instruction | None) -> None:
        self.function = function
        self.arguments = arguments  # All of them, even those past the last parameter.
        self.values = Registers(zip(function.parameters, arguments, strict=False))
        self.values.machine = machine
        self.call = call  # What waits for the result, in the frame below. None for a deinit.
        self.next = function.entry.instructions.first
        self.slots: tuple[Ref, ...] = ()

    def copy(self, machine: Machine) -> Frame:
        twin = Frame(machine, self.function, self.arguments, self.call)
        twin.values.update(self.values)
        twin.next, twin.slots = self.next, self.slots
        return twin
