"""LLVM's ARC optimizer, `objc-arc`. It decides exactly as LLVM 19 does, weaknesses included.

Start with `optimizer.py`, which runs the phases in order. docs/arc.md has a map of the files.
"""

from compilerlab.passes.arc.optimizer import arc

__all__ = ["arc"]
