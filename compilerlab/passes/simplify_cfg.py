"""Tidies a CFG with five small rules, until none applies.

Each can make work for another: a decided branch cuts off a block, which leaves a join with one way in,
whose argument is then a constant that decides the next branch. No rule moves an instruction past another.
"""

from compilerlab.analysis.orders import reverse_postorder, unreachable_blocks
from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.arithmetic import compare
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.surgery import as_type, erase_blocks, jump_like, merge_into_predecessor, retarget
from compilerlab.ir.types import Integer
from compilerlab.ir.values import Literal, Value
from compilerlab.tracing import Narrator, Sentence


def simplify_cfg(function: Function, narrator: Narrator) -> None:
    if "labels_taken" in function.attrs:
        narrator.say(Sentence("Some block of {:v} has its address taken, so none is moved or removed.", function))
        return
    changed = True
    while changed:
        changed = _remove_unreachable(function, narrator)
        order = reverse_postorder(function)
        # Merging makes work for the blocks below, and bypassing for those above, so they go opposite ways.
        for block in order:
            changed |= _drop_arguments(block, narrator) | _merge(block, narrator)
        for block in reversed(order):
            changed |= block.placed and _decide_branch(block, narrator) | _bypass(block, narrator)


def _remove_unreachable(function: Function, narrator: Narrator) -> bool:
    if blocks := unreachable_blocks(function):
        gone = [instruction for block in blocks for instruction in block.instructions]
        erase_blocks(blocks)
        narrator.say(sentence := Sentence("No path from the entry reaches {}.", blocks))
        for instruction in gone:
            narrator.decide(instruction, "removed", sentence)
    return bool(blocks)


def _constant(value: Value) -> int | None:
    if is_a(value, op.CMP) and isinstance(type := value.operands[0].type, Integer):
        a, b = (operand.value if isinstance(operand, Literal) else None for operand in value.operands)
        return compare(value.variant, a, b, type.bits) if isinstance(a, int) and isinstance(b, int) else None
    return value.value if isinstance(value, Literal) and isinstance(value.value, int) else None


def _decide_branch(block: Block, narrator: Narrator) -> bool:
    branch = block.terminator
    if not branch or branch.opcode not in (op.COND_BR, op.SWITCH):
        return False
    subject, *cases = map(_constant, branch.operands)
    if subject is not None:
        index = int(not subject) if branch.opcode is op.COND_BR else cases.index(subject) + 1 if subject in cases else 0
        sentence = Sentence(
            "{:v} is a constant, so control always goes to {}.", branch.operands[0], block.successors[index]
        )
    elif len(set(branch.successors)) == 1:
        index, sentence = 0, Sentence("Every edge leads to {} with the same values.", block.successors[0])
    else:
        return False
    branch.erase()
    narrator.tell("changed", sentence, jump_like(branch, block, branch.successors[index]), branch)
    return True


def _drop_arguments(block: Block, narrator: Narrator) -> bool:
    count = len(block.arguments)
    for argument in block.arguments if block is not block.function.entry else ():
        inputs = {value for _, value in argument.inputs()} - {argument}
        if len(inputs) == 1:
            argument.replace_uses(as_type(only := inputs.pop(), argument.type, block.start))
            block.remove_argument(argument)
            narrator.say(Sentence("{:v} is always {:v}, so {} can do without it.", argument, only, block), block)
    return len(block.arguments) < count


def _merge(block: Block, narrator: Narrator) -> bool:
    branches = list(block.branches)
    if len(branches) != 1 or branches[0].opcode is not op.BR or branches[0].block is block or block.pad:
        return False
    merge_into_predecessor(block)
    template = "{0} has one way out and {1} one way in, so they become one block."
    narrator.tell("removed", Sentence(template, branches[0].block, block), branches[0])
    return True


def _bypass(block: Block, narrator: Narrator) -> bool:
    jump = block.instructions.first
    if not jump or jump.opcode is not op.BR or block is block.function.entry or block in block.successors:
        return False
    if any(user is not jump for argument in block.arguments for user in argument.users):
        return False
    (target, passed), changed = jump.successors[0], False
    for branch in list(block.branches):
        for index, (to, given) in enumerate(branch.successors):
            if to is not block:
                continue
            meaning: dict[Value, Value] = dict(zip(block.arguments, given, strict=True))
            edge = Edge(target, tuple(meaning.get(value, value) for value in passed))
            if reason := _need_for(branch, edge):
                narrator.decide(jump, "kept", Sentence("{} only jumps on, but {}.", block, reason))
                narrator.say(Sentence("{} only jumps on, but it stays: {}.", block, reason), block)
                continue
            retarget(branch, index, edge)
            narrator.tell(
                "changed", Sentence("{} only jumps on, so {} goes straight to {}.", block, branch.block, target), branch
            )
            changed = True
    return changed


def _need_for(branch: Instruction, direct: Edge) -> str:
    """Why a branch must keep an empty block between itself and its target, if it must."""
    if branch.opcode is op.CATCH_RET:
        return "it is where a funclet returns to its parent, and the values that it passes must be chosen there"
    if branch.opcode in (op.INDIRECT_BR, op.ASM_BR):
        return "it is reached through its address"
    if any(edge.block is direct.block and edge != direct for edge in branch.successors):
        return "two edges between the same blocks would pass different values, which LLVM IR cannot say"
    return ""
