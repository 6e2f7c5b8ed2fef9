"""Narrates a run: a sentence for each instruction, with the values and the heap at that moment."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from compilerlab.analysis.uses import is_a
from compilerlab.errors import counted
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.names import quote
from compilerlab.ir.printer import BARE
from compilerlab.runtime.faults import Fault
from compilerlab.runtime.frames import Frame
from compilerlab.runtime.heap import Heap
from compilerlab.runtime.machine import Machine
from compilerlab.runtime.surroundings import Request
from compilerlab.runtime.values import COUNTED, EMPTY, Address, Ref, Uncounted, printed, references_in, show
from compilerlab.tracing import Graph, Link, Node, Row, Sentence, Table, Trace

MAX_WATCHED_STEPS = 100_000
_MOST_NODES = 14
_MOST_CELLS = 6
_MOST_VALUES = 6
_FIRST_TIMES = 3
_MOST_WRITTEN = 60
_DRAWN = COUNTED | {"malloc"}


class Watcher:
    """`history` has, for each object, the steps at which its count changed and what it became."""

    def __init__(self, machine: Machine, trace: Trace, name: str = "") -> None:
        """`name` tells this machine's steps from those of another in the same trace."""
        self.machine, self.trace, self.name = machine, trace, name
        self.history: dict[Ref, list[tuple[int, int]]] = defaultdict(list)
        self._recent: deque[Row] = deque(maxlen=_MOST_VALUES)
        self._phase = name
        self._times: dict[Instruction, int] = {}  # How often each has run.
        self.written = b""  # What the call in progress has printed.
        self._blocks: set[Ref] = set()  # What `malloc` has given, and `free` has not taken back.
        self._title = f"The heap {name.lower()}".strip()
        self._graph = heap_graph(machine.heap, (), self._title)
        machine.watcher, machine.heap.changed = self._ran, []

    def _ran(self, frame: Frame | None) -> None:
        machine, instruction = self.machine, self.machine.at
        if machine.request:
            return
        changes = self._changes()
        if frame and instruction and instruction.opcode is not op.DEBUG:
            self._phase = self.name or frame.function.spelling
            self._tell(Sentence("{}{}.{}", instruction, self._effect(frame, instruction), changes), instruction)
        elif changes:
            self.say(Sentence("{}", changes.lstrip()), instruction)

    def answered(self, request: Request, result: Any) -> None:
        call = request.instruction
        if request.callee is None:
            effect = f"writes {printed(request.arguments[0], call.operands[0].type)}"
        elif self.written:
            effect = f"writes `{quote(self.written[:_MOST_WRITTEN].decode(errors='replace'))}`"
        else:
            effect = "goes to the world outside" + (f", which answers {show(result)}" if call.name else "")
        self.written = b""
        self._tell(Sentence("{} {}.{}", call, effect, self._changes()), call)

    def _tell(self, sentence: Sentence, instruction: Instruction) -> None:
        """A step that says what an instruction did, which is also the answer to a click on it."""
        self.say(sentence, instruction)
        times = self._times[instruction] = self._times.get(instruction, 0) + 1
        del self.trace.verdicts.get(instruction, [])[_FIRST_TIMES:]  # Of the later times, only the last is kept.
        self.trace.decide(instruction, "ran", Sentence("Time {:,}: {}", times, sentence) if times > 1 else sentence)

    def mark_unreached(self) -> None:
        for function in self.machine.module:
            for instruction in function.instructions():
                if instruction not in self._times:
                    is_last = instruction is self.machine.at
                    why = "The steps end here." if is_last else "None of the steps gets here."
                    self.trace.decide(instruction, "not finished" if is_last else "not run", Sentence(why))

    def begin(self, phase: str) -> None:
        self._phase = phase

    def remark(self, text: str) -> None:
        """Add a step for something that the world outside did."""
        self.say(Sentence("{}{}", text, self._changes()), self.machine.at)

    def conclude(self, faults: Sequence[Fault], is_cut: bool = False) -> None:
        self._phase = "End"
        if is_cut:
            self.say(Sentence("The run goes on, but only its first {:,} steps are kept.", MAX_WATCHED_STEPS))
        elif not faults:
            self.say(
                Sentence("The run is over, and {}", last_words(self.machine.heap).replace("Nothing", "nothing", 1))
            )
        for fault in () if is_cut else faults:
            places = {"was made by": fault.made_at, "was ended by": fault.died_at, "arose at": fault.arose_at}
            history = [
                Sentence(" It {} {:at} of {:v}.", verb, at, at.block.function) for verb, at in places.items() if at
            ]
            template = "{}: {}." + "{}" * len(history)
            self.point_at(fault.subject)
            self.say(Sentence(template, fault.kind.capitalize(), fault.message, *history), fault.at or fault.made_at)
        self.mark_unreached()

    def point_at(self, ref: Ref | None) -> None:
        """Light an object in the heap's picture, even one that has died."""
        if ref:
            self._graph = heap_graph(self.machine.heap, [ref], self._title)

    def say(self, sentence: Sentence, at: Instruction | None = None) -> None:
        if self._phase:
            self.trace.begin(self._phase)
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
        if instruction.opcode is op.STORE:
            value, address = (show(frame.values[operand]) for operand in instruction.operands)
            return f" puts {value} in {address}"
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
                if old:
                    change = f"goes {'up' if new > old else 'down'} to {new}"
                else:  # An object from outside had a count before we first saw it.
                    change = f"starts at {new}" if is_a(self.machine.at, *op.ALLOCATIONS) else f"is now {new}"
                words.append(f" The count of {ref} {change}{'' if new else ', so it dies'}.")
            if ref.kind == "malloc" and (ref in heap.cells) != (ref in self._blocks):
                is_new = ref in heap.cells
                size = counted(heap.allocations[ref].size or 0, "byte")
                words.append(f" {ref} is a new block of {size}." if is_new else f" {ref} is freed.")
                self._blocks ^= {ref}
        if any(ref.kind in _DRAWN for ref in changed):
            self._graph = heap_graph(heap, changed, self._title)
        return "".join(words[:4])

    def _count(self, ref: Ref) -> int:
        return self.history[ref][-1][1] if ref in self.history else 0


