"""Make LLVM miscompile

Write a function `@f` that is safe, and that `arc` turns into a use after free. You have seen two ways. For full marks, use at
most 10 instructions, and no weak reference.
"""

import compilerlab as cl
from compilerlab.grading import as_function, require

LESSON, MINUTES, POINTS = 13, 90, 4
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
]
VISIBLE = ["a use after free", "at most 10 instructions", "no weak reference"]


def judge(answer, goal):
    function = as_function(answer)
    outcome = cl.check(function, cl.optimize(function, "arc"))[function.name]
    require(
        outcome.reason == "use after free",
        f"The checker's verdict on what `arc` makes of it is {outcome.verdict}: {outcome.reason}.",
    )
    opcodes = [instruction.opcode.name for instruction in function.instructions()]
    require("10" not in goal or len(opcodes) <= 10, f"It has {len(opcodes)} instructions.")
    require("weak" not in goal or not any("weak" in opcode for opcode in opcodes), "It uses a weak reference.")


# Private
SOLUTION = STARTER.replace(
    "  ret",
    "retain %x\ncall @clobber()\n%v = select %c, %x, null\nretain %v\ncall @peek(%y)\nrelease %x [imprecise]\nrelease %v [imprecise]\nret",
)
WRONG = [
    STARTER.replace("  ret", "call @clobber()\ncall @use(%x)\nret"),
    STARTER.replace(
        "  ret",
        "%w = alloc_stack<ptr>\nretain %x\ncall @clobber()\ninit_weak %w, %x\n%v = load_weak_retained %w\nrelease %x [imprecise]\ndestroy_weak %w\nautorelease %v\nret",
    ),
]
