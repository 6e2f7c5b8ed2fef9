"""Random inputs for exercises.

>>> successors_of(function("br next; next:; ret"))
{'entry': ['next'], 'next': []}
>>> len(random_cfg(random.Random(1), 5).blocks)
5
"""

import random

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
