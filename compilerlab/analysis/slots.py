"""Where stack slots are live: a slot is live at a place if some path from there reads it before it is written.

This is the textbook's backward dataflow analysis on bit vectors. A set of slots is an integer with one bit for
each, so one operation deals with every slot at once.
"""

from collections import deque
from collections.abc import Sequence

from compilerlab.analysis.orders import predecessor_lists, reverse_postorder
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value


def accessed_slot(instruction: Instruction) -> Value:
    """What a load reads, or a store writes. Making a slot counts as storing `undef` in it."""
    return instruction.operands[-1] if instruction.opcode in (op.LOAD, op.STORE) else instruction


class SlotLiveness:
    """For slots that are only loaded and stored."""

    def __init__(self, function: Function, slots: Sequence[Instruction]) -> None:
        self._numbers: dict[Value, int] = {slot: number for number, slot in enumerate(slots)}
        self.storing_blocks: dict[Value, dict[Block, None]] = {slot: {} for slot in slots}  # As ordered sets.
        self._live_in: dict[Block, int] = {}
        self._written: dict[Block, int] = {}
        for block in function.blocks:
            self._summarize(block)
        self._solve(function)

    def is_live_in(self, slot: Instruction, block: Block) -> bool:
        return bool(self._live_in[block] >> self._numbers[slot] & 1)

    def _summarize(self, block: Block) -> None:
        """To begin with, a slot is live into a block that itself reads it before writing it."""
        read_first = written = 0
        for access in block.instructions:
            slot = accessed_slot(access)
            if slot not in self._numbers:
                continue
            if access.opcode is not op.LOAD:
                written |= 1 << self._numbers[slot]
                self.storing_blocks[slot][block] = None
            elif block not in self.storing_blocks[slot]:
                read_first |= 1 << self._numbers[slot]
        self._live_in[block], self._written[block] = read_first, written

    def _solve(self, function: Function) -> None:
        """What is live into a block is live into its predecessors too, unless they write it."""
        predecessors = predecessor_lists(function.blocks)
        worklist = deque(reversed(reverse_postorder(function)))
        waiting = set(worklist)
        while worklist:
            block = worklist.popleft()
            waiting.remove(block)
            for source in predecessors[block]:
                live = self._live_in[source] | (self._live_in[block] & ~self._written[source])
                if live != self._live_in[source]:
                    self._live_in[source] = live
                    if source not in waiting:
                        waiting.add(source)
                        worklist.append(source)
