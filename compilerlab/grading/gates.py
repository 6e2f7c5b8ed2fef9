"""For an exercise whose answer is a pass, and in which a pass that is unsafe on any example earns nothing."""

from collections.abc import Callable, Iterable

from compilerlab.analysis.verifier import verify
from compilerlab.checker.reports import compare
from compilerlab.grading.judging import Mismatch, attempt
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Function

_passed: set[tuple[str, str]] = set()  # Rewrites that the checker has seen already, as text.


def safely_rewritten(answer: Callable[[Function], object], case: Function, examples: Iterable[Function]) -> Function:
    """What a pass makes of a copy of the case. It fails unless the checker passes that, and each example too."""
    after, objection = _rewrite(answer, case)
    if objection:
        raise Mismatch(f"The checker objects to what your pass makes of it. {objection}")
    for example in examples:
        if objection := _rewrite(answer, example)[1]:
            code = "; ".join(map(repr, example.instructions()))
            raise Mismatch(
                "Your pass is safe on this function. But an unsafe pass earns nothing, and the checker objects to "
                f"what it makes of another: `{code}`. {objection}"
            )
    return after


def _rewrite(answer: Callable[[Function], object], function: Function) -> tuple[Function, str]:
    after = Cloner().clone_module(function.module)[function.name]
    attempt(answer, after)
    if (rewrite := (str(function.module), str(after.module))) not in _passed:
        verify(after)
        outcome = compare(function, after)
        if outcome.verdict != "ok":
            return after, " ".join(outcome.counterexample.story) if outcome.counterexample else outcome.reason
        _passed.add(rewrite)
    return after, ""
