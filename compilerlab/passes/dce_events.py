"""What `dce` decides."""

from dataclasses import dataclass

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Argument, Value
from compilerlab.tracing import Event


@dataclass
class RootsMarked(Event):
    roots: list[Instruction]


@dataclass
class Marked(Event):
    value: Value
    user: Value


@dataclass
class Swept(Event):
    value: Instruction | Argument
