"""Copies some blocks within their function, and sends some edges to the copy.

A value that the blocks define then has two definitions, so a use outside them needs a block argument.
Rather than place those itself, this puts the value in a slot and lets `mem2reg` do it.
"""

from collections.abc import Collection, Sequence

from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.builder import Builder
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.surgery import retarget, start_of_edge
from compilerlab.ir.types import TOKEN
from compilerlab.ir.values import Argument, Value
from compilerlab.passes.mem2reg import promote
from compilerlab.tracing import Narrator, Sentence


class PeelingCloner(Cloner):
    """Copies one trip round a loop: the copy's back edges lead to the original header."""

    header: Block

    def remap_block(self, block: Block) -> Block:
        return block if block is self.header else super().remap_block(block)


def duplicate_blocks(blocks: Sequence[Block], sources: Collection[Block], cloner: Cloner, narrator: Narrator) -> None:
    """The edges from `sources` into the blocks will lead to the copies."""
    function = blocks[0].function
    if function.entry in blocks:
        raise Error("the entry block cannot be copied within its function, since no edge may lead to it")
    if not any(target in blocks for source in sources for target in source.successors):
        raise Error("no edge leads from that place into the chosen blocks, so nothing would reach the copy")
    defined = [value for block in blocks for value in (*block.arguments, *block.instructions)]
    escaping = {v: [u for u in v.users if isinstance(u, Instruction) and u.block not in blocks] for v in defined}
    if any(users and value.type == TOKEN for value, users in escaping.items()):
        raise Error("a funclet can only be copied whole")
    cloner.clone_blocks(blocks, function, before=blocks[0])
    for branch in filter(None, (source.terminator for source in sources)):
        for index, edge in enumerate(branch.successors):
            if edge.block in blocks:
                retarget(branch, index, edge._replace(block=cloner.blocks[edge.block]))
                narrator.say(Sentence("{} now leads to the copy.", branch.block), branch)
    if slots := [_through_slot(value, cloner.values[value], users) for value, users in escaping.items() if users]:
        promote(function, slots, Narrator())
        names = [Sentence("{:v}", value) for value, users in escaping.items() if users]
        narrator.say(
            Sentence("Code further on needs {}, which either copy may have made: block arguments say which.", names)
        )


def _through_slot(original: Value, copy: Value, users: list[Instruction]) -> Instruction:
    assert isinstance(original, (Instruction, Argument)) and isinstance(copy, (Instruction, Argument))
    slot = Builder(original.block.function.entry.start).emit(op.ALLOC_STACK, types=[original.type], name=original.name)
    for user in users:
        user.substitute(original, Builder(user).emit(op.LOAD, slot))
    for value in (original, copy):
        after = value.block.start if isinstance(value, Argument) else value.next or start_of_edge(value, 0)
        Builder(after).emit(op.STORE, value, slot)
    return slot
