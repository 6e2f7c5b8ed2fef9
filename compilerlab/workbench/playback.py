"""A position in a trace. Moving it winds the traced function to that moment."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from compilerlab.errors import Error, counted, suggestion
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BARE
from compilerlab.ir.values import Value
from compilerlab.tracing import Mark, Sentence, Step, Table, Trace, Verdict
from compilerlab.workbench.history import History


class Playback:
    """The model behind the player. It works without a notebook.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"]
    >>> playback = Playback(cl.trace(f, "arc"))
    >>> playback.jump("Pairing")
    >>> playback.why("retain %x")
    Removed. Nothing between the retain and the release could free `%x` before a use.
    """

    def __init__(self, trace: Trace) -> None:
        if not trace.steps:
            raise Error("this trace has no steps to play")
        self.trace = trace
        self.history = History(trace.journal)
        self.followed: Value | None = None
        self.selected: Instruction | None = None
        self.phases: dict[str, int] = {}  # The first step of each.
        self.subjects: dict[str, Value] = {}  # The values that can be followed, by name.
        for index, step in enumerate(trace.steps):
            self.phases.setdefault(step.phase, index)
            if step.about is not None:
                self.subjects.setdefault(BARE.value(step.about), step.about)
        self.go_to(0)

    @property
    def step(self) -> Step:
        return self.trace.steps[self.index]

    def go_to(self, index: int) -> None:
        """Go to a step by its number. As with a list, -1 is the last."""
        count = len(self.trace.steps)
        if not -count <= index < count:
            raise Error(f"there is no step {index}: the steps are numbered 0 to {count - 1}")
        self.index = index % count
        self.selected = None
        self.trace.journal.seek(self.step.position)

    @contextmanager
    def visiting(self, index: int) -> Iterator[None]:
        """Look at other steps, and then come back."""
        here, selected = self.index, self.selected
        try:
            self.go_to(index)
            yield
        finally:
            self.go_to(here)
            self.selected = selected

    def next(self) -> None:
        self._advance(1, lambda index: True)

    def back(self) -> None:
        self._advance(-1, lambda index: True)

    def next_change(self) -> None:
        """Go to the next step that edits the function."""
        self._advance(1, self.is_change)

    def jump(self, phase: str) -> None:
        """Go to the first step of a phase."""
        if phase not in self.phases:
            raise Error(f"there is no phase “{phase}”; there is {', '.join(self.phases)}")
        self.go_to(self.phases[phase])

    def follow(self, name: str | None) -> None:
        """From now on, stop only at the steps about one value, such as "%x". None follows them all."""
        name = name and self.trace.former_names.get(name, name)
        if name is not None and name not in self.subjects:
            raise Error(f"no step is about `{name}`{suggestion(name, list(self.subjects))}")
        self.followed = None if name is None else self.subjects[name]

    def why(
        self,
        instruction: Instruction | str,
        block: str | None = None,
        occurrence: int | None = None,
        after: bool = False,
    ) -> "Answer":
        """Why an instruction is still here, or why it went. In a run, what it did.

        Name it by its text, and if need be by its block and by which of those that read the same it is, from 1.
        In a counterexample, `after` says that it is in the new version.
        """
        if isinstance(instruction, str):
            text = instruction.strip()
            instruction = self._find(self.trace.former_names.get(text, text), block, occurrence, after)
        self.selected = instruction
        return self.answer(instruction)

    def answer(self, instruction: Instruction) -> "Answer":
        if instruction in self.trace.verdicts:
            return Answer(self.trace.verdicts[instruction])
        meaning = Sentence("`{}`: {}", instruction.opcode.name, instruction.opcode.summary)
        # With no verdict, the journal still knows what became of it.
        death = self.history.deaths.get(instruction, self.history.deaths.get(instruction.block))
        for fate, position in (("removed", death), ("added", self.history.births.get(instruction))):
            if position is not None:
                step = bisect_right(self.trace.steps, position, key=lambda step: step.position)
                reason = Sentence("No reason was given for it alone. {}", meaning)
                return Answer([Verdict(fate, reason, step if step < len(self.trace.steps) else -1)])
        return Answer([Verdict("kept", Sentence("Nothing was decided about it. {}", meaning), -1)])

    def function_at_work(self, after: bool = False) -> Function:
        """The one that this step is in. In a counterexample, it is the one that a version has got to."""
        top = self.trace.other if after and self.trace.other else self.trace.function
        earliest = 0 if self.trace.other else self.index
        for index in range(self.index, earliest - 1, -1):
            at = self.trace.steps[index].at
            if isinstance(at, Instruction) and at.block.function.module is top.module:
                return at.block.function
        return top

    def table(self) -> Table | None:
        """The algorithm's state at this step, cut down to the value being followed."""
        if self.step.table is None:
            return None
        table = self.step.table()
        rows = [row for row in table.rows if self.followed in (None, row.subject) or not isinstance(row.subject, Value)]
        return table._replace(rows=tuple(rows))

    def marks(self) -> list[Mark]:
        """What to point out in the diagram, least important first."""
        if self.selected:
            return self.answer_marks(self.selected)
        table = self.table()
        return [*(table_marks(table) if table else []), *self.step_marks()]

    def step_marks(self) -> list[Mark]:
        step = self.step
        marks = [Mark("changed", i) for i in self.history.touched(self._start(self.index), step.position)]
        marks += [Mark("mentioned", target) for target in step.sentence.mentions() if target is not step.at]
        return [*marks, Mark("current", step.at)] if step.at else marks

    def answer_marks(self, instruction: Instruction) -> list[Mark]:
        named = [target for verdict in self.answer(instruction) for target in verdict.reason.mentions()]
        return [*(Mark("mentioned", target) for target in named), Mark("selected", instruction)]

    def is_change(self, index: int) -> bool:
        """Whether a step edits the function."""
        return self._start(index) != self.trace.steps[index].position

    def focus(self) -> Instruction | Block | None:
        at = self.selected or self.step.at
        return at[1] if isinstance(at, tuple) else at

    def _start(self, index: int) -> int:
        return self.trace.steps[index - 1].position if index else 0

    def _advance(self, direction: int, is_wanted: Callable[[int], bool]) -> None:
        """Go to the nearest wanted step in one direction, or else to that end of the trace."""
        end = len(self.trace.steps) - 1 if direction > 0 else 0
        for index in range(self.index + direction, end, direction):
            if self.followed in (None, self.trace.steps[index].about) and is_wanted(index):
                end = index
                break
        self.go_to(end)

    def _find(self, text: str, block: str | None, occurrence: int | None, after: bool) -> Instruction:
        function = self.function_at_work(after)
        try:
            return self._find_in(function, text, block, occurrence)
        except Error:
            if after or function is self.trace.function:
                raise
            return self._find_in(self.trace.function, text, block, occurrence)

    def _find_in(self, function: Function, text: str, block: str | None, occurrence: int | None) -> Instruction:
        blocks = [function[block]] if block else function.blocks
        rows = [row for each in blocks for row in self.history.rows(each)]
        if occurrence is not None:
            rows = [row for row in rows if BARE.instruction(row) == text]
            if not 1 <= occurrence <= len(rows):
                raise Error(f"`{text}` occurs {counted(len(rows), 'time')} there, so there is no number {occurrence}")
            return rows[occurrence - 1]
        for spelling in (repr, BARE.instruction, lambda i: BARE.instruction(i).partition(" = ")[2]):
            if found := [instruction for instruction in rows if spelling(instruction) == text]:
                return found[0]
        raise Error(f"there is no `{text}` at this step{suggestion(text, [BARE.instruction(i) for i in rows])}")


def table_marks(table: Table) -> list[Mark]:
    return [mark for row in table.rows for mark in row.marks]


class Answer(list[Verdict]):
    """The verdicts on one instruction, oldest first."""

    def __repr__(self) -> str:
        return "\n".join(map(str, self))
