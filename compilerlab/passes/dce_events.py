"""What `dce` decides."""

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Argument, Value
from compilerlab.tracing import Event


class RootsMarked(Event):
    roots: list[Instruction]


class Marked(Event):
    value: Value
    user: Value


class Swept(Event):
    value: Instruction | Argument
