"""LLVM's ARC optimizer, `objc-arc`. It decides exactly as LLVM 19 does, weaknesses included.

Start with `optimizer.py`, which runs the phases in order. The heart of the pass is `states.py`, `walk.py`,
`bottom_up.py`, `top_down.py` and `pairing.py`, to be read in that order. Each decision is reported as one of
the records in `events.py`. Nothing in `explain/`, which words them, has any say in what the pass does.
"""

from compilerlab.passes.arc.optimizer import arc

__all__ = ["arc"]
