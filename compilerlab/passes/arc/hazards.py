"""Checks a retain's sequence against the edges that leave a block.

The top-down walk knows what has happened so far, and the bottom-up walk what is still to come on each
edge. If the edges disagree, a loop may lie in the middle of the sequence, and a moved call could run a
different number of times. That is a CFG hazard. It ends the sequence, unless another reference is known
to be held: then the pair may still be deleted, though never moved.

    entry:  retain %x
    loop:   call @clobber()            going down, the end of `loop` is "used"
            call @peek(%x)
            cond_br %c -> loop, exit   going up, the edge back to `loop` is "at risk"
    exit:   release %x

The risk and the use that lie behind also lie ahead. The retain's point is inside the loop, where it would run on
every trip. A pair that is known safe loses only its right to move, so for it LLVM counts any disagreement as a hazard.
"""

from collections.abc import Iterator

from compilerlab.ir.values import Value
from compilerlab.passes.arc import events
from compilerlab.passes.arc.states import AT_RISK, RETAINED, USED, Sequence
from compilerlab.tracing import CfgEdge, Event


def find_hazards(root: Value, above: Sequence, ahead: dict[CfgEdge, Sequence]) -> Iterator[tuple[Event, bool]]:
    """Each hazard, and whether the pair is known safe there. `ahead` has the bottom-up walk's sequences."""
    if above.state == RETAINED:
        return  # The retain has no place to move to yet.
    agreeing = next((edge for edge, below in ahead.items() if below.state == above.state), None)
    for edge, below in ahead.items():
        if below.state == above.state:
            continue
        is_known_safe = above.known_safe or below.known_safe
        if above.state == USED and below.state == AT_RISK:
            yield events.RiskRepeats(root, edge), is_known_safe
        elif agreeing or is_known_safe:
            yield events.WalksDisagree(root, edge, above.state, below.state, agreeing), is_known_safe
