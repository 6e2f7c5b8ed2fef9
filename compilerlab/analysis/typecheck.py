"""Checks one instruction against its row in the opcode table. Each check yields what is wrong, in words."""

from collections.abc import Callable, Iterator, Sequence

from compilerlab.errors import counted
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.layout import numbers
from compilerlab.ir.results import callee_signature, numbered_part
from compilerlab.ir.types import (
    BOOL,
    TOKEN,
    VOID,
    Address,
    Compound,
    Float,
    Foreign,
    Integer,
    Pointer,
    Signature,
    Type,
    fits,
    is_counted,
    is_named,
    parts_of,
)
from compilerlab.ir.values import Literal, Value

_WORDS: dict[str, tuple[str, Callable[[Type], bool]]] = {
    "any": ("a value", lambda type: type != VOID),
    "ref": ("a reference", is_counted),
    "unowned": ("an unowned reference", lambda type: bool(parts_of(type, "unowned"))),
    "addr": ("an address", lambda type: isinstance(type, (Pointer, Address))),
    "int": ("an integer", lambda type: isinstance(type, Integer)),
    "float": ("a float", lambda type: isinstance(type, Float)),
    "bool": ("an i1", lambda type: type == BOOL),
    "token": ("a token", lambda type: type == TOKEN),
    "callee": ("a function", lambda type: isinstance(type, (Pointer, Signature))),
}
_CONVERSIONS = {
    **dict.fromkeys(("fpext", "fptrunc"), (Float, Float)),
    **dict.fromkeys(("sitofp", "uitofp"), (Integer, Float)),
    **dict.fromkeys(("fptosi", "fptoui"), (Float, Integer)),
}


class TypeChecker:
    """`check_types` for code that stays as it is. Most instructions are like an earlier one in all that it looks at."""

    def __init__(self) -> None:
        self._sound: set[tuple[object, ...]] = set()

    def check(self, instruction: Instruction) -> list[str]:
        opcode = instruction.opcode
        has_edges = opcode.is_terminator or instruction.successors
        # Most terminators must also fit their function or their cases. A plain branch need only fit its targets.
        if (has_edges and opcode not in (op.BR, op.COND_BR)) or instruction.types or instruction.results:
            return check_types(instruction)
        types = [id(operand.type) for operand in instruction.operands]
        shape = (opcode, id(instruction.attrs), id(instruction.type), bool(instruction.name), *types)
        if shape in self._sound:
            return list(_edges(instruction)) if has_edges else []
        faults = check_types(instruction)
        if not faults:
            self._sound.add(shape)
        return faults


def check_types(instruction: Instruction) -> list[str]:
    """The faults of an instruction. If its operands are wrong, the rest would only repeat that."""
    if faults := list(_operands(instruction)):
        return faults
    opcode = instruction.opcode
    if any(is_named(value.type) for value in (instruction, *instruction.operands)):
        return list(_imported(instruction))
    if opcode.variants or "variant" in instruction.attrs:
        faults += _variant(instruction)
    faults += _result(instruction)
    if "runtime" not in opcode.traits:
        faults += _special_rules(instruction)
    if opcode.edges or instruction.successors:
        faults += _edges(instruction)
    return faults


def _operands(instruction: Instruction) -> Iterator[str]:
    name, takes, operands = instruction.opcode.name, instruction.opcode.takes, instruction.operands
    ending = takes[-1][-1] if takes else ""
    fewest = len(takes) - (ending in ("*", "?"))
    if len(operands) < fewest or (len(operands) > len(takes) and ending != "*"):
        bound = {"*": "at least ", "?": "at most "}.get(ending, "")
        wanted = counted(fewest if ending == "*" else len(takes), "operand")
        yield f"`{name}` takes {bound}{wanted}, but has {len(operands)}"
        return
    for index, operand in enumerate(operands):
        word = takes[min(index, len(takes) - 1)].rstrip("*?")
        if word == "same":
            if not fits(operand.type, operands[index - 1].type):
                yield f"`{name}` needs equal types, but {_typed(operands[index - 1])} and {_typed(operand)}"
        elif not _WORDS[word][1](operand.type) and not is_named(operand.type):
            yield f"`{name}` needs {_WORDS[word][0]}, but {_typed(operand)}"


