"""The parts that steps and reasons are both made of."""

from collections.abc import Iterable

from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Argument, Value
from compilerlab.passes.arc import events
from compilerlab.passes.arc.attached import attached_bundle
from compilerlab.passes.arc.events import Direction
from compilerlab.passes.arc.explain.witnesses import is_certain
from compilerlab.passes.arc.kinds import touches_only_arguments
from compilerlab.passes.arc.paths import Paths
from compilerlab.passes.arc.roots import operand_root, root_of, underlying_pointer
from compilerlab.tracing import Event, Sentence

# The call that starts a walk's sequences, and the way that it goes.
CARRIED = {Direction.UP: "release", Direction.DOWN: "retain"}
GOING = {Direction.UP: "up", Direction.DOWN: "down"}


def is_present(value: Value) -> bool:
    if isinstance(value, Argument):
        return value in value.block.arguments
    return not isinstance(value, Instruction) or value.placed


def owner_of(stand_in: Instruction) -> Instruction | None:
    """The call whose attached handshake this stood in for, now that it has been taken out again."""
    if stand_in.placed or not is_a(stand_in, op.RETAIN_RV, op.CLAIM_RV, op.CALL):
        return None
    call = stand_in.operands[-1]
    return call if isinstance(call, Instruction) and call.placed and attached_bundle(call) else None


def cite(instruction: Instruction) -> Sentence:
    """Quote it if it is in the picture. One that has gone is only described."""
    if instruction.placed:
        return Sentence("{:at}", instruction)
    if call := owner_of(instruction):
        return Sentence("the handshake attached to {:at}", call)
    if "runtime" in instruction.opcode.traits and instruction.operands and is_present(operand_root(instruction)):
        return Sentence("a since deleted `{}` of {:v}", instruction.opcode.name, operand_root(instruction))
    return Sentence("a since deleted `{}`", instruction.opcode.name)


def cite_all(instructions: Iterable[Instruction]) -> list[Sentence]:
    return [cite(instruction) for instruction in instructions]


def threat_phrase(threat: events.Threatened) -> Sentence:
    root, at = threat.root, threat.at
    if at.opcode is op.KEEP_ALIVE:
        return Sentence("{} is a barrier that no retain of {:v} may cross", cite(at), root)
    if at.opcode is op.RELEASE:
        return Sentence("{} may free an object whose `dealloc` releases {:v}", cite(at), root)
    if touches_only_arguments(at) and not any(underlying_pointer(v) is underlying_pointer(root) for v in at.arguments):
        template = "{} may release what it is given, which LLVM cannot tell from {:v} (possible aliasing)"
        return Sentence(template, cite(at), root)
    return Sentence("{} may release {:v}", cite(at), root)


def use_phrase(use: events.Used) -> Sentence:
    root, at = use.root, use.at
    operand = use.operand if is_present(use.operand) else root_of(use.operand)
    if is_certain(use):
        return Sentence("{} writes into {:v}" if at.opcode is op.STORE else "{} uses {:v}", cite(at), root)
    other = Sentence("{:v}", operand)
    if not is_present(operand):
        other = Sentence("another pointer")
    elif is_a(operand, op.LOAD):
        other = Sentence("{:v} (loaded from {:v})", operand, operand.operands[0])
    if at.opcode is op.STORE:
        template = "{} writes into {}, and LLVM cannot tell that from {:v}: it is only possible aliasing"
        return Sentence(template, cite(at), other, root)
    template = (
        "{0} is not given {2:v}, but is given {1}, and LLVM cannot tell the two apart: it is only possible aliasing"
    )
    return Sentence(template, cite(at), other, root)


def hazard_phrase(hazard: Event) -> Sentence:
    match hazard:
        case events.NoRoomAfterPad(pad):
            return Sentence("no call can go after {}", cite(pad))
        case events.WouldSplitHandshake(call):
            return Sentence("one of them would come between {} and the handshake that it came with", cite(call))
        case events.WouldPassRelease(point):
            return Sentence("the retain would sink past the place chosen for the release, before {}", cite(point))
        case events.UnfollowedEdges(block, edges):
            return Sentence("{} is also entered by {}, which the walks do not follow", block, edges)
        case events.RiskRepeats(root, edge):
            return Sentence("{:v} has been put at risk and used, and along {} that happens again", root, edge)
        case events.WalksDisagree(root, edge, above, below, None):
            template = "the walks disagree on {}, where {:v} is “{}” from above and “{}” from below"
            return Sentence(template, edge, root, above, below)
        case events.WalksDisagree(root, edge, above, below, agreeing_edge):
            template = "seen from below, {:v} is “{}” along {} but “{}” along {}, as if one of them were a loop"
            return Sentence(template, root, above, agreeing_edge, below, edge)
    raise AssertionError(hazard)


def path_sum(paths: Paths, blocks: list[Block]) -> str:
    """As in "1 + 2 = 3"."""
    counts = [paths.through[block] for block in blocks]
    if 2 <= len(counts) <= 4:
        return f"{' + '.join(f'{count:,}' for count in counts)} = {sum(counts):,}"
    return f"{sum(counts):,}"
