"""Questions about a function. Each takes an optional narrator, so the player can step through its answer."""

from compilerlab.analysis.alias_queries import alias_of
from compilerlab.analysis.aliasing import Alias, alias
from compilerlab.analysis.dataflow import LIVENESS, REACHING_STORES, Analysis
from compilerlab.analysis.dominators import Dominators, PostDominators, frontiers
from compilerlab.analysis.lifetimes import Lifetime, lifetime_of
from compilerlab.analysis.loops import back_edges, irreducible_regions, natural_loops, path_counts
from compilerlab.analysis.orders import critical_edges, reverse_postorder
from compilerlab.analysis.verifier import problems

__all__ = [
    "LIVENESS",
    "REACHING_STORES",
    "Alias",
    "Analysis",
    "Dominators",
    "Lifetime",
    "PostDominators",
    "alias",
    "alias_of",
    "back_edges",
    "critical_edges",
    "frontiers",
    "irreducible_regions",
    "lifetime_of",
    "natural_loops",
    "path_counts",
    "problems",
    "reverse_postorder",
]
