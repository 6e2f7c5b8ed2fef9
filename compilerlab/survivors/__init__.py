"""Answers "why is this retain still here?" in the user's own source. A survivor is a counting call that a build keeps.

builds.py      Has Clang build a file, and runs our `arc` on each function as LLVM's met it.
modules.py     Does the like for IR that was saved, with no Clang. Both use `functions.py` for each function.
matching.py    Checks that both optimizers agree, and finds which of our calls each of the build's is.
ownership.py   Follows each reference from the call that takes it to whatever gives it up.
reasons.py     Says from that what a call is for, and `obstacles.py` what kept LLVM from removing it.
phrases.py     Calls values and instructions what the source calls them, with `variables.py` and `quotes.py`.
changes.py     Proposes changes to the source, and `remedies.py` keeps those that work when compiled.
copies.py      Does the same for Swift's copies, with `copy_reasons.py` and `swift_lines.py`.
report.py      The result, which `text.py` lays out for a terminal.
"""

__all__: list[str] = []
