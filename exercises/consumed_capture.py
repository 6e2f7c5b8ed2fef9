"""Bug hunt: destroyed twice

`@f` made a closure over `%item`, and called it `%n` times, which may be 0. Swift's version of the pass `closures` turned it into this, with one of its
real bugs. Mend `@f`, so that it still calls `@eat` with the item `%n` times, and the item dies once. Leave `@eat` alone.
Each case is tried with its own `%n`, and with 0.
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
# This `@eat` shows which item it was given.
_REST = """
func @eat(%item: in *Item) {
  %object = load %item
  %id: *i64 = field.id %object
  %number = load %id
  print %number
  destroy_addr %item
  ret
}
func @main(%n: i64, %number: i64) {
  %slot = alloc_stack<Item>
  %object = alloc_object<Item>
  %id: *i64 = field.id %object
  store %number, %id
  store %object, %slot
  call @f(%slot, %n)
  ret
}"""


def judge(answer, n):
    function = as_function(answer)
    expect(str(cl.parse(STARTER.split('"""')[1])["eat"]), str(function.module["eat"]), "`@eat`")
    program = cl.parse(str(function) + _REST)
    for calls in (n, 0):
        run = cl.run(program, [calls, 100 + n], max_steps=1000)
        require(not run.faults, f"With `%n` = {calls}, the run has a fault: {run.faults and run.faults[0].message}.")
        require(
            run.output.split() == [str(100 + n)] * calls, f"With `%n` = {calls}, `@eat` must get the item that often."
        )


# Private
_FRESH = "%copy = alloc_stack<Item>\n  copy_addr %capture, %copy [init]\n  call @eat(%copy)\n  dealloc_stack %copy"
SOLUTION = STARTER.replace("call @eat(%capture)", _FRESH)
WRONG = [
    STARTER.replace("  destroy_addr %capture\n", ""),
    SOLUTION.replace("%copy [init]", "%copy [take, init]"),
    STARTER.replace("call @eat(%capture)", "print 1"),
    SOLUTION.replace("copy_addr %capture, %copy [init]", "%other = alloc_object<Item>\n  store %other, %copy"),
]


def hidden(rng):
    return [3, 5]
