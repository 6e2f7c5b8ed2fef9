"""The checker's words: what the world did, and how the two versions differ."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from compilerlab.checker import events
from compilerlab.checker.accesses import Access
from compilerlab.checker.loops import Endless
from compilerlab.ir import types as ir
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BARE
from compilerlab.ir.values import Text
from compilerlab.runtime.constants import variable_at
from compilerlab.runtime.faults import Trap
from compilerlab.runtime.values import Address, Marker, Ref, Undefined, printed, show

if TYPE_CHECKING:
    from compilerlab.checker.sides import Side


def tell(event: events.Event) -> str:
    match event:
        case events.NumberIs(source, value, type):
            return f"{_gives(source)} {printed(value, type)}."
        case events.PointerIs(source, None):
            return f"{_gives(source)} null."
        case events.PointerIs(source, ref, is_new=True):
            return "" if isinstance(source, events.Parameter) else f"{_gives(source)} `{ref}`."
        case events.PointerIs(source, ref):
            return f"{_gives(source)} the same object as `{ref}`."
        case events.Overlap(first, second, is_exact):
            return f"`{_place(first)}` and `{_place(second)}` {'are the same address' if is_exact else 'overlap'}."
        case events.Throws(call):
            return f"{_call(call)} throws."
        case events.Dropped(ref, cause):
            who = f"`{BARE.operation(cause)}`" if isinstance(cause, Instruction) else f"The death of `{cause}`"
            return f"{who} drops the references to `{ref}` that the function does not own."
    raise AssertionError(event)


def _gives(source: events.Source) -> str:
    if isinstance(source, events.Parameter):
        return f"`{source.value.spelling}` is"
    if isinstance(source, events.Call):
        return f"{_call(source)} returns"
    if isinstance(source.address, Marker):
        return f"`{BARE.operation(source.read_by)}` gives"
    return f"When `{BARE.operation(source.read_by)}` reads it, the memory at `{_place(source.address)}` holds"


def _call(call: events.Call) -> str:
    return f"The {events.ordinal(call.nth)} call of `{call.callee}`"


def _place(address: Any) -> str:
    if isinstance(address, Address) and isinstance(address.cell, int) and address.cell and not address.path:
        return f"{address.base} {'+' if address.cell > 0 else '-'} {abs(address.cell)}"
    return show(address)


def _value(side: Side, value: Any, type: ir.Type = ir.INT) -> str:
    """A pointer to a constant string is shown as its text."""
    variable = variable_at(side.machine, value) if isinstance(value, Ref) else None
    if variable and "constant" in variable.attrs and variable.operands:
        first, *others = variable.operands
        if isinstance(first, Text) and not others:
            return Text(first.name.removesuffix("\0")).spelling
        return f"{value} (which holds {BARE.values(variable.operands[:6])})"
    if isinstance(value, Undefined):
        return "poison" if value.is_poison else "an undefined value"
    return _place(value) if isinstance(value, Address) else printed(value, type)


def kind_of_ending(side: Side) -> str:
    if isinstance(side.ending, Endless):
        return "never returns"
    return "trap" if isinstance(side.ending, Trap) else ""


def _stop(side: Side) -> str:
    machine, request = side.machine, side.machine.request
    if isinstance(side.ending, Trap):
        return f"traps ({side.ending.message})"
    if isinstance(side.ending, Endless):
        return f"never leaves the loop through `{side.ending.branch.block}`"
    if side.ending:
        return "has called a function that never returns"
    if request:
        typed = zip(request.arguments, request.instruction.arguments, strict=False)
        listed = ", ".join(_value(side, value, operand.type) for value, operand in typed)
        return f"calls {request.callee}({listed})" if request.callee else f"prints {listed}"
    if machine.error is not None:
        return f"throws {show(machine.error)}"
    result = side.function.type.result
    return "returns" if result == ir.VOID else f"returns {_value(side, machine.result, result)}"


def two_stops(before: Side, after: Side) -> str:
    return f"the new version {_stop(after)}, where the original {_stop(before)}"


def two_volatile_lists(before: Side, after: Side) -> str:
    def listed(side: Side) -> str:
        words = []
        for verb, place, type, value in side.volatile:
            what = _value(side, value, type) + " to" if verb == "writes" else f"{type} from"
            words.append(f"{verb} a volatile {what} {_place(place) if place else 'a local variable'}")
        return " and ".join(words[:4]) or "makes no volatile access"

    return f"the new version {listed(after)}, where the original {listed(before)}"


def two_contents(before: Side, after: Side, place: Address, old: Any, new: Any) -> str:
    held = f"the memory at {_place(place)} holds {_value(after, new)}"
    return f"the new version {_stop(after)} while {held}, where in the original it holds {_value(before, old)}"


def new_access(access: Access) -> str:
    place = _place(access.address)
    return f"the new version has used the memory at {place}. The original does not, so that memory need not exist"
