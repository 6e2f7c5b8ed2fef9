"""Which variable of the source a value is, or which one lies at an address, such as `entry->next`."""

from typing import NamedTuple

from compilerlab.analysis.pointers import underlying_object
from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.layout import number, numbers
from compilerlab.ir.values import Literal, Value
from compilerlab.llvm.debug_info import DebugInfo, Variable
from compilerlab.llvm.debug_types import IVAR, Types
from compilerlab.passes.arc.roots import root_of

_LONGEST_PATH = 4


class Path(NamedTuple):
    text: str
    type: str


class Variables(dict[Value, Variable]):
    """The variable of each root. If several hold it, as after a `__bridge` cast, the first that ARC manages."""

    def __init__(self, function: Function, debug: DebugInfo) -> None:
        self._function, self._debug, self._types = function, debug, Types(debug, function.module)
        self._captures = debug.captures(function)
        self._objects: set[Value] = set()  # Those whose first variable is one that ARC manages.
        for value, holders in debug.all_variables(function).items():
            objects = [variable for variable in holders if self._types.is_object(variable.type)]
            self.setdefault(root_of(value), (objects or holders)[0])
            if objects[:1] == holders[:1]:
                self._objects.add(value)
        self._name_copies()

    def is_object(self, parameter: Value) -> bool:
        return parameter in self._objects

    def _name_copies(self) -> None:
        """When LLVM peels a trip off a loop, only one of the two copies may keep its variable."""
        named = {self._identity(value): variable for value, variable in self.items() if isinstance(value, Instruction)}
        named.pop(None, None)
        for instruction in self._function.instructions() if named else ():
            if variable := named.get(self._identity(instruction)):
                self.setdefault(instruction, variable)

    def _identity(self, instruction: Instruction) -> tuple[object, ...] | None:
        if not is_a(instruction, op.LOAD, *op.CALLS) or "debug_loc" not in instruction.attrs:
            return None
        return instruction.location, instruction.operands[0], instruction.attrs.get("selector")

    def at(self, address: Value, depth: int = 0) -> Path | None:
        """What a block has captured, an instance variable or a member of a struct."""
        base, where = underlying_object(address), _ivar(address) or _offset(address)
        if self._captures and base is self._function.parameters[0]:
            capture = self._captures.get(where) if isinstance(where, int) else None
            return Path(capture.name, capture.type) if capture and capture.name else None
        holder = self._path_of(root_of(base), depth)
        member = self._types.member(holder.type, where) if holder and where is not None else None
        if holder is None or member is None:
            return Path(where, "") if isinstance(where, str) else None
        if holder.text in ("self", "this"):
            return Path(*member)
        return Path(f"{holder.text}{'->' if self._types.is_pointer(holder.type) else '.'}{member.path}", member.type)

    def _path_of(self, value: Value, depth: int) -> Path | None:
        if value in self:
            is_slot_of_pointer = is_a(value, op.ALLOC_STACK) and self._types.is_pointer(self[value].type)
            return None if is_slot_of_pointer else Path(self[value].name, self[value].type)
        return self.at(value.operands[0], depth + 1) if is_a(value, op.LOAD) and depth < _LONGEST_PATH else None


def _ivar(address: Value) -> str:
    """The instance variable whose offset the address is computed from."""
    if not is_a(address, op.OFFSET) or len(address.operands) != 2:
        return ""
    offset = address.operands[1]
    while is_a(offset, op.CONVERT, op.LOAD):
        offset = offset.operands[0]
    found = IVAR.match(offset.name)
    return found[2] if found else ""


def _offset(address: Value) -> int | None:
    """How far into its object an address is, if that is a constant."""
    total, base = 0, underlying_object(address)
    while address is not base:
        if is_a(address, op.OFFSET):
            total += number(address.attrs, "bytes")
            for index, stride in zip(address.operands[1:], numbers(address.attrs, "strides"), strict=False):
                if not isinstance(index, Literal) or not isinstance(index.value, int):
                    return None
                total += index.value * stride
        elif not is_a(address, op.RETAIN, op.RETAIN_RV):
            return None
        address = address.operands[0]
    return total
