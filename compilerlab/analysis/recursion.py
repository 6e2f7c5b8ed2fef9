"""Recursion whose depth the input decides, without Python's limit on it."""

from collections.abc import Generator
from typing import Any, TypeVar

T = TypeVar("T")

# A function that would call itself yields that call instead, and is sent the result.
Recursive = Generator[Any, Any, T]


def evaluate(call: Recursive[T]) -> T:
    """Run such a function, keeping the calls in progress on a list."""
    stack = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as finished:
            stack.pop()
            result = finished.value
    answer: T = result
    return answer
