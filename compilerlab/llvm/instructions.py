"""One rule for each family of LLVM's instructions, other than calls and terminators."""

from collections.abc import Callable
from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.opcodes import Opcode
from compilerlab.ir.types import BOOL, TOKEN, VOID, Integer, Pointer, Type, is_pointer
from compilerlab.ir.values import Attribute, Literal, Value
from compilerlab.llvm.calls import CallReader
from compilerlab.llvm.constants import FLAGS
from compilerlab.llvm.tokens import words
from compilerlab.llvm.types import Shape, round_up

ARITHMETIC = {
    "add": op.ADD, "sub": op.SUB, "mul": op.MUL, "sdiv": op.DIV, "srem": op.REM,
    "and": op.AND, "or": op.OR, "xor": op.XOR,
}  # fmt: skip
_ORDERINGS = words("unordered monotonic acquire release acq_rel seq_cst")
_ATOMIC_SUFFIXES = _ORDERINGS | {"syncscope"}
_ACCESS_FLAGS = words("atomic volatile weak inalloca swifterror")
_INTEGER_PREDICATES = words("eq ne slt sle sgt sge ult ule ugt uge")


def _modelled(opcode: Opcode, type: Type, *operands: Value, **attrs: Attribute) -> Instruction:
    return Instruction(opcode, operands, type=type, attrs=attrs)


def _other(word: str, type: Type, *operands: Value, **attrs: Attribute) -> Instruction:
    return Instruction(op.OTHER, operands, type=type, attrs={"variant": word, **attrs})


