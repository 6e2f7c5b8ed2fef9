"""How an algorithm narrates. The code that does the work reports each decision, and one player shows any trace.

An algorithm is handed a `Narrator`, and reports an `Event` for each thing that it decides. A wording,
in a file beside the algorithm, turns the event into steps and verdicts:

    report = narrator.reporter(wording.tell)
    report(Unbalanced(retains, releases))

The plain narrator listens to nothing, so a pass that nobody watches never words anything. A `Trace` keeps
every event, step and verdict, with the journal's position at that moment. A small pass can do without
events, and call `say` and `tell` itself.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from reprlib import recursive_repr
from string import Formatter
from typing import Any, NamedTuple, dataclass_transform

from compilerlab.errors import Location
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BARE
from compilerlab.ir.values import Value

__all__ = ["Narrator", "Sentence", "Trace"]

CfgEdge = tuple[Block, Block]  # Its source and its target.
Target = Instruction | Block | CfgEdge

_LONGEST_LIST = 4


@dataclass_transform(field_specifiers=(field,))
class Event:
    """Something that an algorithm found or decided. Each subclass is a small dataclass, with no English in it."""

    def __init_subclass__(cls) -> None:
        # There are hundreds of kinds. To compile an `==` and a `repr` for each would slow every start.
        dataclass(cls, eq=False, repr=False)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    @recursive_repr()
    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({listed})"


Report = Callable[[Event], None]


def ignore(event: Event) -> None:
    """Where events go when nobody listens."""


class Sentence:
    """A template and the things that it is about. Code goes between backticks.

    `{}` gives an instruction's text, a block's name, an edge (a pair of blocks), a list or another
    sentence. `{:at}` adds an instruction's block, and `{:v}` gives a value's name. The words are fixed
    the first time that they are needed, since the instructions may change afterwards.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%n: i64) -> i64 {\\n %square = mul %n, %n\\n ret %square\\n}")["f"]
    >>> Sentence("{:v} comes from {:at}.", f.entry.start, f.entry.start)
    `%square` comes from `%square = mul %n, %n` in `entry`.
    """

    __slots__ = ("_text", "template", "things")

    def __init__(self, template: str, *things: Any) -> None:
        self.template = template
        self.things = things
        self._text: str | None = None

    def __str__(self) -> str:
        if self._text is None:
            self._text = self.template.format(*map(_Worded, self.things))
        return self._text

    __repr__ = __str__

    def mentions(self) -> Iterator[Target]:
        """The instructions and edges that it names, for the player to point at."""
        for index, style in _fields(self.template):
            thing = self.things[index]
            items = thing if isinstance(thing, list) else [thing]
            for item in items:
                if isinstance(item, Sentence):
                    yield from item.mentions()
                elif isinstance(item, (Instruction, tuple)) and style != "v":
                    yield item


def _fields(template: str) -> list[tuple[int, str | None]]:
    """For each `{}` of a template, the index of its thing, and its style."""
    fields = [(index, style) for _, index, style, _ in Formatter().parse(template) if index is not None]
    return [(int(index or position), style) for position, (index, style) in enumerate(fields)]


class _Worded:
    """Stands for a thing in `str.format`, and is in all else the thing itself."""

    def __init__(self, thing: Any) -> None:
        self._thing = thing

    def __format__(self, style: str) -> str:
        return _word(self._thing, style)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._thing, name)

    def __getitem__(self, key: Any) -> Any:
        return self._thing[key]

    def __repr__(self) -> str:
        return repr(self._thing)

    def __str__(self) -> str:
        return str(self._thing)


def _word(thing: Any, style: str) -> str:
    if isinstance(thing, list):
        items = [_word(item, style) for item in thing[:_LONGEST_LIST]]
        if len(thing) > _LONGEST_LIST:
            items.append(f"{len(thing) - _LONGEST_LIST} more")
        if len(items) < 2:
            return "".join(items)
        return f"{', '.join(items[:-1])} and {items[-1]}"
    if isinstance(thing, tuple):
        return f"`{thing[0]}` → `{thing[1]}`"
    if isinstance(thing, Instruction) and style != "v":
        place = f" in `{thing.block}`" if style == "at" else ""
        return f"`{BARE.operation(thing)}`{place}"
    if isinstance(thing, Value):
        return f"`{BARE.value(thing)}`"
    return f"`{thing}`" if isinstance(thing, Block) else format(thing, style)


@dataclass(frozen=True, eq=False)
class StateMachine:
    """A state machine: a table that an algorithm runs on and that the player draws."""

    name: str
    states: Mapping[str, str]  # For each state, what it means.
    transitions: Mapping[tuple[str, str], str]  # For a state and an event, the next state.


class Move(NamedTuple):
    """Where a machine is after a step. If the table has `(source, event)`, that transition is lit."""

    machine: StateMachine
    state: str = ""
    source: str = ""
    event: str = ""


class Mark(NamedTuple):
    """Something to point out in the diagram: a `tracked` instruction, or the `point` in front of one."""

    kind: str
    target: Target
    label: str = ""


class Row(NamedTuple):
    subject: Value | Block | str
    cells: tuple[str, ...]
    marks: tuple[Mark, ...] = ()


class Table(NamedTuple):
    """An algorithm's state as data. The first column is for the rows' subjects."""

    columns: tuple[str, ...]
    rows: tuple[Row, ...]


class TableBuilder:
    """A table that changes a row at a time. Its snapshots share one list, so each step costs only its change."""

    def __init__(self, *columns: str) -> None:
        self.columns = columns
        self._entries: list[Row] = []

    def set(self, subject: Value | Block | str, *cells: str, marks: tuple[Mark, ...] = ()) -> None:
        self._entries.append(Row(subject, cells, marks))

    def snapshot(self) -> Callable[[], Table]:
        count = len(self._entries)
        return lambda: Table(self.columns, tuple({row.subject: row for row in self._entries[:count]}.values()))


class Node(NamedTuple):
    name: str
    lines: tuple[str, ...] = ()
    style: str = ""  # "lit", or nothing


class Link(NamedTuple):
    source: str
    target: str
    label: str = ""
    dashed: bool = False


class Graph(NamedTuple):
    """State that is best seen as boxes and arrows, such as a heap or a tree."""

    title: str
    nodes: tuple[Node, ...]
    links: tuple[Link, ...]


class Step(NamedTuple):
    """One moment. `position` counts the edits made so far, and `about` is the value that it concerns."""

    phase: str
    sentence: Sentence
    position: int
    at: Target | None = None
    about: Value | None = None
    table: Callable[[], Table] | None = None
    move: Move | None = None
    source: Location | None = None  # The line of source to show.
    graph: Callable[[], Graph] | None = None
    event: Event | None = None  # What it puts into words.

    @property
    def text(self) -> str:
        return str(self.sentence)


class _Decision(NamedTuple):
    fate: str  # "kept", "removed", "moved", "changed" or "added"
    reason: Sentence
    step: int


class Verdict(_Decision):
    """What became of an instruction, why, and the step at which that was decided. It unpacks as those three."""

    event: Event | None = None  # What the reason puts into words.
    cause: int | None = None  # An earlier step, if the reason goes back to one.

    @property
    def link(self) -> int:
        """The step to show someone who asks why."""
        return self.step if self.cause is None else self.cause

    def __str__(self) -> str:
        return f"{self.fate.capitalize()}. {self.reason}"


class Narrator:
    """Keeps the statistics, and lets all else pass.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"]
    >>> def first(function, narrator):
    ...     narrator.say(Sentence("It starts with {}.", function.entry.start))
    >>> cl.trace(f, first).steps[1].text
    'It starts with `retain %x`.'
    """

    listening = False

    def __init__(self) -> None:
        self.statistics: Counter[str] = Counter()

    def reporter(self, wording: "Callable[[Any, Narrator], None]") -> Report:
        """The function to which an algorithm reports its events, each after making the edits that it is about.

        If anyone is listening, `wording` is called with each event and this narrator.
        """
        return ignore

    def begin(self, phase: str) -> None:
        """Name the phase that the next steps belong to."""

    def say(
        self,
        sentence: Sentence,
        at: Target | None = None,
        about: Value | None = None,
        table: Callable[[], Table] | None = None,
        move: Move | None = None,
        source: Location | None = None,
        graph: Callable[[], Graph] | None = None,
    ) -> None:
        """Report a step, after making its edits."""

    def decide(
        self,
        instruction: Instruction,
        fate: str,
        reason: Sentence,
        *,
        also: bool = False,
        event: Event | None = None,
        cause: Event | None = None,
    ) -> None:
        """Record a verdict of the latest step. It replaces earlier reasons to keep, unless `also`.

        A verdict that is worded afterwards names the `event` that decided it. `cause` is a still earlier event
        that the reason goes back to.
        """

    def tell(self, fate: str, sentence: Sentence, *instructions: Instruction) -> None:
        """Report a step that is also the verdict on some instructions."""
        self.say(sentence, instructions[0])
        for instruction in instructions:
            self.decide(instruction, fate, sentence)


class Trace(Narrator):
    """The steps that an algorithm took on a function, and its verdicts on instructions.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"]
    >>> [verdicts[-1].fate for verdicts in cl.trace(f).verdicts.values()]
    ['removed', 'removed']
    """

    listening = True

    def __init__(self, function: Function) -> None:
        super().__init__()
        self.function = function
        self.journal = function.record()
        self.events: list[Event] = []
        self.steps: list[Step] = []
        self.verdicts: dict[Instruction, list[Verdict]] = {}
        self.prefix = ""  # Goes before each phase's name, to tell several passes apart.
        self.other: Function | None = None  # A second version to show beside the first.
        self.former_names: dict[str, str] = {}  # What the IR's texts read as, now that the source's names are used.
        self._phase = ""
        self._event: Event | None = None  # The one being worded.
        self._first_steps: dict[int, int] = {}  # For each event, by its `id`. Two that are equal are still two.

    def reporter(self, wording: Callable[[Any, Narrator], None]) -> Report:
        def report(event: Event) -> None:
            self.events.append(event)
            outer, self._event = self._event, event
            try:
                wording(event, self)
            finally:
                self._event = outer

        return report

    def begin(self, phase: str) -> None:
        self._phase = phase if self.prefix == f"{phase}: " else self.prefix + phase

    def say(
        self,
        sentence: Sentence,
        at: Target | None = None,
        about: Value | None = None,
        table: Callable[[], Table] | None = None,
        move: Move | None = None,
        source: Location | None = None,
        graph: Callable[[], Graph] | None = None,
    ) -> None:
        str(sentence)  # Fix the words now, before the instructions change.
        if self._event is not None:
            self._first_steps.setdefault(id(self._event), len(self.steps))
        position = self.journal.position
        self.steps.append(Step(self._phase, sentence, position, at, about, table, move, source, graph, self._event))

    def decide(
        self,
        instruction: Instruction,
        fate: str,
        reason: Sentence,
        *,
        also: bool = False,
        event: Event | None = None,
        cause: Event | None = None,
    ) -> None:
        str(reason)
        earlier = [verdict for verdict in self.verdicts.get(instruction, []) if also or verdict.fate != "kept"]
        verdict = Verdict(fate, reason, self._first_steps.get(id(event), len(self.steps) - 1))
        verdict.event, verdict.cause = event or self._event, self._first_steps.get(id(cause))
        self.verdicts[instruction] = [*earlier, verdict]

    def explanation(self) -> str:
        """Every verdict, as text: first on the instructions that are left, then on those that went."""
        lines = []
        left = [instruction for instruction in self.function.instructions() if instruction in self.verdicts]
        for instruction in left + [gone for gone in self.verdicts if not gone.placed]:
            place = f"{instruction.location}: " if instruction.location else ""
            lines.append(f"{place}{Sentence('{:at}', instruction)} of {self.function.spelling}")
            lines += [f"    {verdict}" for verdict in self.verdicts[instruction]]
        return "".join(f"{line}\n" for line in lines)
