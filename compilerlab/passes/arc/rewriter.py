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
from compilerlab.passes.arc.kinds import Effects
from compilerlab.passes.arc.provenance import Provenance
from compilerlab.passes.arc.roots import operand_root
from compilerlab.passes.dead import erase_if_dead
from compilerlab.tracing import Narrator, Sentence


class Rewriter:
    def __init__(self, function: Function, narrator: Narrator) -> None:
        self.function = function
        self.narrator = narrator
        self.provenance = Provenance(function)
        self.effects = Effects()
        self.stand_ins: dict[Instruction, Instruction] = {}  # For each, the call that it follows.
        self.seen: set[Opcode] = set()  # What the first phase left, which decides the phases that run.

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

    def insert(
        self,
        opcode: Opcode,
        operand: Value,
        before: Instruction,
        bundles: tuple[Bundle, ...] = (),
        **attrs: Attribute,
    ) -> Instruction:
        """Add a runtime call. Inside a funclet it names the funclet, which LLVM forgets in three places."""
        if before.block in self._pads:
            bundles += (Bundle("funclet", (self._pads[before.block],)),)
        call = Instruction(opcode, (operand,), bundles=bundles, attrs=attrs, location=before.location)
        return before.block.insert(call, before)

    def erase(self, call: Instruction) -> None:
        """Erase a call that returns its operand or nothing. If only the call needed the operand, that goes too."""
        operand = call.arguments[0]
        if call.type != VOID and not is_unused(call):
            self.bypass(call, operand)
            return
        call.erase()
        for value in erase_if_dead(operand):
            if isinstance(value, Instruction):
                self.narrator.decide(value, "removed", Sentence("Only {} needed it, and that has gone.", call))

    def bypass(self, call: Instruction, result: Value) -> None:
        """Erase a call, and give its users `result`."""
        call.replace_uses(result)
        call.erase()

    def tell(self, fate: str, sentence: Sentence, *calls: Instruction) -> None:
        """Report a step that is also the verdict on some calls."""
        if self.narrator.listening:
            about = operand_root(calls[0]) if calls[0].operands and "runtime" in calls[0].opcode.traits else None
            self.narrator.say(sentence, calls[0], about)
            for call in calls:
                self.narrator.decide(call, fate, sentence)

    def count(self, statistic: str, amount: int = 1) -> None:
        self.narrator.statistics[statistic] += amount

    @cached_property
    def _pads(self) -> dict[Block, Instruction]:
        return funclet_pads(self.function)
