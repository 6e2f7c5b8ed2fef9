"""One call in progress: its values, its slots and where it has got to."""

from typing import Any

from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Constant, Global, Literal, Text, Value
from compilerlab.runtime.values import UNDEF, Ref


class Registers(dict[Value, Any]):
    """A frame's values. A constant is worked out when it is first needed."""

    def __missing__(self, constant: Value) -> Any:
        value: Any = UNDEF
        if isinstance(constant, Literal):
            value = {"null": None}.get(constant.value, UNDEF) if isinstance(constant.value, str) else constant.value
        elif isinstance(constant, Text):
            value = constant.name
        elif isinstance(constant, Global):
            value = Ref("global", f"@{constant.name}")
        elif isinstance(constant, Constant):
            value = self[constant.operands[0]] if constant.form == "cast" else Ref("global", constant.name)
        self[constant] = value
        return value


class Frame:
    __slots__ = ("call", "function", "next", "slots", "values")

    def __init__(self, function: Function, values: Registers, call: Instruction | None) -> None:
        self.function = function
        self.values = values
        self.call = call  # What waits for the result, in the frame below. None for a deinit.
        self.next = function.entry.instructions.first
        self.slots: tuple[Ref, ...] = ()

    def copy(self) -> "Frame":
        twin = Frame(self.function, Registers(self.values), self.call)
        twin.next, twin.slots = self.next, self.slots
        return twin
