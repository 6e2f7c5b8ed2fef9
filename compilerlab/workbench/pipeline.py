"""Some passes, one after another, with the module as each left it."""

import difflib

from compilerlab.errors import Error
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.printer import BRIEF
from compilerlab.passes.pipeline import Pass, run_passes, trace_passes
from compilerlab.tracing import Narrator, Trace


class Pipeline:
    """The model behind the pipeline view. `stages[0]` is the module before any pass.

    >>> import compilerlab as cl
    >>> view = cl.pipeline(cl.parse("func @f() {\\n %x = add 1, 2\\n ret\\n}"), "dce")
    >>> view.diff()[-3:]
    ['-  %x = add 1, 2', '   ret', ' }']
    """

    def __init__(self, code: Module | Function, passes: list[Pass]) -> None:
        self.passes, self.stages = passes, [code if isinstance(code, Module) else code.module]
        if not passes or not list(self.stages[0]):
            raise Error("a pipeline needs at least one pass, and a function with a body")
        for one in passes:
            self.stages.append(Cloner().clone_module(self.stages[-1]))
            run_passes(self.stages[-1], [one], lambda _: Narrator())
        self.stages[0] = Cloner().clone_module(self.stages[0])
        self.names = [function.name for function in self.stages[-1]]
        self.index = 0
        self.name = code.name if isinstance(code, Function) else self._most_telling()

    def changed(self) -> list[str]:
        """The functions that the passes changed or made."""
        originals = {function.name: str(function) for function in self.stages[0]}
        return [function.name for function in self.stages[-1] if str(function) != originals.get(function.name)]

    def _most_telling(self) -> str:
        names = self.changed() or self.names
        return "main" if "main" in names else names[0]

    def select(self, index: int) -> None:
        """Look at one pass, counting from 0."""
        if not 0 <= index < len(self.passes):
            raise Error(f"the passes are numbered 0 to {len(self.passes) - 1}")
        self.index = index

    def show(self, name: str) -> None:
        """Look at another function."""
        self.name = self.stages[-1][name].name

    def function(self, stage: int) -> Function | None:
        """The function after some number of passes. A pass may be what made it."""
        return next((function for function in self.stages[stage] if function.name == self.name), None)

    def diff(self, index: int | None = None) -> list[str]:
        """What a pass changed in the function, as the lines of a unified diff."""
        index = self.index if index is None else index
        before, after = (BRIEF.function(f).splitlines() if f else [] for f in map(self.function, (index, index + 1)))
        return list(difflib.unified_diff(before, after, lineterm=""))[2:]

    def trace(self) -> Trace:
        """The steps of the chosen pass on the function."""
        if not (function := self.function(self.index)):
            raise Error(f"@{self.name} does not exist yet when this pass starts")
        return trace_passes(function, [self.passes[self.index]])
