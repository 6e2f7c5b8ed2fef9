"""Random inputs for exercises.

>>> successors_of(function("br next; next:; ret"))
{'entry': ['next'], 'next': []}
>>> len(random_cfg(random.Random(1), 5).blocks)
5
"""

import random
from collections.abc import Iterator
from contextlib import contextmanager

from compilerlab.grading.judging import as_function
from compilerlab.ir.functions import Function

DECLARATIONS = "declare @use(ptr)\ndeclare @clobber()\ndeclare @peek(ptr) [writes=nothing]\n"


def function(body: str, parameters: str = "%x: ptr, %y: ptr, %c: i1") -> Function:
    """A function from lines joined by `; `. It may call `@use`, `@clobber` and `@peek`, which writes nothing."""
    return as_function(f"{DECLARATIONS}func @f({parameters}) {{\n{body.replace('; ', chr(10))}\n}}")


def random_cfg(rng: random.Random, size: int, lines: tuple[str, ...] = (), first: str = "") -> Function:
    """A graph in which every block is reachable. Each gets one of `lines`, or nothing, and the entry `first`."""
    names = ["entry", *(chr(ord("a") + number) for number in range(size - 1))]
    targets: dict[str, list[str]] = {name: [] for name in names}
    for place, name in enumerate(names[1:], 1):
        targets[rng.choice([earlier for earlier in names[:place] if len(targets[earlier]) < 2])].append(name)
    body = []
    for name in names:
        if len(targets[name]) < 2 and name != names[-1] and (extra := rng.choice(names[1:])) not in targets[name]:
            targets[name].append(extra)
        ending = ("ret", "br {}", "cond_br %c -> {}, {}")[len(targets[name])].format(*targets[name])
        body += [f"{name}:", first if name == "entry" else rng.choice(["", *lines]), ending]
    return function("; ".join(body))


def successors_of(graph: Function) -> dict[str, list[str]]:
    return {block.name: [target.name for target in block.successors] for block in graph.blocks}


@contextmanager
def names_hidden(function: Function, *, when: bool = True) -> Iterator[None]:
    """For a case whose names say what the right answer is. Meanwhile each value has a number for a name."""
    values = [value for block in function.blocks for value in (*block.arguments, *block.instructions)]
    names = {value: value.name for value in values if value.name and when}
    for number, value in enumerate(names):
        value.name = f"v{number}"
    try:
        yield
    finally:
        for value, name in names.items():
            value.name = name
