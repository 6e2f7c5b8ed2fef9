"""Writes the IR's text form, which `parser.py` reads back. docs/ir.md describes it."""

from collections.abc import Iterable
from dataclasses import dataclass

from compilerlab.ir import opcodes as op
from compilerlab.ir.floats import from_bits
from compilerlab.ir.functions import Block, Function, Module
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.layout import number, numbers
from compilerlab.ir.names import quote, spell
from compilerlab.ir.types import PTR, VOID, Named, Type, is_named, pointee
from compilerlab.ir.values import Attribute, Attributes, Constant, Global, Literal, Value, literal

# What a learner needs to see on a runtime call: the optimizer reads the first and sets the others.
_RUNTIME_MARKS = ("imprecise", "tail", "nounwind")
_OTHER_MARKS = ("take", "copy", "borrow", "init", "lexical", "volatile", "atomic")
_OWNERSHIP = ("owned", "guaranteed")
_LONGEST_TYPE = 22
_LONGEST_CONSTANT = 28


@dataclass(frozen=True)
class Printer:
    """With `details` nothing is lost. Without, the text is short enough for a diagram or a sentence."""

    details: bool
    marks: bool = True

    def module(self, module: Module) -> str:
        lines = [f"module{self.attributes(module.attrs)}"] if module.attrs and self.details else []
        for value in module.globals.values():
            if isinstance(value, Function):
                lines.append(f"\n{self.function(value)}\n" if value.blocks else self.function(value))
            else:
                lines.append(self.variable(value))
        return "\n".join(lines).replace("\n\n\n", "\n\n").strip("\n") + "\n"

    def variable(self, variable: Global) -> str:
        type = "" if variable.type == PTR else f": {variable.type}"
        initializer = f" = {self.values(variable.operands)}" if variable.operands else ""
        return f"global {variable.spelling}{type}{initializer}{self.attributes(variable.attrs)}"

    def function(self, function: Function) -> str:
        if function.is_declaration:
            return f"declare {self.header(function)}"
        lines = [f"func {self.header(function)} {{"]
        for block in function.blocks:
            lines.append(self.label(block))
            lines += [f"  {self.instruction(instruction)}" for instruction in block.instructions]
        return "\n".join([*lines, "}"])

    def header(self, function: Function) -> str:
        signature = function.type
        parameters = [f"{p.convention} {self.type(p.type)}".lstrip() for p in signature.parameters]
        if function.blocks:
            pairs = zip(function.parameters, parameters, strict=False)
            parameters = [f"{p.spelling}: {text}{self.attributes(p.attrs)}" for p, text in pairs]
        result = "" if signature.result == VOID else f" -> {self.type(signature.result)}"
        return f"{function.spelling}{signature.heading(parameters)}{result}{self.attributes(function.attrs)}"

    def label(self, block: Block) -> str:
        if not block.arguments or block is block.function.blocks.first:
            return f"{block}:"
        return f"{block}({', '.join(map(self._argument, block.arguments))}):"

    def _argument(self, argument: Value) -> str:
        kinds = "".join(f" [{kind}]" for kind in _OWNERSHIP if kind in argument.attrs and not self.details)
        return f"{argument.spelling}: {self.type(argument.type)}{kinds}{self.attributes(argument.attrs)}"

    def type(self, type: Type) -> str:
        """Without details, an imported type loses its quotes, and a long one is left out."""
        if self.details or not is_named(type):
            return str(type)
        if isinstance(type, Named):
            return type.text if len(type.text) <= _LONGEST_TYPE else "…"
        return f"*{self.type(pointee(type))}"

    def operation(self, instruction: Instruction) -> str:
        """An instruction without its bundles, edges and attributes."""
        text = instruction.opcode.name
        if "variant" in instruction.attrs:
            text += f".{instruction.variant}"
        if instruction.types:
            text += f"<{', '.join(map(self.type, instruction.types))}>"
        return self._result(instruction) + text + self._operands(instruction)

    def instruction(self, instruction: Instruction) -> str:
        text = self.operation(instruction)
        if instruction.bundles:
            bundles = (f"{spell(tag)}({self.values(values)})" for tag, values in instruction.bundles)
            text += f" with {', '.join(bundles)}"
        return text + self._edges(instruction) + self._marks(instruction)

    def _result(self, instruction: Instruction) -> str:
        if instruction.results:
            listed = (self._argument(r) if self.details else r.spelling for r in instruction.results)
            return f"({', '.join(listed)}) = "
        if self.details and instruction.type != (instruction.implied_type() or VOID):
            return f"{instruction.spelling if instruction.name else '_'}: {instruction.type} = "
        return f"{instruction.spelling} = " if instruction.name else ""

    def _operands(self, instruction: Instruction) -> str:
        operands = instruction.operands
        if not operands:
            return ""
        if not self.details and "selector" in instruction.attrs and len(operands) > 2:
            return " " + self._message(instruction)
        if instruction.opcode in op.APPLICATIONS:
            return f" {self.value(operands[0])}({self.values(operands[1:])})"
        if not self.details and ("strides" in instruction.attrs or "bytes" in instruction.attrs):
            return " " + self._in_bytes(instruction)
        return " " + self.values(operands[:1] if instruction.opcode is op.SWITCH else operands)

    def _message(self, call: Instruction) -> str:
        """A call of `objc_msgSend` as Objective-C has it, such as `[%all add: %item]`."""
        callee, *arguments = call.operands
        result = f" into {self.value(arguments.pop(0))}" if callee.name.endswith("_stret") else ""
        receiver, rest = self.value(arguments[0]), [self.value(argument) for argument in arguments[2:]]
        selector = str(call.attrs["selector"])
        keywords = selector.split(":")[:-1]
        if not rest or len(keywords) != len(rest):  # A struct may have been passed in pieces.
            return f"[{receiver} {selector} {', '.join(rest)}".rstrip() + f"]{result}"
        parts = [f"{keyword}: {argument}" for keyword, argument in zip(keywords, rest, strict=True)]
        return f"[{receiver} {' '.join(parts)}]{result}"

    def _in_bytes(self, value: Value) -> str:
        """An address as a sum, such as `%a + 4*%i + 8`."""
        first, *others = value.operands
        constant, terms = number(value.attrs, "bytes"), [self.value(first)]
        if "strides" not in value.attrs:
            return ", ".join([f"{terms[0]} + {constant}", *map(self.value, others)])
        for index, stride in zip(others, numbers(value.attrs, "strides"), strict=False):
            if isinstance(index, Literal) and isinstance(index.value, int):
                constant += index.value * stride
            else:
                terms.append(self.value(index) if stride == 1 else f"{stride}*{self.value(index)}")
        if constant or len(terms) == 1:
            terms.append(str(constant))
        return " + ".join(terms)

    def _edges(self, instruction: Instruction) -> str:
        edges = [self.edge(edge) for edge in instruction.successors]
        if instruction.opcode is op.SWITCH:
            cases = zip(instruction.operands[1:], edges[1:], strict=False)
            edges[1:] = [f"{case.spelling}: {edge}" for case, edge in cases]
        arrow = " " if instruction.opcode is op.BR else " -> "
        return arrow + ", ".join(edges) if edges else ""

    def _marks(self, instruction: Instruction) -> str:
        attrs = instruction.attrs
        if self.details:
            return self.attributes({key: value for key, value in attrs.items() if key != "variant"})
        shown = _RUNTIME_MARKS if "runtime" in instruction.opcode.traits else _OTHER_MARKS
        marks = [mark for mark in shown if self.marks and attrs.get(mark, "never") != "never"]
        return f" [{', '.join(marks)}]" if marks else ""

    def edge(self, edge: Edge) -> str:
        return f"{edge.block}({self.values(edge.arguments)})" if edge.arguments else str(edge.block)

    def values(self, values: Iterable[Value]) -> str:
        return ", ".join(map(self.value, values))

    def value(self, value: Value) -> str:
        if isinstance(value, Constant):
            return self._whole_constant(value) if self.details else self._short_constant(value)
        if self.details and isinstance(value, Literal) and value is not plain_literal(value.name):
            return f"{value.name}: {value.type}"
        return value.spelling

    def _whole_constant(self, constant: Constant) -> str:
        form = f".{constant.form}" if constant.form else ""
        parts = [constant.spelling, *map(self.value, constant.operands)]
        return f"const{form}({', '.join(parts)}{self.attributes(constant.attrs)}): {constant.type}"

    def _short_constant(self, constant: Constant) -> str:
        text = constant.spelling[1:-1]
        if "bytes" in constant.attrs and constant.operands:
            text = self._in_bytes(constant)
        elif constant.form == "aggregate" and constant.operands:
            text = f"{{{self.values(constant.operands)}}}"
        return text if len(text) <= _LONGEST_CONSTANT else text[:_LONGEST_CONSTANT] + "…"

    def attributes(self, attrs: Attributes) -> str:
        if not attrs or not self.details:
            return ""
        return f" [{', '.join(_attribute(key, value) for key, value in attrs.items())}]"


def plain_literal(word: str) -> Literal:
    """The literal that a word or a number stands for when no type is written after it."""
    if word in ("true", "false"):
        return literal(word == "true")
    if word.startswith("nan."):
        return literal(from_bits(int(word.removeprefix("nan."), 16), 64))
    if word.isalpha() and word != "inf":
        return literal(word)
    return literal(int(word) if word.lstrip("-").isdigit() else float(word))


def _attribute(key: str, value: Attribute) -> str:
    if isinstance(value, bool):
        return spell(key) if value else f"{spell(key)}=false"
    if isinstance(value, tuple):
        return f"{spell(key)}=({', '.join(map(str, value))})"
    if isinstance(value, str) and not (value.isascii() and value.isidentifier() and value != "false"):
        value = quote(value)
    return f"{spell(key)}={value}"


FULL = Printer(details=True)
BRIEF = Printer(details=False)
BARE = Printer(details=False, marks=False)
