"""Remove dead stores

A store is **dead** if what it writes is overwritten before anything can read it. Write a pass, for functions of one block, that
erases every store for which both of these hold:

- a later store *must* be to the same address;
- between the two there is no call, and no load that *may* be from that address.

Ask `alias(p, q, function)`, which gives `Alias.NO`, `Alias.MAY` or `Alias.MUST`. A store's address is its second operand, and a
load's is its first.

A pass that is unsafe on any of the visible cases earns nothing.
"""

from compilerlab.grading import expect, samples
from compilerlab.grading.gates import safely_rewritten

LESSON, MINUTES, POINTS = 17, 25, 3
FORBIDDEN = ["passes"]
STARTER = "from compilerlab.analysis import Alias, alias\n\n\ndef dead_stores(function):\n    raise NotImplementedError"
HINTS = [
    "From each store, look down the block until something settles the matter.",
    "Two names can be one address, so ask `alias` and do not compare with `is`.",
]


_right = {}  # For each case, the lines that must be left.


def _sample(body):
    """Each dead store is marked with a `!`."""
    lines = f"%slot = alloc_stack<i64>; {body}; ret".split("; ")
    function = samples.function("; ".join(lines).replace("!", ""), "%p: *i64, %q: *i64")
    _right[function] = [repr(i) for i, line in zip(function.instructions(), lines, strict=True) if "!" not in line]
    return function


VISIBLE = [
    _sample("!store 1, %p; store 1, %p; store 2, %q"),
    _sample("!store 4, %p; store 1, %p; %n = load %q; print %n; store 2, %p"),
    _sample("store 1, %slot; !store 0, %p; %n = load %slot; store %n, %p; call @clobber(); store 2, %p"),
]


def judge(answer, function):
    after = safely_rewritten(answer, function, VISIBLE)
    expect(_right[function], [repr(i) for i in after.instructions()], "The checker passes it, but the code")


# Private
SOLUTION = """
from compilerlab.analysis import Alias, alias
def dead_stores(function):
    for store in [i for i in function.instructions() if i.opcode.name == "store"]:
        address = store.operands[1]
        for i in list(store.block.instructions)[store.index + 1 :]:
            if i.opcode.name == "call" or (i.opcode.name == "load" and alias(i.operands[0], address, function) is not Alias.NO):
                break
            if i.opcode.name == "store" and alias(i.operands[1], address, function) is Alias.MUST:
                store.erase()
                break
"""
WRONG = [
    SOLUTION.replace("is Alias.MUST", "is not Alias.NO"),
    SOLUTION.replace("is not Alias.NO", "is Alias.MUST"),
    SOLUTION.replace("alias(i.operands[1], address, function) is Alias.MUST", "i.operands[1] is address"),
]


def hidden(rng):
    bodies = [
        "%same = offset %p, 0; !store 2, %p; store 0, %same; store 2, %q",
        "!store 7, %p; !store 0, %q; !store 4, %p; store 0, %q; store 2, %p",
        "!store 0, %slot; %n = load %p; store %n, %slot; %m = load %slot; store 1, %slot; print %m",
        "store 1, %p; %n = load %p; !store 2, %p; %m = add %n, 1; store %m, %p",
        "%next = offset %p, 1; store 1, %p; !store 7, %next; store 2, %next",
    ]
    return map(_sample, bodies)
