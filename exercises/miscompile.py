"""Make LLVM miscompile

Write a function `@f` that `arc` turns into a use after free. Yours must be safe: it may not use an object after a call that
could have freed it. For full marks, use at most 10 instructions, no weak reference and no loop.

To see what `arc` makes of a try, run `cl.step(cl.parse(miscompile))`.
"""

import compilerlab as cl
from compilerlab.analysis import back_edges
from compilerlab.grading import as_function, require
from compilerlab.ir import Builder

LESSON, MINUTES, POINTS = 13, 45, 4
STARTER = '''
miscompile = """
declare @use(ptr)
declare @clobber()
declare @peek(ptr) [writes=nothing]
func @f(%x: ptr, %y: ptr, %c: i1) {
  ret
}"""
'''
HINTS = [
    "You need a retain that sinks and a release that rises, past each other.",
    "Give the object a second name with `select`, and put something harmless between its retain and the other release.",
    "The second pair must be needed too, so use the second name after the first is released.",
]
VISIBLE = ["a use after free", "at most 10 instructions", "no weak reference and no loop"]


def _holding(function, names):
    """A copy that holds on to some of its parameters throughout."""
    copy = cl.optimize(function, [])
    for parameter in [p for p in copy.parameters if p.name in names]:
        Builder(copy.entry.start).emit("retain", parameter)
        for end in [i for i in copy.instructions() if i.opcode.name == "ret"]:
            Builder(end).emit("release", parameter, imprecise=True)
    return copy


def _outcome(function):
    """The checker's verdict on `arc`. A careless use of a bystander is forgiven, if the fault does not rest on it."""
    pointers = [p.name for p in function.parameters if str(p.type) == "ptr"]
    complaints = []
    for held in ([], *([name] for name in pointers)):
        before = _holding(function, held)
        own = cl.check(_holding(function, pointers), before)[function.name]
        if own.verdict == "ok":
            outcome = cl.check(before, _holding(cl.optimize(function, "arc"), held))[function.name]
            if not held or outcome.verdict == "counterexample":
                return outcome
        else:
            complaints.append(" ".join(own.counterexample.story) if own.counterexample else own.reason)
    return require(False, f"Your function is not safe even before any pass. {complaints[0]}")


def judge(answer, goal):
    function = as_function(answer)
    outcome = _outcome(function)
    require(
        outcome.reason == "use after free",
        f"The checker's verdict on what `arc` makes of it is {outcome.verdict}: {outcome.reason}.",
    )
    opcodes = [instruction.opcode.name for instruction in function.instructions()]
    require("10" not in goal or len(opcodes) <= 10, f"It has {len(opcodes)} instructions.")
    require("weak" not in goal or not any("weak" in opcode for opcode in opcodes), "It uses a weak reference.")
    require("loop" not in goal or not back_edges(function), "It has a loop.")


# Private
SOLUTION = STARTER.replace(
    "  ret",
    "retain %x\ncall @clobber()\n%v = select %c, %x, null\nretain %v\ncall @peek(null)\nrelease %x [imprecise]\ncall @peek(%v)\nrelease %v [imprecise]\nret",
)
WRONG = [
    STARTER.replace("  ret", "retain %x\ncall @clobber()\ncall @peek(%y)\nrelease %x [imprecise]\nret"),
    STARTER.replace("  ret", "call @clobber()\ncall @use(%x)\nret"),
    STARTER.replace(
        "  ret",
        "%w = alloc_stack<ptr>\nretain %x\ncall @clobber()\ninit_weak %w, %x\n%v = load_weak_retained %w\nrelease %x [imprecise]\ndestroy_weak %w\nautorelease %v\nret",
    ),
]
