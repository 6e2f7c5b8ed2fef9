"""Dead code elimination, by mark and sweep.

Whatever has an effect is live, and so is whatever a live instruction uses. The rest goes. Starting from
the effects, and not from the unused results, also catches values that only keep each other alive round a
loop. Having a result says nothing about having no effect: a call stays unless it promises that, and a
retain always does.
"""

from compilerlab.analysis.orders import postorder
from compilerlab.analysis.uses import is_phi
from compilerlab.ir.effects import is_removable
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction, is_debug
from compilerlab.ir.surgery import erase_together
from compilerlab.ir.values import Argument, Value
from compilerlab.tracing import Mark, Narrator, Sentence, TableBuilder


def dce(function: Function, narrator: Narrator) -> None:
    narrator.begin("Marking")
    code = [instruction for instruction in function.instructions() if not is_debug(instruction)]
    roots = [instruction for instruction in code if not is_removable(instruction) or instruction.bundles]
    live = set(postorder(list[Value](roots), _needs))
    if narrator.listening:
        _narrate_marking(roots, live, narrator)
    narrator.begin("Sweeping")
    arguments = [argument for block in function.blocks for argument in block.arguments if is_phi(argument)]
    values: list[Argument | Instruction] = [*arguments, *code]
    for value in reversed([value for value in values if value not in live]):
        sentence = Sentence("Nothing that has an effect needs {}.", value)
        if narrator.listening:
            str(sentence)  # Put it into words while the operands are still there.
        erase_together([value])
        if isinstance(value, Instruction):
            narrator.tell("removed", sentence, value)
        else:
            narrator.say(sentence, value.block)


def _needs(value: Value) -> list[Value]:
    """A branch does not need what it passes. The argument that receives it does."""
    if is_phi(value):
        return [passed for _, passed in value.inputs()]
    return (
        [*value.operands, *(held for b in value.bundles for held in b.values)] if isinstance(value, Instruction) else []
    )


def _narrate_marking(roots: list[Instruction], live: set[Value], narrator: Narrator) -> None:
    rows, told = TableBuilder("live", "because"), set[Value](roots)
    for root in roots:
        rows.set(repr(root), "it has an effect", marks=(Mark("tracked", root),))
    narrator.say(Sentence("Terminators, and instructions that have an effect, are live."), table=rows.snapshot())
    for root in roots:
        narrator.decide(root, "kept", Sentence("It has an effect, or decides what runs next."))
    queue: list[Value] = list(roots)
    for user in queue:
        for value in _needs(user):
            if value in live and value not in told:
                told.add(value)
                queue.append(value)
                if isinstance(value, Instruction):
                    reason = Sentence("{} is live, and needs {:v}.", user, value)
                    rows.set(repr(value), "it is needed", marks=(Mark("tracked", value),))
                    narrator.say(reason, value, table=rows.snapshot())
                    narrator.decide(value, "kept", reason)
