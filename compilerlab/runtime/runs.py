"""One run of a function from start to end, and what came of it."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import islice
from typing import Any

import compilerlab.runtime.operations  # noqa: F401  (It fills in the table of operations.)
from compilerlab.errors import Error, counted
from compilerlab.ir import opcodes as op
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Function
from compilerlab.limits import MAX_STEPS
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.leaks import leaks
from compilerlab.runtime.machine import Machine
from compilerlab.runtime.values import show
from compilerlab.runtime.watching import MAX_WATCHED_STEPS, Watcher
from compilerlab.runtime.worlds import World
from compilerlab.tracing import Graph, Sentence, Trace

_MOST_LEAKS = 10


class Run:
    """`output` is what was printed, `counts` how often each opcode ran, and `faults` what went wrong.

    >>> import compilerlab as cl
    >>> run = cl.run(cl.compile("class C { }\\nfunc main() { let c = C(); print(7) }"))
    >>> run.output, run.allocations, run.counting, run.faults
    ('7\\n', 1, 1, [])
    """

    def __init__(
        self,
        function: Function,
        arguments: Sequence[Any] | None = None,
        world: World | None = None,
        max_steps: int = MAX_STEPS,
        on_print: Callable[[str], object] = lambda text: None,
        watch: Callable[[Machine], Watcher] | None = None,
    ) -> None:
        if arguments is not None and len(arguments) != len(function.parameters):
            raise Error(
                f"{function.spelling} takes {counted(len(function.parameters), 'argument')}, not {len(arguments)}"
            )
        self.function, self._arguments, self._max_steps = function, arguments, max_steps
        self._world, world = deepcopy(world), deepcopy(world) or World()
        self._lines: list[str] = []
        self._on_print = on_print
        machine = Machine(function.module, world, max_steps)
        self._watcher = watch(machine) if watch else None
        try:
            machine.enter(function, world.arguments(machine, function) if arguments is None else arguments)
            self._finish(machine, world)
            result, error = machine.result, machine.error
            if error is not None:
                raise Fault("uncaught error", f"{function.spelling} ends by throwing {show(error)}")
            world.finish(machine, function)
            self._finish(machine, world)
            machine.at, machine.result = None, result
            self.faults = [machine.explain(fault) for fault in islice(leaks(machine.heap), _MOST_LEAKS)]
        except Fault as fault:
            self.faults = [machine.explain(fault.with_traceback(None))]
        self.output = "".join(self._lines)
        self.result = machine.result
        self.counts = Counter({opcode.name: count for opcode, count in machine.executed.most_common()})
        self.steps = machine.steps

    def _finish(self, machine: Machine, world: World) -> None:
        while request := machine.advance():
            if request.callee is None:
                (value,) = request.arguments
                self._lines.append(f"{value if isinstance(value, str) else show(value)}\n")
                self._on_print(self._lines[-1])
            result = world.call(machine, request) if request.callee else None
            machine.give(request.instruction, int(result) if isinstance(result, bool) else result)
            if self._watcher:
                self._watcher.answered(request, result)

    @property
    def counting(self) -> int:
        """How many counting operations ran: retains, releases and their relatives."""
        return sum(count for name, count in self.counts.items() if op.is_counting(op.OPCODES[name]))

    @property
    def allocations(self) -> int:
        """How many objects, boxes, arrays and closures were made."""
        return sum(self.counts[opcode.name] for opcode in op.ALLOCATIONS)

    def watched(self) -> Watcher:
        """The same run again, on a copy of the code, with every step noted."""
        function = Cloner().clone_module(self.function.module)[self.function.name]
        trace, limit = Trace(function), min(self._max_steps, MAX_WATCHED_STEPS)
        trace.begin(function.spelling)
        empty = Graph("The heap", (), ())
        trace.say(Sentence("{:v} is about to run. The heap is drawn beside it.", function), graph=lambda: empty)
        again = Run(function, self._arguments, self._world, limit, watch=lambda machine: Watcher(machine, trace))
        assert again._watcher
        again._watcher.conclude(again.faults, is_cut=again.steps < self.steps)
        return again._watcher

    def __repr__(self) -> str:
        totals = f"{counted(self.steps, 'step')}, {counted(self.counting, 'counting operation')}"
        verdict = "\n".join(map(str, self.faults)) or "Nothing is left allocated."
        return f"{self.output}--- {totals}, {counted(self.allocations, 'allocation')}\n{verdict}"
