"""Listens to the pass, and explains it. Nothing here has any say in what the pass does.

`causes.py` and `witnesses.py` work out why, as data. `calls.py`, `walks.py` and `pairs.py` word the steps of
the phases. `reasons.py` words why a call is still there, and `verdicts.py` asks it once the pass has ended.
"""

from compilerlab.ir.functions import Function
from compilerlab.passes.arc.events import WalkEvent
from compilerlab.passes.arc.explain.calls import tell_call
from compilerlab.passes.arc.explain.causes import Causes
from compilerlab.passes.arc.explain.pairs import tell_pairing
from compilerlab.passes.arc.explain.verdicts import Verdicts
from compilerlab.passes.arc.explain.walks import WalkSteps
from compilerlab.tracing import Event, Narrator


class Explainer:
    def __init__(self, function: Function, narrator: Narrator) -> None:
        self.report = narrator.reporter(self._hear)
        self._causes = Causes()
        self._verdicts = Verdicts(function, narrator, self.report)
        self._walk_steps = WalkSteps(narrator)

    def _hear(self, event: Event, narrator: Narrator) -> None:
        """Each listener passes over the events that are not its own."""
        self._causes.observe(event)
        self._walk_steps.tell(event)
        if not isinstance(event, WalkEvent):
            tell_call(event, narrator)
            tell_pairing(event, narrator)
            self._verdicts.observe(event)
