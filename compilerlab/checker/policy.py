"""How the world behaves throughout one search.

An *origin* is where an object comes from: a parameter, a call, or a load. A *hostile* world drops all the references
that it holds at every chance. But the original may rely on some, as a method does on its caller's reference to `self`.
Their origins are *delicate*, and for those the world tries both dropping and keeping.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from compilerlab.checker.code import Code
from compilerlab.checker.logic.questions import Oracle


@dataclass
class Policy:
    code: Code
    trips: int  # Round loops whose length the world decides.
    aliases: int  # How often a pointer may turn out to be one that is known already.
    is_hostile: bool = False
    delicate: frozenset[Hashable] = frozenset()
    # How many references an origin hands over with an object. LLVM IR does not say, so a first search *learns* it.
    given: dict[Hashable, int] = field(default_factory=dict)
    is_learning: bool = False
    # If not, the world drops a delicate object only while the original has a reference of its own, and tries null only
    # where the code itself tests for it.
    is_thorough: bool = True
    starts_afresh: bool = False  # Whether the globals still hold what their initializers put there.
    oracle: Oracle = field(default_factory=Oracle)
