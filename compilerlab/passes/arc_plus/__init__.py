"""Our own ARC optimizer. It only ever deletes, which is what makes it easy to prove.

LLVM's two miscompilations both come from moving calls past each other. Here nothing moves, so an object
can die only where something could already have killed one. docs/arc-plus.md has the argument.
"""

from compilerlab.passes.arc_plus.optimizer import arc_plus

__all__ = ["arc_plus"]
