"""Runs a pass on a function under a trace, so that the player can open at the step that kept a call."""

from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.passes.pipeline import Rewrite
from compilerlab.survivors.report import Decision
from compilerlab.tracing import Sentence, Trace


def traced(function: Function, rewrite: Rewrite, title: str, name: str) -> Trace:
    """It changes the function."""
    trace = Trace(function)
    trace.begin("Start")
    trace.say(Sentence("This is `{}` as `{}` meets it. Press Next to take a step.", title, name))
    trace.begin(name)
    rewrite(function, trace)
    trace.begin("Result")
    trace.say(Sentence("Done. Click any instruction to ask why it is still here, or why it went."))
    return trace


def decision_on(call: Instruction, trace: Trace) -> Decision:
    verdicts = trace.verdicts.get(call, [])
    kept = [verdict for verdict in verdicts if verdict.fate == "kept"] or verdicts
    return Decision(trace, kept[0].link if kept else len(trace.steps) - 1, call)
