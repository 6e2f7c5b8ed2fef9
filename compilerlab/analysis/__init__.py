"""Questions about a function that change nothing in it."""

from compilerlab.analysis.dominators import Dominators
from compilerlab.analysis.verifier import Problem, problems

__all__ = ["Dominators", "Problem", "problems"]
