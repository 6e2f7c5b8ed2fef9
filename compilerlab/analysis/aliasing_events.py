"""What alias analysis asks itself and finds."""

from enum import Enum, auto

from compilerlab.ir.values import Value
from compilerlab.tracing import Event


class Alias(Enum):
    """What `alias` answers.

    >>> Alias.MAY.value
    'perhaps the same address'
    """

    NO = "never the same address"
    MAY = "perhaps the same address"
    MUST = "always the same address"


class Rule(Enum):
    UNDEFINED = auto()
    SAME_VALUE = auto()
    NULL = auto()
    TOO_SMALL = auto()
    DISTINCT_OBJECTS = auto()
    OLDER_THAN_LOCAL = auto()
    NOT_CAPTURED = auto()
    NOTHING_KNOWN = auto()
    TOO_DEEP = auto()
    ASSUMED = auto()
    BY_SOURCES = auto()


class AnotherName(Event):
    value: Value
    original: Value


class LookingAtSources(Event):
    a: Value
    b: Value


class Answered(Event):
    """For a rule that is not symmetric, `b` points into the object that is known."""

    a: Value
    b: Value
    answer: Alias
    rule: Rule
