"""Tidies a CFG with five small rules, until none applies.

Each can make work for another: a decided branch cuts off a block, which leaves a join with one way in,
whose argument is then a constant that decides the next branch. So each sweep goes in the direction in which
its work spreads, and a few rounds are enough for a function of any size. No rule moves an instruction past
another.
"""

from collections import defaultdict

from compilerlab.analysis.orders import reverse_postorder, unreachable_blocks
from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.arithmetic import checked
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.surgery import as_type, erase_blocks, jump_like, merge_into_predecessor
from compilerlab.ir.types import Integer
from compilerlab.ir.values import Literal, Value
from compilerlab.passes import simplify_cfg_events as events
from compilerlab.passes.simplify_cfg_wording import tell
from compilerlab.tracing import Narrator, Report


def simplify_cfg(function: Function, narrator: Narrator) -> None:
    report = narrator.reporter(tell)
    if "labels_taken" in function.attrs:
        report(events.LabelsTaken(function))
        return
    changed = True
    while changed:
        changed = _erase(unreachable_blocks(function), report)
        for block in reverse_postorder(function):
            changed |= _drop_arguments(block, report)
            changed |= _merge(block, report)
        for block in reverse_postorder(function):
            if block is not function.entry and not block.branches:
                changed |= _erase([block], report)
            else:
                changed |= _drop_arguments(block, report)
                changed |= _decide_constant_branch(block, report)
        # Once an empty block's own jump has been straightened, the blocks above can skip the whole chain.
        order = reverse_postorder(function)
        position = {block: number for number, block in enumerate(order)}
        for block in reversed(order):
            changed |= _bypass_empty_successors(block, position, report)
            changed |= _decide_uniform_branch(block, report)


def _erase(unreachable: list[Block], report: Report) -> bool:
    if unreachable:
        instructions = [instruction for block in unreachable for instruction in block.instructions]
        erase_blocks(unreachable)
        report(events.UnreachableErased(unreachable, instructions))
    return bool(unreachable)


def _drop_arguments(block: Block, report: Report) -> bool:
    """An argument that is given the same value on every edge is just that value."""
    if block is block.function.entry:
        return False
    count = len(block.arguments)
    for argument in block.arguments:
        inputs = {value for _, value in argument.inputs()} - {argument}
        if len(inputs) == 1:
            (only,) = inputs
            argument.replace_uses(as_type(only, argument.type, block.start))
            block.remove_argument(argument)
            report(events.ArgumentDropped(argument, only))
    return len(block.arguments) < count


def _merge(block: Block, report: Report) -> bool:
    """A block whose one way in is a plain jump continues the block that jumps."""
    if len(block.branches) != 1:
        return False
    (jump,) = block.branches
    if jump.opcode is not op.BR or jump.block is block or block.pad:
        return False
    merge_into_predecessor(block)
    report(events.Merged(jump, block))
    return True


def _decide_constant_branch(block: Block, report: Report) -> bool:
    branch = block.terminator
    if not is_a(branch, op.COND_BR, op.SWITCH):
        return False
    subject = _constant(branch.operands[0])
    if subject is None:
        return False
    if branch.opcode is op.COND_BR:
        taken = 0 if subject else 1
    else:
        cases = [_constant(case) for case in branch.operands[1:]]
        taken = cases.index(subject) + 1 if subject in cases else 0  # The first edge is the default.
    report(events.ConstantBranch(branch, _replace_by_jump(branch, branch.successors[taken])))
    return True


def _constant(value: Value) -> int | None:
    if isinstance(value, Literal) and isinstance(value.value, int):
        return value.value
    if is_a(value, op.CMP) and isinstance(type := value.operands[0].type, Integer):
        a, b = (operand.value if isinstance(operand, Literal) else None for operand in value.operands)
        if isinstance(a, int) and isinstance(b, int):
            return checked(f"cmp.{value.variant}", a, b, type.bits)
    return None


def _decide_uniform_branch(block: Block, report: Report) -> bool:
    branch = block.terminator
    if not is_a(branch, op.COND_BR, op.SWITCH) or len(set(branch.successors)) > 1:
        return False
    report(events.UniformBranch(branch, _replace_by_jump(branch, branch.successors[0])))
    return True


def _replace_by_jump(branch: Instruction, edge: Edge) -> Instruction:
    branch.erase()
    return jump_like(branch, branch.block, edge)


def _bypass_empty_successors(block: Block, position: dict[Block, int], report: Report) -> bool:
    """Send the edges that lead to a mere jump straight to where it goes. All of a `switch` is one edit."""
    branch = block.terminator
    if branch is None:
        return False
    edges, bypassed = list(branch.successors), []
    passed_to: dict[Block, set[tuple[Value, ...]]] = defaultdict(set)
    for target, values in edges:
        passed_to[target].add(values)
    # Where only one of two edges can go straight, the later block is the one to be skipped.
    for index in sorted(range(len(edges)), key=lambda index: -position[edges[index].block]):
        old = edges[index]
        direct = _edge_beyond(old)
        if direct is None:
            continue
        if branch.opcode in (op.CATCH_RET, op.INDIRECT_BR, op.ASM_BR):
            report(events.FixedTarget(branch, old.block))
        elif any(values != direct.arguments for values in passed_to[direct.block]):
            report(events.ValuesConflict(branch, old.block))
        else:
            edges[index] = direct
            passed_to[direct.block].add(direct.arguments)
            bypassed.append((old.block, direct.block))
    if bypassed:
        branch.update(successors=tuple(edges))
        report(events.Bypassed(branch, bypassed))
    return bool(bypassed)


def _edge_beyond(edge: Edge) -> Edge | None:
    """If the edge leads to a block that does nothing but jump on, the edge that goes there directly."""
    empty = edge.block
    jump = empty.instructions.first
    if not is_a(jump, op.BR) or jump.successors[0].block is empty:
        return None
    if any(user is not jump for argument in empty.arguments for user in argument.users):
        return None
    given: dict[Value, Value] = dict(zip(empty.arguments, edge.arguments, strict=True))
    target, passed = jump.successors[0]
    return Edge(target, tuple(given.get(value, value) for value in passed))
