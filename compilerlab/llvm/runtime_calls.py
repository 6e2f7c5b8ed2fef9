"""Finds the counting calls in the text of a function as LLVM prints it. That is far quicker than reading it."""

import re
from typing import NamedTuple

from compilerlab.ir import opcodes as op
from compilerlab.ir.names import read_name
from compilerlab.llvm.dumps import NAME, lines_of
from compilerlab.llvm.intrinsics import RUNTIME
from compilerlab.llvm.spellings import ATTACHED_CALL

_LABEL = re.compile(rf"({NAME}):")
_CALL = re.compile(rf"  (?:%({NAME}) = )?(?:\w*tail )?(?:call|invoke) ")
_INTRINSIC = re.compile(rf"@(llvm\.[\w.]+)\((?:[^%@,]*%({NAME}))?")
_ATTACHED = re.compile(rf'"{re.escape(ATTACHED_CALL)}"\([^@]*@([\w.]+)')
_PLACE = re.compile(r"!dbg (![0-9]+)")


class RuntimeCall(NamedTuple):
    opcode: str
    operand: str  # Its name, unless it has only a number, since those change from pass to pass.
    block: str
    position: tuple[int, int]  # How many blocks come before it, and how many ordinary calls in its own block.
    place: str  # The node of its `!dbg`, if it has one.


def runtime_calls(function: str) -> list[RuntimeCall]:
    found = []
    block, blocks, calls = "", 0, 0
    for number, line in enumerate(lines_of(function)[1:]):
        if label := _LABEL.match(line):
            block, calls = read_name(label[1]), 0
            if number > 0:
                blocks += 1
        elif call := _CALL.match(line):
            if intrinsic := _INTRINSIC.search(line):
                name, operand = intrinsic[1], intrinsic[2]
            else:
                calls += 1
                attached = _ATTACHED.search(line)
                name, operand = attached[1] if attached else "", call[1]
            if name in RUNTIME and op.is_counting(RUNTIME[name]):
                place = _PLACE.search(line)
                stable = read_name(operand) if operand and not operand.isdigit() else ""
                found.append(RuntimeCall(RUNTIME[name].name, stable, block, (blocks, calls), place[1] if place else ""))
    return found
