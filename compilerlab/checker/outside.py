"""The world outside a function, as two versions of it meet it.

Whatever the world decides for one version, such as a result or a branch, it remembers for the other. It decides in two
ways. About objects it *chooses*: this pointer is null, that call throws. About numbers it stays silent, and gathers
*facts* as the code branches on them. A replay has a model, which gives each number a value, and makes the same choices.
"""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from typing import Any, TypeVar

from compilerlab.checker import events
from compilerlab.checker.choices import Choices
from compilerlab.checker.logic.labels import Input, Location
from compilerlab.checker.logic.models import Model
from compilerlab.checker.policy import Policy
from compilerlab.ir import floats
from compilerlab.ir import types as ir
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.layout import number
from compilerlab.ir.values import Value
from compilerlab.runtime.faults import Unsupported
from compilerlab.runtime.terms import Term, unknown
from compilerlab.runtime.values import Aggregate, Piece, Record, Ref, Uncounted, Undefined

T = TypeVar("T")

_FIRST_FIXED_ADDRESS = 1 << 40
_ROOM = 1 << 32


class Abandoned(Exception):
    """The world has contradicted itself, so this execution cannot happen."""


class Outside:
    def __init__(self, policy: Policy, model: Model | None = None) -> None:
        self.policy, self.model, self.choices = policy, model, Choices()
        self.report: Callable[[events.Event], None] = lambda event: None
        self.float_input: float | None = None  # In a replay, what every float from outside is, if not the model's.
        self.round = 0  # How many calls it has answered.
        self.memo: dict[Hashable, Any] = {}  # What has been decided since the last of them.
        self.lasting: dict[Hashable, Any] = {}  # And what has been decided for good.
        self.chosen: dict[Hashable, Any] = {}  # Every choice, for the replay.
        self.fates: dict[tuple[Ref, Ref], bool] = {}  # Whether one object's death drops another.
        # Numbers
        self.facts: dict[Term, bool] = {}
        self.laws: dict[Term, bool] = {}  # What must hold of a real run besides, such as that an access is aligned.
        self.wishes: dict[Term, None] = {}  # What would make a counterexample plainer.
        self.inexact = ""  # Why a difference on this execution may not be a real one.
        self.doubt = ""  # Why the lack of one may not be real.
        # Objects
        self.origins: dict[Ref, Hashable] = {}  # Every object that came from outside.
        self.types: dict[Ref, ir.Type] = {}
        self.addresses: dict[Hashable, Any] = {}
        self.extents: dict[Ref, int] = {}  # How many bytes are promised to be there.
        self.visible: tuple[Ref, ...] = ()  # Those that a new pointer may be the same as.
        self.coincidences = 0
        self.nulls_offered = 0  # How many of its pointers could have been null.
        self._times: dict[str, int] = {}

    def copy(self, choices: Choices) -> "Outside":
        twin = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict):
                setattr(twin, name, value.copy())
        twin.choices = choices
        return twin

    def once(self, key: Hashable, decide: Callable[[], T]) -> T:
        """Decide something for the first version that asks, and tell the other the same."""
        if key not in self.memo:
            self.memo[key] = decide()
        decided: T = self.memo[key]
        return decided

    def next_ordinal(self, name: str) -> int:
        """1 the first time that it is asked about a name, then 2, and so on."""
        self._times[name] = self._times.get(name, 0) + 1
        return self._times[name]

    # Choices

    def choose(self, question: Hashable, options: Sequence[T]) -> T:
        key = question, self.round
        if key not in self.chosen:
            self.chosen[key] = options[0 if self.model else self.choices.pick(len(options))]
        option: T = self.chosen[key]
        return option

    @property
    def allows_coincidence(self) -> bool:
        return self.coincidences < self.policy.aliases

    def drops(self, ref: Ref, cause: Ref | None, *, would_end_original: bool = False) -> bool:
        """Whether the world lets go of an object during the present call, or when another object dies."""
        if not self.policy.is_hostile or self.origins.get(ref) not in self.policy.delicate:
            return self.policy.is_hostile
        options = (False,) if would_end_original and not self.policy.is_thorough else (False, True)
        if cause is None:
            return self.choose(("drops", ref), options)
        if (cause, ref) not in self.fates:  # Tied to the two objects, so that it holds whenever the death comes.
            self.fates[cause, ref] = self.choose(("drops", cause, ref), options)
        return self.fates[cause, ref]

    # Facts

    def can_happen(self, condition: Term | int) -> bool:
        """Like `decide`, for something that would be a difference. The search tries that way first."""
        return self.decide(condition, (True, False))

    def decide(self, condition: Term | int, order: tuple[bool, bool] = (False, True)) -> bool:
        """Whether a condition holds. If the facts allow both, the search tries both."""
        if not isinstance(condition, Term):
            return bool(condition)
        if condition not in self.facts:
            ways = [truth for truth in order if self.policy.oracle.is_possible(self.facts, condition, truth)]
            if len(ways) == 1:
                return ways[0]
            self.facts[condition] = ways[self.choices.pick(2)]
        return self.facts[condition]

    def assume(self, condition: Term | int, truth: bool) -> bool:
        """Keep to the runs on which a condition is so. Returns whether there are any."""
        if not isinstance(condition, Term):
            return bool(condition) == truth
        if condition not in self.facts and self.policy.oracle.is_possible(self.facts, condition, truth):
            self.facts[condition] = truth
        return self.facts.get(condition) == truth

    def require(self, law: Any) -> None:
        """Like `assume`, for what seldom bears on a branch. It is looked at only once a difference is found."""
        if isinstance(law, Term):
            self.laws[law] = True
        elif law == 0:
            raise Abandoned

    def wish(self, condition: Any) -> None:
        if isinstance(condition, Term):
            self.wishes[condition] = None

    def lawful_facts(self) -> dict[Term, bool]:
        if any(self.facts.get(law) is False for law in self.laws):
            raise Abandoned
        return {**self.laws, **self.facts}

    # Values

    def unknown(self, label: Hashable, bits: int, *operands: Any) -> Any:
        """A term, or in a replay its value."""
        if undefined := next((operand for operand in operands if isinstance(operand, Undefined)), None):
            return undefined.spread()
        return self.model.value(label, bits, operands) if self.model else unknown(label, bits, *operands)

    def address_of(self, identity: Hashable, *, is_fixed: bool = False) -> Any:
        """Nothing can depend on where a global or a slot is, so those may as well be in fixed places."""
        if identity not in self.addresses:
            fixed = _FIRST_FIXED_ADDRESS + _ROOM * self.next_ordinal("a fixed address") if is_fixed else 0
            self.addresses[identity] = fixed or self.unknown(Location(identity), 64)
        return self.addresses[identity]

    def make_up(self, type: ir.Type, source: events.Source, origin: Hashable, seen_as: Sequence[Value]) -> Any:
        """A value of some type. `seen_as` is what the two versions call it, and the first of those gives it a name."""
        if type == ir.VOID:
            return None
        if parts := ir.parts_of(type, "tuple", "struct"):
            return Record(tuple(self.make_up(part, source, origin, seen_as) for part in parts))
        if parts := ir.parts_of(type, "unowned"):
            target = self.make_up(parts[0], source, origin, seen_as)
            return target and Uncounted("unowned", target)
        name = self.fresh_name(seen_as[0])
        if isinstance(type, (ir.Integer, ir.Float)):
            return self._number(type, name, source)
        if isinstance(type, ir.Foreign) and type.size:
            words = [(start, min(8, type.size - start)) for start in range(0, type.size, 8)]
            pieces = (Piece(at, size, self.unknown(Input(f"{name}+{at}"), 8 * size)) for at, size in words)
            return Aggregate(tuple(pieces))
        if ir.is_pointer(type) or isinstance(type, ir.Generic):
            return self._pointer(type, name, source, origin, seen_as)
        if not ir.is_trivial(type):
            raise Unsupported(f"with an unknown {type}", seen_as[0] if isinstance(seen_as[0], Instruction) else None)
        return self.unknown(Input(name), 64)  # An enum with no payloads, or the like: only its case can be asked.

    def fresh_name(self, value: Value) -> str:
        name = value.spelling if value.name else "an unnamed value"
        times = self.next_ordinal(name)
        return name if times == 1 else f"{name} ({events.ordinal(times)} time)"

    def _number(self, type: ir.Integer | ir.Float, name: str, source: events.Source) -> Any:
        value = self.unknown(Input(name), type.bits)
        if self.model and isinstance(type, ir.Float):
            given = floats.from_bits(value, type.bits) if self.float_input is None else self.float_input
            value = floats.nearest(given, type.bits)
        if self.model and self.model.has(Input(name), type.bits):
            self.report(events.NumberIs(source, value, type))
        return value

    def _pointer(
        self, type: ir.Type, name: str, source: events.Source, origin: Hashable, seen_as: Sequence[Value]
    ) -> Any:
        """A new object, or null, or one that is known already."""
        code, promises = self.policy.code, seen_as[0].attrs
        new = Ref("memory" if isinstance(type, ir.Address) else "object", name)
        options: list[Ref | None] = [new]
        is_never_null = "nonnull" in promises or ("dereferenceable" in promises and "or_null" not in promises)
        is_tested = any(code.is_tested(value, self.policy.is_thorough) for value in seen_as)
        if not is_never_null and not isinstance(type, ir.Address) and is_tested:
            options.append(None)
            self.nulls_offered += 1
        if code.counts_references and self.allows_coincidence and "noalias" not in promises:
            options += [ref for ref in self.visible if ir.fits(self.types[ref], type)]
        chosen = self.choose(name, options)
        if chosen is not None and chosen not in self.origins:
            chosen = self.add_object(new, type, origin)
            self.extents[new] = number(promises, "dereferenceable")
        else:
            self.coincidences += chosen is not None
        self.report(events.PointerIs(source, chosen, is_new=chosen is new))
        return chosen

    def add_object(self, ref: Ref, type: ir.Type, origin: Hashable) -> Ref:
        self.origins[ref], self.types[ref] = origin, type
        if ref.kind == "object":
            self.visible += (ref,)
        return ref
