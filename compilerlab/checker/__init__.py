"""Compares a function before and after a rewrite: wherever the original is defined, the new one must do the same.

It is the interpreter plus a source of choices. Both versions run against one hostile but lawful world, with numbers
from outside left as unknowns. In reading order:

policy.py       How the world behaves in one search, and the terms that the rest uses.
executions.py   One execution: the two versions run in step, from one outside call to the next.
outside.py      The world that both meet, and the choices that it makes.
sides.py        One version's end of that. Its main parts are `references.py`, `memory.py` and `calls.py`.
behaviour.py    What the world can see of a version, and whether the two differ in it. `lifetimes.py` adds the counts.
search.py       Tries every choice. `fingerprints.py` tells it when it has been in a state before.
logic/          Decides what the unknowns can be, with an SMT solver where it must.
replays.py      Confirms a difference with real numbers. `stories.py` then tells it, and `reports.py` gives the verdict.
"""

from compilerlab.checker.counterexamples import Counterexample
from compilerlab.checker.reports import Outcome, Report

__all__ = ["Counterexample", "Outcome", "Report"]
