"""The last word on a cloning job. One run can show a difference, but only the checker can find none."""

from compilerlab.analysis.verifier import problems
from compilerlab.checker.reports import compare
from compilerlab.errors import Error
from compilerlab.ir.functions import Function
from compilerlab.runtime import Run

_TRIAL_STEPS = 100_000
_MOST_WORDS = 12


def judgement(before: Function, after: Function) -> str:
    if found := [problem for function in after.module for problem in problems(function)]:
        return f"The verifier objects: {found[0].message}."
    if difference := _difference_in_one_run(before, after):
        return f"It verifies, but {difference}."
    outcome = compare(before, after)
    if outcome.counterexample:
        return f"It verifies, but the checker finds a counterexample. {' '.join(outcome.counterexample.story)}"
    if outcome.verdict == "ok":
        return f"It verifies, and `{before.spelling}` gives the same as before. The checker says: {outcome.reason}."
    return f"It verifies. The checker cannot tell whether it still does the same: {outcome.reason}."


def _difference_in_one_run(before: Function, after: Function) -> str:
    """What a program prints is the plainest evidence, where there is a program to run."""
    name = "main" if before.parameters and "main" in before.module else before.name
    try:
        old, new = (Run(function.module[name], max_steps=_TRIAL_STEPS) for function in (before, after))
    except Error:
        return ""
    if old.faults:  # Then the original promises nothing about this run.
        return ""
    if new.faults:
        return f"running `@{name}` finds a fault: {new.faults[0].message}"
    if _outcome(old) != _outcome(new):
        return f"`@{name}` now gives {_outcome(new)} in place of {_outcome(old)}"
    if old.output != new.output:
        return f"`@{name}` now prints something else, after starting with the same {_MOST_WORDS} words"
    return ""


def _outcome(run: Run) -> str:
    words = run.output.split()[:_MOST_WORDS]
    if run.result is not None:
        words.append(f"returns {run.result}")
    return f"“{' '.join(words)}”" if words else "no output"
