"""Passes rewrite a function in place, and narrate what they do. `cl.optimize` runs them on a copy."""

from compilerlab.passes.arc import arc
from compilerlab.passes.pipeline import PASSES

__all__ = ["PASSES", "arc"]
