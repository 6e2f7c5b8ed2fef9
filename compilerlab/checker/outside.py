"""The world outside a function, as two versions of it meet it.

Whatever the world decides for one version, such as a result or a branch, it remembers for the other. What it
holds of each object is counted in each version's own heap, so the same object can die in one and not the other.
"""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from typing import Any

from compilerlab.checker import unknowns
from compilerlab.checker.choices import Choices
from compilerlab.checker.policy import Policy
from compilerlab.checker.unknowns import Unknown
from compilerlab.ir import types as ir
from compilerlab.ir.arithmetic import bits_of
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.runtime.faults import Unsupported
from compilerlab.runtime.values import Record, Ref, Uncounted


class Abandoned(Exception):
    """The execution has gone round more loops than the search allows, or the world has contradicted itself."""


class Outside:
    """What the two versions share."""

    def __init__(self, policy: Policy) -> None:
        self.policy, self.choices = policy, Choices()
        self.memo: dict[Hashable, Any] = {}  # What has been decided since the last call.
        self.fates: dict[tuple[Ref, Ref], bool] = {}  # Whether one object's death drops another.
        self.facts: dict[Unknown, bool] = {}
        self.origins: dict[Ref, Hashable] = {}  # Every object that came from outside.
        self.types: dict[Ref, ir.Type] = {}
        self.visible: tuple[Ref, ...] = ()  # Those that a new pointer may be the same as.
        self.aliases = self.made = 0
        self.note: Callable[[str, Ref | None], None] | None = None

    def copy(self, choices: Choices) -> "Outside":
        twin = copy(self)
        twin.memo, twin.fates, twin.facts = self.memo.copy(), self.fates.copy(), self.facts.copy()
        twin.origins, twin.types, twin.choices = self.origins.copy(), self.types.copy(), choices
        return twin

    def once(self, key: Hashable, decide: Callable[[], Any]) -> Any:
        if key not in self.memo:
            self.memo[key] = decide()
        return self.memo[key]

    def make_up(
        self, type: ir.Type, name: str, origin: Hashable, seen_as: Sequence[Value], at: Instruction | None = None
    ) -> Any:
        """A value of some type. A pointer is a new object, or null, or one that is known already."""
        self.made += 1
        if isinstance(type, ir.Address):
            return Ref("memory", name, self.made)
        if parts := ir.parts_of(type, "tuple", "struct"):
            return Record(tuple(self.make_up(part, name, origin, seen_as, at) for part in parts))
        if parts := ir.parts_of(type, "unowned"):
            target = self.make_up(parts[0], name, origin, seen_as, at)
            return target and Uncounted("unowned", target)
        if ir.is_counted(type) or isinstance(type, ir.Generic):
            return self._pointer(type, name, origin, any(map(self.policy.code.is_tested, seen_as)))
        if not ir.is_trivial(type):
            raise Unsupported(f"with an unknown {type}", at)
        return None if type == ir.VOID else Unknown(f"{name}#{self.made}", bits=bits_of(type))

    def _pointer(self, type: ir.Type, name: str, origin: Hashable, is_tested: bool) -> Ref | None:
        new = Ref("object", name, 0 if name[0] == "%" else self.made)
        known = [ref for ref in self.visible if ir.fits(self.types[ref], type)] * (self.aliases < self.policy.aliases)
        options = [new, *[None] * is_tested, *known]
        chosen = options[self.choices.pick(len(options))]
        if chosen is new:
            self.origins[new], self.types[new] = origin, type
            self.visible += (new,)
            return new
        self.aliases += chosen is not None
        if self.note:
            self.note(f"`{name}` is {f'the same object as `{chosen}`' if chosen else 'null'}.", None)
        return chosen

    def decide(self, condition: Unknown) -> bool:
        ways = unknowns.outcomes(condition, self.facts)
        self.facts[condition] = ways[self.choices.pick(len(ways))]
        return self.facts[condition]

    def drops(self, ref: Ref, cause: Ref | None) -> bool:
        """Whether the world lets go of an object during the present call, or when another object dies."""
        if not self.policy.is_hostile or self.origins.get(ref) not in self.policy.delicate:
            return self.policy.is_hostile
        if cause is None:
            return bool(self.once(("drop", ref), lambda: self.choices.pick(2)))
        if (cause, ref) not in self.fates:  # Tied to the two objects, so that it holds whenever the death comes.
            self.fates[cause, ref] = bool(self.choices.pick(2))
        return self.fates[cause, ref]
