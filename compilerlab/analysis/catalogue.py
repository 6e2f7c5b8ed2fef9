"""The analyses that can be asked for by name, in the player and as overlays in the CFG workbench."""

from collections.abc import Callable

from compilerlab.analysis.alias_queries import all_aliases
from compilerlab.analysis.cleanups import all_cleanups
from compilerlab.analysis.dataflow import LIVENESS, REACHING_STORES
from compilerlab.analysis.dominators import Dominators, PostDominators, frontiers
from compilerlab.analysis.loops import back_edges, natural_loops, path_counts
from compilerlab.analysis.orders import critical_edges, reverse_postorder
from compilerlab.analysis.ownership import ownership_faults
from compilerlab.analysis.verifier import verify
from compilerlab.ir.functions import Function
from compilerlab.tracing import Narrator


def _ownership(function: Function, narrator: Narrator) -> object:
    verify(function, ownership=False)  # In a workbench it may be half built.
    return ownership_faults(function, narrator)


ANALYSES: dict[str, Callable[[Function, Narrator], object]] = {
    "reverse-postorder": reverse_postorder,
    "back-edges": back_edges,
    "critical-edges": critical_edges,
    "dominators": Dominators,
    "post-dominators": PostDominators,
    "frontiers": frontiers,
    "loops": natural_loops,
    "path-counts": path_counts,
    "liveness": LIVENESS,
    "reaching-stores": REACHING_STORES,
    "aliases": all_aliases,
    "ownership": _ownership,
    "cleanups": all_cleanups,
}