def _imported(instruction: Instruction) -> Iterator[str]:
    """Of types that are known only by name, nothing can be checked but how many there are."""
    if instruction.opcode in op.APPLICATIONS and callee_signature(instruction):
        yield from _application(instruction)
    yield from _edges(instruction)


def _variant(instruction: Instruction) -> Iterator[str]:
    opcode, variant = instruction.opcode, instruction.variant
    if variant and not opcode.variants:
        yield f"`{opcode}` has no variants, so `.{variant}` means nothing"
    elif opcode.variants == ("*",) and not variant:
        yield f"`{opcode}` must say which, as in `{opcode}.{'name' if opcode.gives == 'stated' else 0}`"
    elif opcode.variants and variant not in opcode.variants and opcode.variants != ("*",):
        yield f"`{opcode}` must be one of " + ", ".join(f"`{opcode}.{name}`" for name in opcode.variants)


def _result(instruction: Instruction) -> Iterator[str]:
    opcode, type, implied = instruction.opcode, instruction.type, instruction.implied_type()
    untyped_memory = opcode.gives == "pointee" and isinstance(instruction.operands[0].type, Pointer)
    any_address_space = isinstance(type, Pointer) and isinstance(implied, Pointer)
    if instruction.results and opcode.gives != "several" and opcode is not op.OTHER:
        yield f"`{opcode}` does not give several results"
    elif "typed" in opcode.traits and len(instruction.types) != 1:
        yield f"`{opcode}` takes one type, as in `{opcode}<ptr>`"
    elif implied is None and opcode.gives in ("part", "contents"):
        yield f"{_typed(instruction.operands[0])}, which has no {opcode.gives} {instruction.variant}".rstrip()
    elif instruction.name and type == VOID:
        if implied is None:
            yield f"the type of {instruction.spelling} must be stated, as in `{instruction.spelling}: ptr =`"
        else:
            yield f"this `{opcode}` gives no result, so there is nothing for {instruction.spelling} to name"
    elif implied is not None and not fits(type, implied) and not untyped_memory and not any_address_space:
        yield f"this `{opcode}` gives {implied}, not {type}"


def _special_rules(instruction: Instruction) -> Iterator[str]:
    """What a row cannot say, because it relates the operands to each other or to the function."""
    opcode, operands = instruction.opcode, instruction.operands
    if opcode in op.APPLICATIONS or opcode is op.SPECIALIZE:
        yield from _application(instruction)
    elif opcode in (op.STRUCT, op.ENUM, op.INJECT, op.SWITCH_ENUM):
        yield from _aggregate(instruction)
    elif opcode is op.ALLOC_OBJECT and operands and isinstance(deinit := operands[0].type, Signature):
        yield from _passed([instruction], [parameter.type for parameter in deinit.parameters], operands[0].spelling)
    elif opcode is op.DESTRUCTURE:
        parts = parts_of(operands[0].type, "tuple", "struct")
        if not parts or parts != tuple(result.type for result in instruction.results):
            yield f"`destructure` needs a result for each part of a tuple or a struct, but {_typed(operands[0])}"
    elif opcode is op.CONVERT:
        yield from _conversion(instruction)
    elif opcode is op.OFFSET and "strides" in instruction.attrs:
        if len(numbers(instruction.attrs, "strides")) != len(operands) - 1:
            yield "`strides` needs a number for each index, as in `[strides=(16, 4)]`"
    elif opcode is op.THROW and not instruction.block.function.type.throws:
        yield f"{instruction.block.function.spelling} must be marked `throws` to throw"
    elif opcode in (op.STORE, op.ASSIGN):
        value, address = operands
        if isinstance(address.type, Address) and not fits(value.type, address.type.pointee):
            yield f"{address.spelling} holds {address.type.pointee}, but {_typed(value)}"
    elif opcode is op.RET:
        function = instruction.block.function
        if not fits(operands[0].type if operands else VOID, function.type.result):
            given_text = _typed(operands[0]) if operands else "this `ret` has no value"
            yield f"{function.spelling} returns {function.type.result}, but {given_text}"
    elif opcode is op.SWITCH:
        cases = operands[1:]
        if len(instruction.successors) != len(operands):
            yield "`switch` needs a default block, and then one block for each case"
        elif not all(isinstance(case, Literal) for case in cases) or len(set(cases)) < len(cases):
            yield "the cases of a `switch` must be literals, all different"


