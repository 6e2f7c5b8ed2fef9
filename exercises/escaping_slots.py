"""Which slots escape?

Return the set of a function's `alloc_stack` instructions whose address escapes, by the table in the lesson. An address may be
used by `load`, `store`, `offset`, `select`, `call` and `ret`. No block has arguments, and `alloc_stack<ptr> 4` is a slot of four elements. Remember that `store %a, %p` writes its
*first* operand at its second, and that `value.users` are the instructions that use a value.
"""

import compilerlab as cl
from compilerlab.grading import as_function, attempt, expect, samples

LESSON, MINUTES, POINTS = 17, 20, 3
FORBIDDEN = ["analysis", "passes"]
STARTER = "def escaping_slots(function):\n    raise NotImplementedError"
HINTS = ["Write a function that asks the question of any pointer. For an `offset` or a `select`, it calls itself."]


def _sample(body):
    """Of its three slots, `%out` and `%also` may escape, and `%safe` does not."""
    slots = [f"{name} = alloc_stack<ptr> 4" for name in ("%out", "%safe", "%also") if name in body]
    lines = "\n".join([*slots, *body.split("; ")])
    return as_function(f"declare @use(ptr)\nfunc @f(%p: *ptr, %c: i1) -> ptr {{\n{lines}\n}}")


VISIBLE = [
    _sample("store null, %safe; %v = load %safe; call @use(%v); call @use(%out); ret null"),
    _sample("store %out, %safe; ret null"),
    _sample("%a = offset %out, 1; %b = offset %safe, 1; store null, %b; store %a, %p; ret null"),
]


def judge(answer, function):
    copy = cl.optimize(function, [])
    right = {i for i in copy.instructions() if i.name in ("out", "also")}
    with samples.names_hidden(copy, when=function not in VISIBLE):
        found = set(attempt(answer, copy))
    expect(right, found)


# Private
SOLUTION = """
def escapes(pointer):
    for user in pointer.users:
        if user.opcode.name in ("offset", "select"):
            if escapes(user):
                return True
        elif user.opcode.name in ("call", "ret") or (user.opcode.name == "store" and user.operands[0] is pointer):
            return True
    return False
def escaping_slots(function):
    return {i for i in function.instructions() if i.opcode.name == "alloc_stack" and escapes(i)}
"""
WRONG = [
    SOLUTION.replace("if escapes(user)", "if True"),
    SOLUTION.replace("user.operands[0] is pointer", "user.operands[1] is not pointer"),
    SOLUTION.replace("            if escapes(user):\n                return True", "            return escapes(user)"),
]
WRONG.append(
    'def escaping_slots(function):\n    return {i for i in function.instructions() if i.name in ("out", "also")}'
)


def hidden(rng):
    bodies = [
        "%v = load %safe; ret %out",
        "%a = select %c, %out, %also; %b = select %c, %safe, %p; store null, %b; call @use(%a); ret null",
        "store null, %safe; store %out, %out; ret null",
        "%a = offset %out, 1; store null, %a; %v = load %out; store %v, %safe; call @use(%out); ret null",
        "%a = offset %out, 1; %b = select %c, %p, %a; %d = offset %b, 1; %e = offset %safe, 2; %g = offset %e, 1; %v = load %g; ret %d",
    ]
    return map(_sample, bodies)
