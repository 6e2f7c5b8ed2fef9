"""Checks one instruction against its row in the opcode table. Each check yields what is wrong, in words."""

from collections.abc import Callable, Iterator, Sequence

from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import (
    BOOL,
    TOKEN,
    VOID,
    Address,
    Integer,
    Pointer,
    Signature,
    Type,
    fits,
    is_pointer,
)
from compilerlab.ir.values import Literal, Value

_WORDS: dict[str, tuple[str, Callable[[Type], bool]]] = {
    "any": ("a value", lambda type: type != VOID),
    "ref": ("a reference", lambda type: is_pointer(type) and not isinstance(type, Address)),
    "addr": ("an address", lambda type: isinstance(type, (Pointer, Address))),
    "int": ("an integer", lambda type: isinstance(type, Integer)),
    "bool": ("an i1", lambda type: type == BOOL),
    "token": ("a token", lambda type: type == TOKEN),
    "callee": ("a function", lambda type: isinstance(type, (Pointer, Signature))),
}


def check_types(instruction: Instruction) -> list[str]:
    """The faults of an instruction. If its operands are wrong, the rest would only repeat that."""
    return list(_operands(instruction)) or [
        *_variant(instruction),
        *_result(instruction),
        *_special_rules(instruction),
        *_edges(instruction),
    ]


def _operands(instruction: Instruction) -> Iterator[str]:
    name, takes, operands = instruction.opcode.name, instruction.opcode.takes, instruction.operands
    ending = takes[-1][-1] if takes else ""
    fewest = len(takes) - (ending in ("*", "?"))
    if len(operands) < fewest or (len(operands) > len(takes) and ending != "*"):
        bound = "at least " if ending == "*" else "at most " if ending == "?" else ""
        wanted = _count(fewest if ending == "*" else len(takes), "operand")
        yield f"`{name}` takes {bound}{wanted}, but has {len(operands)}"
        return
    for index, operand in enumerate(operands):
        word = takes[min(index, len(takes) - 1)].rstrip("*?")
        if word == "same":
            if not fits(operand.type, operands[index - 1].type):
                yield f"`{name}` needs equal types, but {_typed(operands[index - 1])} and {_typed(operand)}"
        elif not _WORDS[word][1](operand.type):
            yield f"`{name}` needs {_WORDS[word][0]}, but {_typed(operand)}"


def _variant(instruction: Instruction) -> Iterator[str]:
    opcode, variant = instruction.opcode, instruction.variant
    if variant and not opcode.variants:
        yield f"`{opcode}` has no variants, so `.{variant}` means nothing"
    elif opcode.variants and variant not in opcode.variants and opcode.variants != ("*",):
        yield f"`{opcode}` must be one of " + ", ".join(f"`{opcode}.{name}`" for name in opcode.variants)


def _result(instruction: Instruction) -> Iterator[str]:
    opcode, type, implied = instruction.opcode, instruction.type, instruction.implied_type()
    untyped_memory = opcode.gives == "pointee" and isinstance(instruction.operands[0].type, Pointer)
    any_address_space = isinstance(type, Pointer) and isinstance(implied, Pointer)
    if opcode is op.ALLOC_STACK and len(instruction.types) != 1:
        yield "`alloc_stack` must say what the slot holds, as in `alloc_stack<ptr>`"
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
    if opcode in op.CALLS:
        callee = operands[0]
        if isinstance(callee.type, Signature) and "recast" not in instruction.attrs:
            wanted = [parameter.type for parameter in callee.type.parameters]
            given = operands[1 : len(wanted) + 1] if callee.type.variadic else operands[1:]
            yield from _passed(given, wanted, callee.spelling)
    elif opcode is op.STORE:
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


def _edges(instruction: Instruction) -> Iterator[str]:
    wanted, edges = instruction.opcode.edges or 0, instruction.successors
    if wanted not in (op.MANY, len(edges)):
        yield f"`{instruction.opcode}` leads to {_count(wanted, 'block')}, but this one names {len(edges)}"
    for block, arguments in edges:
        if block.function is not instruction.block.function or not block.placed:
            yield f"block `{block}` is not in this function"
        elif block is block.function.entry:
            yield f"nothing may jump to the entry block `{block}`: its arguments come from the caller"
        else:
            yield from _passed(arguments, [argument.type for argument in block.arguments], f"block `{block}`")


def _passed(values: Sequence[Value], types: Sequence[Type], receiver: str) -> Iterator[str]:
    if len(values) != len(types):
        yield f"{receiver} takes {_count(len(types), 'argument')}, but is given {len(values)}"
        return
    for number, (value, type) in enumerate(zip(values, types, strict=True), 1):
        if not fits(value.type, type):
            yield f"argument {number} of {receiver} must be {type}, but {_typed(value)}"


def _typed(value: Value) -> str:
    return f"{value.spelling} is {value.type}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
