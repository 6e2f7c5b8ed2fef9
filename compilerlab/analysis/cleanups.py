"""Finds the cleanups in code that has been lowered already, and says what each one ends.

The cleanup stack is gone by now, but its traces are plain. Each way out of a scope has its own copy of the scope's
cleanups, in the reverse of the order in which they were pushed. A value that is no variable's is a temporary.
"""

from collections import defaultdict
from typing import NamedTuple

from compilerlab.analysis.orders import reverse_postorder
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.ownership import Role, roles_of
from compilerlab.ir.types import is_named
from compilerlab.ir.values import Value
from compilerlab.tracing import Narrator, Sentence, TableBuilder

_ENDINGS = (op.DESTROY_VALUE, op.END_BORROW, op.DEALLOC_STACK, op.DESTROY_ADDR, op.RELEASE)
_PHRASES = {"": "ends", "borrow": "ends a borrow of", "copy": "ends a copy of", "slot": "frees the slot of"}


class Cleanup(NamedTuple):
    subject: Value  # A variable, a temporary, or the function that holds the body of a `defer`.
    part: str = ""  # "borrow", "copy" or "slot", if it ends that and not the subject itself.

    @property
    def is_temporary(self) -> bool:
        return not isinstance(self.subject, Function) and not variable_of(self.subject)

    @property
    def label(self) -> str:
        if isinstance(self.subject, Function):
            return f"defer{_of_line(self.subject)}"
        name = f"temporary{_of_line(self.subject)}" if self.is_temporary else variable_of(self.subject)
        return f"{self.part} of {name}" if self.part and not self.is_temporary else name


def variable_of(value: Value) -> str:
    """Imported code says which values are variables. In our own text, every name was chosen by somebody."""
    return str(value.attrs.get("variable", "" if is_named(value.type) else value.name))


def cleanup_of(instruction: Instruction) -> Cleanup | None:
    if not instruction.operands:
        return None
    value = instruction.operands[0]
    if instruction.opcode in op.CALLS and "defer" in value.attrs:
        return Cleanup(value)
    if instruction.opcode not in _ENDINGS:
        return None
    part, seen = "slot" if instruction.opcode is op.DEALLOC_STACK else "", set()
    while not variable_of(value) and isinstance(value, Instruction) and value not in seen:
        seen.add(value)
        if value.opcode is op.BEGIN_BORROW:
            part = part or "borrow"
        elif value.opcode is op.COPY_VALUE:
            part = part or "copy"
        elif value.opcode is not op.MOVE_VALUE and roles_of(value) != [Role.FORWARD]:
            break
        value = value.operands[0]
    return Cleanup(value, part)


def _of_line(value: Value) -> str:
    location = getattr(value, "location", None)
    return f" of line {location.origin.line}" if location and location.origin else ""


def all_cleanups(function: Function, narrator: Narrator) -> None:
    """Go through the cleanups of variables and of `defer`s, a block at a time."""
    table = TableBuilder("of", "is run in")
    copies: dict[Value, list[str]] = defaultdict(list)
    for block in reverse_postorder(function):
        for instruction in block.instructions:
            cleanup = cleanup_of(instruction)
            if cleanup is None:
                continue
            subject = cleanup.subject
            if isinstance(subject, Function):
                sentence = Sentence("{} runs the {}.", instruction, cleanup.label)
            elif cleanup.is_temporary:
                sentence = Sentence("{} cleans up after a {}.", instruction, cleanup.label)
            else:
                sentence = Sentence(
                    "{} {} the variable `{}`.", instruction, _PHRASES[cleanup.part], variable_of(subject)
                )
            if not cleanup.is_temporary and cleanup.part in ("", "slot"):
                if str(block) not in copies[subject]:
                    copies[subject].append(str(block))
                table.set(Cleanup(subject).label, ", ".join(copies[subject]))
                narrator.say(sentence, instruction, table=table.snapshot())
            narrator.decide(instruction, "kept", sentence)
    summary = "Each way out of a scope has its own copy of that scope's cleanups, newest first."
    narrator.say(Sentence(summary if copies else "No variable here has a cleanup."), table=table.snapshot())
