"""What `mem2reg` decides."""

from dataclasses import dataclass

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Argument, Value
from compilerlab.tracing import Event


@dataclass
class Promotable(Event):
    slot: Instruction


@dataclass
class NotOneValue(Event):
    slot: Instruction


@dataclass
class VolatileAccess(Event):
    slot: Instruction
    access: Instruction


@dataclass
class OtherType(Event):
    slot: Instruction
    access: Instruction


@dataclass
class AddressEscapes(Event):
    slot: Instruction
    user: Instruction


@dataclass
class PhiPlaced(Event):
    slot: Instruction
    phi: Argument


@dataclass
class LoadReplaced(Event):
    slot: Value
    load: Instruction
    value: Value


@dataclass
class StoreErased(Event):
    slot: Value
    store: Instruction
    value: Value


@dataclass
class PhisFed(Event):
    branch: Instruction


@dataclass
class SlotErased(Event):
    slot: Instruction
    markers: list[Instruction]
