"""Dead code elimination, by mark and sweep.

Whatever has an effect is live, and so is whatever a live instruction uses. The rest goes. Starting from
the effects, and not from the unused results, also catches values that only keep each other alive round a
loop. Having a result says nothing about having no effect: a call stays unless it promises that, and a
retain always does.
"""

from compilerlab.analysis.uses import is_phi
from compilerlab.ir.effects import is_removable
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction, is_debug
from compilerlab.ir.surgery import erase_together
from compilerlab.ir.values import Argument, Result, Value
from compilerlab.passes import dce_events as events
from compilerlab.passes.dce_wording import Wording
from compilerlab.tracing import Narrator, Report


def dce(function: Function, narrator: Narrator) -> None:
    report = narrator.reporter(Wording().tell)
    phis = [argument for block in function.blocks for argument in block.arguments if is_phi(argument)]
    code = [instruction for instruction in function.instructions() if not is_debug(instruction)]

    narrator.begin("Marking")
    live = _mark([instruction for instruction in code if not is_removable(instruction) or instruction.bundles], report)

    narrator.begin("Sweeping")
    values: list[Argument | Instruction] = [*phis, *code]
    for value in reversed(values):
        if value not in live:
            erase_together([value])
            report(events.Swept(value))


def _mark(roots: list[Instruction], report: Report) -> set[Value]:
    report(events.RootsMarked(roots))
    live = set[Value](roots)
    worklist = list[Value](roots)
    for user in worklist:  # The list grows as the loop goes.
        for value in _needs(user):
            if value not in live:
                live.add(value)
                worklist.append(value)
                report(events.Marked(value, user))
    return live


def _needs(value: Value) -> list[Value]:
    """A branch does not need what it passes. The argument that receives it does."""
    if is_phi(value):
        return [passed for _, passed in value.inputs()]
    if isinstance(value, Result):
        return [value.instruction]
    if isinstance(value, Instruction):
        return [*value.operands, *(held for bundle in value.bundles for held in bundle.values)]
    return []
