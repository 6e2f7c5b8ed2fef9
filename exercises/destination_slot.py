"""Bug hunt: the destination slot

This is how Clang's `PopCleanupBlock` of early 2009 lowered the loop below. It has a real bug of that code. Find it by
running the function, and mend it. You may add `store`s, but must leave all else as it is.

```
var i = 0
while i < 3 {
  i = i + 1
  do {
    defer { print(0) }
    if i == skip { continue }
  }
  print(i)
}
```
"""

import compilerlab as cl
from compilerlab.grading import as_function, expect, require

LESSON, MINUTES, POINTS = 6, 10, 3
STARTER = '''
destination_slot = """
func @f(%skip: i64) {
entry:
  %dest = alloc_stack<i64>
  br test(0)
test(%last: i64):
  %more = cmp.lt %last, 3
  cond_br %more -> body, done
body:
  %i = add %last, 1
  %hit = cmp.eq %i, %skip
  cond_br %hit -> jump, fall
jump:
  store 1, %dest
  br cleanup
fall:
  br cleanup
cleanup:
  print 0
  %where = load %dest
  switch %where -> end, 1: test(%i)
end:
  print %i
  br test(%i)
done:
  ret
}"""
'''
HINTS = [
    'Try `cl.run(cl.parse(destination_slot)["f"], [2])`, and then `[1]`.',
    "Setting the slot once is not enough. Why not?",
]
VISIBLE = [3, 1]


def _all_but_stores(function):
    return [(i.block.name, repr(i)) for i in function.instructions() if i.opcode.name != "store"]


def judge(answer, skip):
    function = as_function(answer)
    original = cl.parse(STARTER.split('"""')[1])["f"]
    require(_all_but_stores(function) == _all_but_stores(original), "Add `store`s, and leave all else as it is.")
    run = cl.run(function, [skip], max_steps=1000)
    require(not run.faults, f"The run has a fault: {run.faults and run.faults[0].message}.")
    expect([str(n) for i in (1, 2, 3) for n in ([0] if i == skip else [0, i])], run.output.split(), "What it prints")


# Private
SOLUTION = STARTER.replace("fall:", "fall:\n  store 0, %dest")
WRONG = [
    STARTER.replace("  br test(0)", "  store 0, %dest\n  br test(0)"),
    STARTER.replace("fall:", "fall:\n  store 1, %dest"),
    STARTER.replace("switch %where -> end, 1: test(%i)", "cond_br %hit -> test(%i), end").replace(
        "%where = load %dest", ""
    ),
]


def hidden(rng):
    return [2, 0]
