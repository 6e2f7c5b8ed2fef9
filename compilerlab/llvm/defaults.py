"""Templates for what was never LLVM IR: code written in our own IR, and instructions that a pass made."""

from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import PLACES
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import PTR, VOID, Address, Parameter, Signature
from compilerlab.ir.values import Attributes, Global, Value
from compilerlab.llvm.instructions import ARITHMETIC
from compilerlab.llvm.types import write_signature, write_type

_ARITHMETIC_WORDS = {opcode: word for word, opcode in ARITHMETIC.items()}


def runtime_signature(opcode: op.Opcode) -> Signature:
    variadic = opcode.takes == ("any*",)
    parameters = () if variadic else (Parameter(PTR),) * len(opcode.takes)
    return Signature(parameters, PTR if opcode.gives else VOID, variadic)


def personality(function: Function) -> str:
    """The routine that unwinds through a function of ours, if it has handlers."""
    opcodes = {instruction.opcode for instruction in function.instructions()}
    if opcodes & {op.CLEANUP_PAD, op.CATCH_SWITCH}:
        return "__CxxFrameHandler3"
    return "__gxx_personality_v0" if opcodes & {op.LANDING_PAD, op.RESUME} else ""


def variable_template(variable: Global) -> str:
    kind = "constant" if "constant" in variable.attrs else "global"
    return f"external {kind} ptr" + ' "objc_arc_inert"' * ("inert" in variable.attrs)


def header_template(function: Function) -> str:
    signature = function.type
    listed = [write_type(p.type) + " ?" * bool(function.blocks) for p in signature.parameters]
    text = f"{write_type(signature.result)} ?({', '.join(listed + ['...'] * signature.variadic)})"
    text += _promises(function.attrs) + " nounwind" * ("nounwind" in function.attrs)
    return f"{text} personality ptr @{name}" if (name := personality(function)) else text


def instruction_template(instruction: Instruction) -> str:
    opcode, operands, result = instruction.opcode, instruction.operands, write_type(instruction.type)
    typed = _typed(operands)
    if "runtime" in opcode.traits or opcode in (op.CALL, op.INVOKE):
        callee = operands[0].type if opcode in op.CALLS else runtime_signature(opcode)
        stated = write_signature(callee) if isinstance(callee, Signature) and callee.variadic else result
        word = "invoke" if opcode is op.INVOKE else "call"
        return f"{word} {stated} ?({_typed(instruction.arguments)}){_promises(instruction.attrs)}"
    if opcode in _ARITHMETIC_WORDS:
        return f"{_ARITHMETIC_WORDS[opcode]} {result} ?, ?"
    if opcode is op.CMP:
        signed = "s" * (instruction.variant[0] in "lg")
        return f"icmp {signed}{instruction.variant} {write_type(operands[0].type)} ?, ?"
    if opcode in (op.CAST, op.CONVERT):
        return f"{instruction.variant or 'bitcast'} {typed} to {result}"
    if opcode is op.ALLOC_STACK:
        return f"alloca {write_type(instruction.types[0])}" + f", {typed}" * bool(operands)
    if opcode is op.LOAD:
        return f"load {result}, {typed}"
    if opcode in (op.STORE, op.SELECT):
        return f"{opcode} {typed}"
    if opcode is op.OFFSET and len(operands) <= 2:
        base = operands[0].type
        return f"getelementptr {write_type(base.pointee) if isinstance(base, Address) else 'ptr'}, {typed}"
    if opcode is op.LANDING_PAD:
        return f"landingpad {result} cleanup" + " catch ptr ?" * len(operands)
    if opcode in (op.CLEANUP_PAD, op.CATCH_PAD):
        return f"{opcode.name.replace('_', '')} within ? [{_typed(operands[1:])}]"
    raise Error(f"`{instruction!r}` has no counterpart in LLVM IR; save it as .ir", instruction.location)


def _typed(values: tuple[Value, ...]) -> str:
    return ", ".join(f"{write_type(value.type)} ?" for value in values)


def _promises(attrs: Attributes) -> str:
    text = " willreturn" * ("willreturn" in attrs)
    if "reads" not in attrs and "writes" not in attrs:
        return text
    reads, writes = (str(attrs.get(fact, " ".join(PLACES))).split() for fact in ("reads", "writes"))
    other, args, hidden = (
        "read" * (place in reads) + "write" * (place in writes) or "none" for place in ("other", "args", "hidden")
    )
    return f"{text} memory({other}, argmem: {args}, inaccessiblemem: {hidden})"
