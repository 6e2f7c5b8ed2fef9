"""Two ways to hold a closure's captures for its direct calls: by counting, and in ownership form.

Either way, once the closure is deleted each reference to it has become one to each capture. So the captures die when
the closure would have.
"""

from collections.abc import Iterable

from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.builder import Builder
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.instructions import Instruction, is_debug
from compilerlab.ir.ownership import Ownership, Role, ownership_of, uses_by, uses_of
from compilerlab.ir.surgery import builder_like
from compilerlab.ir.types import is_counted, is_trivial
from compilerlab.ir.values import Value

MIRRORED = (op.MOVE_VALUE, op.BEGIN_BORROW, op.END_BORROW, op.COPY_VALUE, op.DESTROY_VALUE)


class CountedCaptures:
    """A capture is the same value everywhere, so a call need only retain it."""

    def __init__(self, closure: Instruction, names: Iterable[Value]) -> None:
        self.closure, self.names = closure, names

    def pass_to(self, call: Instruction, capture: Value, convention: str) -> tuple[Value, bool]:
        """What the call is given, and whether that must be released afterwards."""
        if is_trivial(capture.type):
            return capture, False
        _copy(builder_like(self.closure, call), capture)
        return capture, convention != "owned"

    def take_over(self, captures: list[Value], bookkeeping: list[Instruction]) -> None:
        closure, going = self.closure, set(bookkeeping)
        captures = [capture for capture in captures if not is_trivial(capture.type)]
        for name in self.names:
            if name is not closure:
                name.replace_uses(closure)
        for user in bookkeeping:
            builder = builder_like(closure, user)
            if user.opcode is op.KEEP_ALIVE:
                kept = [value for value in user.operands if value is not closure]
                # A release that follows at once will bring a `keep_alive` of its own for each capture.
                if not (is_a(user.next, op.RELEASE) and user.next in going):
                    kept += captures
                if kept:
                    builder.emit(op.KEEP_ALIVE, *kept)
            elif user.opcode in (op.RETAIN, op.COPY_VALUE):
                for capture in captures:
                    _copy(builder, capture)
            elif user.opcode in (op.RELEASE, op.DESTROY_VALUE):
                for capture in captures:
                    destroy(builder, capture)


class OwnedCaptures:
    """The closure consumes a capture, which nothing may use afterwards. So the capture gets a twin of each move,
    borrow, copy and destroy of the closure, and a call is given the twin of the name that it called.
    """

    def __init__(self, closure: Instruction, names: Iterable[Value], stays: bool) -> None:
        self.closure = closure
        self._twins: dict[Value, dict[Value, Value]] = {}
        for use in list(uses_by(closure))[1:]:
            if use.role is Role.CONSUME and ownership_of(use.value) is Ownership.OWNED:
                first = builder_like(closure, closure).emit(op.COPY_VALUE, use.value) if stays else use.value
                self._twins[use.value] = _mirror(closure, names, first)

    def pass_to(self, call: Instruction, capture: Value, convention: str) -> tuple[Value, bool]:
        twin = self._twins[capture][call.operands[0]] if capture in self._twins else capture
        if convention == "owned" and ownership_of(twin) is not Ownership.TRIVIAL:
            twin = builder_like(call, call).emit(op.COPY_VALUE, twin)
        return twin, False

    def take_over(self, captures: list[Value], bookkeeping: list[Instruction]) -> None:
        """The twins have done so already. The closure's own names are about to go."""
        for name in (self.closure, *bookkeeping):
            for user in list(name.users):
                if isinstance(user, Instruction) and is_debug(user):
                    user.erase()
            if name is not self.closure:
                name.replace_uses(self.closure)


def _mirror(closure: Instruction, names: Iterable[Value], capture: Value) -> dict[Value, Value]:
    """`names` come in an order in which each follows the one that it is made from."""
    cloner = Cloner()
    cloner.values[closure] = capture
    for name in names:
        for use in uses_of(name):
            user = use.user
            if user.opcode in MIRRORED:
                twin = cloner.clone_instruction(user, user.block, before=user)
                attrs = {key: value for key, value in twin.attrs.items() if key in ("lexical", "debug_loc")}
                twin.update(
                    type=capture.type if user.name else user.type, name="capture" if user.name else "", attrs=attrs
                )
            elif use.role is Role.END:
                builder_like(user, user).emit(op.END_BORROW, cloner.values[name])
            elif use.role in (Role.CONSUME, Role.FORWARD) and ownership_of(name) is Ownership.OWNED:
                # The closure goes elsewhere, and takes its own reference to the capture with it.
                builder_like(user, user).emit(op.DESTROY_VALUE, cloner.values[name])
    return cloner.values


def _copy(builder: Builder, value: Value) -> None:
    builder.emit(op.RETAIN if is_counted(value.type) else op.COPY_VALUE, value, name="")


def destroy(builder: Builder, value: Value) -> None:
    if is_counted(value.type):
        builder.release(value)
    else:
        builder.emit(op.DESTROY_VALUE, value)
