"""Checks a retain's sequence against the edges that leave a block.

The top-down walk knows what has happened so far, and the bottom-up walk what is still to come on each
edge. If the edges disagree, a loop may lie in the middle of the sequence, and a moved call could run a
different number of times. That is a CFG hazard. It ends the sequence, unless another reference is known
to be held: then the pair may still be deleted, though never moved.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from compilerlab.ir.functions import Block
from compilerlab.ir.values import Value
from compilerlab.passes.arc.states import AT_RISK, RETAINED, USED, Sequence
from compilerlab.tracing import Sentence

if TYPE_CHECKING:
    from compilerlab.passes.arc.top_down import TopDown


def check_edges(
    walk: TopDown, root: Value, sequence: Sequence, block: Block, below: list[tuple[Block, Sequence | None]]
) -> None:
    """`below` has each successor, with the bottom-up walk's sequence at its top."""
    at = block.terminator or block
    ahead = {(block, target): other for target, other in below if other}
    if missing := [(block, target) for target, other in below if other is None]:
        template = "No release of {:v} is waiting on {}. A pair must hold on every path."
        walk.end(root, Sentence(template, root, list(dict.fromkeys(missing))), at)
        return
    if sequence.state == RETAINED:
        return
    level = [edge for edge, other in ahead.items() if other.state == sequence.state]
    for edge, other in ahead.items():
        if edge in level:
            continue
        is_safe = sequence.known_safe or other.known_safe
        if sequence.state == USED and other.state == AT_RISK:
            template = "{:v} has been put at risk and used, and along {} that happens again, as in a loop"
            hazard = Sentence(template, root, edge)
        elif level:
            template = "{:v} is “{}” along {} but “{}” along {}, as when one of them goes round a loop"
            hazard = Sentence(template, root, sequence.state, level[0], other.state, edge)
        elif is_safe:
            template = "the walks disagree on {}, where {:v} is “{}” from above and “{}” from below"
            hazard = Sentence(template, edge, root, sequence.state, other.state)
        else:
            continue
        if not is_safe:
            walk.end(root, Sentence("{}. LLVM gives up on such a CFG hazard.", hazard), at)
            return
        walk.forbid_moving(root, hazard, at)
