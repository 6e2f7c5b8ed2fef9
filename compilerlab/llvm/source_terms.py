"""Puts a function in the terms of its source, as far as debug information allows. What it does is unchanged.

Each instruction is located in the source and not in the .ll file, a value takes the name of its variable, and a
call of `objc_msgSend` is given the attribute `selector`, by which it is shown as a message.
"""

import re

from compilerlab.analysis.uses import is_a, is_phi
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Global, Text, Value
from compilerlab.llvm.debug_info import DebugInfo

_GNU_MESSAGE = re.compile(r"!GNUObjCMessageSend (![0-9]+)")


def in_source_terms(function: Function, debug: DebugInfo) -> None:
    """Change the function in place. It must not have a journal yet."""
    if function.location and function.location.source.is_compiled:
        return
    _locate(function, debug)
    for value, variable in debug.variables(function).items():
        is_slot_of_parameter = value.name == f"{variable.name}.addr"
        if value.name != variable.name and not is_slot_of_parameter:
            value.name = function.value_names.claim(variable.name, value)
    for call in function.instructions():
        if call.opcode in op.CALLS and (selector := _selector(call, debug)):
            call.attrs = {**call.attrs, "selector": selector}


def _locate(function: Function, debug: DebugInfo) -> None:
    """An instruction with no place of its own takes that of the next one that has, or else of the last."""
    subprogram = debug.subprogram(str(function.attrs.get("llvm", "")))
    own = {i: debug.location(str(i.attrs["debug_loc"])) for i in function.instructions() if "debug_loc" in i.attrs}
    start = subprogram.location if subprogram else None
    latest = start or next(filter(None, own.values()), None)
    if latest is None:
        return
    function.location = latest
    for block in function.blocks:
        waiting = []
        for instruction in block.instructions:
            waiting.append(instruction)
            is_prologue = block is function.entry and latest is start
            if place := own.get(instruction):
                for unplaced in waiting:
                    unplaced.location = start if is_prologue else place
                instruction.location = latest = place
                waiting.clear()
        for unplaced in waiting:
            unplaced.location = latest
        block.location = block.instructions[0].location


def _selector(call: Instruction, debug: DebugInfo) -> str:
    if gnu := _GNU_MESSAGE.search(str(call.attrs.get("metadata", ""))):
        return debug.first_string(gnu[1])
    callee = call.operands[0].name
    if not callee.startswith("objc_msgSend"):
        return ""
    if "$" in callee:  # Apple's Clang calls a stub for each selector.
        return callee.partition("$")[2]
    position = 2 if callee.endswith("_stret") else 1  # The first argument is then the place for the result.
    return _selector_in(call.arguments[position]) if position < len(call.arguments) else ""


def _selector_in(value: Value) -> str:
    """A selector is loaded from a global, which points to its name. Several such loads may meet at a block."""
    names, pending, seen = set(), [value], set()
    while pending:
        value = pending.pop()
        if value in seen:
            continue
        seen.add(value)
        if is_phi(value):
            pending += [passed for _, passed in value.inputs()]
        elif _leads_to_name(value):
            pending.append(value.operands[0])
        elif isinstance(value, Text):
            names.add(value.name.rstrip("\0"))
        else:
            return ""
    return names.pop() if len(names) == 1 else ""


def _leads_to_name(value: Value) -> bool:
    if is_a(value, op.LOAD):
        return value.operands[0].name.startswith("OBJC_SELECTOR_REFERENCES_")
    return isinstance(value, Global) and value.name.startswith("OBJC_") and len(value.operands) == 1
