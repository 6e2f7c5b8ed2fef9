"""What `mem2reg` decides."""

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Argument, Value
from compilerlab.tracing import Event


class Promotable(Event):
    slot: Instruction


class NotOneValue(Event):
    slot: Instruction


class VolatileAccess(Event):
    slot: Instruction
    access: Instruction


class OtherType(Event):
    slot: Instruction
    access: Instruction


class AddressEscapes(Event):
    slot: Instruction
    user: Instruction


class PhiPlaced(Event):
    slot: Instruction
    phi: Argument


class LoadReplaced(Event):
    slot: Value
    load: Instruction
    value: Value


class StoreErased(Event):
    slot: Value
    store: Instruction
    value: Value


class PhisFed(Event):
    branch: Instruction


class SlotErased(Event):
    slot: Instruction
    markers: list[Instruction]