class InstructionReader(CallReader):
    """Each rule is given the instruction's first word, and reads the rest."""

    def more(self) -> bool:
        """Pass a comma that leads to another operand, and not to an alignment or to metadata."""
        following = self.peek()
        return following[:1] != "!" and following not in ("align", "addrspace") and self.accept(",")

    def operands(self, count: int | None = None) -> list[Value]:
        found = [self.operand()]
        while len(found) != count and self.more():
            found.append(self.operand())
        if count and len(found) < count:
            raise self.expected("`,` and another operand")
        return found

    def alignment(self) -> int:
        if self.token != "," or self.peek() != "align":
            return 0
        self.expect(",", "align")
        return self.integer()

    def unary(self, word: str) -> Instruction:
        self.skip_words(FLAGS)
        value = self.operand(type := self.type())
        return _other(word, type, value, pure=True)

    def binary(self, word: str) -> Instruction:
        self.skip_words(FLAGS)
        left = self.operand(type := self.type())
        self.expect(",")
        right = self.operand(type)
        if word in ARITHMETIC and isinstance(type, Integer):
            return _modelled(ARITHMETIC[word], type, left, right)
        return _other(word, type, left, right, pure=True)

    def compare(self, word: str) -> Instruction:
        self.skip_words(FLAGS)
        if word == "icmp" and self.token not in _INTEGER_PREDICATES:
            raise self.expected("a comparison, such as `eq` or `slt`")
        predicate = self.advance()
        left = self.operand(type := self.type())
        self.expect(",")
        right = self.operand(type)
        if word == "icmp" and isinstance(type, (Integer, Pointer)):
            return _modelled(op.CMP, BOOL, left, right, variant=predicate.removeprefix("s"))
        return _other(word, self.vector_like(type, BOOL), left, right, pure=True)

    def cast(self, word: str) -> Instruction:
        self.skip_words(FLAGS)
        value = self.operand()
        self.expect("to")
        type = self.type()
        if word == "bitcast":
            return _modelled(op.CAST, type, value)
        if word in op.CONVERT.variants:
            return _modelled(op.CONVERT, type, value, variant=word)
        return _other(word, type, value, pure=True)

    def select(self, word: str) -> Instruction:
        self.skip_words(FLAGS)
        condition = self.operand()
        self.expect(",")
        first = self.operand(type := self.type())
        self.expect(",")
        second = self.operand()
        if condition.type == BOOL:
            return _modelled(op.SELECT, type, condition, first, second)
        return _other(word, type, condition, first, second, pure=True, kind="none")

    def alloca(self, word: str) -> Instruction:
        self.skip_words(_ACCESS_FLAGS)
        held = self.type()
        count = (self.operand(),) if self.more() else ()
        align, space = self.alignment(), 0
        if self.peek() == "addrspace":
            self.expect(",")
            space = self.address_space()
        times = 1 if not count else count[0].value if isinstance(count[0], Literal) else None
        layout = self.layout(held)
        attrs = {"size": round_up(layout.size * times, align)} if layout and isinstance(times, int) else {}
        return Instruction(op.ALLOC_STACK, count, type=Pointer(space), types=(held,), attrs=attrs)

    def access(self, word: str) -> Instruction:
        """`load`, `store`, `cmpxchg`, `atomicrmw` and `fence`."""
        start = self.index
        self.skip_words(_ACCESS_FLAGS)
        attrs = {"volatile": True} if "volatile" in self.tokens[start : self.index] else {}
        type: Type = VOID
        if word == "load":
            type = self.type()
            self.expect(",")
        elif word == "atomicrmw":
            self.advance()
        count = {"fence": 0, "load": 1, "cmpxchg": 3}.get(word, 2)
        operands = self.operands(count) if count else []
        start = self.index
        self.skip_words(_ATOMIC_SUFFIXES)
        if self.index > start and self.tokens[self.index - 1] != "unordered":
            attrs["ordered"] = True
        self.alignment()
        if word in ("load", "store"):
            return _modelled(op.OPCODES[word], type, *operands, **attrs)
        if word == "cmpxchg":
            type = self.shaped(Shape("struct", (_stored_type(operands[1]), BOOL)))
        elif word == "atomicrmw":
            type = _stored_type(operands[1])
        return _other(word, type, *operands, **attrs)

    def getelementptr(self, word: str) -> Instruction:
        self.skip_words(FLAGS)
        self.type()
        self.expect(",")
        operands = [self.operand(type := self.type())]
        while self.more():
            operands.append(self.operand())
        if isinstance(type, Pointer) and all(isinstance(index.type, Integer) for index in operands[1:]):
            return _modelled(op.OFFSET, type, *operands)
        for index in operands[1:]:
            type = self.vector_like(index.type, type) if isinstance(type, Pointer) else type
        return _other(word, type, *operands, pure=True, kind="none")

    def aggregate(self, word: str) -> Instruction:
        """`extractvalue` and `insertvalue`."""
        operands = self.operands(2 if word == "insertvalue" else 1)
        type = inner = operands[0].type
        while self.more():
            inner = self.element(inner, self.integer())
        return _other(word, inner if word == "extractvalue" else type, *operands, pure=True)

    def vector(self, word: str) -> Instruction:
        operands = self.operands(2 if word == "extractelement" else 3)
        type = operands[0].type
        if word == "extractelement":
            type = self.element(type)
        elif word == "shufflevector":
            type = self.vector_like(operands[2].type, self.element(type))
        return _other(word, type, *operands, pure=True, kind="none")

    def va_arg(self, word: str) -> Instruction:
        arguments = self.operand()
        self.expect(",")
        return _other(word, self.type(), arguments, kind="none")

    def landingpad(self, word: str) -> Instruction:
        type = self.type()
        self.accept("cleanup")
        clauses = []
        while self.accept("catch") or self.accept("filter"):
            clauses.append(self.operand())
        return _modelled(op.LANDING_PAD, type, *clauses)

    def funclet_pad(self, word: str) -> Instruction:
        self.expect("within")
        parent = self.operand(TOKEN)
        self.expect("[")
        arguments = self.separated(self.operand, "]")
        return _modelled(op.CATCH_PAD if word == "catchpad" else op.CLEANUP_PAD, TOKEN, parent, *arguments)


def _stored_type(value: Value) -> Type:
    return Pointer() if is_pointer(value.type) and not isinstance(value.type, Pointer) else value.type


RULES: dict[str, Callable[[Any, str], Instruction]] = {
    word: rule
    for rule, family in {
        InstructionReader.unary: "fneg freeze",
        InstructionReader.binary: "add sub mul sdiv srem udiv urem shl lshr ashr and or xor fadd fsub fmul fdiv frem",
        InstructionReader.compare: "icmp fcmp",
        InstructionReader.cast: "bitcast addrspacecast ptrtoint inttoptr trunc zext sext "
        "fptrunc fpext fptoui fptosi uitofp sitofp",
        InstructionReader.select: "select",
        InstructionReader.alloca: "alloca",
        InstructionReader.access: "load store cmpxchg atomicrmw fence",
        InstructionReader.getelementptr: "getelementptr",
        InstructionReader.aggregate: "extractvalue insertvalue",
        InstructionReader.vector: "extractelement insertelement shufflevector",
        InstructionReader.va_arg: "va_arg",
        InstructionReader.landingpad: "landingpad",
        InstructionReader.funclet_pad: "cleanuppad catchpad",
    }.items()
    for word in family.split()
}
