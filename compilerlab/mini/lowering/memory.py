"""Reads and writes memory in the way that its ownership asks: strong, weak or unowned."""

from collections.abc import Callable
from typing import NamedTuple

from compilerlab.cleanups.entries import Cleanup, Entry, State
from compilerlab.cleanups.managed import Managed, release
from compilerlab.cleanups.stack import CleanupStack
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.values import Value, is_constant, literal
from compilerlab.mini import syntax as ast
from compilerlab.mini.types import lower

NOTHING = Managed(literal("none", ir.VOID))


class LValue(NamedTuple):
    """Somewhere that a value is kept."""

    address: Value
    ownership: str = ""  # "weak", "unowned", or nothing for a strong reference.

    @property
    def held(self) -> ir.Type:
        return ir.pointee(self.address.type)


def stored_type(variable: ast.Variable) -> ir.Type:
    type = lower(variable.type)
    return ir.Compound("unowned", (type,)) if variable.ownership == "unowned" else type


class Memory:
    def __init__(self, stack: CleanupStack) -> None:
        self.stack = stack
        self.emitter = stack.emitter
        self.emit = stack.emitter.emit

    def own(self, value: Value) -> Managed:
        return Managed.owned(self.stack, value)

    def retained(self, value: Value, *, held_elsewhere: bool = False) -> Managed:
        """A reference of our own to what is only borrowed."""
        if not ir.is_counted(value.type) or is_constant(value):
            return Managed(value)
        self.emit(op.RETAIN, value, name="")
        return Managed.owned(self.stack, value, held_elsewhere=held_elsewhere)

    def field(self, base: Value, field: ast.Variable) -> LValue:
        address = self.emit(f"field.{field.name}", base, type=ir.Address(stored_type(field)), name=f"{field.name}.addr")
        return LValue(address, field.ownership)

    def read(self, place: LValue, name: str) -> Managed:
        if isinstance(place.held, ir.Generic):
            copy = self.emitter.slot(place.held, "temp")
            self.emit(op.COPY_ADDR, place.address, copy, init=True)
            return self.own(copy)
        if place.ownership == "weak":
            return self.own(self.emit(op.LOAD_WEAK_RETAINED, place.address, name=name))
        value = self.emit(op.LOAD, place.address, name=name)
        if place.ownership == "unowned":
            return self.own(self.emit(op.RETAIN_UNOWNED, value, name=name))
        return self.retained(value)

    def initialize(self, place: LValue, new: Managed) -> None:
        """A strong place takes the value over. The others leave it to end as a temporary."""
        if isinstance(place.held, ir.Generic):
            self.emit(op.COPY_ADDR, new.forward(self.stack), place.address, take=True, init=True)
        elif place.ownership == "weak":
            self.emit(op.INIT_WEAK, place.address, new.value, name="")
        elif place.ownership == "unowned":
            unowned = self.emit(op.TO_UNOWNED, new.value, name="unowned")
            self.emit(op.UNOWNED_RETAIN, unowned)
            self.emit(op.STORE, unowned, place.address)
        else:
            self.emit(op.STORE, new.forward(self.stack), place.address)

    def write(self, place: LValue, new: Managed) -> None:
        """The old value is released last, since its deinit may look at the place."""
        if isinstance(place.held, ir.Generic):
            self.emit(op.COPY_ADDR, new.forward(self.stack), place.address, take=True)
        elif place.ownership == "weak":
            self.emit(op.STORE_WEAK, place.address, new.value, name="")
        elif ir.is_trivial(place.held):
            self.initialize(place, new)
        else:
            old = self.emit(op.LOAD, place.address, name="old")
            self.initialize(place, new)
            if entry := self.own(old).entry:
                self.stack.pop_and_emit(entry)

    def destroy(self, place: LValue) -> None:
        if isinstance(place.held, ir.Generic):
            self.emit(op.DESTROY_ADDR, place.address)
        elif place.ownership == "weak":
            self.emit(op.DESTROY_WEAK, place.address)
        elif place.ownership == "unowned":
            self.emit(op.UNOWNED_RELEASE, self.emit(op.LOAD, place.address, name="last"))
        else:
            release(self.emitter, self.emit(op.LOAD, place.address, name="last"))

    def push(self, description: str, action: Callable[[], object], state: State = State.ACTIVE) -> Entry:
        """Push a cleanup whose values dominate its whole scope, as a declaration's do."""
        return self.stack.push(Cleanup(description, lambda _: action()), state)
