"""What the inliner decides. `wording.py` puts each into words."""

from enum import Enum, auto

from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.tracing import Event


class Obstacle(Enum):
    """Why a copy could not stand for the call."""

    FORBIDDEN = auto()
    REPLACEABLE = auto()
    VARIADIC = auto()
    OTHER_TYPE = auto()
    COPIES_ARGUMENT = auto()
    OTHER_TARGET = auto()
    NULL_IS_VALID = auto()
    BUNDLE = auto()
    LABEL_TAKEN = auto()
    RETURNS_TWICE = auto()
    OWN_FRAME = auto()
    MUST_TAIL = auto()
    DYNAMIC_STACK = auto()
    NESTED_FUNCLETS = auto()
    OTHER_PERSONALITY = auto()
    NESTED_HANDLERS = auto()
    GENERIC = auto()
    OTHER_FORM = auto()
    UNCHECKED = auto()
    DYNAMIC_SELF = auto()
    KEEPS_CLOSURE = auto()
    CAPTURES_ACCESS = auto()
    EXPORTED_BODY = auto()
    OTHER_EXIT = auto()


class Limit(Enum):
    """What a copy would make too large."""

    CALLEE = auto()
    CALLER = auto()
    DEPTH = auto()
    FRAME = auto()
    RECURSIVE_FRAME = auto()


class Declined(Event):
    call: Instruction
    obstacle: Obstacle


class Recursive(Event):
    call: Instruction


class OverLimit(Event):
    call: Instruction
    limit: Limit
    amount: int
    most: int


class NoLongerCalled(Event):
    function: Function


class BodyCopied(Event):
    call: Instruction
    clones: list[Instruction]


class ArgumentHeld(Event):
    holder: Instruction  # A `begin_borrow` or a `move_value`.


class AccessMerged(Event):
    inner: Instruction
    ends: list[Instruction]
    address: Value


class ResultHeld(Event):
    holders: list[Instruction]


class BorrowsEnded(Event):
    ends: list[Instruction]


class SlotHoisted(Event):
    slot: Instruction


class ExitConnected(Event):
    exit: Instruction  # A `ret`, a `throw` or a `resume`.
    jump: Instruction


class ThrowTraps(Event):
    trap: Instruction


class CallUnderHandler(Event):
    invoke: Instruction


class CallReplaced(Event):
    call: Instruction


class SeamsClosed(Event):
    merged: list[Block]
    unreachable: list[Block]
