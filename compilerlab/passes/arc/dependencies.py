"""Looks upwards from an instruction for the nearest one that it cannot be moved across."""

from collections.abc import Callable

from compilerlab.analysis.uses import is_phi
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.opcodes import Kind
from compilerlab.ir.values import Value
from compilerlab.passes.arc.kinds import can_alter, kind_of, used_operand
from compilerlab.passes.arc.provenance import Provenance

Barrier = Callable[[Instruction, Value, Provenance], bool]


def bounds_pool(instruction: Instruction, root: Value, provenance: Provenance) -> bool:
    return instruction.opcode in (op.POOL_PUSH, op.POOL_POP)


def needs_alive(instruction: Instruction, root: Value, provenance: Provenance) -> bool:
    if bounds_pool(instruction, root, provenance) or kind_of(instruction) is Kind.NONE:
        return False
    return used_operand(instruction, root, provenance) is not None


def changes_count(instruction: Instruction, root: Value, provenance: Provenance) -> bool:
    if bounds_pool(instruction, root, provenance):
        return instruction.opcode is op.POOL_POP
    return can_alter(instruction, root, provenance)


def single_dependency(start: Instruction, root: Value, barrier: Barrier, provenance: Provenance) -> Value | None:
    """The one barrier, or the root's definition, that every path up from `start` meets first.

    There is none if paths meet different ones, or if control can leave the blocks between without
    coming to `start`: then the two do not always run together.
    """
    found: set[Value] = set()
    visited = set()
    pending = [(start.block, start.prev)]
    while pending:
        block, instruction = pending.pop()
        while instruction and instruction is not root and not barrier(instruction, root, provenance):
            instruction = instruction.prev
        if instruction or (is_phi(root) and root.block is block):
            found.add(instruction or root)
        elif not block.branches:
            return None
        else:
            for source in block.predecessors:
                if source not in visited:
                    visited.add(source)
                    pending.append((source, source.instructions.last))
    inside = visited | {start.block}
    if any(target not in inside for block in visited - {start.block} for target in block.successors):
        return None
    return found.pop() if len(found) == 1 else None
