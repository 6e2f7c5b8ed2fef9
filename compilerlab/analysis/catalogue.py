"""The analyses that can be asked for by name, in the player and as overlays in the CFG workbench."""

from collections.abc import Callable

from compilerlab.analysis.alias_queries import all_aliases
from compilerlab.analysis.cleanups import all_cleanups
from compilerlab.analysis.dataflow import LIVENESS, REACHING_STORES
from compilerlab.analysis.dominators import Dominators, PostDominators, frontiers
from compilerlab.analysis.loops import back_edges, natural_loops, path_counts
from compilerlab.analysis.orders import critical_edges, reverse_postorder
from compilerlab.analysis.ownership import ownership_faults
from compilerlab.ir.functions import Function
from compilerlab.tracing import Narrator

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
    "ownership": ownership_faults,
    "cleanups": all_cleanups,
}
