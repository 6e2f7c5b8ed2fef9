"""What the phases share while they work on one function, and the one edit that they all make."""

from collections.abc import Iterator

from compilerlab.analysis.orders import reverse_postorder
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import VOID
from compilerlab.passes.arc_plus.callees import Callees
from compilerlab.passes.arc_plus.wording import Wording
from compilerlab.tracing import Narrator


class Editor:
    def __init__(self, function: Function, narrator: Narrator, callees: Callees) -> None:
        self.function, self.callees = function, callees
        self.markers: dict[Instruction, bool] = {}  # See `pairs.py`. For each, whether it has kept a pair.
        self.report = narrator.reporter(Wording(self.markers).tell)
        self.deleted = 0
        self._blocks = reverse_postorder(function)

    def find(self, *opcodes: op.Opcode, last_first: bool = False) -> Iterator[Instruction]:
        """The instructions with these opcodes, less any that are deleted before their turn."""
        found = [i for block in self._blocks for i in block.instructions if i.opcode in opcodes]
        for instruction in reversed(found) if last_first else found:
            if instruction.placed and instruction.opcode in opcodes:
                yield instruction

    def delete(self, *calls: Instruction) -> None:
        """Delete runtime calls. Of an ordinary call, only the `retain_rv` that is attached to it goes."""
        for call in calls:
            self.deleted += 1
            if call.opcode is op.CALL:
                call.update(bundles=tuple(bundle for bundle in call.bundles if bundle.tag != op.RETAIN_RV.name))
                continue
            if call.type != VOID and call.operands:
                call.replace_uses(call.operands[-1])
            call.erase()
