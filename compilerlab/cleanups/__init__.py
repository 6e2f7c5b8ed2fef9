"""Cleanups: code that must run on every way out of a scope.

`stack.py` is the bookkeeping and the interface. `inline.py` emits cleanups Swift's way, again at each
exit, and `shared.py` Clang's way, once for all exits.
"""

from compilerlab.cleanups.emitter import Emitter
from compilerlab.cleanups.entries import Cleanup, Exit, State
from compilerlab.cleanups.inline import InlineCleanups
from compilerlab.cleanups.managed import Managed
from compilerlab.cleanups.shared import SharedCleanups
from compilerlab.cleanups.stack import CleanupStack
from compilerlab.errors import Error

__all__ = ["Cleanup", "CleanupStack", "Emitter", "Exit", "InlineCleanups", "Managed", "SharedCleanups", "State"]

STRATEGIES: dict[str, type[CleanupStack]] = {"inline": InlineCleanups, "shared": SharedCleanups}


def strategy(name: str) -> type[CleanupStack]:
    if name not in STRATEGIES:
        raise Error(f"cleanups are `inline` (Swift's way) or `shared` (Clang's way), not `{name}`")
    return STRATEGIES[name]
