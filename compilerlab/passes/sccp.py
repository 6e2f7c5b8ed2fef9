"""Sparse conditional constant propagation, after Wegman and Zadeck.

Each value has a place in a lattice of three levels: not reached yet, one constant, or varying. Each block starts
as unreached. Only what is shown to run is ever evaluated, and a block argument meets only what arrives by edges
that can be taken. That optimism finds constants that folding and deleting dead branches, one after the other,
never would. A value only ever moves down, twice at most, so the work is linear.

LLVM's also tracks ranges and follows `undef`. Here `undef`, like any address but null, simply varies.
"""

from collections import deque

from compilerlab.analysis.orders import unreachable_blocks
from compilerlab.ir import opcodes as op
from compilerlab.ir.arithmetic import fold, operation_of
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.surgery import erase_blocks, jump_like
from compilerlab.ir.types import VOID
from compilerlab.ir.values import Argument, Literal, Value, literal
from compilerlab.passes import sccp_events as events
from compilerlab.passes.sccp_events import Fact, Level
from compilerlab.passes.sccp_wording import Wording
from compilerlab.tracing import Narrator, Report


def sccp(function: Function, narrator: Narrator) -> None:
    report = narrator.reporter(Wording().tell)
    narrator.begin("Propagating")
    solver = _Solver(function, report)
    solver.solve()
    narrator.begin("Rewriting")
    for block in solver.reached:
        _fold_branch(block, solver, report)
    # A block whose address has been taken must stay, even if nothing jumps to it.
    if "labels_taken" not in function.attrs and (dead := unreachable_blocks(function)):
        code = [instruction for block in dead for instruction in block.instructions]
        erase_blocks(dead)
        report(events.BlocksDeleted(dead, code))
    for value, fact in solver.facts.items():
        if isinstance(fact, Literal):
            _replace(value, fact)
            narrator.statistics["constants found"] += 1
            report(events.Replaced(value, fact))
    for trap in function.instructions():
        if trap.opcode is op.TRAP_IF and trap.operands[0] is literal(False):
            trap.erase()
            report(events.TrapDeleted(trap))


def meet(a: Fact, b: Fact) -> Fact:
    if a is Level.UNREACHED:
        return b
    if b is Level.UNREACHED or a is b:
        return a
    return Level.VARYING


class _Solver:
    def __init__(self, function: Function, report: Report) -> None:
        self.facts: dict[Value, Fact] = dict.fromkeys(function.parameters, Level.VARYING)
        self.reached: dict[Block, None] = {}  # An ordered set.
        self._function, self._report = function, report
        self._worklist = deque[Instruction]()

    def solve(self) -> None:
        self._reach(self._function.entry, None)
        while self._worklist:
            instruction = self._worklist.popleft()
            if instruction.type != VOID:
                self._lower(instruction, self._evaluate(instruction), instruction)
            for index in self.possible_edges(instruction):
                target, passed = instruction.successors[index]
                for argument, value in zip(target.arguments, passed, strict=True):
                    self._lower(argument, self.fact(value), instruction)
                self._reach(target, instruction)
        self._report(events.Settled())

    def fact(self, value: Value) -> Fact:
        if isinstance(value, (Instruction, Argument)):
            return self.facts.get(value, Level.UNREACHED)
        if isinstance(value, Literal) and value.value not in ("undef", "poison", "none"):
            return value
        return Level.VARYING

    def possible_edges(self, branch: Instruction) -> list[int]:
        subject = self.fact(branch.operands[0]) if branch.opcode in (op.COND_BR, op.SWITCH) else Level.VARYING
        if subject is Level.UNREACHED:
            return []
        cases = branch.operands[1:]
        if not isinstance(subject, Literal) or not all(isinstance(case, Literal) for case in cases):
            return list(range(len(branch.successors)))
        if branch.opcode is op.COND_BR:
            return [0 if subject.value else 1]
        return [cases.index(subject) + 1 if subject in cases else 0]

    def _evaluate(self, instruction: Instruction) -> Fact:
        inputs = [self.fact(value) for value in instruction.arguments]
        if instruction.opcode is op.SELECT:
            condition, first, second = inputs
            if isinstance(condition, Literal):
                return first if condition.value else second
            return meet(first, second) if condition is Level.VARYING else Level.UNREACHED
        if operation_of(instruction) is None or Level.VARYING in inputs:
            return Level.VARYING
        constants = [fact for fact in inputs if isinstance(fact, Literal)]
        if len(constants) < len(inputs):
            return Level.UNREACHED
        return fold(instruction, constants) or Level.VARYING

    def _lower(self, value: Instruction | Argument, fact: Fact, cause: Instruction) -> None:
        old = self.fact(value)
        if isinstance(fact, Literal):
            fact = literal(fact.value, value.type)  # A null may be passed as another type of pointer.
        new = meet(old, fact)
        if new is not old:
            self.facts[value] = new
            self._report(events.Lowered(value, old, new, cause, self.fact))
            self._worklist += [u for u in value.users if isinstance(u, Instruction) and u.block in self.reached]

    def _reach(self, block: Block, branch: Instruction | None) -> None:
        if block not in self.reached:
            self.reached[block] = None
            self._report(events.Reached(block, branch))
            self._worklist += block.instructions


def _fold_branch(block: Block, solver: _Solver, report: Report) -> None:
    branch = block.terminator
    if branch is None or branch.opcode not in (op.COND_BR, op.SWITCH):
        return
    edges = solver.possible_edges(branch)
    if len(edges) == 1:
        branch.erase()
        report(events.BranchFolded(branch, jump_like(branch, block, branch.successors[edges[0]])))
    else:
        report(events.BranchKept(branch))


def _replace(value: Value, constant: Literal) -> None:
    value.replace_uses(constant)
    if isinstance(value, Instruction):
        value.erase()
    elif isinstance(value, Argument):
        value.block.remove_argument(value)
