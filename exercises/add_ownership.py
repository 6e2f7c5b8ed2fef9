"""Be the front end

This function has no `copy_value` and no `destroy_value`, so the verifier refuses it. Add those two instructions until it is
accepted, with as few copies as you can. A call or a `ret` may be given a copy in place of its operand. Change nothing else.

Until then, the check shows the verifier's first complaint.
"""

from compilerlab.grading import as_function, require

LESSON, MINUTES, POINTS = 18, 15, 2
STARTER = '''
add_ownership = """
declare @make() -> Photo
declare @look(guaranteed Photo)
declare @keep(owned Photo)
declare @again() -> i1

func @f(%lent: guaranteed Photo, %given: owned Photo, %c: i1) -> Photo [ossa] {
entry:
  %made = call @make()
  cond_br %c -> early, test
early:
  call @look(%made)
  ret %lent
test:
  %more = call @again()
  cond_br %more -> body, done
body:
  call @look(%lent)
  call @keep(%made)
  br test
done:
  call @keep(%given)
  ret %made
}"""
'''
HINTS = [
    "Take one value at a time, and follow it down each path. `ret` consumes its operand.",
    "A loop that gives a value away on each trip needs a new one for each trip.",
]
VISIBLE = ["any number of copies", "the fewest possible copies"]


def _outline(function):
    """The code without its copies and destroys, and with each copy called by its original's name."""

    def original(value):
        is_copy = hasattr(value, "opcode") and value.opcode.name == "copy_value"
        return original(value.operands[0]) if is_copy else value.spelling

    kept = [i for i in function.instructions() if i.opcode.name not in ("copy_value", "destroy_value")]
    lines = [
        (i.block.name, i.opcode.name, [*map(original, i.operands)], [e.block.name for e in i.successors]) for i in kept
    ]
    return (
        lines,
        str(function.type),
        {callee.name: str(callee.type) for i in kept if i.opcode.name == "call" for callee in i.operands[:1]},
    )


def judge(answer, goal):
    function = as_function(answer)
    require("ossa" in function.attrs, "Keep the mark `[ossa]`, which asks for the verifier.")
    given = as_function(STARTER.split('"""')[1].replace(" [ossa]", ""))
    require(_outline(function) == _outline(given), "Add `copy_value` and `destroy_value`, and change nothing else.")
    copies = sum(i.opcode.name == "copy_value" for i in function.instructions())
    require(
        "fewest" not in goal or copies <= 2,
        f"The verifier accepts it, but it can be done with fewer than {copies} copies.",
    )


# Private
SOLUTION = STARTER.replace(
    "  ret %lent", "  destroy_value %made\n  destroy_value %given\n  %result = copy_value %lent\n  ret %result"
).replace("  call @keep(%made)", "  %copy = copy_value %made\n  call @keep(%copy)")
WRONG = [
    STARTER.replace(" [ossa]", ""),
    SOLUTION.replace("  call @keep(%given)", "  destroy_value %given"),
    SOLUTION.replace("  ret %made", "  %last = copy_value %made\n  destroy_value %made\n  ret %last"),
]
