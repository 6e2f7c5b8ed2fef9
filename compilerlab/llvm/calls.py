"""Calls, with their attributes and operand bundles. A call of the ARC runtime becomes one of our opcodes."""

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Bundle, Instruction
from compilerlab.ir.names import read_name, unquote
from compilerlab.ir.types import PTR, Parameter, Pointer, Signature, Type
from compilerlab.ir.values import Attribute, Value
from compilerlab.llvm import intrinsics
from compilerlab.llvm.attributes import Found, function_facts
from compilerlab.llvm.constants import FLAGS, ConstantReader
from compilerlab.llvm.tokens import words
from compilerlab.llvm.types import METADATA

TAIL_KINDS: dict[str, Attribute] = {"tail": True, "musttail": "must", "notail": "never"}
ATTACHED_CALL = "clang.arc.attachedcall"

_OPCODES = {"call": op.CALL, "invoke": op.INVOKE, "callbr": op.ASM_BR}
_OTHER_CONVENTIONS = words("ptx_kernel ptx_device spir_kernel spir_func amdgpu_kernel amdgpu_gfx")


class CallReader(ConstantReader):
    def calling_convention(self) -> None:
        if self.accept("cc"):
            self.integer()
        elif self.token in _OTHER_CONVENTIONS or (self.token.endswith("cc") and self.token.isidentifier()):
            self.advance()

    def call(self) -> Instruction:
        """A `call`, or an `invoke` or `callbr` as far as its edges."""
        attrs = {"tail": TAIL_KINDS[self.advance()]} if self.token in TAIL_KINDS else {}
        start = self.index
        if self.token not in _OPCODES or (attrs and self.token != "call"):
            raise self.expected("`call`")
        opcode = _OPCODES[self.advance()]
        self.skip_words(FLAGS)
        self.calling_convention()
        of_result = self.attributes()
        pointer = Pointer(self.address_space()) if self.token == "addrspace" else PTR
        stated = self.type()
        name = read_name(self.token[1:]) if self.token[:1] == "@" and self.token[1:] else ""
        if opcode is op.CALL and name in intrinsics.DEBUG_CALLS:
            self.advance()
            return self.debug_record(start - len(attrs))
        if name.startswith("llvm.") and name not in self.module.globals:
            self._declare_intrinsic(name, stated)
        callee = self.operand(pointer)
        self.expect("(")
        arguments = [found for found in self.separated(self._argument, ")") if found]
        signature = _signature(stated, [type for type, _, _ in arguments])
        own = self.attributes()
        attrs |= function_facts(own, of_result, [found for _, found, _ in arguments])
        attrs["llvm"] = self.template(start)
        if "nounwind" in own:
            attrs["llvm.nounwind"] = True  # The template says so already.
        operands = (callee, *(value for _, _, value in arguments))
        if isinstance(callee, Function) and callee.type != signature:
            attrs["recast"] = True
        elif opcode is op.CALL and name in intrinsics.RUNTIME:
            opcode, operands = intrinsics.RUNTIME[name], operands[1:]
            if name != intrinsics.USUAL_NAME[opcode]:
                attrs["llvm.callee"] = name
        bundles = tuple(self.separated(self._bundle, "]")) if self.accept("[") else ()
        return Instruction(opcode, operands, type=signature.result, bundles=bundles, attrs=attrs)

    def _argument(self) -> tuple[Type, Found, Value] | None:
        if self.accept("..."):  # A `musttail` call passes on its caller's variable arguments.
            return None
        type = self.type()
        found = self.attributes()
        if type != METADATA:
            return type, found, self.operand(type)
        start = self.index
        if self.at_metadata():
            self.skip_metadata()
        else:
            self.value(self.type())
        self.holes.append((start, self.index))
        return type, found, self.interned(start, type)

    def _declare_intrinsic(self, name: str, stated: Type) -> None:
        """LLVM lets an intrinsic go undeclared, and takes its type from the call."""
        start, holes = self.index, len(self.holes)
        self.advance()
        self.expect("(")
        types = [found[0] for found in self.separated(self._argument, ")") if found]
        self.module.add(Function(name, _signature(stated, types), intrinsics.facts_of(name, {})))
        del self.holes[holes:]
        self.seek(start)

    def _bundle(self) -> Bundle:
        tag = unquote(self.string())
        self.expect("(")
        values = tuple(self.separated(lambda: self.value(self.type()), ")"))
        if tag != ATTACHED_CALL:
            return Bundle(tag, values)
        handshake = intrinsics.RUNTIME.get(values[0].name) if len(values) == 1 else None
        return (
            Bundle(handshake.name)
            if handshake in (op.RETAIN_RV, op.CLAIM_RV) and handshake
            else Bundle("attached", values)
        )

    def debug_record(self, start: int) -> Instruction:
        """The arguments of `#dbg_value(...)`, or of the older `call @llvm.dbg.value(...)`."""
        operands: list[Value] = []

        def argument() -> None:
            self.accept("metadata")
            if self.accept("!DIArgList"):
                self.expect("(")
                operands.extend(self.separated(self.operand, ")"))
            elif self.at_metadata():
                self.skip_metadata()
            else:
                operands.append(self.operand())

        self.expect("(")
        self.separated(argument, ")")
        self.attributes()
        return Instruction(op.DEBUG, tuple(operands), attrs={"llvm": self.template(start)})


def _signature(stated: Type, argument_types: list[Type]) -> Signature:
    """A call states its callee's whole type only if that is variadic. Otherwise the result is enough."""
    return stated if isinstance(stated, Signature) else Signature(tuple(map(Parameter, argument_types)), stated)