def _conversion(instruction: Instruction) -> Iterator[str]:
    source, target = instruction.operands[0].type, instruction.type
    wanted = _CONVERSIONS.get(instruction.variant)
    if wanted and Foreign not in (type(source), type(target)) and wanted != (type(source), type(target)):
        yield f"`convert.{instruction.variant}` cannot turn {source} into {target}"


def _application(instruction: Instruction) -> Iterator[str]:
    callee, *given = instruction.operands
    if not isinstance(callee.type, Signature) or "recast" in instruction.attrs:
        if instruction.opcode not in op.CALLS:
            yield f"`{instruction.opcode}` needs a function's whole type, but {_typed(callee)}"
    elif len(instruction.types) != len(callee.type.generics):
        wanted_types = counted(len(callee.type.generics), "type argument")
        yield f"{callee.spelling} takes {wanted_types}, but is given {len(instruction.types)}"
    else:
        wanted = [parameter.type for parameter in callee.type.applied(instruction.types).parameters]
        if instruction.opcode not in op.CALLS:
            wanted = wanted[max(0, len(wanted) - len(given)) :]
        yield from _passed(given[: len(wanted)] if callee.type.variadic else given, wanted, callee.spelling)


def _aggregate(instruction: Instruction) -> Iterator[str]:
    opcode, operands = instruction.opcode, instruction.operands
    type = instruction.type if opcode in (op.STRUCT, op.ENUM) else operands[0].type
    type = type.pointee if isinstance(type, Address) else type
    constructor = "struct" if opcode is op.STRUCT else "enum"
    if not isinstance(type, Compound) or type.constructor != constructor:
        yield f"`{opcode}` works on a type such as `{constructor}.Name<i64, ptr>`, not on {type}"
    elif opcode is op.STRUCT:
        yield from _passed(operands, type.parts, str(type))
    elif opcode is op.SWITCH_ENUM:
        if len(instruction.successors) != len(type.parts):
            yield f"{type} has {counted(len(type.parts), 'case')}, and `switch_enum` needs an edge for each"
    elif (payload := numbered_part(type, instruction.variant)) is None:
        yield f"{type} has no case {instruction.variant}"
    elif opcode is op.ENUM:
        yield from _passed(operands, [] if payload == VOID else [payload], f"case {instruction.variant} of {type}")


def _edges(instruction: Instruction) -> Iterator[str]:
    wanted, edges = instruction.opcode.edges or 0, instruction.successors
    if wanted not in (op.MANY, len(edges)):
        yield f"`{instruction.opcode}` leads to {counted(wanted, 'block')}, but this one names {len(edges)}"
    for block, arguments in edges:
        if block.function is not instruction.block.function or not block.placed:
            yield f"block `{block}` is not in this function"
        elif block is block.function.entry:
            yield f"nothing may jump to the entry block `{block}`: its arguments come from the caller"
        else:
            yield from _passed(arguments, [argument.type for argument in block.arguments], f"block `{block}`")


def _passed(values: Sequence[Value], types: Sequence[Type], receiver: str) -> Iterator[str]:
    if len(values) != len(types):
        yield f"{receiver} takes {counted(len(types), 'argument')}, but is given {len(values)}"
        return
    for number, (value, type) in enumerate(zip(values, types, strict=True), 1):
        if not fits(value.type, type):
            yield f"argument {number} of {receiver} must be {type}, but {_typed(value)}"


def _typed(value: Value) -> str:
    return f"{value.spelling} is {value.type}"
