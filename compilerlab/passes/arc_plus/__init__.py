"""Our own ARC optimizer. Both of LLVM's miscompilations come from moving calls, so this one moves nothing.

**The argument.** Suppose that every way into a region retains an object and every way out releases it
(`regions.py`). Deleting those calls lowers the object's count by one inside, and changes nothing outside.
So the only new thing that can happen is that the object dies inside, at an instruction that may release
something. That is harmless in two cases (`dangers.py`): the function owns another reference there, or
nothing from there to the end of the region could miss the object.

**What the function owns** is not written in LLVM IR, so it is inferred (`debts.py`). It is tempting to say
that a function which will release `%x` twice, with no `retain %x` first, owns two references now. That is
false: a reference can also arrive from a callee, from a handshake, or by a retain of the same object under
another name. Counts belong to objects and not to names. What does hold is this:

    For each object, the debts of all its names add up to no more than the references that the function owns.

Going backwards, a release adds one to both sides. Anything that may bring a reference takes one off the
right, so it must take one off the left: off its own name if that has a debt, and otherwise off every name.
Pools need the same care. What a callee does to them is as real as what the function does itself.

**Assumed**, of code that cannot be seen, is only Objective-C's convention:

1. A function releases only references that it owns.
2. A declared function keeps its arguments alive while it needs them. Its result is alive when it returns,
   and so is an object when it is read from a global variable.
3. Unseen code hands its caller a reference only with its result, or in memory that the caller then reads.

A callee with a body is not trusted to follow it (`callees.py`). Start reading at `optimizer.py`.
"""

from compilerlab.passes.arc_plus.optimizer import arc_plus
from compilerlab.passes.arc_plus.optimizer import over_module as over_module

__all__ = ["arc_plus"]
