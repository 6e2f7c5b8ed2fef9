"""One run of a cloning job, under a cloner that narrates, obeys a learner's switches and judges the result."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from compilerlab.analysis.lifetimes import find_value
from compilerlab.analysis.verifier import problems
from compilerlab.errors import Error
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.parser import parse_constant, parse_type
from compilerlab.ir.printer import BARE
from compilerlab.ir.types import Generic
from compilerlab.ir.values import Argument, Value
from compilerlab.runtime import Run
from compilerlab.tracing import Sentence, TableBuilder, Trace

C = TypeVar("C", bound=Cloner)

HOOKS = ("remap_value", "remap_block", "remap_type", "remap_function", "remap_location", "post_process")
_TRIAL_STEPS = 100_000


class Settings(Protocol):
    function: Function
    cloner: type[Cloner]
    hooks_off: set[str]
    mappings: dict[str, str]


class Attempt:
    """One run of a job. `source` is what is being copied, and `links` pairs each of its parts with the copy."""

    def __init__(self, bench: Settings) -> None:
        self.bench, self._fresh = bench, Cloner()
        self.module = self._fresh.clone_module(bench.function.module)
        self.source = bench.function
        self.links: dict[Value | Block, Value | Block] = {}
        self._originals: dict[Any, Any] = {
            new: old for map in (self._fresh.values, self._fresh.blocks) for old, new in map.items()
        }
        self._ledger = TableBuilder("original", "copy")
        self.watch(self.module[bench.function.name])

    def watch(self, target: Function) -> None:
        self.trace = Trace(target)
        self.trace.say(Sentence("Nothing has been copied yet. Press Next to watch the maps fill."))

    def own(self, item: Any) -> Any:
        """The counterpart, in this attempt's module, of something in the workbench's."""
        return self._fresh.blocks[item] if isinstance(item, Block) else self._fresh.values[item]

    def cloner(self, base: type[C]) -> C:
        """The job's cloner, under the learner's, under one that narrates and obeys the switches."""
        bases = (base,) if issubclass(base, self.bench.cloner) else (self.bench.cloner, base)
        hooks = {name: self._hook(name, type("Plain", bases, {})) for name in HOOKS}
        cloner: C = type("Watched", bases, hooks)()
        return cloner

    def _hook(self, name: str, plain: type[Cloner]) -> Callable[..., Any]:
        def hook(cloner: Cloner, original: Any, *rest: Any) -> Any:
            result = original if name in self.bench.hooks_off else getattr(plain, name)(cloner, original, *rest)
            if name == "post_process":
                self._cloned(cloner, original, *rest)
            elif name != "remap_location":
                result = self._edited(original) or result
                self._note(original, result)
            return result

        return hook

    def _edited(self, original: Any) -> Any:
        """What the learner has said that something must map to, if they have."""
        text = self.bench.mappings.get(_spell(original))
        if text is None:
            return None
        if isinstance(original, Block):
            return self.trace.function[text]
        if not isinstance(original, Value):
            return parse_type(text)
        return find_value(self.trace.function, text) if text.startswith("%") else parse_constant(text, self.module)

    def _note(self, original: Any, copy: Any) -> None:
        if copy != original and isinstance(original, (Instruction, Argument, Block, Generic, Function)):
            kind = "block" if isinstance(original, Block) else "value" if isinstance(original, Value) else "type"
            self._ledger.set(f"{kind} {_spell(original)}", f"`{_spell(copy)}`")

    def _cloned(self, cloner: Cloner, original: Instruction, clone: Instruction) -> None:
        self.links[self._originals.get(original, original)] = clone
        if original.block in cloner.blocks:
            self.links[self._originals.get(original.block, original.block)] = cloner.blocks[original.block]
            self._note(original.block, cloner.blocks[original.block])
        if clone.name:
            self._note(original, clone)
        sentence = Sentence("`{}` is copied as `{}`.", BARE.instruction(original), BARE.instruction(clone))
        self.trace.say(sentence, clone, table=self._ledger.snapshot())

    def conclude(self) -> None:
        self.trace.say(Sentence("{}", self._verdict()), table=self._ledger.snapshot())

    def _verdict(self) -> str:
        if found := [problem for function in self.module for problem in problems(function)]:
            return f"The verifier objects: {found[0].message}."
        function = self.bench.function
        name = "main" if function.parameters and "main" in self.module else function.name
        try:
            before, after = (Run(module[name], max_steps=_TRIAL_STEPS) for module in (function.module, self.module))
        except Error as error:
            return f"It verifies. It could not be run: {error.message}."
        if after.faults and [f.kind for f in after.faults] != [f.kind for f in before.faults]:
            return f"It verifies, but running `@{name}` finds a fault: {after.faults[0].message}."
        if (before.output, before.result) != (after.output, after.result):
            return f"It verifies, but `@{name}` now gives {_outcome(after)} in place of {_outcome(before)}."
        return f"It verifies, and one run of `@{name}` gives the same as before: {_outcome(after)}."


def _outcome(run: Run) -> str:
    words = [*run.output.split()[:12], *([] if run.result is None else [f"returns {run.result}"])]
    return f"“{' '.join(words)}”" if words else "no output"


def _spell(item: Any) -> str:
    return item.spelling if isinstance(item, Value) else str(item)
