"""What a call may do to counts, judging by the callee's body where there is one.

Each function is summarized once, after those that it calls, so a module costs time in proportion to its size.
"""

from collections.abc import Iterable
from typing import NamedTuple

from compilerlab.analysis.orders import postorder
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import writes
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.opcodes import Kind
from compilerlab.passes.arc.kinds import AUTORELEASES, kind_of
from compilerlab.passes.arc.weak import WEAK_CALLS
from compilerlab.passes.arc_plus.calls import conventions, defined_callee, has_attached
from compilerlab.passes.arc_plus.debts import Debts

_TOUCHING_POOLS = (*AUTORELEASES, op.RETAIN_AUTORELEASE, op.RETAIN_AUTORELEASE_RV, op.LOAD_WEAK, op.POOL_PUSH)


class Summary(NamedTuple):
    is_quiet: bool  # It releases nothing, and leaves the pools alone.
    is_balanced: bool  # It gives up every reference that it takes, so it has none to hand to its caller.


_WORST = Summary(is_quiet=False, is_balanced=False)


def callees_of(function: Function) -> Iterable[Function]:
    return filter(None, map(defined_callee, function.instructions()))


class Callees:
    def __init__(self) -> None:
        self._summaries: dict[Function, Summary] = {}

    def may_release(self, instruction: Instruction) -> bool:
        """Whether it could take a reference from some object. A release of one object may free any other."""
        if has_attached(instruction, op.CLAIM_RV):
            return True
        if instruction.opcode in WEAK_CALLS or instruction.opcode is op.POOL_PUSH:
            return False  # LLVM counts these as opaque, but none of them can run a deinit.
        if kind_of(instruction) is not Kind.OPAQUE or not writes(instruction):
            return False
        callee = defined_callee(instruction)
        return callee is None or not self._summary(callee).is_quiet

    def may_touch_pools(self, instruction: Instruction) -> bool:
        """Whether it could fill, push or pop a pool. Whatever may run unseen code can."""
        return instruction.opcode in _TOUCHING_POOLS or self.may_release(instruction)

    def may_hand_over(self, call: Instruction) -> bool:
        """Whether the callee's body could leave its caller with references that no convention accounts for."""
        callee = defined_callee(call)
        return callee is not None and not conventions(call) and not self._summary(callee).is_balanced

    def _summary(self, function: Function) -> Summary:
        if function not in self._summaries:
            order = postorder([function], lambda f: [g for g in callees_of(f) if g not in self._summaries])
            # Only a recursive call meets a function that has not had its turn, and it assumes the worst.
            self._summaries.update(dict.fromkeys(order, _WORST))
            for callee in order:
                if "replaceable" not in callee.attrs:
                    self._summaries[callee] = self._summarize(callee)
        return self._summaries[function]

    def _summarize(self, function: Function) -> Summary:
        # A function that calls itself does nothing by that call that it does not do anyway.
        self._summaries[function] = Summary(is_quiet=True, is_balanced=True)
        is_quiet = not any(map(self.may_touch_pools, function.instructions()))
        return Summary(is_quiet, Debts(function, self.may_hand_over).is_balanced)
