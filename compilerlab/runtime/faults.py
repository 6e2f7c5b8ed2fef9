"""The two ways in which a run can stop early: the program is at fault, or we cannot run it."""

from compilerlab.errors import Error
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BARE
from compilerlab.runtime.values import Ref


class Fault(Exception):
    """What the program did wrong, with where its object was made, where it died and where it was touched.

    `kind` is "leak", "use after free", "double release", "double free", "uninitialized", "stack misuse",
    "bad access", "undefined behaviour", "trap", "uncaught error" or "limit".

    >>> import compilerlab as cl
    >>> cl.run(cl.compile("func main() { print(1 / 0) }")).faults[0].kind
    'trap'
    """

    def __init__(self, kind: str, message: str, subject: Ref | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.subject = subject
        self.at: Instruction | None = None
        self.made_at: Instruction | None = None
        self.died_at: Instruction | None = None
        self.arose_at: Instruction | None = None  # Where an undefined value came from.

    def __str__(self) -> str:
        places = {"made": self.made_at, "died": self.died_at, "arose": self.arose_at}
        places["touched" if self.subject and not self.arose_at else "stopped"] = self.at
        lines = [f"{verb} {describe(at)}" for verb, at in places.items() if at]
        return "\n".join([f"{self.kind}: {self.message}", *lines])

    __repr__ = __str__


class Trap(Fault):
    """The program has stopped itself, on purpose. Unlike any other fault, that is part of what it means."""


class Unsupported(Error):
    """The interpreter has no meaning for an instruction."""

    def __init__(self, what: str, at: Instruction | None) -> None:
        super().__init__(f"the interpreter does not run {what}", at.location if at else None)


def describe(instruction: Instruction) -> str:
    code = f"`{BARE.operation(instruction)}` in `{instruction.block}` of {instruction.block.function.spelling}"
    location = instruction.location
    return f"at {location}, {code}\n{location.excerpt()}" if location else f"at {code}"
