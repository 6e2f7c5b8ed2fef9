"""What `why` finds: the counting calls that a build keeps, each with its place and its reason."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from compilerlab.errors import Location
from compilerlab.ir.instructions import Instruction
from compilerlab.tracing import Trace

ARC_PLUS = "Our own optimizer, `arc-plus`, removes it."


class Kind(StrEnum):
    NOT_REMOVED = "not removed"  # It has a partner, and the optimizer could not show that the pair is idle.
    CALL_RESULT = "call result"  # It takes or drops a call's result, which the optimizer never tries to avoid.
    NEEDED = "needed"  # Without it the program would leak, or free too soon.
    NOT_OPTIMIZED = "not optimized"
    UNEXPLAINED = "unexplained"


class Reason(NamedTuple):
    kind: Kind
    text: str
    obstacle: str = ""  # What stopped the optimizer. A retain shares it with its releases.
    culprit: Location | None = None  # What may release the object.


class Decision(NamedTuple):
    """Where to open the player."""

    trace: Trace
    step: int
    instruction: Instruction


@dataclass(eq=False, repr=False)
class Survivor:
    function: str  # As the IR and a profiler have it.
    call: str  # The name of our opcode.
    location: Location
    why: Reason
    subject: str = ""  # What it counts, such as "`item`".
    title: str = ""  # The function's name in the source.
    in_loop: bool = False
    instruction: Instruction | None = None
    taker: Instruction | None = None  # For a release: the call that took its reference, if there is just one.
    decision: Decision | None = None
    remedies: list[str] = field(default_factory=list)
    after_exception: bool = False  # It runs only then.

    @property
    def file(self) -> str:
        return self.location.source.name

    @property
    def line(self) -> int:
        return self.location.line

    @property
    def kind(self) -> str:
        return str(self.why.kind)

    @property
    def reason(self) -> str:
        sentences = (f"{self.kind.capitalize()}.", self.why.text, self.why.obstacle, *self.remedies)
        return " ".join(filter(None, sentences))

    @property
    def heading(self) -> str:
        return f"{self.call} of {self.subject}" if self.subject else self.call

    def as_json(self) -> dict[str, str | int]:
        return {key: getattr(self, key) for key in ("function", "file", "line", "call", "reason")}

    def __repr__(self) -> str:
        return f"{self.file}:{self.line}: {self.heading}. {self.reason}"


class Report(list[Survivor]):
    """The survivors, function by function and line by line. Lines in loops come first, as do their functions."""

    def __init__(
        self, survivors: Iterable[Survivor], name: str, origin: str, notes: Iterable[str] = (), of_copies: bool = False
    ) -> None:
        super().__init__(_in_order(list(survivors)))
        functions = Counter(title for title, _ in {(survivor.title, survivor.function) for survivor in self})
        for survivor in self:
            if functions[survivor.title] > 1:  # As for overloads, and the several forms of a C++ constructor.
                survivor.title = f"{survivor.title} ({survivor.function})"
        self.name = name
        self.origin = origin  # A sentence on whose calls these are.
        self.notes = list(notes)
        self.of_copies = of_copies  # Swift's, and not the counting calls of Objective-C.

    def __repr__(self) -> str:
        from compilerlab.survivors.text import as_text

        return as_text(self)


def _in_order(survivors: list[Survivor]) -> list[Survivor]:
    hot_lines = {(s.function, s.file, s.line) for s in survivors if s.in_loop}
    hot_functions = {function for function, _, _ in hot_lines}
    starts: dict[str, int] = {}
    for survivor in survivors:
        if survivor.location.inlined_at is None:
            starts[survivor.function] = min(survivor.line, starts.get(survivor.function, survivor.line))

    def rank(s: Survivor) -> tuple[bool, int, str, bool, str, int, bool]:
        of_function = s.function not in hot_functions, starts.get(s.function, 0), s.function
        return *of_function, (s.function, s.file, s.line) not in hot_lines, s.file, s.line, not s.in_loop

    return sorted(survivors, key=rank)
