"""Compares a function before and after a rewrite, by running both against a hostile but lawful world.

It is the interpreter plus a source of choices. `outside.py` is the world, `executions.py` runs the two
versions in step, and `search.py` tries the choices. docs/checker.md says exactly what is explored.
"""

from compilerlab.checker.counterexamples import Counterexample
from compilerlab.checker.reports import Outcome, Report

__all__ = ["Counterexample", "Outcome", "Report"]
