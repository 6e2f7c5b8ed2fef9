"""Calls, with their attributes and operand bundles. A call of the ARC runtime becomes one of our opcodes."""

from typing import NamedTuple

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Bundle, Instruction
from compilerlab.ir.names import read_name, unquote
from compilerlab.ir.types import PTR, Parameter, Pointer, Signature, Type
from compilerlab.ir.values import Constant, Value
from compilerlab.llvm import intrinsics
from compilerlab.llvm.attributes import Found
from compilerlab.llvm.context import Context
from compilerlab.llvm.facts import Facts, copy_facts, function_facts
from compilerlab.llvm.spellings import ATTACHED_CALL, TAIL_KINDS, flags
from compilerlab.llvm.types import METADATA

OPCODES = {"call": op.CALL, "invoke": op.INVOKE, "callbr": op.ASM_BR}
# On Arm, Clang puts assembly code that does nothing after a call, for the runtime to recognize.
_HANDSHAKE_MARKER = "marker for objc_retainAutoreleaseReturnValue"


class _Argument(NamedTuple):
    type: Type
    attributes: Found
    value: Value


def read(cx: Context) -> Instruction:
    """A `call`, or an `invoke` or `callbr` as far as its edges."""
    tokens = cx.tokens
    first = tokens.index
    attrs: Facts = {"tail": TAIL_KINDS[tokens.advance()]} if tokens.token in TAIL_KINDS else {}
    start = tokens.index
    if tokens.token not in OPCODES or (attrs and tokens.token != "call"):
        raise tokens.expected("`call`")
    opcode = OPCODES[tokens.advance()]
    attrs |= flags(tokens)
    convention, of_result = cx.attributes.calling_convention(), cx.attributes.read()
    pointer = Pointer(cx.types.address_space()) if tokens.token == "addrspace" else PTR
    stated = cx.types.read()
    name = read_name(tokens.token[1:]) if tokens.token[:1] == "@" and tokens.token[1:] else ""
    if opcode is op.CALL and name in intrinsics.DEBUG_CALLS:
        tokens.advance()
        return debug_record(cx, first)
    if name.startswith("llvm.") and name not in cx.module.globals:
        _declare_intrinsic(cx, name, stated)
    callee, arguments, own = cx.operands.read(pointer), _arguments(cx), cx.attributes.read()
    of_arguments = [argument.attributes for argument in arguments]
    attrs |= function_facts(own, of_result, of_arguments, convention) | copy_facts(of_arguments)
    attrs["llvm"] = tokens.template(start)
    if "nounwind" in own:
        attrs["llvm.nounwind"] = True  # The template says so already.
    if _HANDSHAKE_MARKER in callee.name and isinstance(callee, Constant):
        attrs["marker"] = True
    operands, signature = (callee, *(argument.value for argument in arguments)), _signature(stated, arguments)
    if isinstance(callee, Function) and callee.type != signature:
        attrs["recast"] = True
    elif opcode is op.CALL and name in intrinsics.RUNTIME:
        opcode, operands = intrinsics.RUNTIME[name], operands[1:]
        if name != intrinsics.USUAL_NAME[opcode]:
            attrs["llvm.callee"] = name
    bundles = tuple(tokens.separated(lambda: _bundle(cx), "]")) if tokens.accept("[") else ()
    return Instruction(opcode, operands, type=signature.result, bundles=bundles, attrs=attrs)


def _arguments(cx: Context) -> list[_Argument]:
    cx.tokens.expect("(")
    return [argument for argument in cx.tokens.separated(lambda: _argument(cx), ")") if argument]


def _argument(cx: Context) -> _Argument | None:
    tokens = cx.tokens
    if tokens.accept("..."):  # A `musttail` call passes on its caller's variable arguments.
        return None
    type, found = cx.types.read(), cx.attributes.read()
    if type != METADATA:
        return _Argument(type, found, cx.operands.read(type))
    start = tokens.index
    if tokens.at_metadata():
        tokens.skip_metadata()
    else:
        cx.operands.typed_value()
    tokens.holes.append((start, tokens.index))
    return _Argument(type, found, cx.operands.opaque(start, type))


def _declare_intrinsic(cx: Context, name: str, stated: Type) -> None:
    """LLVM lets an intrinsic go undeclared, and takes its type from the call."""
    tokens = cx.tokens
    start, holes = tokens.index, len(tokens.holes)
    tokens.advance()
    cx.module.add(Function(name, _signature(stated, _arguments(cx)), intrinsics.facts_of(name, {}, cx.triple)))
    del tokens.holes[holes:]
    tokens.seek(start)


def _signature(stated: Type, arguments: list[_Argument]) -> Signature:
    """A call states its callee's whole type only if that is variadic. Otherwise the result is enough."""
    if isinstance(stated, Signature):
        return stated
    return Signature(tuple(Parameter(argument.type) for argument in arguments), stated)


def _bundle(cx: Context) -> Bundle:
    tag = unquote(cx.tokens.string())
    cx.tokens.expect("(")
    values = tuple(cx.tokens.separated(cx.operands.typed_value, ")"))
    if tag != ATTACHED_CALL:
        return Bundle(tag, values)
    handshake = intrinsics.RUNTIME.get(values[0].name) if len(values) == 1 else None
    if handshake and handshake in (op.RETAIN_RV, op.CLAIM_RV):
        return Bundle(handshake.name)
    return Bundle("attached", values)


def debug_record(cx: Context, start: int) -> Instruction:
    """The arguments of `#dbg_value(...)`, or of the older `call @llvm.dbg.value(...)`."""
    tokens = cx.tokens
    operands: list[Value] = []

    def argument() -> None:
        tokens.accept("metadata")
        if tokens.accept("!DIArgList"):
            tokens.expect("(")
            operands.extend(tokens.separated(cx.operands.read, ")"))
        elif tokens.at_metadata():
            tokens.skip_metadata()
        else:
            operands.append(cx.operands.read())

    tokens.expect("(")
    tokens.separated(argument, ")")
    cx.attributes.read()
    return Instruction(op.DEBUG, tuple(operands), attrs={"llvm": tokens.template(start)})
