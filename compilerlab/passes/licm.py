"""Loop-invariant code motion: what gives the same value on every trip is computed once, before the loop.

An expression is invariant if its operands all come from outside the loop, and a load if, besides, nothing in the
loop may write its place. It moves to the preheader, the one block from which the loop is entered. There it runs
even if the loop would never have come to it. So either it must be unable to fail, or it must be the first thing
that could fail or be seen once the loop is entered. Inner loops go first, so a value can climb out of a whole nest.

LLVM's also sinks code below the loop, and keeps a variable in a register while a loop stores to it.
"""

from compilerlab.analysis.loops import irreducible_regions, natural_loops
from compilerlab.analysis.orders import reverse_postorder
from compilerlab.ir import opcodes as op
from compilerlab.ir.arithmetic import POISON_FLAGS
from compilerlab.ir.effects import is_removable
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Edge, Instruction, is_debug
from compilerlab.ir.surgery import jump_like
from compilerlab.ir.values import Argument, definition
from compilerlab.passes import licm_events as events
from compilerlab.passes.expressions import PROMISES, can_fail, is_expression
from compilerlab.passes.licm_wording import Wording
from compilerlab.passes.memory import Memory, is_always_readable, is_plain, may_write_anything, place_of
from compilerlab.tracing import Event, Narrator, Report

_ORDINARY_BRANCHES = (op.BR, op.COND_BR, op.SWITCH, op.SWITCH_ENUM, op.INVOKE)


def licm(function: Function, narrator: Narrator) -> None:
    report, memory = narrator.reporter(Wording().tell), Memory(function)
    rank = {block: float(number) for number, block in enumerate(reverse_postorder(function))}
    loops = sorted(natural_loops(function), key=lambda loop: len(loop.blocks))
    preheaders: dict[Block, Block] = {}  # The new ones, by header. Each is part of every loop around its own.
    for header, blocks in loops:
        added = [preheaders[block] for block in blocks if block in preheaders]
        in_order = sorted([*blocks, *added], key=rank.__getitem__)
        report(events.LoopEntered(header, in_order))
        loop = _Loop(header, in_order, memory, report)
        narrator.statistics["instructions hoisted"] += loop.hoist_invariants()
        if loop.preheader and loop.preheader not in rank:
            preheaders[header] = loop.preheader
            rank[loop.preheader] = rank[header] - 0.5  # Just before its header.
    report(events.Finished(len(loops), irreducible_regions(function) if narrator.listening else []))


class _Loop:
    def __init__(self, header: Block, blocks: list[Block], memory: Memory, report: Report) -> None:
        self.header, self.blocks, self.memory, self.report = header, set(blocks), memory, report
        self.preheader: Block | None = None
        self._code = [i for block in blocks for i in block.instructions if not is_debug(i)]
        self._writers = list(filter(may_write_anything, self._code))
        self._entries = [branch for branch in header.branches if branch.block not in self.blocks]

    def hoist_invariants(self) -> int:
        """In reverse postorder, so that an operand has moved out before its users are looked at."""
        hoisted = 0
        is_first = True  # Whether the loop always gets this far, with nothing before that could fail or be seen.
        for instruction in self._code:
            if instruction.opcode is op.LOAD or is_expression(instruction):
                if obstacle := self._obstacle(instruction, is_first):
                    self.report(obstacle)
                else:
                    self._hoist(instruction, is_first)
                    hoisted += 1
                    continue
            if not is_removable(instruction):
                is_first = False
        return hoisted

    def _obstacle(self, instruction: Instruction, is_first: bool) -> Event | None:
        for operand in instruction.operands:
            source = definition(operand)
            if isinstance(source, (Instruction, Argument)) and source.block in self.blocks:
                return events.Varies(instruction, operand)
        if instruction.opcode is op.LOAD:
            if not is_plain(instruction):
                return events.NotPlain(instruction)
            place = place_of(instruction)
            if writer := next((i for i in self._writers if self.memory.may_write(i, place)), None):
                return events.Written(instruction, writer)
            may_fail = not is_always_readable(place)
        else:
            may_fail = can_fail(instruction)
        if may_fail and not is_first:
            return events.MayFail(instruction)
        if self.header.pad or any(branch.opcode not in _ORDINARY_BRANCHES for branch in self._entries):
            return events.NoPreheader(instruction)
        return None

    def _hoist(self, instruction: Instruction, is_first: bool) -> None:
        self.preheader = self.preheader or self._find_preheader()
        # What held where it stood need not hold here. Breaking a flag only gives poison, which nothing will use.
        unsure = PROMISES.intersection(instruction.attrs) - POISON_FLAGS - {"inbounds", "nusw"}
        if unsure and not is_first:
            instruction.set(**dict.fromkeys(unsure))
        self.preheader.insert(instruction, self.preheader.terminator)
        self.report(events.Hoisted(instruction, is_first))

    def _find_preheader(self) -> Block:
        header, entries = self.header, self._entries
        if len(entries) == 1 and entries[0].opcode is op.BR:
            return entries[0].block
        preheader = header.function.add_block(f"{header.name}.preheader", before=header)
        arguments = tuple(preheader.add_argument(Argument(old.type, old.name)) for old in header.arguments)
        jump_like(entries[0], preheader, Edge(header, arguments))
        for branch in entries:
            edges = [Edge(preheader if to is header else to, passed) for to, passed in branch.successors]
            branch.update(successors=tuple(edges))
        self.report(events.PreheaderAdded(preheader))
        return preheader
