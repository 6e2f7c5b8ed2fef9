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
from compilerlab.passes import specialize_events as events
from compilerlab.passes.specialize_wording import tell
from compilerlab.tracing import Narrator

# A function that calls itself with ever larger types has no last specialization.
MAX_NAME = 200


def specialize(function: Function, narrator: Narrator) -> None:
    pending = [function]
    for current in pending:  # A new copy may call generic functions with types that are now known.
        listener = narrator if current is function else Narrator()
        for user in list(current.instructions()):
            if user.types and user.opcode in (*op.APPLICATIONS, op.SPECIALIZE):
                callee = user.operands[0]
                if isinstance(callee, Function) and (copy := specialize_call(user, callee, listener)):
                    pending.append(copy)
        lower_operations(current, listener)


def name_for(generic: Function, types: Sequence[Type]) -> str:
    return f"{generic.name}<{', '.join(map(str, types))}>"


def specialize_call(
    user: Instruction, callee: Function, narrator: Narrator, cloner: Cloner | None = None
) -> Function | None:
    """Make one use of a generic function name the copy for its types. Returns the copy, if it had to be made."""
    report = narrator.reporter(tell)
    types, module = user.types, callee.module
    name = name_for(callee, types)
    if obstacle := _obstacle(callee, types, name):
        report(events.StaysGeneric(user, callee, obstacle))
        return None
    is_new = name not in module.globals
    if is_new:
        cloner = cloner or Cloner()
        cloner.types.update(zip(callee.type.generics, types, strict=True))
        cloner.clone_function(callee, name)
        narrator.statistics["functions specialized"] += 1
    copy = module[name]
    if user.opcode is op.SPECIALIZE:
        user.replace_uses(copy)
        user.erase()
    else:
        user.update(operands=(copy, *user.arguments), types=())
    report(events.Specialized(user, callee, types, copy, is_new))
    return copy if is_new else None


def _obstacle(callee: Function, types: tuple[Type, ...], name: str) -> events.Obstacle | None:
    if callee.is_declaration:
        return events.Obstacle.NO_BODY
    if any(map(is_generic, types)):
        return events.Obstacle.GENERIC_TYPES
    if len(name) > MAX_NAME:
        return events.Obstacle.GROWING_TYPES
    namesake = callee.module.globals.get(name)
    if namesake and namesake.type != callee.type.applied(types):
        return events.Obstacle.NAME_TAKEN
    return None


def lower_operations(function: Function, narrator: Narrator) -> None:
    """Spell out each copy and destruction of a value whose type is known."""
    report = narrator.reporter(tell)
    for operation in list(function.instructions()):
        opcode, operands = operation.opcode, operation.operands
        if opcode in (op.COPY_VALUE, op.DESTROY_VALUE):
            type = operands[0].type
        elif opcode in (op.COPY_ADDR, op.DESTROY_ADDR) and isinstance(operands[-1].type, Address):
            type = operands[-1].type.pointee
        else:
            continue
        if not is_generic(type) and (is_trivial(type) or is_counted(type)):
            _spell_out(operation, type)
            operation.erase()
            report(events.SpelledOut(operation, type))


def _spell_out(operation: Instruction, type: Type) -> None:
    builder, first = Builder(operation), operation.operands[0]
    builder.location = operation.location
    if operation.opcode is op.COPY_ADDR:
        _copy_between_addresses(builder, operation, type)
    elif operation.opcode is op.COPY_VALUE:
        if is_counted(type):
            builder.emit(op.RETAIN, first, name="")
        operation.replace_uses(first)
    elif operation.opcode is op.DESTROY_VALUE and is_counted(type):
        builder.release(first)
    elif operation.opcode is op.DESTROY_ADDR and is_counted(type):
        builder.release(builder.emit(op.LOAD, first, name="last"))


def _copy_between_addresses(builder: Builder, copy: Instruction, type: Type) -> None:
    """`take` moves the source's reference, and `init` says that the destination holds none yet."""
    source, destination = copy.operands
    value = builder.emit(op.LOAD, source, name="value", type=type)
    if is_counted(type) and "take" not in copy.attrs:
        builder.emit(op.RETAIN, value, name="")
    old = None
    if is_counted(type) and "init" not in copy.attrs:
        old = builder.emit(op.LOAD, destination, name="old")
    builder.emit(op.STORE, value, destination)
    if old:
        builder.release(old)
