"""Turns a checked Mini program into IR. One lowering drives either cleanup stack.

Counting is naive, as in a real front end: reading a variable or a field retains, and a fresh value is
forwarded. It starts in `functions.py`, which puts these parts together for each function:

    Memory        loads and stores, with the counting that they need
    Calls         arguments, results, and the edge that an error takes
    Frame         the prologue and the two exits
    Variables     where each variable is
    Expressions   values; `Conditions` has those that become control flow
    Statements    control flow; `declarations.py` and `labels.py` have two kinds of statement

Each part holds only parts that are above it in this list.
"""
