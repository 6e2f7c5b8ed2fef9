"""One function, taken through our `arc`, with a place and a reason for each counting call that is left."""

import re
from functools import cached_property

from compilerlab.analysis.uses import is_parameter
from compilerlab.errors import Location
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction, is_debug
from compilerlab.ir.values import Value
from compilerlab.llvm.debug_info import DebugInfo
from compilerlab.llvm.source_terms import in_source_terms
from compilerlab.passes.arc import arc
from compilerlab.passes.arc.roots import operand_root
from compilerlab.survivors.decisions import decision_on, traced
from compilerlab.survivors.flow import exceptional_blocks, looping_blocks
from compilerlab.survivors.ownership import counting_call
from compilerlab.survivors.phrases import Phrases
from compilerlab.survivors.reasons import Reasons
from compilerlab.survivors.report import Kind, Reason, Survivor
from compilerlab.survivors.source_text import text_of

NOT_OPTIMIZED = Reason(
    Kind.NOT_OPTIMIZED, "LLVM's ARC optimizer does not run on this function, as at -O0 or without ARC."
)


class Examined:
    def __init__(self, function: Function, debug: DebugInfo, optimize: bool = True) -> None:
        """It changes the function. Without `optimize`, the calls are taken as they are."""
        self.function = function
        self.name = function.name.removeprefix("\1")
        subprogram = debug.subprogram(str(function.attrs.get("llvm", "")))
        self.title = subprogram.name if subprogram and subprogram.name else self.name
        self.is_artificial = bool(subprogram and subprogram.is_artificial and "_block_invoke" not in self.name)
        self.llvm_names: dict[Value, str] = {
            value: value.name for block in function.blocks for value in (*block.arguments, *block.instructions)
        }
        in_source_terms(function, debug)
        opening_retains = _opening_retains(function)
        self.trace = traced(function, arc, self.title, "arc") if optimize else None
        self.calls = [instruction for instruction in function.instructions() if counting_call(instruction)]
        self.say = Phrases(function, debug, opening_retains)
        self._borrowed_place = _place_of_user(function, debug) if subprogram and not self.say.has_source else None
        self.has_lost_source = not self.say.has_source and not self.is_artificial
        for call in self.calls:
            if place := self._place(call):
                self.say.places[call] = place

    def survivor(self, call: Instruction, reason: Reason | None = None) -> Survivor:
        if "optnone" in self.function.attrs:
            reason = NOT_OPTIMIZED
        place = self.say.place(call)
        assert place
        takers = self.reasons.partners(call) if call.opcode is op.RELEASE else []
        return Survivor(
            self.name,
            counting_call(call),
            place,
            reason or self.reasons.reason(call),
            self.reasons.subject(call),
            self.title,
            call.block in self._looping,
            call,
            takers[0] if len(takers) == 1 else None,
            decision_on(call, self.trace) if self.trace else None,
            after_exception=call.block in self._exceptional,
        )

    @cached_property
    def reasons(self) -> Reasons:
        return Reasons(self.say, self.trace.verdicts if self.trace else None)

    @cached_property
    def _looping(self) -> set[Block]:
        return looping_blocks(self.function)

    @cached_property
    def _exceptional(self) -> set[Block]:
        return exceptional_blocks(self.function)

    def _place(self, call: Instruction) -> Location | None:
        """Where the reader would look for it. Clang gives no place to a parameter's retain, or LLVM to a moved call."""
        if not self.say.has_source:
            return self._borrowed_place or call.location or self.function.location
        if call in self.say.entry_retains and (declaration := self._declaration(call.operands[0])):
            return declaration
        if self.say.own_place(call) is None and call.opcode in (op.RETAIN, op.RELEASE):
            return self._place_above(call) or call.location
        return call.location

    def _place_above(self, call: Instruction) -> Location | None:
        """A release follows the last use. A retain belongs with the read of its object, or else with what follows."""
        above = call.prev
        while above:
            place = None if is_debug(above) else self.say.own_place(above)
            if above is operand_root(call) or (place and call.opcode is op.RELEASE):
                return place
            if above.opcode in op.CALLS and call.opcode is op.RETAIN:
                break
            above = above.prev
        return None

    def _declaration(self, parameter: Value) -> Location | None:
        variable = self.say.variables.get(parameter)
        if not variable or not variable.location:
            return None
        source, start = variable.location.source, variable.location.offset
        line = text_of(source).code[start : source.line_ends[variable.location.line - 1]].partition("{")[0]
        found = list(re.finditer(rf"\b{re.escape(variable.name)}\b(?!:)", line))
        return Location(source, start + found[-1].start()) if found else variable.location


def _opening_retains(function: Function) -> set[Instruction]:
    """The first retain of each parameter. Clang gives those no place, and gives `self` none."""
    found: dict[Value, Instruction] = {}
    for instruction in function.entry.instructions:
        if instruction.opcode in (op.LOAD, op.RELEASE, *op.CALLS):
            break
        if instruction.opcode is op.RETAIN and "debug_loc" not in instruction.attrs:
            operand = instruction.operands[0]
            if is_parameter(operand) and operand.name != "self" and any(map(is_debug, operand.users)):
                found.setdefault(operand, instruction)
    return set(found.values())


def _place_of_user(function: Function, debug: DebugInfo) -> Location | None:
    """A helper that Clang wrote has no source. The code that needs it has, and may name it by way of a global."""
    pending: list[Value] = [function]
    for value in pending:  # The list grows as the loop goes.
        if isinstance(value, Instruction):
            if place := debug.location(str(value.attrs.get("debug_loc", ""))):
                return place
            following: list[Value] = [value.block.function]
        else:
            following = list(value.users)
        pending += [user for user in following if user not in pending]
    return None
