"""Narrates a run: a sentence for each instruction, with the values and the heap at that moment."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BARE
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.frames import Frame
from compilerlab.runtime.heap import Heap
from compilerlab.runtime.machine import Machine
from compilerlab.runtime.surroundings import Request
from compilerlab.runtime.values import COUNTED, EMPTY, Ref, Uncounted, references_in, show
from compilerlab.tracing import Graph, Link, Node, Row, Sentence, Table, Trace

MAX_WATCHED_STEPS = 100_000
_MOST_NODES = 14
_MOST_CELLS = 6
_MOST_VALUES = 6


class Watcher:
    """`history` has, for each object, the steps at which its count changed and what it became."""

    def __init__(self, machine: Machine, trace: Trace, name: str = "") -> None:
        """`name` tells this machine's steps from those of another in the same trace."""
        self.machine, self.trace, self.name = machine, trace, name
        self.history: dict[Ref, list[tuple[int, int]]] = defaultdict(list)
        self._recent: deque[Row] = deque(maxlen=_MOST_VALUES)
        self._title = f"The heap {name.lower()}".strip()
        self._graph = heap_graph(machine.heap, (), self._title)
        machine.watcher, machine.heap.changed = self._ran, []

    def _ran(self, frame: Frame | None) -> None:
        machine, instruction = self.machine, self.machine.at
        if machine.request:
            return
        changes = self._changes()
        if frame and instruction and instruction.opcode is not op.DEBUG:
            self.trace.begin(self.name or frame.function.spelling)
            self.say(Sentence("{}{}.{}", instruction, self._effect(frame, instruction), changes), instruction)
        elif changes:
            self.say(Sentence("{}", changes.lstrip()), instruction)

    def answered(self, request: Request, result: Any) -> None:
        call = request.instruction
        if request.callee is None:
            effect = Sentence("writes {}", request.arguments[0])
        else:
            effect = Sentence("goes to the world outside{}", f", which answers {show(result)}" if call.name else "")
        self.say(Sentence("{} {}.{}", call, effect, self._changes()), call)

    def remark(self, text: str) -> None:
        """Add a step for something that the world outside did."""
        self.trace.begin(self.name)
        self.say(Sentence("{}{}", text, self._changes()), self.machine.at)

    def conclude(self, faults: Sequence[Fault], is_cut: bool = False) -> None:
        self.trace.begin("End")
        if is_cut:
            self.say(Sentence("The run goes on, but only its first {:,} steps are kept.", MAX_WATCHED_STEPS))
        elif not faults:
            self.say(Sentence("The run is over, and nothing is left allocated."))
        for fault in () if is_cut else faults:
            places = {"made": fault.made_at, "ended": fault.died_at}
            history = [Sentence(" It was {} by {:at}.", verb, at) for verb, at in places.items() if at]
            template = "{}: {}." + "{}" * len(history)
            self.point_at(fault.subject)
            self.say(Sentence(template, fault.kind.capitalize(), fault.message, *history), fault.at or fault.made_at)

    def point_at(self, ref: Ref | None) -> None:
        """Light an object in the heap's picture, even one that has died."""
        if ref:
            self._graph = heap_graph(self.machine.heap, [ref], self._title)

    def say(self, sentence: Sentence, at: Instruction | None = None) -> None:
        rows, graph = tuple(self._recent), self._graph
        table = (lambda: Table(("latest values", ""), rows)) if rows else None
        self.trace.say(sentence, at, table=table, source=at.location if at else None, graph=lambda: graph)

    def _effect(self, frame: Frame, instruction: Instruction) -> Sentence | str:
        stack = self.machine.stack
        if instruction.opcode in op.CALLS and stack[-1] is not frame:
            return Sentence(" enters {:v}", self.machine.frame.function)
        if instruction.successors and frame.next:
            return Sentence(" goes to {}", frame.next.block)
        if instruction.is_terminator:
            return Sentence(" leaves {:v}", frame.function)
        if not instruction.name:
            return ""
        self._recent.append(Row(BARE.value(instruction), (show(frame.values[instruction]),)))
        return f" gives {show(frame.values[instruction])}"

    def _changes(self) -> str:
        """What has happened to the counts since the last step."""
        heap, words = self.machine.heap, []
        changed, heap.changed = list(dict.fromkeys(heap.changed or ())), []
        if heap.deaths and (last := next(reversed(heap.deaths))) in heap.counts and self._count(last):
            changed.append(last)  # It has just begun to die.
        for ref in changed:
            old, new = self._count(ref), 0 if ref in heap.deaths else heap.counts.get(ref, 0)
            if ref.kind in COUNTED and new != old:
                self.history[ref].append((len(self.trace.steps), new))
                change = f"starts at {new}" if not old else f"goes {'up' if new > old else 'down'} to {new}"
                words.append(f" The count of {ref} {change}{'' if new else ', so it dies'}.")
        if changed:
            self._graph = heap_graph(heap, changed, self._title)
        return "".join(words[:4])

    def _count(self, ref: Ref) -> int:
        return self.history[ref][-1][1] if ref in self.history else 0


def heap_graph(heap: Heap, lit: Sequence[Ref], title: str) -> Graph:
    """The living objects, or the newest if they are many. A dashed arrow is a reference that is not counted."""
    newest = islice(reversed(heap.counts), _MOST_NODES)
    shown = dict.fromkeys([*reversed(list(newest)), *(ref for ref in lit[:_MOST_NODES] if ref.kind in COUNTED)])
    nodes, links = [], list[Link]()
    for ref in shown:
        count = "dead" if ref not in heap.counts else "dying" if ref in heap.deaths else f"count {heap.counts[ref]}"
        cells = list(islice(((k, v) for k, v in heap.cells.get(ref, {}).items() if v is not EMPTY), _MOST_CELLS))
        lines = (count, *(f"{cell}: {show(value)}" for cell, value in cells))
        nodes.append(Node(str(ref), lines, "lit" if ref in lit[:_MOST_NODES] else ""))
        links += [link for _, value in cells for link in _links(ref, value, shown)]
    more = len(heap.counts) - _MOST_NODES
    return Graph(f"{title}, less {more:,} older objects" if more > 0 else title, tuple(nodes), tuple(links))


def _links(holder: Ref, value: Any, shown: dict[Ref, None]) -> Iterator[Link]:
    for reference in references_in(value):
        target = reference.target if isinstance(reference, Uncounted) else reference
        if target in shown:
            yield Link(str(holder), str(target), dashed=isinstance(reference, Uncounted))
