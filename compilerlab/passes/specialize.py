"""Makes a copy of a generic function for the types that it is called with.

Generic code copies and destroys values without knowing what they are. Once the type is known, each such
operation becomes plain loads, stores, retains and releases, and for a trivial type no counting at all.
The copy still takes its values by address. `inline` and `mem2reg` remove that.
"""

from collections.abc import Sequence

from compilerlab.ir import opcodes as op
from compilerlab.ir.builder import Builder
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import Address, Type, is_counted, is_generic, is_trivial
from compilerlab.ir.values import Value
from compilerlab.tracing import Narrator, Sentence

# A function that calls itself with ever larger types has no last specialization.
MAX_NAME = 200


def specialize(function: Function, narrator: Narrator) -> None:
    pending = [function]
    for current in pending:
        listener = narrator if current is function else Narrator()
        for user in list(current.instructions()):
            callee = user.operands[0] if user.types and user.opcode in (*op.APPLICATIONS, op.SPECIALIZE) else None
            if isinstance(callee, Function):
                pending += specialize_call(user, callee, listener)
        lower_operations(current, listener)


def name_for(generic: Function, types: Sequence[Type]) -> str:
    return f"{generic.name}<{', '.join(map(str, types))}>"


def specialize_call(
    user: Instruction, callee: Function, narrator: Narrator, cloner: Cloner | None = None
) -> list[Function]:
    """Returns the specialization, if it is new."""
    name, module = name_for(callee, user.types), callee.module
    is_new = name not in module.globals
    reasons = {
        "it has no body here": callee.is_declaration,
        "the types are not known here either": any(map(is_generic, user.types)),
        "its types keep growing": len(name) > MAX_NAME,
        "something else has the name that the copy needs": not is_new
        and module.globals[name].type != callee.type.applied(user.types),
    }
    if reason := next((reason for reason, holds in reasons.items() if holds), ""):
        narrator.tell("kept", Sentence("{:v} stays generic: {}.", callee, reason), user)
        return []
    if is_new:
        cloner = cloner or Cloner()
        cloner.types.update(zip(callee.type.generics, user.types, strict=True))
        cloner.clone_function(callee, name)
        narrator.statistics["functions specialized"] += 1
    special, types = module[name], [Sentence("`{}`", str(type)) for type in user.types]
    if user.opcode is op.SPECIALIZE:
        user.replace_uses(special)
        user.erase()
    else:
        user.update(operands=(special, *user.arguments), types=())
    how = "is cloned for {1}, as {2:v}" if is_new else "has been cloned for {1} before, so {2:v} is used again"
    narrator.tell("changed", Sentence("{0:v} " + how + ".", callee, types, special), user)
    return [special] * is_new


def lower_operations(function: Function, narrator: Narrator) -> None:
    """Spell out each copy and destruction of a value whose type is known."""
    for operation in list(function.instructions()):
        opcode, operands = operation.opcode, operation.operands
        if opcode in (op.COPY_VALUE, op.DESTROY_VALUE):
            type = operands[0].type
        elif opcode in (op.COPY_ADDR, op.DESTROY_ADDR) and isinstance(operands[-1].type, Address):
            type = operands[-1].type.pointee
        else:
            continue
        if is_generic(type) or not (is_trivial(type) or is_counted(type)):
            continue
        _spell_out(operation, type)
        operation.erase()
        template = "`{}` is a reference, so {} comes down to retains and releases."
        if is_trivial(type):
            template = "`{}` is trivial, so {} needs no counting."
        narrator.tell("removed", Sentence(template, str(type), operation), operation)


def _spell_out(operation: Instruction, type: Type) -> None:
    builder, counts = Builder(operation), is_counted(type)
    builder.location = operation.location
    opcode, (first, *others) = operation.opcode, operation.operands
    ending: Value | None = first if opcode is op.DESTROY_VALUE else None
    if opcode is op.DESTROY_ADDR and counts:
        ending = builder.emit(op.LOAD, first, name="last")
    elif opcode in (op.COPY_VALUE, op.COPY_ADDR):
        value = builder.emit(op.LOAD, first, name="value", type=type) if others else first
        if counts and "take" not in operation.attrs:
            builder.emit(op.RETAIN, value, name="")
        if others:
            ending = builder.emit(op.LOAD, others[0], name="old") if counts and "init" not in operation.attrs else None
            builder.emit(op.STORE, value, others[0])
        operation.replace_uses(value)
    if ending and counts:
        builder.release(ending)
