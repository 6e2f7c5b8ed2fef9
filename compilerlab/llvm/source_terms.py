"""Puts a function in the terms of its source, as far as debug information allows. What it does is unchanged.

Each instruction is located in the source and not in the .ll file, a value takes the name of its variable, and a
call of `objc_msgSend` is given the attribute `selector`, by which it is shown as a message.
"""

import re
from collections.abc import Iterable

from compilerlab.analysis.uses import is_a, is_phi
from compilerlab.errors import Error, suggestion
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


def functions_named(names: Iterable[str], wanted: str) -> list[str]:
    """Those that a programmer means by `-[Feed merge:]`, `merge:` or `merge`, with the blocks that are inside them."""
    names, wanted = list(names), wanted.strip().removeprefix("@")
    found = [name for name in names if wanted in _spellings(name)]
    if not found:
        known = [name.removeprefix("\1") for name in names]
        hint = suggestion(wanted, [spelling for name in names for spelling in _spellings(name)])
        listed = ", ".join(f"`{name}`" for name in known[:8]) + (" and more" if len(known) > 8 else "")
        raise Error(f"there is no function `{wanted}`{hint or '; there is ' + (listed or 'none')}")
    return found


def _spellings(name: str) -> list[str]:
    name = name.removeprefix("\1")
    if block := re.fullmatch(r"__[0-9]*(.+)_block_invoke[_.0-9]*", name):
        return [name, *_spellings(block[1])]
    if method := re.fullmatch(r"([-+])\[([^ (]+)(?:\(.*\))? (.+)\]", name):
        sign, owner, selector = method.groups()
    elif method := re.fullmatch(r"_([ic])_([^_]+)_[^_]*_(.+)", name):  # The GNU runtimes write `_` for `:`.
        sign, owner, selector = "-" if method[1] == "i" else "+", method[2], method[3]
        if selector.endswith("_"):
            selector = re.sub(r"(?<=[^_])_", ":", selector)
    else:
        return [name, *_cpp_spellings(name)]
    return [name, f"{sign}[{owner} {selector}]", f"[{owner} {selector}]", selector, selector.partition(":")[0]]


def _cpp_spellings(name: str) -> list[str]:
    """`_ZN4Feed5mergeEv` is `Feed::merge`: each part has its length in front."""
    prefix = re.match(r"_Z(N?)[KL]?", name)
    parts: list[str] = []
    rest = name[prefix.end() :] if prefix else ""
    while prefix and (length := re.match(r"[0-9]{1,4}", rest)) and (prefix[1] or not parts):
        end = length.end() + int(length[0])
        parts.append(rest[length.end() : end])
        rest = rest[end:]
    return ["::".join(parts), parts[-1]] if parts else []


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
