"""A doubly linked list whose links live in its items, so that insertion and removal take constant time."""

from collections.abc import Iterator
from typing import Generic, Protocol, Self, TypeVar


class Linked(Protocol):
    prev: Self | None
    next: Self | None


T = TypeVar("T", bound=Linked)


class Chain(Generic[T]):
    """A block's instructions, or a function's blocks. A loop over it may remove the item it is at."""

    __slots__ = ("_length", "first", "last")

    def __init__(self) -> None:
        self.first: T | None = None
        self.last: T | None = None
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        item = self.first
        while item is not None:
            following = item.next
            yield item
            item = following

    def __reversed__(self) -> Iterator[T]:
        item = self.last
        while item is not None:
            preceding = item.prev
            yield item
            item = preceding

    def __getitem__(self, index: int) -> T:
        return list(self)[index]

    def link(self, item: T, before: T | None) -> None:
        """Put `item` in front of `before`, or at the end."""
        after = self.last if before is None else before.prev
        item.prev, item.next = after, before
        if after is None:
            self.first = item
        else:
            after.next = item
        if before is None:
            self.last = item
        else:
            before.prev = item
        self._length += 1

    def unlink(self, item: T) -> None:
        if item.prev is None:
            self.first = item.next
        else:
            item.prev.next = item.next
        if item.next is None:
            self.last = item.prev
        else:
            item.next.prev = item.prev
        item.prev = item.next = None
        self._length -= 1
