"""Why `copy-propagation` kept a copy, in the terms of the Swift program.

A copy is needed if something keeps it, and the original cannot be given up in its place. The pass sees only the first
instruction that takes a copy. That may just pass it along, as a cast does, so here it is followed to its end.
"""

from compilerlab.analysis.uses import is_a, is_parameter
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.ownership import Role, is_scope, results_of, roles_of, uses_of
from compilerlab.ir.values import Value
from compilerlab.passes import copy_propagation_events as events
from compilerlab.survivors.obstacles import capitalized
from compilerlab.survivors.report import Kind, Reason
from compilerlab.survivors.swift_lines import SwiftLines
from compilerlab.tracing import Verdict

_UNCHECKED = (
    "This function borrows or consumes values that must not be copied. Swift has yet to check that, "
    "so the pass leaves its copies as they are."
)
_SAME_VALUE = (op.COPY_VALUE, op.MOVE_VALUE, op.BEGIN_BORROW, op.LOAD, op.CONTENTS, op.MARK_UNINIT)
_ACTIONS = {
    op.RET: "the return",
    op.THROW: "the `throw`",
    op.PARTIAL_APPLY: "the closure",
    op.TUPLE: "the new tuple",
    op.STRUCT: "the new struct",
    op.DESTRUCTURE: "the splitting into parts",
    op.SWITCH_ENUM: "the test of its case",
    op.BR: "the meeting of branches",
    op.COND_BR: "the meeting of branches",
    op.COPY_VALUE: "another copy",
    op.DESTROY_VALUE: "the end of a scope",
    op.END_BORROW: "a borrow that ends",
    op.BEGIN_BORROW: "the code",
    op.DEBUG: "the declaration",
}
_DEEPEST = 8


class CopyReasons:
    def __init__(self, lines: SwiftLines) -> None:
        self._lines = lines

    def reason(self, copy: Instruction, verdicts: list[Verdict]) -> Reason:
        match verdicts[-1].event if verdicts else None:
            case events.GivenAway(_, consumer):
                return self._taken(copy, consumer, f"{self._original(copy)} is only borrowed, so it has none to give")
            case events.BothNeeded(_, consumer, _, user) if user.opcode in (op.END_BORROW, op.DESTROY_VALUE):
                state = "borrowed" if user.opcode is op.END_BORROW else "held"
                obstacle = f"The pass cannot hand on {self._original(copy)}, which is still {state}{self._on(user)}."
                return Reason(Kind.NOT_REMOVED, f"{self._takes(_keeper(copy) or consumer)}.", obstacle)
            case events.BothNeeded(_, consumer, _, user):
                return self._taken(copy, consumer, self._also_needed(copy, consumer, user))
            case events.WouldDieSooner(_, consumer, original, _, destroy):
                until = f"until {line}" if destroy and (line := self._line(destroy)) else "after that"
                text = f"{self._takes(_keeper(copy) or consumer)}."
                obstacle = (
                    f"Nothing uses {self._original(original)} again, but it holds the object {until}. "
                    "If it were handed on, a `deinit` might run sooner."
                )
                return Reason(Kind.NOT_REMOVED, text, obstacle)
            case events.OutlivesOriginal(_, lender, end):
                obstacle = f"But it is still alive when {self._ending(lender, end)}."
                return Reason(Kind.NOT_REMOVED, "Nothing keeps the copy.", obstacle)
            case events.UnknownUser(_, user):
                return Reason(Kind.NOT_REMOVED, f"The pass does not know what {self._cite(user)} does with it.")
            case events.NobodyVouches():
                return Reason(Kind.NOT_REMOVED, "The pass cannot tell what keeps the original alive, or for how long.")
            case events.MovesUnchecked():
                return Reason(Kind.NOT_OPTIMIZED, _UNCHECKED)
        return Reason(Kind.NOT_OPTIMIZED, "No path reaches this code, so the pass does not look at it.")

    def _taken(self, copy: Instruction, consumer: Value, why_not_original: str) -> Reason:
        if keeper := _keeper(copy):
            return Reason(Kind.NEEDED, f"{self._takes(keeper)}, and {why_not_original}.")
        taker = self._cite(consumer) if isinstance(consumer, Instruction) else "other code"
        text = f"{capitalized(taker)} takes the copy over, and the pass does not follow it from there."
        return Reason(Kind.NOT_REMOVED, text)

    def _takes(self, taker: Instruction) -> str:
        if taker.opcode is op.RET:
            return "It is returned, so the caller gets a reference of its own"
        return f"{capitalized(self._cite(taker))} takes a reference of its own"

    def _also_needed(self, copy: Instruction, consumer: Instruction, user: Instruction) -> str:
        name = self._original(copy)
        if user is copy:
            return f"the loop needs {name} again for its next trip"
        if user is consumer:
            return f"it needs {name} itself as well"
        return f"{name} is used again{self._on(user)}"

    def _ending(self, lender: Value, end: Instruction) -> str:
        if is_scope(lender):
            return f"the borrow of {self._original(lender)} ends{self._on(end)}"
        if end.opcode is op.DESTROY_VALUE:
            return f"the life of {self._original(lender)} ends{self._on(end)}"
        return f"{self._cite(end)} takes {self._original(lender)} over"

    # Words for the things that the reasons speak of

    def value(self, value: Value) -> str:
        if path := _path(value):
            return f"`{path}`"
        made = _maker(value)
        if is_a(made, *op.CALLS):
            return f"the result of `{name}`" if (name := _callee(made.operands[0])) else "the result of a call"
        if is_a(made, op.PARTIAL_APPLY):
            return "the closure"
        if is_a(made, op.PAYLOAD):
            tested = [whole for branch in made.block.branches for whole in branch.operands]
            return f"what `{path}` holds" if tested and (path := _path(tested[0])) else "a value"
        return "a parameter" if is_parameter(made) else "a value"

    def _original(self, value: Value) -> str:
        return f"`{path}`" if (path := _path(value)) else "the original"

    def _cite(self, instruction: Instruction) -> str:
        return self._action(instruction) + self._on(instruction)

    def _on(self, instruction: Instruction) -> str:
        return f" on {line}" if (line := self._line(instruction)) else ""

    def _line(self, instruction: Instruction) -> str:
        place = self._lines.own_place(instruction)
        return f"line {place.line}" if place else ""

    def _action(self, instruction: Instruction) -> str:
        opcode, operands = instruction.opcode, instruction.operands
        if opcode in op.CALLS or instruction.variant == "begin_apply":
            return f"the call of `{name}`" if (name := _callee(operands[0])) else "the call"
        if opcode is op.STORE and _is_temporary(operands[1]):
            return "a temporary in memory"
        if opcode in (op.STORE, op.ASSIGN):
            return f"the store to `{path}`" if (path := _path(operands[1])) else "the store"
        if opcode is op.MOVE_VALUE:
            return f"the variable {self.value(instruction)}" if "variable" in instruction.attrs else "the move"
        if opcode is op.ENUM:
            return f"the enum case `.{instruction.variant}`"
        if "cast" in instruction.variant or instruction.variant == "convert_function":
            return "the conversion"
        return _ACTIONS.get(opcode, f"SIL's `{instruction.variant or opcode.name}`")


