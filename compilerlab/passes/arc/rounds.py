"""The main phase: walk up, walk down, pair, and then move or delete. Nested pairs may need another round."""

from itertools import count

from compilerlab.passes.arc import events
from compilerlab.passes.arc.bottom_up import BottomUp
from compilerlab.passes.arc.kinds import Effects
from compilerlab.passes.arc.motion import move_or_delete
from compilerlab.passes.arc.pairing import find_changes
from compilerlab.passes.arc.paths import Paths
from compilerlab.passes.arc.rewriter import Rewriter
from compilerlab.passes.arc.top_down import TopDown
from compilerlab.passes.arc.walk import PointerLimitReached


def optimize_pairs(rewriter: Rewriter, max_pointers: int) -> None:
    paths, effects = Paths(rewriter.function), Effects(rewriter.provenance)
    try:
        for number in count(1):
            if not _run_round(rewriter, paths, effects, max_pointers, number):
                break
    except PointerLimitReached:
        rewriter.report(events.TooManyPointers(max_pointers))


def _run_round(rewriter: Rewriter, paths: Paths, effects: Effects, max_pointers: int, number: int) -> bool:
    """Returns whether another round is called for."""
    suffix = f", round {number}" if number > 1 else ""

    rewriter.narrator.begin("Bottom-up" + suffix)
    upwards = BottomUp(paths, effects, rewriter.report, max_pointers)
    upwards.run()

    rewriter.narrator.begin("Top-down" + suffix)
    downwards = TopDown(upwards, rewriter.stand_ins)
    downwards.run()

    rewriter.narrator.begin("Pairing" + suffix)
    groups = find_changes(upwards.matches | downwards.matches, paths, rewriter.report)
    effects.expect_changes([call for group in groups for call in group.calls])
    move_or_delete(rewriter, groups)

    # An inner pair hides the outer one from the walks, so deleting it may uncover more. LLVM asks only
    # whether the last group was deleted, and so can stop too soon.
    last_was_deleted = bool(groups) and paths.through_all(groups[-1].release_points) == 0
    goes_again = last_was_deleted and upwards.saw_nesting and downwards.saw_nesting
    rewriter.report(events.RoundEnded(goes_again))
    return goes_again
