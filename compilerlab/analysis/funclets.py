"""On Windows each exception handler is a funclet, a small function inside the function.

A call inside one must name it in a `funclet` bundle. To know which funclet a block is in, spread a
colour from the entry along the edges, and let each handler's first block start a colour of its own.
"""

from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction


def funclet_pads(function: Function) -> dict[Block, Instruction]:
    """For each block that is in a funclet, the pad that opens it."""
    pads: dict[Block, Instruction] = {}
    if "funclets" not in function.attrs:
        return pads
    pending: list[tuple[Block, Instruction | None]] = [(function.entry, None)]
    seen = set()
    while pending:
        block, colour = pending.pop()
        colour = block.pad or colour
        if (block, colour) in seen:
            continue
        seen.add((block, colour))
        if is_a(colour, op.CLEANUP_PAD, op.CATCH_PAD):
            pads.setdefault(block, colour)
        if is_a(leaving := block.terminator, op.CATCH_RET):
            colour = _parent(_parent(_parent(leaving)))  # Its pad, the pad's switch, and what holds that.
        pending += [(successor, colour) for successor in block.successors]
    return pads


def _parent(instruction: Instruction | None) -> Instruction | None:
    parent = instruction.operands[0] if instruction else None
    return parent if isinstance(parent, Instruction) else None