def _keeper(copy: Instruction) -> Instruction | None:
    """What the reference ends up in, on some path. None if it is only passed along and then destroyed."""
    values: list[Value] = [copy]
    for value in values:  # The list grows as the loop goes.
        for use in uses_of(value):
            if use.role not in (Role.CONSUME, Role.FORWARD) or use.user.opcode is op.DESTROY_VALUE:
                continue
            if use.role is Role.FORWARD or use.phi or use.user.opcode is op.MOVE_VALUE:
                values += [result for result in results_of(use) if result not in values]
            elif use.user.opcode is op.STORE and _is_temporary(use.user.operands[1]):
                if taker := _taker_of(use.user.operands[1]):
                    return taker
            elif use.user.opcode is not op.PARTIAL_APPLY or not _is_only_lent(use.user):
                return use.user
    return None


def _is_temporary(address: Value) -> bool:
    return is_a(address, op.ALLOC_STACK) and "variable" not in address.attrs


def _taker_of(temporary: Value) -> Instruction | None:
    """Generic code is given its arguments in memory. Unless it takes one over, the caller destroys that."""
    users = [use.user for use in uses_of(temporary)]
    if any(user.opcode is op.DESTROY_ADDR for user in users):
        return None
    return next((user for user in users if user.opcode in op.CALLS), None)


def _is_only_lent(closure: Value) -> bool:
    """Raw SIL makes a closure that cannot escape from one that can, which owns its captures for nothing."""
    users = [use.user for use in uses_of(closure)]
    converted = [user for user in users if user.variant == "convert_function"]
    return any(user.variant == "convert_escape_to_noescape" for user in users) or any(map(_is_only_lent, converted))


def _maker(value: Value) -> Value:
    """What a value is a copy, a borrow or a cast of. The search stops at a variable."""
    while "variable" not in value.attrs and isinstance(value, Instruction) and value.operands:
        is_cast = value.opcode is op.OTHER and roles_of(value)[0] is Role.FORWARD
        if not (value.opcode in _SAME_VALUE or is_cast or value.variant == "begin_access"):
            break
        value = value.operands[0]
    return value


def _path(value: Value, depth: int = 0) -> str:
    """As in `loan.book`, or nothing."""
    made = _maker(value)
    name = str(made.attrs.get("variable", ""))
    if name:
        return name if name.isidentifier() or name[1:].isdigit() else ""  # `$0` is the user's, and `$generator` not.
    if not is_a(made, op.EXTRACT, op.FIELD, op.PART_ADDR) or depth > _DEEPEST:
        return ""
    spelling = str(made.attrs.get("sil", ""))
    if "enumelt" in spelling or "$__" in spelling:  # A payload, or the storage of a lazy property.
        return ""
    return f"{whole}.{made.variant}" if (whole := _path(made.operands[0], depth + 1)) else ""


def _callee(callee: Value) -> str:
    made = _maker(callee)
    if isinstance(made, Function):
        return made.name
    if isinstance(made, Instruction) and "method." in made.variant:
        return made.variant.partition(".")[2]
    return _path(made)
