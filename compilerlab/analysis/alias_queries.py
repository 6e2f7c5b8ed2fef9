"""Alias analysis as something to step through: on two pointers, or on all that a function reads, writes or counts."""

from collections.abc import Callable
from itertools import combinations

from compilerlab.analysis.aliasing import Alias, Batch, alias
from compilerlab.analysis.aliasing_wording import Wording
from compilerlab.analysis.lifetimes import find_value
from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.types import is_pointer
from compilerlab.ir.values import Value
from compilerlab.tracing import Narrator, Sentence

MAX_POINTERS = 20  # Each is compared with each.


def alias_of(a: str, b: str) -> Callable[[Function, Narrator], Alias]:
    """Whether two pointers, such as "%p" and "@g", are the same address, as something to give to `cl.step`.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%p: ptr, %q: ptr) {\\n ret\\n}")["f"]
    >>> cl.trace(f, alias_of("%p", "%q")).steps[-1].text
    '`%p` and `%q` are perhaps the same address: no rule tells `%p` from `%q`.'
    """

    def aliasing(function: Function, narrator: Narrator) -> Alias:
        return alias(_find_pointer(function, a), _find_pointer(function, b), function, narrator)

    return aliasing


def _find_pointer(function: Function, name: str) -> Value:
    if not name.startswith("@"):
        value: Value = find_value(function, name)
    elif name[1:] in function.module.globals:
        value = function.module.globals[name[1:]]
    else:
        raise Error(f"there is no global `{name}`")
    if not is_pointer(value.type):
        raise Error(f"`{value.spelling}` has the type `{value.type}`, and only pointers can alias")
    return value


def all_aliases(function: Function, narrator: Narrator) -> None:
    found: dict[Value, None] = {}
    for instruction in function.instructions():
        if instruction.opcode in (op.LOAD, op.STORE):
            found[instruction.operands[-1]] = None
        elif "runtime" in instruction.opcode.traits:
            found |= {value: None for value in instruction.operands if is_pointer(value.type)}
    wording = Wording()
    batch = Batch(function, narrator.reporter(wording.tell))
    for a, b in combinations(list(found)[:MAX_POINTERS], 2):
        batch.ask(a, b)
    if len(found) > MAX_POINTERS:
        ending = Sentence(
            "Those are the first {} of {} pointers. `alias_of` asks about any two.", MAX_POINTERS, len(found)
        )
    elif len(found) < 2:
        ending = Sentence("The function reads, writes or counts through fewer than two pointers, so none are compared.")
    else:
        ending = Sentence("Those are all the pointers through which the function reads, writes or counts.")
    narrator.say(ending, table=wording.rows.snapshot())
