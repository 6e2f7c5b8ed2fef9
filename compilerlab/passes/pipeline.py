"""Runs passes in order, on a copy of a module, so that the original is never changed."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import NamedTuple

from compilerlab.analysis.calls import uncounted_calls
from compilerlab.analysis.catalogue import ANALYSES
from compilerlab.analysis.verifier import verify
from compilerlab.errors import Error, suggestion, warn
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.opcodes import is_counting
from compilerlab.passes.custom import run_custom
from compilerlab.tracing import Narrator, Sentence, Trace

# Each is the function of its name in the module of its name, which is imported when the pass is first asked for.
PASSES = (
    "arc",
    "arc-plus",
    "mem2reg",
    "simplify-cfg",
    "dce",
    "sccp",
    "gvn",
    "licm",
    "inline",
    "specialize",
    "closures",
    "copy-propagation",
)
_KNOW_OWNERSHIP = ("inline", "closures", "copy-propagation")

OPTNONE_ADVICE = "Clang marks every function so at -O0. Compile with -O1, or add `-Xclang -disable-O0-optnone`."

# Names with commas between them, a Python function, or a list of either.
Passes = str | Callable[..., object] | Iterable[str | Callable[..., object]]

Rewrite = Callable[[Function, Narrator], object]


class Pass(NamedTuple):
    name: str
    run: Rewrite
    # For a pass that follows the call graph: the functions in its own order, each with the rewrite for it.
    over_module: Callable[[Module], Iterable[tuple[Function, Rewrite]]] | None = None

    def turns(self, module: Module) -> Iterator[tuple[Function, Rewrite]]:
        if self.over_module is None:
            yield from ((function, self.run) for function in module)
            return
        for function, rewrite in self.over_module(module):
            yield function, self.run if "optnone" in function.attrs else rewrite


def resolve(passes: Passes) -> list[Pass]:
    if isinstance(passes, str):
        return [_named(name) for name in map(str.strip, passes.split(",")) if name]
    if callable(passes):
        return [_custom(passes)]
    if not isinstance(passes, Iterable):
        raise Error(f"passes are given by name or as Python functions, not as {type(passes).__name__}")
    return [one for item in passes for one in resolve(item)]


def _named(name: str) -> Pass:
    if name in ANALYSES:
        return Pass(name, ANALYSES[name])
    if name not in PASSES:
        hint = suggestion(name, [*PASSES, *ANALYSES]) or f"; there is {', '.join(PASSES)}"
        raise Error(f"there is no pass `{name}`{hint}")

    identifier = name.replace("-", "_")
    source = import_module(f"compilerlab.passes.{identifier}")
    rewrite = getattr(source, identifier)

    def run(function: Function, narrator: Narrator) -> None:
        if reason := _why_declined(name, function):
            sentence = Sentence("`{}` leaves {:v} alone: {}", name, function, reason)
            narrator.say(sentence)
            for instruction in function.instructions() if narrator.listening else []:
                if is_counting(instruction.opcode):
                    narrator.decide(instruction, "kept", sentence)
        elif "optnone" not in function.attrs or name == "arc":
            rewrite(function, narrator)
        else:
            narrator.say(Sentence("{:v} is marked `optnone`, so it is left alone. {}", function, OPTNONE_ADVICE))

    return Pass(name, run, getattr(source, "over_module", None))


def _why_declined(name: str, function: Function) -> str:
    if name == "copy-propagation" and "ossa" not in function.attrs:
        return "it needs ownership form, `[ossa]`, to know how long a value lives. Swift's raw SIL is in that form."
    if name in _KNOW_OWNERSHIP or name not in PASSES:
        return ""
    if "ossa" in function.attrs:
        return (
            "it would not keep the rules of ownership form, `[ossa]`. `copy-propagation`, `closures` and `inline` do."
        )
    if "opaque" in function.attrs:
        return "it needs types and effects that are known only to the compiler that made this code."
    return ""


def _custom(callback: Callable[..., object]) -> Pass:
    name = getattr(callback, "__name__", None) or getattr(callback, "name", "your pass")
    return Pass(name, lambda function, narrator: run_custom(callback, name, function, narrator))


def run_passes(module: Module, passes: list[Pass], narrator_for: Callable[[Function], Narrator]) -> None:
    """Run each pass over the whole module before the next begins, in place."""
    functions = list(module)
    if functions and all("optnone" in f.attrs for f in functions) and any(one.name in PASSES for one in passes):
        message = f"every function is marked `optnone`, so the passes leave it alone. {OPTNONE_ADVICE}"
        warn(message)
    for one in passes:
        if functions and all(reasons := [_why_declined(one.name, function) for function in functions]):
            warn(f"`{one.name}` leaves every function alone: {reasons[0]}")
        if one.name in ("arc", "arc-plus") and (note := uncounted_calls(module)):
            warn(note)
        for function, rewrite in one.turns(module):
            rewrite(function, narrator_for(function))


def trace_passes(original: Function, passes: list[Pass]) -> Trace:
    """The trace of some passes over a copy of one function."""
    verify(original, ownership=any(one.name not in ANALYSES for one in passes))  # An analysis may show its fault.
    function = Cloner().clone_module(original.module)[original.name]
    trace = Trace(function)
    trace.begin("Start")
    names = ", ".join(f"`{one.name}`" for one in passes) or "any pass"
    trace.say(Sentence("This is {:v} before {}. Press Next to take a step.", original, names))
    if any(one.name in ("arc", "arc-plus") for one in passes) and (note := uncounted_calls([original])):
        trace.say(Sentence("{}", note))
    for one in passes:
        trace.prefix = f"{one.name}: " if len(passes) > 1 else ""
        trace.begin(one.name)
        # One function's result can depend on another's, through the globals that they share.
        turns = one.turns(function.module) if one.name in PASSES else [(function, one.run)]
        for other, rewrite in turns:
            rewrite(other, trace if other is function else Narrator())
            if other is function and one is passes[-1]:
                break
    trace.prefix = ""
    if not trace.journal.edits and trace.steps[-1].table and (not trace.verdicts or passes[-1].name in ANALYSES):
        return trace  # An analysis ends on its findings.
    trace.begin("Result")
    before, after = (sum(len(block.instructions) for block in f.blocks) for f in (original, function))
    outcome = f"{before} instructions have become {after}" if trace.journal.edits else "Nothing has changed"
    trace.say(Sentence("Done. {}. Click any instruction to ask why it is still here, or why it went.", outcome))
    return trace
