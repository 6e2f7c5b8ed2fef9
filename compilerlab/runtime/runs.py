"""One run of a function from start to end, and what came of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from functools import partial
from itertools import chain, islice
from typing import Any

import compilerlab.runtime.operations  # noqa: F401  (It fills in the table of operations.)
from compilerlab.errors import Error, counted
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.floats import nearest
from compilerlab.ir.functions import Function
from compilerlab.ir.integers import wrap
from compilerlab.ir.layout import number
from compilerlab.limits import MAX_STEPS
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.leaks import leaked_blocks, leaked_objects
from compilerlab.runtime.library.process import Exit, Process
from compilerlab.runtime.machine import Machine
from compilerlab.runtime.values import Ref, Undefined, printed, show
from compilerlab.runtime.watching import MAX_WATCHED_STEPS, Watcher, last_words
from compilerlab.runtime.worlds import ClosedWorld, World
from compilerlab.tracing import Graph, Sentence, Trace

_MOST_LEAKS = 10


def require_runnable(function: Function) -> None:
    if needs := function.attrs.get("needs"):
        raise Error(f"{function.spelling} cannot be run or checked here, since that needs {needs}", function.location)


class Run:
    """`output` is what was printed, `counts` how often each opcode ran, and `faults` what went wrong.

    `errors` is what went to standard error, and `made_up` lists the outside functions whose answers were invented.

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
        *,
        is_whole_program: bool = False,
    ) -> None:
        require_runnable(function)
        if arguments is not None and len(arguments) != len(function.parameters):
            raise Error(
                f"{function.spelling} takes {counted(len(function.parameters), 'argument')}, not {len(arguments)}"
            )
        self.function, self._arguments, self._max_steps = function, arguments, max_steps
        self._world, self._is_whole_program = deepcopy(world), is_whole_program
        world = deepcopy(world) or (ClosedWorld() if is_whole_program else World())
        self._streams = {"stdout": bytearray(), "stderr": bytearray()}
        self._on_print = on_print
        machine = Machine(function.module, world, max_steps)
        world.process, world.made_up = Process(machine, self._write, lambda: self._finish(machine, world)), {}
        self._watcher = watch(machine) if watch else None
        self.result: Any = None
        try:
            self.faults = [machine.explain(fault) for fault in islice(self._run(machine, world), _MOST_LEAKS)]
        except Fault as fault:
            self.faults = [machine.explain(fault.with_traceback(None))]
        self.output, self.errors = (data.decode(errors="surrogateescape") for data in self._streams.values())
        self._last_words = last_words(machine.heap)
        made = machine.heap.allocations.items()
        self._blocks = sum(ref.kind in ("malloc", "object") and allocation.size is not None for ref, allocation in made)
        self.made_up = list(world.made_up)
        self.counts = Counter({opcode.name: count for opcode, count in Counter(machine.executed).most_common()})
        self.steps = machine.steps

    def _run(self, machine: Machine, world: World) -> Iterable[Fault]:
        """Returns the leaks."""
        function, process, has_exited = self.function, world.process, False
        process.at_exit += self._marked("destructor")
        try:
            for constructor in self._marked("constructor"):
                process.call_back(constructor)
            machine.enter(function, self._given_arguments(machine, world))
            self._finish(machine, world)
            if machine.error is not None:
                raise Fault("uncaught error", f"{function.spelling} ends by throwing {show(machine.error)}")
            self.result = machine.result
            if isinstance(self.result, Undefined) and (self.result.is_computed or self.result.cause):
                machine.defined(self.result, "the result")
        except Exit as exit:
            self.result, has_exited = exit.status, True
        while process.at_exit:
            try:
                process.call_back(process.at_exit.pop())
            except Exit as exit:
                self.result = exit.status
        machine.result = self.result
        if not has_exited:  # Otherwise the functions that were under way still own their objects.
            world.finish(machine, function)
            self._finish(machine, world)
        machine.at, machine.result = None, self.result
        return chain(() if has_exited else leaked_objects(machine.heap), leaked_blocks(machine))

    def _marked(self, attribute: str) -> list[Ref]:
        """The functions that run before `main`, or after it, by rising priority."""
        functions = [f for f in self.function.module if attribute in f.attrs and self.function.name == "main"]
        return [Ref("global", f"@{f.name}") for f in sorted(functions, key=lambda f: number(f.attrs, attribute))]

    def _given_arguments(self, machine: Machine, world: World) -> list[Any]:
        if self._arguments is None:
            return world.arguments(machine, self.function)
        pairs = zip(self._arguments, self.function.parameters, strict=True)
        return [_as_type(value, parameter.type) for value, parameter in pairs]

    def _finish(self, machine: Machine, world: World) -> None:
        while request := machine.advance():
            result = None
            if request.callee is None:
                text = printed(request.arguments[0], request.instruction.operands[0].type)
                self._write("stdout", f"{text}\n".encode(errors="surrogateescape"))
            else:
                result = _as_type(world.call(machine, request), request.instruction.type)
            machine.give(request.instruction, result)
            if self._watcher:
                self._watcher.answered(request, result)

    def _write(self, stream: str, data: bytes) -> None:
        self._streams[stream] += data
        if self._watcher:
            self._watcher.written += data
        if stream == "stdout":
            self._on_print(data.decode(errors="surrogateescape"))

    @property
    def counting(self) -> int:
        """How many counting operations ran: retains, releases and their relatives."""
        return sum(count for name, count in self.counts.items() if op.is_counting(op.OPCODES[name]))

    @property
    def allocations(self) -> int:
        """How many objects, boxes, arrays, closures and blocks were made on the heap."""
        return self._blocks + sum(self.counts[opcode.name] for opcode in op.ALLOCATIONS)

    def watched(self) -> Watcher:
        """The same run again, on a copy of the code, with every step noted."""
        function = Cloner().clone_module(self.function.module)[self.function.name]
        trace, limit = Trace(function), min(self._max_steps, MAX_WATCHED_STEPS)
        trace.begin(function.spelling)
        empty = Graph("The heap", (), ())
        trace.say(Sentence("{:v} is about to run. The heap is drawn beside it.", function), graph=lambda: empty)
        watch = partial(Watcher, trace=trace)
        again = Run(function, self._arguments, self._world, limit, watch=watch, is_whole_program=self._is_whole_program)
        assert again._watcher
        again._watcher.conclude(again.faults, is_cut=again.steps < self.steps)
        return again._watcher

    @property
    def notes(self) -> list[str]:
        """What a reader should know besides the output and the faults."""
        notes = []
        if self.made_up:
            notes.append(f"Nothing defines {', '.join(self.made_up)}, so what came from there was made up.")
        if self.function.name == "main" and isinstance(self.result, int) and self.result:
            notes.append(f"The program's result is {self.result}.")
        return notes

    def __repr__(self) -> str:
        totals = f"{counted(self.steps, 'step')}, {counted(self.counting, 'counting operation')}"
        lines = [f"--- {totals}, {counted(self.allocations, 'allocation')}", *self.notes]
        lines += map(str, self.faults) if self.faults else [self._last_words]
        text = (self.output + self.errors).encode(errors="surrogateescape").decode(errors="replace")
        return "\n".join([text.removesuffix("\n"), *lines] if text else lines)


def _as_type(value: Any, type: ir.Type) -> Any:
    """A Python number, as a register of that type keeps it."""
    if isinstance(value, int) and isinstance(type, ir.Integer):
        return wrap(int(value), type.bits)
    return nearest(value, type.bits) if isinstance(value, (int, float)) and isinstance(type, ir.Float) else value
