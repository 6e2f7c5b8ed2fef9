"""What an instruction can do to an object: use it, or change its count.

These two questions are all that the optimizer asks of the code between a retain and a release.
"""

from enum import Enum
from functools import partial
from typing import NamedTuple

from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import is_call, promised, reads, writes
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.opcodes import Kind
from compilerlab.ir.values import Value
from compilerlab.memo import Memo
from compilerlab.passes.arc.provenance import Provenance
from compilerlab.passes.arc.roots import operand_root

RETAINS = frozenset({op.RETAIN, op.RETAIN_RV})
AUTORELEASES = frozenset({op.AUTORELEASE, op.AUTORELEASE_RV})
_MAY_PROMISE = frozenset({op.CALL, op.INVOKE, op.OTHER})
_POOL_BOUNDS = frozenset({op.POOL_PUSH, op.POOL_POP})
_ONLY_ARGUMENTS = frozenset({"args"})


def kind_of(instruction: Instruction) -> Kind:
    """The opcode's kind, or a milder one if a call's attributes allow it."""
    if instruction.opcode not in _MAY_PROMISE:
        return instruction.opcode.kind
    stated = promised(instruction, "kind")
    if stated == "none":
        return op.NONE
    if stated == "user" or not writes(instruction):
        return op.USER  # A count lives in memory, so a call that writes none cannot change it.
    return instruction.opcode.kind


def needed_pointers(instruction: Instruction, provenance: Provenance) -> list[Value]:
    """The pointers whose objects must be alive for the instruction to run."""
    if instruction.opcode is op.STORE:
        # Writing a pointer down does not look at the object. Writing into the object does.
        pointers: tuple[Value, ...] = (provenance.underlying(instruction.operands[1]),)
    elif instruction.opcode is op.CMP and not provenance.may_be_counted(instruction.operands[1]):
        pointers = ()  # Nor does a comparison with null.
    else:
        pointers = instruction.arguments
    return list(filter(provenance.may_be_counted, pointers))


def used_operand(instruction: Instruction, root: Value, provenance: Provenance) -> Value | None:
    """The pointer through which the instruction may need the object alive, if there is one."""
    return _related_pointer(instruction, needed_pointers(instruction, provenance), root, provenance)


def _related_pointer(user: Instruction, pointers: list[Value], root: Value, provenance: Provenance) -> Value | None:
    for pointer in pointers:
        # The order of the two can change the answer, and this is LLVM's.
        pair = (pointer, root) if user.opcode is op.STORE else (root, pointer)
        if provenance.related(*pair):
            return pointer
    return None


def touches_only_arguments(instruction: Instruction) -> bool:
    return writes(instruction) <= _ONLY_ARGUMENTS and reads(instruction) <= _ONLY_ARGUMENTS and is_call(instruction)


def can_alter(instruction: Instruction, root: Value, provenance: Provenance) -> bool:
    """Whether it could change the object's count. Most calls could change any object's."""
    if kind_of(instruction) in (op.NONE, op.USER) or not writes(instruction):
        return False
    if touches_only_arguments(instruction):
        return used_operand(instruction, root, provenance) is not None
    return True


class Reach(Enum):
    """Which objects an instruction may release."""

    NOTHING = 0
    ARGUMENTS = 1
    ANYTHING = 2  # Even a release of another object can: that object's `dealloc` may release ours.


NOTHING, ARGUMENTS, ANYTHING = Reach


class Effect(NamedTuple):
    may_use: bool
    releases: Reach


_NO_EFFECT, _USES = Effect(False, NOTHING), Effect(True, NOTHING)
_RELEASES_ARGUMENTS, _RELEASES_ANYTHING = Effect(True, ARGUMENTS), Effect(True, ANYTHING)


def effect_of(instruction: Instruction) -> Effect:
    kind = kind_of(instruction)
    if kind is op.NONE or instruction.opcode in _POOL_BOUNDS:
        return _NO_EFFECT  # The walks have a rule of their own for a pop.
    if kind is not op.OPAQUE or not writes(instruction):
        return _USES
    return _RELEASES_ARGUMENTS if touches_only_arguments(instruction) else _RELEASES_ANYTHING


class Effects:
    """The two questions, with the answers kept for both walks, and as far as they hold for later rounds."""

    def __init__(self, provenance: Provenance) -> None:
        self.provenance = provenance.memoized()
        self.of = Memo(effect_of)
        self.operand_root = Memo(operand_root)
        self.needed_pointers = Memo(partial(needed_pointers, provenance=self.provenance))

    def expect_changes(self, calls: list[Instruction]) -> None:
        """These calls are about to be rewritten or deleted, and their users to be given other operands."""
        for call in calls:
            self.of.pop(call, None)
            for changed in (call, *call.users):
                self.needed_pointers.pop(changed, None)
        self.provenance.begin_round()

    def used_operand(self, instruction: Instruction, root: Value) -> Value | None:
        return _related_pointer(instruction, self.needed_pointers[instruction], root, self.provenance)

    def may_release(self, instruction: Instruction, root: Value) -> bool:
        reach = self.of[instruction].releases
        if reach is ARGUMENTS:
            return self.used_operand(instruction, root) is not None
        return reach is ANYTHING
