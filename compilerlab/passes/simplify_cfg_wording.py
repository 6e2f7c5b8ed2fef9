"""The words for what `simplify-cfg` decides."""

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.passes import simplify_cfg_events as events
from compilerlab.tracing import Event, Narrator, Sentence


def tell(event: Event, narrator: Narrator) -> None:
    def keep(empty: Block, reason: str) -> None:
        narrator.say(Sentence("{} only jumps on, but it stays: {}.", empty, reason), empty)
        narrator.decide(empty.start, "kept", Sentence("{} only jumps on, but {}.", empty, reason))

    match event:
        case events.LabelsTaken(function):
            narrator.say(Sentence("Some block of {:v} has its address taken, so none is moved or removed.", function))
        case events.UnreachableErased(blocks, instructions):
            narrator.say(sentence := Sentence("No path from the entry reaches {}.", blocks))
            for instruction in instructions:
                narrator.decide(instruction, "removed", sentence)
        case events.ArgumentDropped(argument, value):
            template = "{:v} is always {:v}, so {} can do without it."
            narrator.say(Sentence(template, argument, value, argument.block), argument.block)
        case events.Merged(jump, block):
            template = "{} has one way out and {} one way in, so they become one block."
            narrator.tell("removed", Sentence(template, jump.block, block), jump)
        case events.ConstantBranch(branch, jump):
            template = "{:v} is a constant, so control always goes to {}."
            narrator.tell("changed", Sentence(template, branch.operands[0], jump.successors[0].block), jump, branch)
        case events.UniformBranch(branch, jump):
            sentence = Sentence("Every edge leads to {} with the same values.", jump.successors[0].block)
            narrator.tell("changed", sentence, jump, branch)
        case events.Bypassed(branch, jumps):
            empty, targets = (list(dict.fromkeys(blocks)) for blocks in zip(*jumps, strict=True))
            template = "{} only {} on, so {} goes straight to {}."
            sentence = Sentence(template, empty, "jumps" if len(empty) == 1 else "jump", branch.block, targets)
            narrator.tell("changed", sentence, branch)
        case events.FixedTarget(branch, empty) if branch.opcode is op.CATCH_RET:
            keep(
                empty, "it is where a funclet returns to its parent, and the values that it passes must be chosen there"
            )
        case events.FixedTarget(_, empty):
            keep(empty, "it is reached through its address")
        case events.ValuesConflict(_, empty):
            keep(empty, "two edges between the same blocks would pass different values, which LLVM IR cannot say")