def last_words(heap: Heap) -> str:
    """What is left after a run that had no fault."""
    left = sum(ref.kind in _DRAWN for ref in heap.cells)
    if not left:
        return "Nothing is left allocated."
    return f"Nothing is lost: the program could still reach the {counted(left, 'allocation')} that it left."


def heap_graph(heap: Heap, lit: Sequence[Ref], title: str) -> Graph:
    """The living objects, or the newest if they are many. A dashed arrow is a reference that is not counted."""
    newest = list(islice((ref for ref in reversed(heap.cells) if ref.kind in _DRAWN), _MOST_NODES + 1))
    shown = dict.fromkeys([*reversed(newest[:_MOST_NODES]), *(ref for ref in lit[:_MOST_NODES] if ref.kind in _DRAWN)])
    nodes, links = [], list[Link]()
    for ref in shown:
        cells = list(islice(((k, v) for k, v in heap.cells.get(ref, {}).items() if v is not EMPTY), _MOST_CELLS))
        lines = (_state(heap, ref), *(f"{cell}: {show(value)}" for cell, value in cells))
        nodes.append(Node(str(ref), lines, "lit" if ref in lit[:_MOST_NODES] else ""))
        links += [link for _, value in cells for link in _links(ref, value, shown)]
    return Graph(f"{title}, less older objects" if len(newest) > _MOST_NODES else title, tuple(nodes), tuple(links))


def _state(heap: Heap, ref: Ref) -> str:
    if ref.kind == "malloc":
        return counted(heap.allocations[ref].size or 0, "byte") if ref in heap.cells else "freed"
    if ref not in heap.counts:
        return "dead"
    return "dying" if ref in heap.deaths else f"count {heap.counts[ref]}"


def _links(holder: Ref, value: Any, shown: dict[Ref, None]) -> Iterator[Link]:
    base = value.base if isinstance(value, Address) else value
    if isinstance(base, Ref) and base.kind == "malloc" and base in shown:
        yield Link(str(holder), str(base))
    for reference in references_in(value):
        target = reference.target if isinstance(reference, Uncounted) else reference
        if target in shown:
            yield Link(str(holder), str(target), dashed=isinstance(reference, Uncounted))
