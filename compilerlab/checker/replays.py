"""Runs an execution again with real numbers in place of its unknowns. Only what then goes wrong is a counterexample."""

import math
from collections.abc import Hashable
from typing import Any, NamedTuple

from compilerlab.checker.executions import Execution, OriginalFails
from compilerlab.checker.logic.models import Model
from compilerlab.checker.loops import TooManyTrips
from compilerlab.checker.outside import Abandoned
from compilerlab.checker.policy import Policy
from compilerlab.errors import Error
from compilerlab.ir.functions import Function

# The solver knows nothing of floating point, so its numbers for that mean little. These often do better.
_FLOATS = (1.5, -2.25, 0.1, 1e30, -0.0, math.inf, math.nan)
_MOST_CALLS = 10_000
_WHATEVER_IS_FROZEN = ("undefined behaviour", "uninitialized", "use after free", "extra release", "leak", "early death")


class Witness(NamedTuple):
    """All that the world does on one execution."""

    policy: Policy
    chosen: dict[Hashable, Any]
    model: Model
    float_input: float | None = None

    def execution(self, before: Function, after: Function) -> Execution:
        execution = Execution(before, after, self.policy, self.model)
        execution.outside.chosen, execution.outside.float_input = dict(self.chosen), self.float_input
        return execution


def confirm(before: Function, after: Function, found: Execution) -> tuple[Witness | None, str]:
    """The witness, or else why the difference that was found is in doubt. Neither, if it cannot happen."""
    outside = found.outside
    assert found.finding
    model = outside.policy.oracle.witness(outside.lawful_facts(), list(outside.wishes))
    if model is None:
        return None, ""
    if outside.inexact:
        return None, f"the two seem to differ, but {outside.inexact}"
    for float_input in (None, *(_FLOATS if outside.policy.code.has_floats else ())):
        witness = Witness(outside.policy, outside.chosen, model, float_input)
        if _goes_wrong(witness.execution(before, after)):
            return witness, ""
    return None, "the two may differ, but no run with real numbers was found that shows it"


def _goes_wrong(execution: Execution) -> bool:
    try:
        while not execution.is_over and execution.outside.round < _MOST_CALLS:
            execution.advance()
    except (OriginalFails, Abandoned, TooManyTrips, Error):
        return False
    if not execution.finding or not execution.is_over or execution.outside.inexact:
        return False
    # The original could have frozen poison to another number, and then perhaps have done the same as the new version.
    had_choice = "the original has had a free choice" in execution.outside.lasting
    return not had_choice or execution.finding.kind in _WHATEVER_IS_FROZEN or "poison" in execution.finding.message
