"""Delete what is not needed

Take retains and releases out of this function until the checker would refuse any more. Change nothing else.
"""

import compilerlab as cl
from compilerlab.grading import as_function, expect_safe, require

LESSON, MINUTES, POINTS = 1, 10, 2
STARTER = '''
delete_pairs = """
declare @use(ptr)
func @f(%x: ptr, %y: ptr) {
  retain %x
  retain %y
  call @use(%y)
  release %y [imprecise]
  retain %x
  call @use(%x)
  release %x [imprecise]
  call @use(%x)
  release %x [imprecise]
  ret
}"""
'''
HINTS = ["`%y` is used once, before anything could release it.", "One pair of `%x` lies inside another."]
VISIBLE = ["at most 2 retains", "at most 1 retain"]


def judge(answer, goal):
    function = as_function(answer)
    original = cl.parse(STARTER.split('"""')[1])["f"]
    expect_safe(original, function)
    unmatched = map(repr, original.instructions())
    require(all(repr(i) in unmatched for i in function.instructions()), "Only delete lines. Do not move or change any.")
    retains = sum(instruction.opcode.name == "retain" for instruction in function.instructions())
    require(retains <= int(goal.split()[2]), f"It is safe, but it still has {retains} retains.")


# Private
_WITH = 'delete_pairs = "declare @use(ptr)\\nfunc @f(%x: ptr, %y: ptr) {{\\n{}\\nret\\n}}"'
SOLUTION = _WITH.format("retain %x\\ncall @use(%y)\\ncall @use(%x)\\ncall @use(%x)\\nrelease %x [imprecise]")
WRONG = [
    _WITH.format("call @use(%y)\\ncall @use(%x)\\ncall @use(%x)"),
    _WITH.format("call @use(%y)\\nretain %x\\ncall @use(%x)\\ncall @use(%x)\\nrelease %x [imprecise]"),
]
