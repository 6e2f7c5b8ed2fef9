"""Ties our calls to the build's, in two steps.

Right after the pass, our function must have the same calls in the same places as LLVM's. If it has not, our reasons
are not LLVM's, and are not given. Then later passes work on the function: they merge blocks, copy calls when they
unroll a loop, and make one call of the like calls of two branches. So the second step goes by likeness.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from compilerlab.errors import Location
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.values import Value
from compilerlab.llvm.runtime_calls import RuntimeCall
from compilerlab.survivors.ownership import counting_call


class Located(NamedTuple):
    call: RuntimeCall
    place: Location | None
    merge_points: tuple[str, ...] = ()  # The blocks next to its own, to which a later pass might move it.


def agrees(ours: Function, names: Mapping[Value, str], theirs: Sequence[RuntimeCall]) -> bool:
    """`names` are those that our values had in LLVM's text."""
    found = []
    for blocks, block in enumerate(ours.blocks):
        calls = 0
        for instruction in block.instructions:
            is_call = instruction.opcode in (op.CALL, op.INVOKE)
            if is_call and not instruction.operands[0].name.startswith("llvm."):
                calls += 1
            if name := counting_call(instruction):
                operand = instruction if is_call or not instruction.operands else instruction.operands[0]
                found.append((name, (blocks, calls), names.get(operand, "")))
    return len(found) == len(theirs) and all(
        (name, position) == (call.opcode, call.position) and call.operand in ("", operand)
        for (name, position, operand), call in zip(found, theirs, strict=True)
    )


def merge_points(block: Block) -> tuple[str, ...]:
    """Like calls at the ends of several branches sink to where those meet. Those at the starts rise to the branch."""
    below = [block]
    while len(below) < 4 and len(below[-1].successors) == 1:
        below += below[-1].successors
    above = block.predecessors if len(block.predecessors) == 1 else []
    return tuple(each.name for each in (*below[1:], *above))


def _place(located: Located) -> Hashable:
    place = located.place
    return (place.source.name, place.offset, place.inlined_at and place.inlined_at.offset) if place else None


def _stem(located: Located) -> str:
    """A copy's name is the original's with something added, as in `item.1` or `item.lcssa`."""
    return re.split(r"\.(?!i\b)", located.call.operand)[0]


# What two calls of one opcode may have in common, the most telling first. Each part must be known.
_Likeness = Callable[[Located], tuple[Hashable, ...]]
_LIKENESSES: tuple[_Likeness, ...] = (
    lambda c: (_place(c), c.call.operand, c.call.block),
    lambda c: (_place(c), c.call.operand),
    lambda c: (c.call.operand, c.call.block),
    lambda c: (_place(c), c.call.block),
)
_WEAK_LIKENESSES: tuple[_Likeness, ...] = (
    lambda c: (_place(c),),
    lambda c: (c.call.operand,),
    lambda c: (c.call.block,),
)
_OF_COPIES: tuple[_Likeness, ...] = (lambda c: (_place(c), _stem(c)), lambda c: (_place(c),), lambda c: (_stem(c),))


def ancestors(final: Sequence[Located], earlier: Sequence[Located]) -> list[list[int]]:
    """For each of the final calls, which of the earlier ones it comes from: one, several that were merged, or none."""
    found: list[list[int]] = [[] for _ in final]
    unused = dict.fromkeys(range(len(earlier)))

    def match(likeness: _Likeness, among: Sequence[int], is_copy: bool) -> None:
        alike = defaultdict(list)
        for index in among:
            alike[earlier[index].call.opcode, likeness(earlier[index])].append(index)
        for located, sources in zip(final, found, strict=True):
            key = likeness(located)
            if not sources and all(key) and (candidates := alike[located.call.opcode, key]):
                sources.append(candidates[0] if is_copy else candidates.pop(0))
                unused.pop(sources[0], None)

    for likeness in _LIKENESSES:
        match(likeness, list(unused), is_copy=False)
    _match_merged(final, earlier, found, unused)
    for likeness in _WEAK_LIKENESSES:
        match(likeness, list(unused), is_copy=False)
    for likeness in _OF_COPIES:
        match(likeness, range(len(earlier)), is_copy=True)
    for opcode in {located.call.opcode for located in final}:
        new = [
            sources
            for located, sources in zip(final, found, strict=True)
            if located.call.opcode == opcode and not sources
        ]
        gone = [index for index in unused if earlier[index].call.opcode == opcode]
        if len(new) == 1:
            new[0] += gone
    return found


def _match_merged(
    final: Sequence[Located], earlier: Sequence[Located], found: list[list[int]], unused: dict[int, None]
) -> None:
    """A new call stands for the last unmatched call like it in each of several branches next to its block."""
    for located, sources in zip(reversed(final), reversed(found), strict=True):
        if not sources:
            block = re.sub(r"(\.sink\.split[0-9]*)+$", "", located.call.block)
            near = (
                i for i in unused if earlier[i].call.opcode == located.call.opcode and block in earlier[i].merge_points
            )
            last_of_branch = {earlier[index].call.block: index for index in near}
            if len(last_of_branch) > 1:
                sources += last_of_branch.values()
                for index in sources:
                    del unused[index]
