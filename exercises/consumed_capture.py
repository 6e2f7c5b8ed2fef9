"""Bug hunt: destroyed twice

`@f` made a closure over `%item` and called it `%n` times. Swift's combiner turned it into this, with one of its real bugs.
Mend `@f`, and leave `@eat` alone.
"""

import compilerlab as cl
from compilerlab.grading import as_function, expect, require

LESSON, MINUTES, POINTS = 8, 20, 3
STARTER = '''
consumed_capture = """
func @eat(%item: in *Item) {
  print 1
  destroy_addr %item
  ret
}
func @f(%item: in *Item, %n: i64) {
entry:
  %capture = alloc_stack<Item>
  copy_addr %item, %capture [take, init]
  br test(0)
test(%i: i64):
  %more = cmp.lt %i, %n
  cond_br %more -> body, done
body:
  call @eat(%capture)
  %next = add %i, 1
  br test(%next)
done:
  destroy_addr %capture
  dealloc_stack %capture
  ret
}"""
'''
HINTS = [
    "What does `@eat` do to its argument?",
    "Removing the last `destroy_addr` is right for only one value of `%n`.",
]
VISIBLE = [1, 2]
_MAIN = (
    "\nfunc @main(%n: i64) {\n%s = alloc_stack<Item>\n%x = alloc_object<Item>\nstore %x, %s\ncall @f(%s, %n)\nret\n}"
)


def judge(answer, calls):
    function = as_function(answer)
    expect(str(cl.parse(STARTER.split('"""')[1])["eat"]), str(function.module["eat"]), "`@eat`")
    run = cl.run(cl.parse(str(function.module) + _MAIN), [calls], max_steps=1000)
    require(not run.faults, f"The run has a fault: {run.faults and run.faults[0].message}.")
    expect(["1"] * calls, run.output.split(), "What it prints")


# Private
_FRESH = "%copy = alloc_stack<Item>\n  copy_addr %capture, %copy [init]\n  call @eat(%copy)\n  dealloc_stack %copy"
SOLUTION = STARTER.replace("call @eat(%capture)", _FRESH)
WRONG = [STARTER.replace("  destroy_addr %capture\n", ""), SOLUTION.replace("%copy [init]", "%copy [take, init]")]


def hidden(rng):
    return [3, 5]
