"""The words for `sccp`, and its lattice as a table."""

from compilerlab.analysis.uses import is_parameter
from compilerlab.ir import opcodes as op
from compilerlab.ir.arithmetic import evaluate, operation_of
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Argument, Literal, Value
from compilerlab.passes import sccp_events as events
from compilerlab.passes.sccp_events import Level
from compilerlab.tracing import Event, Mark, Narrator, Sentence, TableBuilder


class Wording:
    def __init__(self) -> None:
        self._table = TableBuilder("value or block", "known so far")
        self._falls: dict[Value, Event] = {}  # For each value that varies, the event that showed it.

    def tell(self, event: Event, narrator: Narrator) -> None:
        match event:
            case events.Reached(block, branch):
                self._table.set(block, "reached", marks=(Mark("tracked", block, "reached"),))
                sentence = Sentence("Control starts at {}. No other block counts until a branch can reach it.", block)
                if branch:
                    sentence = Sentence("{:at} can go to {}, so that block is reached.", branch, block)
                narrator.say(sentence, block, table=self._table.snapshot())
            case events.Lowered(value, new=new, cause=cause):
                self._table.set(value, f"always {new}" if isinstance(new, Literal) else "varies")
                sentence = _why(event)
                narrator.say(sentence, cause, value, self._table.snapshot())
                if new is Level.VARYING:
                    self._falls[value] = event
                    if isinstance(value, Instruction):
                        narrator.decide(value, "kept", sentence)
            case events.Settled():
                sentence = Sentence("Nothing more changes. What is still a constant is one on every run.")
                narrator.say(sentence, table=self._table.snapshot())
            case events.BranchFolded(branch, jump):
                template = "{} can only go to {}, so it becomes a jump."
                narrator.tell("changed", Sentence(template, branch, jump.successors[0].block), jump, branch)
            case events.BranchKept(branch):
                subject = branch.operands[0]
                reason = Sentence("{:v} is not known to be a constant, so every edge stays.", subject)
                narrator.decide(branch, "kept", reason, cause=self._falls.get(subject))
            case events.BlocksDeleted(blocks, code):
                narrator.say(sentence := Sentence("No branch can reach {}, so that code goes.", blocks))
                for instruction in code:
                    narrator.decide(instruction, "removed", sentence)
            case events.Replaced(value, constant):
                sentence = Sentence("{:v} is always {:v}, which takes its place.", value, constant)
                if isinstance(value, Instruction):
                    narrator.tell("removed", sentence, value)
                elif isinstance(value, Argument):
                    narrator.say(sentence, value.block)
            case events.TrapDeleted(trap):
                narrator.tell("removed", Sentence("The condition of this `trap_if` is never true."), trap)


def _why(event: events.Lowered) -> Sentence:
    value, cause = event.value, event.cause
    if isinstance(value, Argument):
        if isinstance(event.new, Literal):
            return Sentence("So far only {:v} arrives for {:v}, by {:at}.", event.new, value, cause)
        if isinstance(event.old, Literal):
            return Sentence("{:v} was {:v}, but {:at} may pass something else. So it varies.", value, event.old, cause)
        return Sentence("{:at} passes something that may vary, so {:v} varies.", cause, value)
    if isinstance(event.new, Literal):
        return Sentence("With what is known so far, {} gives {:v}.", value, event.new)
    return Sentence("{:v} counts as varying: {}.", value, _obstacle(value, event))


def _obstacle(instruction: Instruction, event: events.Lowered) -> Sentence:
    operation = operation_of(instruction)
    if instruction.opcode is op.SELECT:
        return Sentence("what it may choose is not always one constant")
    if instruction.opcode is op.LOAD:
        return Sentence("it is read from memory, which `sccp` does not follow. `mem2reg` and `gvn` do")
    if operation is None and instruction.opcode in op.CALLS:
        return Sentence("it comes from a call, and `sccp` looks at one function alone")
    if operation is None:
        return Sentence("`sccp` works out only arithmetic on numbers")
    numbers = []
    for operand in instruction.arguments:
        fact = event.fact_of(operand)
        if not isinstance(fact, Literal):
            return Sentence(
                "{:v} is a parameter" if is_parameter(operand) else "{:v} is not known to be a constant", operand
            )
        numbers.append(fact.value)
    if evaluate(operation, numbers).fails:
        return Sentence("its operands are constants, but it fails on them, and that is left for the run")
    return Sentence("its operands are constants, but it gives poison for them, and no number")
