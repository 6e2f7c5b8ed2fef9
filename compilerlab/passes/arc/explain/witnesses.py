"""Chooses the instructions to blame for a pair that is needed.

Each walk stops noticing at the first threat and the first use that it meets. Those may be poor witnesses: the
use may be only a possible alias, and the threat may be another pair's release, which the pass then deletes.
"""

from collections.abc import Iterator, Set

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.passes.arc.events import Threatened, Used, Witness
from compilerlab.passes.arc.kinds import RETAINS, Effects
from compilerlab.passes.arc.pairing import Group
from compilerlab.passes.arc.roots import operand_root, underlying_pointer


def is_certain(use: Used) -> bool:
    """Whether the instruction really is given the object, and not just something that may be it."""
    given = use.at.operands[1:] if use.at.opcode is op.STORE else use.at.arguments
    return any(underlying_pointer(value) is underlying_pointer(use.root) for value in given)


def _strength(witness: Witness) -> tuple[bool, ...]:
    """Best is a threat and then a certain use. A release is the least telling of threats."""
    threat, use, _ = witness
    is_telling = threat is not None and threat.at.opcode is not op.RELEASE
    return threat is not None, use is not None, use is not None and is_certain(use), is_telling


def recorded_witness(group: Group) -> Witness | None:
    """The best of those that made the walks keep a place for a call."""
    found = [Witness(sequence.threat, sequence.use) for sequence in group.matches.values() if sequence.points]
    return max(found, key=_strength, default=None)


def final_witness(
    recorded: Witness, group: Group, calls: list[Instruction], disturbed: Set[Instruction], effects: Effects
) -> Witness:
    """The best in the function as the pass left it, where the group consists of `calls`.

    `disturbed` are the instructions that the pass has moved or deleted.
    """
    threat, use, _ = recorded
    if threat is None:
        return recorded
    is_intact = threat.at not in disturbed and (use is None or use.at not in disturbed)
    if is_intact and (use is None or is_certain(use)):
        return recorded
    candidates = [recorded] if is_intact else []
    for found in _search(group, calls, effects):
        if use is None:
            return found
        if found.use:
            if is_certain(found.use):
                return found
            candidates.append(found)
    return candidates[0] if candidates else recorded._replace(is_outdated=True)


def _search(group: Group, calls: list[Instruction], effects: Effects) -> Iterator[Witness]:
    """On the paths from the retains to the releases: each first threat, and then that with each later use."""
    root, ends = group.root, {call for call in calls if call.opcode is op.RELEASE}
    pending: list[tuple[Block, Instruction | None, Threatened | None]] = [
        (call.block, call.next, None) for call in calls if call not in ends
    ]
    entered: set[tuple[Block, bool]] = set()
    while pending:
        block, instruction, threat = pending.pop()
        while instruction and instruction not in ends:
            if not _is_own_call(instruction, root):
                if threat is None:
                    if instruction.opcode is op.KEEP_ALIVE or effects.may_release(instruction, root):
                        threat = Threatened(root, instruction)
                        yield Witness(threat, None)
                elif effects.of[instruction].may_use and (operand := effects.used_operand(instruction, root)):
                    yield Witness(threat, Used(root, instruction, operand))
            instruction = instruction.next
        if instruction is None:
            for below in group.paths.below[block]:
                if (below, threat is None) not in entered:
                    entered.add((below, threat is None))
                    pending.append((below, below.instructions.first, threat))


def _is_own_call(instruction: Instruction, root: Value) -> bool:
    return instruction.opcode in (*RETAINS, op.RELEASE) and operand_root(instruction) is root
