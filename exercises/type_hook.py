"""Bug hunt: the type hook

Swift's cloner once copied a `specialize` instruction without sending its types through the type hook. This cloner has the
same bug, so a specialized function still mentions `$T`. Mend it. The hook is `self.remap_type`.
"""

import compilerlab as cl
from compilerlab.analysis import problems
from compilerlab.grading import attempt, require
from compilerlab.ir.types import INT, Generic

LESSON, MINUTES, POINTS = 7, 15, 2
STARTER = """
from compilerlab.ir import Instruction


def type_hook(self, original, operands):
    \"\"\"A copy of one instruction, given its operands, which are remapped already.\"\"\"
    return Instruction(original.opcode, operands, name=original.name, type=original.type, types=original.types)
"""
HINTS = ["An instruction has types in two places."]
_CALLEE = "declare @g<$U>(in *$U)\nfunc @f<$T>(%p: in *$T) {\n"
VISIBLE = [cl.parse(f"{_CALLEE}{line}\nret\n}}")["f"] for line in ("%s = specialize<$T> @g", "%b = alloc_box<$T>")]


def judge(answer, function):
    cloner, module = cl.ir.Cloner(), cl.ir.Cloner().clone_module(function.module)
    cloner.types[Generic("T")] = INT
    copy = cloner.clone_function(module["f"], "copy")
    good = copy.entry.start
    copy.entry.insert(attempt(answer, cloner, module["f"].entry.start, good.operands), good)
    good.erase()
    require("$T" not in str(copy), f"The copy still mentions `$T`: `{str(copy).splitlines()[2].strip()}`.")
    require(not problems(copy), f"The copy does not verify: {problems(copy) and problems(copy)[0].message}.")


# Private
_RESULT, _ARGUMENTS = (
    ("type=original.type,", "type=self.remap_type(original.type),"),
    ("types=original.types", "types=tuple(map(self.remap_type, original.types))"),
)
SOLUTION = STARTER.replace(*_RESULT).replace(*_ARGUMENTS)
WRONG = [STARTER.replace(*_RESULT), STARTER.replace(*_ARGUMENTS)]


def hidden(rng):
    return [cl.parse(f"{_CALLEE}%c = partial_apply<$T> @g(%p)\nret\n}}")["f"]]
