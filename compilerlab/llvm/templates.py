"""Makes a template for what has none, from its opcode, types and attributes alone."""

from functools import cache

from compilerlab.errors import Error
from compilerlab.ir import layout
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import PLACES
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.names import quote
from compilerlab.ir.types import PTR, VOID, Address, Parameter, Signature
from compilerlab.ir.values import Attributes, Global, Text, Value
from compilerlab.llvm.spellings import BINARY, PROMISES
from compilerlab.llvm.types import write_signature, write_type

BINARY_WORDS = {opcode: word for word, opcode in BINARY.items()}


@cache
def runtime_signature(opcode: op.Opcode) -> Signature:
    variadic = opcode.takes == ("any*",)
    parameters = () if variadic else tuple(Parameter(PTR) for _ in opcode.takes)
    return Signature(parameters, PTR if opcode.gives else VOID, variadic)


def personality(function: Function) -> str:
    """The routine that unwinds through a function of ours, if it has handlers."""
    opcodes = {instruction.opcode for instruction in function.instructions()}
    if opcodes & {op.CLEANUP_PAD, op.CATCH_SWITCH}:
        return "__CxxFrameHandler3"
    return "__gxx_personality_v0" if opcodes & {op.LANDING_PAD, op.RESUME} else ""


def of_variable(variable: Global) -> str:
    """A packed struct puts each value at its offset, with arrays of zeros between."""
    kind = "constant" if "constant" in variable.attrs else "global"
    inert = ' "objc_arc_inert"' if "inert" in variable.attrs else ""
    if not variable.operands and "size" not in variable.attrs:
        return f"external {kind} ptr{inert}"
    fields, end = [], 0
    for offset, value in (*layout.contents(variable, variable.module), (layout.number(variable.attrs, "size"), None)):
        if offset > end:
            fields.append((f"[{offset - end} x i8]", "zeroinitializer"))
        if isinstance(value, Text):
            fields.append((f"[{len(value.bytes)} x i8]", "?"))
            end = offset + len(value.bytes)
        elif value:
            fields.append((write_type(value.type), "?"))
            end = offset + (layout.size_of(value.type, variable.module) or 0)
    types, values = ", ".join(type for type, _ in fields), ", ".join(map(" ".join, fields))
    return f"{kind} <{{ {types} }}> <{{ {values} }}>, align {variable.attrs.get('align', 16)}{inert}"


def of_header(function: Function) -> str:
    signature = function.type
    name = " ?" if function.blocks else ""
    listed = [write_type(parameter.type) + name for parameter in signature.parameters]
    if signature.variadic:
        listed.append("...")
    words = [f"{write_type(signature.result)} ?({', '.join(listed)}){_promises(function.attrs)}"]
    words += [flag for flag in ("nounwind", "noinline") if flag in function.attrs]
    if routine := personality(function):
        words.append(f"personality ptr @{routine}")
    return " ".join(words)


def flags(attrs: Attributes) -> str:
    """Such as `nuw nsw`, with a space before each."""
    words = [flag for flag in PROMISES if flag in attrs]
    if "fast" in attrs:
        words.append(str(attrs["fast"]))
    return "".join(f" {word}" for word in words)


def of_instruction(instruction: Instruction) -> str:
    opcode, operands, attrs = instruction.opcode, instruction.operands, instruction.attrs
    result = write_type(instruction.type)
    if opcode in (op.LOAD, op.STORE) and "copy" not in attrs:
        return _access(instruction)
    if "runtime" in opcode.traits or opcode in (op.CALL, op.INVOKE):
        callee = operands[0].type if opcode in op.CALLS else runtime_signature(opcode)
        stated = write_signature(callee) if isinstance(callee, Signature) and callee.variadic else result
        word = "invoke" if opcode is op.INVOKE else "call"
        return f"{word} {stated} ?({_typed(instruction.arguments)}){_promises(attrs)}"
    typed = _typed(operands)
    if opcode in BINARY_WORDS:
        return f"{BINARY_WORDS[opcode]}{flags(attrs)} {result} ?, ?"
    if opcode in (op.CMP, op.FCMP):
        word = "icmp" if opcode is op.CMP else "fcmp"
        sign = "s" if instruction.variant[0] in "lg" else ""
        return f"{word}{flags(attrs)} {sign}{instruction.variant} {write_type(operands[0].type)} ?, ?"
    if opcode in (op.CAST, op.CONVERT):
        return f"{instruction.variant or 'bitcast'}{flags(attrs)} {typed} to {result}"
    if opcode in (op.SELECT, op.FNEG, op.FREEZE):
        return f"{opcode}{flags(attrs)} {typed}"
    if opcode is op.ALLOC_STACK:
        return ", ".join(filter(None, [f"alloca {write_type(instruction.types[0])}", typed]))
    if opcode is op.OFFSET and len(operands) <= 2:
        return _address(instruction)
    if opcode is op.VA_ARG:
        return f"va_arg {typed}, {result}"
    if opcode is op.LANDING_PAD:
        return f"landingpad {result} cleanup" + " catch ptr ?" * len(operands)
    if opcode in (op.CLEANUP_PAD, op.CATCH_PAD):
        return f"{opcode.name.replace('_', '')} within ? [{_typed(operands[1:])}]"
    raise no_counterpart(instruction)


def no_counterpart(instruction: Instruction) -> Error:
    return Error(f"`{instruction!r}` has no counterpart in LLVM IR; save it as .ir", instruction.location)


def _access(access: Instruction) -> str:
    attrs = access.attrs
    words = [access.opcode.name, *(flag for flag in ("atomic", "volatile", "elementwise") if flag in attrs)]
    if access.opcode is op.LOAD:
        words.append(f"{write_type(access.type)},")
    words.append(_typed(access.operands))
    if "syncscope" in attrs:
        words.append(f"syncscope({quote(str(attrs['syncscope']))})".replace("?", "\\3F"))
    if "atomic" in attrs:
        words.append(str(attrs.get("ordered", "unordered")))
    return " ".join(words) + (f", align {attrs['align']}" if "align" in attrs else "")


def _address(offset: Instruction) -> str:
    base, *indices = offset.operands
    if "strides" not in offset.attrs:
        element = write_type(base.type.pointee) if isinstance(base.type, Address) else "ptr"
        return f"getelementptr {element}, {_typed(offset.operands)}"
    constant = layout.number(offset.attrs, "bytes")
    if not indices:
        return f"getelementptr i8, {_typed((base,))}, i64 {constant}"
    (stride,) = layout.numbers(offset.attrs, "strides")
    if constant < 0 or stride < 0:
        raise no_counterpart(offset)
    padded_array = f"<{{ [{constant} x i8], [0 x [{stride} x i8]] }}>"
    return f"getelementptr {padded_array}, {_typed((base,))}, i64 0, i32 1, {_typed(tuple(indices))}"


def _typed(values: tuple[Value, ...]) -> str:
    return ", ".join(f"{write_type(value.type)} ?" for value in values)


def _promises(attrs: Attributes) -> str:
    text = "".join(f" {flag}" for flag in ("willreturn", "noreturn", "returns_twice") if flag in attrs)
    if "reads" not in attrs and "writes" not in attrs:
        return text

    def access(place: str) -> str:
        verbs = [verb for verb in ("read", "write") if place in str(attrs.get(f"{verb}s", " ".join(PLACES))).split()]
        return "".join(verbs) or "none"

    return f"{text} memory({access('other')}, argmem: {access('args')}, inaccessiblemem: {access('hidden')})"
