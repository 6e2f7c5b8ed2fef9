"""Break the cycle

A parent and its child refer to each other, so neither ever dies. Change these classes so that nothing leaks. A
child must still live as long as its parent, and be able to tell when its parent has gone.
"""

import compilerlab as cl
from compilerlab.grading import expect, require

LESSON, MINUTES, POINTS = 2, 10, 2
STARTER = '''
break_the_cycle = """
class Parent { var child: Child?; deinit { print("parent") } }
class Child { var parent: Parent?; deinit { print("child") } }
"""
'''
HINTS = [
    "One of the two references must not count.",
    "Reading a dead `unowned` reference is a trap. A `weak` one turns nil.",
]
_FAMILY = "let p = Parent(nil); p.child = Child(p)"
VISIBLE = [
    (f"func main() {{ {_FAMILY}; print(p.child != nil) }}", "true parent child"),
    (
        f"func main() {{ var c: Child?; do {{ {_FAMILY}; c = p.child }}; if let k = c {{ print(k.parent == nil) }} }}",
        "parent true child",
    ),
]


def judge(answer, case):
    main, output = case
    run = cl.run(cl.compile(answer + "\n" + main))
    require(not run.faults, f"The run has a fault: {run.faults and run.faults[0].message}.")
    expect(output.split(), run.output.split(), "The output")


# Private
SOLUTION = STARTER.replace("var parent", "weak var parent")
WRONG = [STARTER.replace("var child", "weak var child"), STARTER.replace("var parent", "unowned var parent")]


def hidden(rng):
    yield f"func main() {{ {_FAMILY}; if let c = p.child {{ print(c.parent == p) }} }}", "true parent child"
