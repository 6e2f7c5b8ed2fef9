"""The top-level verbs. None of them changes its argument, so a cell can be run twice."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from compilerlab import files
from compilerlab.analysis.verifier import verify
from compilerlab.errors import Error
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Function, Module
from compilerlab.passes.pipeline import Passes, resolve, run_passes, trace_passes
from compilerlab.tracing import Narrator, Trace

# Jupyter and matplotlib are slow to import, so the verbs that need them do that on first use.
if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from compilerlab.widgets import Player

Code = TypeVar("Code", Module, Function)


def load(path: str | PathLike[str]) -> Module:
    """Read and verify a `.ll` or `.ir` file.

    >>> load("notebooks/playlist.ll")["last"]
    @last
    """
    return files.load(Path(path))


def parse(text: str) -> Module:
    """Read and verify a module in our IR.

    >>> parse("func @f() { ret }")
    <module of @f>
    """
    return files.read(files.source("<text>", text), files.READERS[".ir"])


def parse_llvm(text: str) -> Module:
    """Read and verify a module in LLVM IR.

    >>> parse_llvm("define void @f() { ret void }")
    <module of @f>
    """
    return files.read(files.source("<text>", text), files.READERS[".ll"])


def save(code: Module | Function, path: str | PathLike[str]) -> None:
    """Write a module as `.ll` or `.ir`, or a function's diagram as `.svg`. A function brings its module.

    >>> save(parse("func @f() { ret }"), tmp_path / "f.ll")
    """
    if Path(path).suffix.lower() == ".svg":
        from compilerlab.draw.cfg import whole_cfg

        files.write_whole(Path(path), whole_cfg(one_function(code)).svg())
    else:
        verify(module_of(code))
        files.save(module_of(code), Path(path))


def optimize(code: Code, passes: Passes = "arc") -> Code:
    """A copy, after some passes: names with commas between them, your own Python functions, or a list.

    >>> print(optimize(parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"], "arc"))
    func @f(%x: ptr) {
    entry:
      ret
    }
    """
    pipeline, original = resolve(passes), module_of(code)
    verify(original)
    module, narrator = Cloner().clone_module(original), Narrator()
    run_passes(module, pipeline, lambda function: narrator)
    return module[code.name] if isinstance(code, Function) else module


def trace(code: Module | Function, passes: Passes = "arc") -> Trace:
    """Every step that some passes take on a copy of one function, as data.

    >>> trace(parse("func @f() {\\n release null\\n ret\\n}")).steps[2].text
    '`release null` does nothing: there is no object.'
    """
    return trace_passes(one_function(code), resolve(passes))


def step(subject: Module | Function | Trace, passes: Passes = "arc") -> Player:
    """The player, on what some passes do to one function, or on any trace.

    >>> player = step(load("notebooks/playlist.ll")["last"], "arc")
    >>> player.jump("Top-down")
    """
    from compilerlab.widgets import Player

    return Player(subject if isinstance(subject, Trace) else trace(subject, passes))


def chart(**stages: Module | Function) -> Figure:
    """A bar chart of the runtime calls in each of some modules or functions.

    >>> module = load("notebooks/playlist.ll")
    >>> figure = chart(before=module, after=optimize(module))
    """
    from compilerlab.draw.charts import bar_chart, runtime_calls

    if not stages:
        raise Error("name what to chart, as in `cl.chart(before=module, after=better)`")
    for stage in stages.values():
        module_of(stage)
    return bar_chart({name: runtime_calls(stage) for name, stage in stages.items()}, "calls in the code")


def module_of(code: object) -> Module:
    if isinstance(code, (Module, Function)):
        return code if isinstance(code, Module) else code.module
    hint = "; `cl.load` reads a file and `cl.parse` reads text" if isinstance(code, (str, PathLike)) else ""
    raise Error(f"expected a module or a function, but was given {type(code).__name__}{hint}")


def one_function(code: object) -> Function:
    """A function with a body, or a module's only one."""
    functions = [code] if isinstance(code, Function) else list(module_of(code))
    if len(functions) != 1:
        advice = f'; pick one, as in `module["{functions[0].name}"]`' if functions else ""
        raise Error(f"one function is needed, but this is a {repr(code).strip('<>')}{advice}")
    if functions[0].is_declaration:
        raise Error(f"{functions[0].spelling} is only declared: it has no body")
    return functions[0]
