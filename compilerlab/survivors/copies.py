"""The survivors of Swift: the copies that our `copy-propagation` keeps. Swift's own optimizer is not asked."""

from compilerlab.analysis.uses import is_a
from compilerlab.errors import Error, counted
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.instructions import Instruction
from compilerlab.passes.copy_propagation import copy_propagation
from compilerlab.survivors.copy_reasons import CopyReasons
from compilerlab.survivors.decisions import decision_on, traced
from compilerlab.survivors.flow import looping_blocks
from compilerlab.survivors.function_names import functions_named
from compilerlab.survivors.report import Report, Survivor
from compilerlab.survivors.swift_lines import SwiftLines

_OURS = "this is our analysis and not Swift's optimizer, which also inlines and specializes, and may keep other copies."
_RAW_SIL = "Give the .swift file, or the raw SIL that `swiftc -emit-silgen -g -Xllvm -sil-print-debuginfo` prints"


def report_on_copies(module: Module, name: str, wanted: str | None) -> Report:
    """It changes the module."""
    names = [function.name for function in module]
    chosen = [module[each] for each in (functions_named(names, wanted) if wanted else names)]
    functions = [function for function in chosen if "ossa" in function.attrs]
    if chosen and not functions:
        what = f"`{wanted}`" if wanted else name
        raise Error(f"{what} is not in ownership form, `[ossa]`, which `copy-propagation` needs. {_RAW_SIL}")
    lines = SwiftLines(module)
    survivors = [survivor for function in functions for survivor in _survivors(function, lines)]

    notes = [_OURS]
    if reads := sum(_copies_memory(i) for function in functions for i in function.instructions()):
        notes.append(f"the pass does not look at reads of memory, and {reads:,} of those copy too.")
    if len(functions) < len(chosen):
        notes.append(f"left out, for want of ownership form: {counted(len(chosen) - len(functions), 'function')}.")
    if survivors and not lines.sources:
        notes.append(f"it has no debug information, so the lines are the SIL's. {_RAW_SIL}.")
    notes += [f"{file} cannot be found, or has changed, so its lines are not shown." for file in lines.missing]
    origin = "They are the `copy_value` instructions that our `copy-propagation` leaves."
    return Report(survivors, name, origin, notes, of_copies=True)


def _survivors(function: Function, lines: SwiftLines) -> list[Survivor]:
    if not _copies(function):
        return []
    trace = traced(function, copy_propagation, function.name, "copy-propagation")
    reasons, looping = CopyReasons(lines), looping_blocks(function)
    return [
        Survivor(
            function.name,
            copy.opcode.name,
            lines.place(copy),
            reasons.reason(copy, trace.verdicts.get(copy, [])),
            reasons.value(copy),
            function.name,
            copy.block in looping,
            copy,
            decision=decision_on(copy, trace),
        )
        for copy in _copies(function)
    ]


def _copies(function: Function) -> list[Instruction]:
    return [instruction for instruction in function.instructions() if instruction.opcode is op.COPY_VALUE]


def _copies_memory(instruction: Instruction) -> bool:
    if is_a(instruction, op.LOAD):
        return "copy" in instruction.attrs
    return instruction.opcode is op.COPY_ADDR and "take" not in instruction.attrs
