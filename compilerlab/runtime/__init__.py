"""The interpreter: it runs the IR on a counted heap, and reports what a real machine would get wrong silently."""

from compilerlab.runtime.faults import Fault
from compilerlab.runtime.runs import Run
from compilerlab.runtime.worlds import World

__all__ = ["Fault", "Run", "World"]
