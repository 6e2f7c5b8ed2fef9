"""Managed values: a value, together with the cleanup that ends it if we own it."""

from collections.abc import Callable
from typing import NamedTuple

from compilerlab.cleanups.emitter import Emitter
from compilerlab.cleanups.entries import Cleanup, Entry, Exit
from compilerlab.cleanups.stack import CleanupStack
from compilerlab.ir import opcodes as op
from compilerlab.ir.types import Address, is_counted, is_trivial
from compilerlab.ir.values import Literal, Value


class Managed(NamedTuple):
    """With an entry the value is ours (+1). Without, it is trivial, borrowed, or the address of a variable.

    >>> from compilerlab.cleanups import InlineCleanups
    >>> from compilerlab.ir import Builder
    >>> entry = Builder.function("f", x="Node").block
    >>> stack = InlineCleanups(Emitter(entry))
    >>> x = Managed.owned(stack, entry.arguments[0])
    >>> stack.has_active(), x.forward(stack), stack.has_active()
    (True, %x, False)
    """

    value: Value
    entry: Entry | None = None
    is_lvalue: bool = False

    @classmethod
    def owned(cls, stack: CleanupStack, value: Value, *, held_elsewhere: bool = False) -> "Managed":
        """Take charge of a value, or of what is at an address. See `release` for `held_elsewhere`."""
        emitter = stack.emitter
        if isinstance(value, Literal) or is_trivial(
            value.type.pointee if isinstance(value.type, Address) else value.type
        ):
            return cls(value)

        def emit(_: Exit, value: Value) -> None:
            if is_counted(value.type):
                release(emitter, value, held_elsewhere=held_elsewhere)
            else:
                emitter.emit(op.DESTROY_ADDR if isinstance(value.type, Address) else op.DESTROY_VALUE, value)

        counted = is_counted(value.type)
        description = f"{'release' if counted else 'destroy'} {value.spelling}"
        return cls(value, stack.push(Cleanup(description, emit, (value,), ignores_null=counted)))

    def forward(self, stack: CleanupStack) -> Value:
        """The value, for something that takes it over."""
        if self.entry:
            stack.forward(self.entry)
        return self.value

    def cloner(self, stack: CleanupStack) -> Callable[[Value], "Managed"]:
        """Swift's `CleanupCloner`: it manages another value, made from this one, in the way that this one is."""
        return lambda value: Managed.owned(stack, value) if self.entry else Managed(value, None, self.is_lvalue)


def release(emitter: Emitter, value: Value, *, held_elsewhere: bool = False) -> None:
    """An optimizer may move an imprecise release up to the last use, and so run a deinit early.

    `keep_alive` forbids that. It is not needed if some other reference is sure to outlive this one.
    """
    if not held_elsewhere:
        emitter.emit(op.KEEP_ALIVE, value)
    emitter.emit(op.RELEASE, value, imprecise=True)
