"""Replaces calls with copies of their callees.

`inliner.py` chooses the calls, `obstacles.py` says which must not be inlined, and `copying.py` inlines one.
"""

from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.passes.inline.copying import InlineCloner as InlineCloner
from compilerlab.passes.inline.copying import inline_call as inline_call
from compilerlab.passes.inline.inliner import inline as inline
from compilerlab.passes.inline.inliner import over_module as over_module
from compilerlab.passes.inline.obstacles import first_obstacle
from compilerlab.passes.inline.wording import REASONS


def obstacle(call: Instruction, callee: Function) -> str:
    """Why inlining a call would be wrong, in words, or nothing."""
    found = first_obstacle(call, callee)
    return REASONS[found] if found else ""
