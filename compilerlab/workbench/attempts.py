"""One run of a cloning job, under a cloner that narrates and obeys a learner's switches."""

from collections.abc import Callable, Mapping, Set
from typing import Any, TypeVar

from compilerlab.analysis.lifetimes import find_value
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.parser import parse_constant, parse_type
from compilerlab.ir.printer import BARE
from compilerlab.ir.types import Generic
from compilerlab.ir.values import Argument, Value
from compilerlab.tracing import Sentence, TableBuilder, Trace

C = TypeVar("C", bound=Cloner)

HOOKS = ("remap_value", "remap_block", "remap_type", "remap_function", "remap_location", "post_process")


class Attempt:
    """One run of a job. `source` is what is being copied, and `links` pairs each of its parts with the copy."""

    def __init__(
        self, function: Function, cloner: type[Cloner], hooks_off: Set[str], mappings: Mapping[str, str]
    ) -> None:
        self._learners_cloner, self._hooks_off, self._mappings = cloner, hooks_off, mappings
        self._fresh = Cloner()
        self.module = self._fresh.clone_module(function.module)
        self.source = function
        self.links: dict[Value | Block, Value | Block] = {}
        self.looked_up: set[str] = set()  # All that the hooks were asked about.
        self.maps = TableBuilder("original", "copy")
        self._originals: dict[Any, Any] = {new: old for old, new in self._fresh.values.items()}
        self._originals |= {new: old for old, new in self._fresh.blocks.items()}
        self.watch(self.module[function.name])

    def watch(self, target: Function) -> None:
        self.trace = Trace(target)
        self.trace.say(Sentence("Nothing has been copied yet. Press Next to watch the maps fill."))

    def own(self, item: Any) -> Any:
        """The counterpart, in this attempt's module, of something in the workbench's."""
        return self._fresh.blocks[item] if isinstance(item, Block) else self._fresh.values[item]

    def cloner(self, base: type[C]) -> C:
        """The job's cloner, under the learner's, under one that narrates and obeys the switches."""
        bases = (base,) if issubclass(base, self._learners_cloner) else (self._learners_cloner, base)
        hooks = {name: self._hook(name, type("Plain", bases, {})) for name in HOOKS}
        cloner: C = type("Watched", bases, hooks)()
        return cloner

    def _hook(self, name: str, plain: type[Cloner]) -> Callable[..., Any]:
        def hook(cloner: Cloner, original: Any, *rest: Any) -> Any:
            is_on = name not in self._hooks_off
            if name == "post_process":
                replacement = plain.post_process(cloner, original, *rest) if is_on else None
                self._cloned(cloner, original, rest[0])
                return replacement
            result = getattr(plain, name)(cloner, original, *rest) if is_on else original
            if name != "remap_location":
                self.looked_up.add(spelling(original))
                result = self._edited(original) or result
                self._note(original, result)
            return result

        return hook

    def _edited(self, original: Any) -> Any:
        """What the learner has said that something must map to, if they have."""
        text = self._mappings.get(spelling(original))
        if text is None:
            return None
        if isinstance(original, Block):
            return self.trace.function[text]
        if not isinstance(original, Value):
            return parse_type(text)
        return find_value(self.trace.function, text) if text.startswith("%") else parse_constant(text, self.module)

    def _note(self, original: Any, copy: Any) -> None:
        name = spelling(original)
        if name in self._mappings:
            self.maps.set(f"{_kind(original)} {name}", f"`{self._mappings[name]}` (forced)")
        elif copy != original and isinstance(original, (Instruction, Argument, Block, Generic, Function)):
            self.maps.set(f"{_kind(original)} {name}", f"`{spelling(copy)}`")

    def _cloned(self, cloner: Cloner, original: Instruction, clone: Instruction) -> None:
        if "alias" in clone.attrs:  # The original's name in a `.sil` file, in which the copy is not.
            clone.set(alias=None)
        self.links[self._originals.get(original, original)] = clone
        if original.block in cloner.blocks:
            self.links[self._originals.get(original.block, original.block)] = cloner.blocks[original.block]
            self._note(original.block, cloner.blocks[original.block])
        if clone.name:
            self._note(original, clone)
        sentence = Sentence("`{}` is copied as `{}`.", BARE.instruction(original), BARE.instruction(clone))
        self.trace.say(sentence, clone, table=self.maps.snapshot())


def spelling(item: Any) -> str:
    """The name by which a learner maps a value, a block or a type."""
    return item.spelling if isinstance(item, Value) else str(item)


def _kind(item: Any) -> str:
    if isinstance(item, Block):
        return "block"
    return "value" if isinstance(item, Value) else "type"
