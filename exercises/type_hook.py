"""Bug hunt: the type hook

Swift's cloner once copied an instruction without sending its types through the type hook. This part of a cloner has the
same bug, so a specialized function still mentions `$T`. Mend it. `self` is the cloner, and the hook is `self.remap_type(type)`,
which takes one type and returns what stands for it. The cases are single instructions, and it does not matter what each of them does.
None of them has `attrs`, so this part need not copy those.
"""

import compilerlab as cl
from compilerlab.grading import attempt, expect, require
from compilerlab.ir import Cloner, Instruction
from compilerlab.ir.types import BOOL, INT, Generic

LESSON, MINUTES, POINTS = 7, 15, 2
STARTER = """
from compilerlab.ir import Instruction


def type_hook(self, original, operands):
    \"\"\"A copy of one instruction, given its operands, which are remapped already.\"\"\"
    return Instruction(original.opcode, operands, name=original.name, type=original.type, types=original.types)
"""
HINTS = ["An instruction has types in two places."]
_START = "declare @g<$A, $B>(in *$A, in *$B)\nfunc @f<$T, $U>(%p: in *$T, %q: in *$U) {"
VISIBLE = ["%b = alloc_box<$T>", "%s = specialize<$T, $U> @g", "%a = alloc_stack<tuple<$U, i64>>"]


def judge(answer, line):
    function = cl.parse(f"{_START}\n{line}\nret\n}}")["f"]
    for name, (t, u) in {"first": (INT, BOOL), "second": (BOOL, INT)}.items():
        cloner = Cloner()
        cloner.types.update({Generic("T"): t, Generic("U"): u})
        right = cloner.clone_function(function, name).entry.start
        made = attempt(answer, cloner, function.entry.start, right.operands)
        require(isinstance(made, Instruction), "It must return an instruction.")
        require(isinstance(made.types, (tuple, list)), "The copy's `types` must be a tuple.")
        given = f"With `$T` as `{t}` and `$U` as `{u}`, the copy's"
        expect(str(right.type), str(made.type), f"{given} `type`")
        expect(list(map(str, right.types)), list(map(str, made.types)), f"{given} `types`")
        expect(right.name, made.name, "The copy's name")
        expect((right.opcode, right.operands), (made.opcode, tuple(made.operands)), f"{given} opcode or operands")


# Private
_RESULT = "type=original.type,", "type=self.remap_type(original.type),"
_ARGUMENTS = "types=original.types", "types=tuple(map(self.remap_type, original.types))"
SOLUTION = STARTER.replace(*_RESULT).replace(*_ARGUMENTS)
WRONG = [
    STARTER.replace(*_RESULT),
    STARTER.replace(*_ARGUMENTS),
    "from compilerlab.ir.types import INT\n" + SOLUTION.replace("map(self.remap_type,", "map(lambda _: INT,"),
]


def hidden(rng):
    return ["%c = partial_apply<$T, $U> @g(%p, %q)", "%s = specialize<$U, i32> @g", "%r: *$U = cast %p"]
