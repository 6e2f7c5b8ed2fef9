"""What the phases share while they work on one function, and the few edits that they all make."""

from collections.abc import Iterator
from functools import cached_property

from compilerlab.analysis.funclets import funclet_pads
from compilerlab.analysis.uses import is_unused, next_real
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Bundle, Instruction
from compilerlab.ir.opcodes import Opcode
from compilerlab.ir.types import VOID
from compilerlab.ir.values import Attribute, Value
from compilerlab.passes.arc import events
from compilerlab.passes.arc.provenance import Provenance
from compilerlab.passes.dead import erase_if_dead
from compilerlab.tracing import Narrator, Report, ignore


class Rewriter:
    def __init__(self, function: Function, narrator: Narrator) -> None:
        self.function = function
        self.narrator = narrator
        self.report = _reporter(function, narrator)
        self.provenance = Provenance(function)
        self.stand_ins: dict[Instruction, Instruction] = {}  # For each, the call that it follows.
        self.seen: set[Opcode] = set()  # What the first phase left, which decides the phases that run.

    def has_seen(self, *opcodes: Opcode) -> bool:
        return not self.seen.isdisjoint(opcodes)

    def instructions(self) -> Iterator[Instruction]:
        """Every instruction, while the caller edits. What it puts right after the current one is skipped."""
        for block in self.function.blocks:
            done: set[Instruction] = set()
            current = block.instructions.first
            while current:
                following = next_real(current)
                done.add(current)
                yield current
                if following and not following.placed:
                    following = next(i for i in block.instructions if i not in done)
                current = following

    def make(
        self, opcode: Opcode, operand: Value, before: Instruction, bundles: tuple[Bundle, ...] = (), **attrs: Attribute
    ) -> Instruction:
        """A runtime call for a place. Inside a funclet it names the funclet, which LLVM forgets in three places."""
        if before.block in self._pads:
            bundles += (Bundle("funclet", (self._pads[before.block],)),)
        return Instruction(opcode, (operand,), bundles=bundles, attrs=attrs, location=before.location)

    def insert(
        self, opcode: Opcode, operand: Value, before: Instruction, bundles: tuple[Bundle, ...] = (), **attrs: Attribute
    ) -> Instruction:
        return before.block.insert(self.make(opcode, operand, before, bundles, **attrs), before)

    def erase(self, call: Instruction) -> None:
        """Erase a call that returns its operand or nothing. If only the call needed the operand, that goes too."""
        operand = call.arguments[0]
        if call.type != VOID and not is_unused(call):
            self.bypass(call, operand)
        else:
            call.erase()
            self.erase_if_dead(operand, call)

    def erase_if_dead(self, operand: Value, call: Instruction) -> None:
        if dead := erase_if_dead(operand):
            self.report(events.OperandsDied(call, dead))

    def bypass(self, call: Instruction, result: Value) -> None:
        """Erase a call, and give its users `result`."""
        call.replace_uses(result)
        call.erase()

    def count(self, statistic: str, amount: int = 1) -> None:
        self.narrator.statistics[statistic] += amount

    @cached_property
    def _pads(self) -> dict[Block, Instruction]:
        return funclet_pads(self.function)


def _reporter(function: Function, narrator: Narrator) -> Report:
    if not narrator.listening:
        return ignore
    from compilerlab.passes.arc.explain import Explainer  # A run that nobody watches need not load it.

    return Explainer(function, narrator).report
