"""What an unknown term stands for."""

from collections.abc import Hashable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Input:
    """A number from outside, such as a parameter or what a call returns."""

    name: str


@dataclass(frozen=True, slots=True)
class Location:
    """The address of an object."""

    object: Hashable


@dataclass(frozen=True, slots=True)
class Contents:
    """What some memory holds, as a function from addresses to bytes. A term with this label reads several at once."""

    version: Hashable


@dataclass(frozen=True, slots=True)
class Formula:
    """A function of which all that is known is that equal operands give equal results."""

    name: Hashable
