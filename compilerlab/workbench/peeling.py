"""Peels one trip off a loop, for the clone workbench.

Usually only the loop is copied, and block arguments carry its values to the code after it. SIL has rules against
that: a borrow or an address cannot simply be passed on, a block that a branch chooses must have no other way in, and
a function has one `return`. So there the loop's ways out are copied too, as far as they need anything from it.
"""

from collections.abc import Iterator

from compilerlab.analysis.loops import Loop
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.ownership import ownership_of
from compilerlab.ir.surgery import jump_like
from compilerlab.ir.values import Argument, Value, is_constant
from compilerlab.passes.duplicate import PeelingCloner, duplicate_blocks
from compilerlab.tracing import Narrator, Sentence


def peel_loop(loop: Loop, cloner: PeelingCloner, narrator: Narrator) -> None:
    function, region = loop.header.function, set(loop.blocks)
    if function.attrs.keys() & {"ossa", "opaque"}:
        region = _with_ways_out(loop)
        for block in list(function.blocks):
            ending = block.terminator
            if block in region and ending and not ending.successors and ending.opcode is not op.UNREACHABLE:
                _share_exit(ending)
                narrator.say(Sentence("{} gets a block of its own, so that the copy can share it.", ending), ending)
    cloner.header = loop.header
    outside = [source for source in loop.header.predecessors if source not in loop.blocks]
    duplicate_blocks([block for block in function.blocks if block in region], outside, cloner, narrator)


def _with_ways_out(loop: Loop) -> set[Block]:
    region, pending = set(loop.blocks), list(loop.blocks)
    while pending:
        block = pending.pop()
        needed = _blocks_needing(block)
        if block.terminator and block.terminator.opcode is not op.BR:
            needed |= {target for target in block.successors if len(target.predecessors) == 1}
        pending += needed - region
        region |= needed
    return region


def _blocks_needing(home: Block) -> set[Block]:
    """Those on the way from a block to any use of what it defines."""
    found = {home}
    pending = [user.block for value in _defined_in(home) for user in value.users if isinstance(user, Instruction)]
    while pending:
        block = pending.pop()
        if block not in found:
            found.add(block)
            pending += block.predecessors
    return found


def _defined_in(block: Block) -> Iterator[Value]:
    yield from block.arguments
    for instruction in block.instructions:
        yield instruction
        yield from instruction.results


def _share_exit(ending: Instruction) -> None:
    block = ending.block
    shared = block.function.add_block("exit", before=block.next)
    passed = tuple(value for value in ending.operands if not is_constant(value))
    shared.insert(ending)
    for value in passed:
        argument = Argument(value.type, value.name, {ownership_of(value).value: True})
        ending.substitute(value, shared.add_argument(argument))
    jump_like(ending, block, Edge(shared, passed))
