"""The top-level verbs. None of them changes its argument, so a cell can be run twice."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from compilerlab import files
from compilerlab.analysis.calls import reachable_from
from compilerlab.analysis.verifier import OwnershipError, verify
from compilerlab.collector import collecting_rarely
from compilerlab.errors import Error
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Function, Module
from compilerlab.limits import MAX_STEPS, TRIPS
from compilerlab.passes.pipeline import Passes, resolve, run_passes, trace_passes
from compilerlab.tracing import Narrator, Trace

# Each verb imports what only it needs on first use, so that `import compilerlab` and the commands start quickly.
if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from compilerlab.checker import Counterexample, Report
    from compilerlab.grading import Exercise
    from compilerlab.runtime import Run, World
    from compilerlab.survivors.report import Report as Survivors
    from compilerlab.survivors.report import Survivor
    from compilerlab.widgets import ArcWorkbench, CfgWorkbench, CleanupWorkbench, CloneWorkbench, PipelineView, Player
    from compilerlab.widgets.download import DownloadButton

Code = TypeVar("Code", Module, Function)


def load(path: str | PathLike[str], cleanups: str = "inline", *, flags: str | Sequence[str] | None = None) -> Module:
    """Read and verify a `.ll`, `.sil`, `.ir` or `.mini` file. A `.c`, `.m`, `.mm` or `.swift` file is compiled first.

    `cleanups` is as for `compile`, and `flags` are for your Clang or Swift.

    >>> load("notebooks/playlist.ll")["last"]
    @last
    """
    return files.load(Path(path), cleanups, flags)


def compile(source: str, cleanups: str = "inline") -> Module:
    """Compile a Mini program. `cleanups` is "inline", Swift's way, or "shared", Clang's.

    >>> compile("func main() { print(1) }")
    <module of @main>
    """
    return files.read(files.source("<text>", source), files.mini_reader(cleanups))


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
    """Write a module as `.ll`, `.sil` or `.ir`, or a function's diagram as `.svg`. A function brings its module.

    >>> save(parse("func @f() { ret }"), tmp_path / "f.ll")
    """
    if Path(path).suffix.lower() == ".svg":
        from compilerlab.draw.cfg import whole_cfg

        files.write_whole(Path(path), whole_cfg(one_function(code)).svg())
    else:
        verify(module_of(code))
        files.save(module_of(code), Path(path))


@collecting_rarely()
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


@collecting_rarely()
def trace(code: Module | Function, passes: Passes = "arc") -> Trace:
    """Every step that some passes take on a copy of one function, as data.

    >>> trace(parse("func @f() {\\n release null\\n ret\\n}")).steps[2].text
    '`release null` does nothing: there is no object.'
    """
    return trace_passes(one_function(code), resolve(passes))


def trace_lowering(code: Module | Function, cleanups: str = "inline") -> Trace:
    """How a function that came from Mini is lowered, with its source, its cleanup stack and its CFG.

    >>> trace_lowering(compile("func main() { defer { print(1) } }"), "shared").steps[2].text
    'Push `defer on line 1`, Active: every way out must now run it.'
    """
    from compilerlab.mini.lowering.functions import trace_function

    return trace_function(one_function(code), cleanups)


def run(
    code: Module | Function,
    arguments: Sequence[object] | None = None,
    *,
    world: World | None = None,
    max_steps: int = MAX_STEPS,
) -> Run:
    """Run a function, or a module's `main`. A fault of the program is reported in the result, not raised.

    A module is a whole program, so nothing is made up for it unless a `world` is given.

    >>> run(compile("func half(n: Int) -> Int { return n / 2 }")["half"], [9]).result
    4
    """
    from compilerlab.runtime.runs import Run, require_runnable

    for function in module_of(code) if isinstance(code, Module) else []:
        require_runnable(function)  # Whether or not there is a `main`.
    function = one_function(code["main"] if isinstance(code, Module) else code)
    for needed in reachable_from(function):
        verify(needed)
    return Run(function, arguments, world, max_steps, is_whole_program=isinstance(code, Module))


def check(
    before: Module | Function, after: Module | Function, *, trips: int = TRIPS, aliases: int | None = None
) -> Report:
    """Look for an execution on which a rewrite goes wrong. `trips` and `aliases` widen the search.

    >>> module = load("notebooks/playlist.ll")
    >>> check(module["fresh_or"], optimize(module["fresh_or"])).verdict
    'ok'
    """
    from compilerlab.checker.globals import align_private_names
    from compilerlab.checker.reports import Report, compare, compare_modules
    from compilerlab.runtime.runs import require_runnable

    # A counterexample points into the code, so it gets copies that no later edit can disturb.
    old, new = (Cloner().clone_module(module_of(code)) for code in (before, after))
    for module in (old, new):
        verify(module)
        for function in module:
            require_runnable(function)
    names = [code.name for code in (before, after) if isinstance(code, Function)]
    pair = [one_function(old[names[0]]), new[names[-1]]] if names else []
    align_private_names(old, new)
    if isinstance(before, Module) and isinstance(after, Module):
        return compare_modules(old, new, trips, aliases)
    return Report({names[0]: compare(pair[0], pair[1], trips, aliases)})


def step(
    subject: Module | Function | Trace | Run | Report | Counterexample | Error | Survivor, passes: Passes = "arc"
) -> Player:
    """The player, on what some passes do to one function.

    It also takes a run, a counterexample, an ownership fault, a call that `why` found, or any trace.

    >>> player = step(load("notebooks/playlist.ll")["last"], "arc")
    >>> player.jump("Top-down")
    """
    from compilerlab.checker import Counterexample, Report
    from compilerlab.clang.loading import with_source
    from compilerlab.runtime import Run
    from compilerlab.survivors.report import Survivor
    from compilerlab.widgets import Player
    from compilerlab.widgets.listing import player_at

    if isinstance(subject, Error):
        if not isinstance(subject, OwnershipError):
            raise Error(f"only a fault of ownership has steps to show, and this error is another: {subject.message}")
        player = Player(trace(subject.function, "ownership"))
        player.go_to(len(player.trace.steps) - 1)
        return player
    if isinstance(subject, Survivor):
        return player_at(subject)
    if isinstance(subject, (Report, Counterexample)):
        found = subject.counterexample if isinstance(subject, Report) else subject
        if not found:
            raise Error("the checker found no counterexample, so there is nothing to step through")
        return Player(found.trace)
    if isinstance(subject, Run):
        return Player(subject.watched().trace)
    if isinstance(subject, Trace):
        return Player(subject)
    function, former_names = with_source(one_function(subject))
    traced = trace(function, passes)
    traced.former_names = former_names
    return Player(traced)


@collecting_rarely()
def why(
    subject: str | PathLike[str] | Module | Function,
    flags: str | Sequence[str] | None = None,
    *,
    function: str | None = None,
    compile_commands: str | PathLike[str] | None = None,
) -> Survivors:
    """The counting calls that a build keeps, by source line, each with its reason. A notebook shows them as a listing.

    A `.m` or `.mm` file is built by your Clang, with `flags` or those in a `compile_commands.json`. A `.ll` file,
    or a module, needs no Clang. For `.swift` and `.sil`, it lists the copies that our `copy-propagation` keeps.

    >>> first = why("notebooks/playlist-debug.ll", function="last")[0]
    >>> first.line, first.call, first.in_loop
    (22, 'retain_rv', True)
    """
    from compilerlab.survivors.subjects import report_on_code, report_on_file

    if isinstance(subject, (str, PathLike)):
        return report_on_file(Path(subject), flags, function, Path(compile_commands) if compile_commands else None)
    if flags or compile_commands:
        raise Error("a module has been compiled already, so it takes no flags")
    return report_on_code(module_of(subject), subject.name if isinstance(subject, Function) else function)


def chart(**stages: Module | Function | Run) -> Figure:
    """A bar chart of the counting operations in each of some modules or functions, or executed by some runs.

    >>> module = load("notebooks/playlist.ll")
    >>> figure = chart(before=module, after=optimize(module))
    """
    from compilerlab.draw.charts import bar_chart, executed, runtime_calls
    from compilerlab.runtime import Run

    if not stages:
        raise Error("name what to chart, as in `cl.chart(before=module, after=better)`")
    runs = {name: executed(stage) for name, stage in stages.items() if isinstance(stage, Run)}
    if len(runs) == len(stages):
        return bar_chart(runs, "executed")
    code = {name: stage if isinstance(stage, Function) else module_of(stage) for name, stage in stages.items()}
    return bar_chart({name: runtime_calls(stage) for name, stage in code.items()}, "calls in the code")


def chart_counts(run: Run) -> Figure:
    """Each object's count over the steps of a run.

    >>> figure = chart_counts(run(compile("class C { }\\nfunc main() { let a = C(); let b = a }")))
    """
    from compilerlab.draw.charts import count_chart
    from compilerlab.runtime import Run

    if not isinstance(run, Run):
        raise Error(f"expected the result of `cl.run`, but was given {type(run).__name__}")
    watcher = run.watched()
    return count_chart({str(ref): changes for ref, changes in watcher.history.items()}, len(watcher.trace.steps))


def chart_bars(series: Mapping[str, Mapping[str, float]], quantity: str = "") -> Figure:
    """A group of bars for each key, with one bar for each series.

    >>> figure = chart_bars({"before": {"f": 3, "g": 4}, "after": {"f": 1, "g": 4}}, "calls")
    """
    from compilerlab.draw.charts import bar_chart

    if not series:
        raise Error("a chart needs at least one series")
    return bar_chart(series, quantity)


def chart_lines(series: Mapping[str, Mapping[float, float]], across: str = "", up: str = "") -> Figure:
    """A line for each series of points, with labels for the two axes.

    >>> figure = chart_lines({"squares": {1: 1, 2: 4, 3: 9}}, "side", "area")
    """
    from compilerlab.draw.charts import line_chart

    return line_chart(series, across, up)


def pipeline(code: Module | Function, passes: Passes) -> PipelineView:
    """A list of some passes, with what each changes, and a way into the player for each.

    >>> view = pipeline(load("notebooks/playlist.ll")["last"], "simplify-cfg,arc")
    """
    from compilerlab.widgets import PipelineView

    verify(module_of(code))
    return PipelineView(code, resolve(passes))


def cfg_workbench(code: Module | Function | None = None) -> CfgWorkbench:
    """A function to build or edit by hand, with the analyses as overlays. It works on a copy.

    >>> bench = cfg_workbench()
    >>> bench.add_block("loop")
    >>> bench.connect("entry", "loop")
    """
    from compilerlab.widgets import CfgWorkbench

    return CfgWorkbench(None if code is None else one_function(code))


def clone_workbench(code: Module | Function, cloner: type[Cloner] = Cloner) -> CloneWorkbench:
    """Clone parts of a function and watch the maps fill, with the library's cloner or a subclass of your own.

    >>> bench = clone_workbench(parse("func @f() {\\n print 1\\n ret\\n}"))
    >>> bench.duplicate()
    """
    from compilerlab.widgets import CloneWorkbench

    verify(module_of(code))
    return CloneWorkbench(one_function(code), cloner)


def arc_workbench(code: Module | Function) -> ArcWorkbench:
    """A game: delete and move retains and releases, with the checker as referee and the optimizers as rivals.

    >>> bench = arc_workbench(parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}"))
    >>> bench.delete("entry", 0)
    """
    from compilerlab.widgets import ArcWorkbench

    verify(module_of(code))
    return ArcWorkbench(one_function(code))


def exercise(name: str, student_id: str = "") -> Exercise:
    """An exercise: it shows its statement, and has `check(answer)` and `hint()`. Some questions vary by student.

    >>> exercise("dominators").check(lambda successors: {}).passed
    0
    """
    from compilerlab.grading.exercises import find

    return find(name, student_id)


def download_button() -> DownloadButton:
    """A button that saves the whole working folder as one zip file, for a server that will forget it.

    >>> button = download_button()
    """
    from compilerlab.widgets.download import DownloadButton

    return DownloadButton(Path.cwd())


def cleanup_workbench(cleanups: str = "inline") -> CleanupWorkbench:
    """A cleanup stack to drive by hand, under either strategy.

    >>> bench = cleanup_workbench()
    >>> bench.push("close the file")
    """
    from compilerlab.widgets import CleanupWorkbench

    return CleanupWorkbench(cleanups)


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
