"""Writes the Python that would build a function."""

import keyword
import re

from compilerlab.analysis.orders import reverse_postorder, unreachable_blocks
from compilerlab.errors import Error
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.printer import FULL
from compilerlab.ir.types import INT, VOID, Parameter, Signature
from compilerlab.ir.values import Argument, Literal, Result, Value
from compilerlab.workbench.listing import context_of

_RESERVED = {"b", "cl", "module", "function", "Builder", "Bundle", "to", "name", "type", "types", "bundles", "returns"}


def builder_code(function: Function) -> str:
    """The code leaves the function in the variable `function`."""
    return "\n".join(_Recipe(function).lines) + "\n"


def _is_plain(word: str) -> bool:
    return word.isascii() and word.isidentifier() and not keyword.iskeyword(word) and word not in _RESERVED


def _keywords(pairs: dict[str, object]) -> list[str]:
    if all(map(_is_plain, pairs)):
        return [f"{key}={value!r}" for key, value in pairs.items()]
    return [f"**{pairs!r}"]


class _Recipe:
    def __init__(self, function: Function) -> None:
        self.names: dict[Value | Block, str] = {}
        self.lines = [
            "import compilerlab as cl",
            "from compilerlab.ir import Builder, Bundle",
            "",
            *self.start(function),
        ]
        for block in function.blocks:
            types = _keywords({argument.name: str(argument.type) for argument in block.arguments})
            made = "b.block" if block is function.entry else f"b.add_block({', '.join([repr(block.name), *types])})"
            self.lines.append(f"{self.variable(block)} = {made}")
            if block.arguments:
                self.lines.append(f"[{', '.join(map(self.variable, block.arguments))}] = {self.names[block]}.arguments")
        # In reverse postorder each definition comes before its uses, as Python needs.
        for block in reverse_postorder(function) + unreachable_blocks(function):
            self.lines += ["", f"b.move_to({self.names[block]})", *map(self.instruction, block.instructions)]
        self.lines += ["", "function = b.block.function"]

    def start(self, function: Function) -> list[str]:
        context, parameters = context_of(function).strip(), {p.name: str(p.type) for p in function.parameters}
        plain = Signature(tuple(Parameter(p.type) for p in function.parameters), function.type.result)
        is_mentioned = bool(function.users) or bool(function.attrs) or "returns" in parameters
        if plain != function.type or is_mentioned or function.entry.name != "entry":
            text = f"{context}\nfunc {FULL.header(function)} {{\n{function.entry}:\n  unreachable\n}}".strip()
            return [
                f"module = cl.parse({text!r})",
                f"b = Builder(module[{function.name!r}].entry)",
                "b.block.terminator.erase()",
            ]
        arguments = [repr(function.name)]
        if context:
            arguments.append(f"cl.parse({context!r})")
        arguments += _keywords({**parameters})
        if plain.result != VOID:
            arguments.append(f"returns={str(plain.result)!r}")
        return [f"b = Builder.function({', '.join(arguments)})"]

    def variable(self, item: Value | Block) -> str:
        word = re.sub(r"\W|^(?=\d)", "_", item.name, flags=re.ASCII)
        while not _is_plain(word) or word in self.names.values():
            word += "_"
        self.names[item] = word
        return word

    def operand(self, value: Value) -> str:
        if isinstance(value, (Instruction, Argument, Result)):
            if value not in self.names:
                raise Error(f"{value.spelling} is used before it is defined, so no builder code can make this")
            return self.names[value]
        is_number = isinstance(value, Literal) and value.type == INT and isinstance(value.value, int)
        return value.name if is_number else repr(FULL.value(value))

    def edge(self, edge: Edge, *, spelled_out: bool = False) -> str:
        parts = [self.names[edge.block], *map(self.operand, edge.arguments)]
        return f"b.edge({', '.join(parts)})" if edge.arguments or spelled_out else parts[0]

    def instruction(self, i: Instruction) -> str:
        passes_itself = any(i in edge.arguments for edge in i.successors)
        parts = [repr(".".join(filter(None, [i.opcode.name, i.variant]))), *map(self.operand, i.operands)]
        if i.successors and not passes_itself:
            parts.append(f"to=[{', '.join(map(self.edge, i.successors))}]")
        if i.type != VOID:
            parts.append(f"name={i.name!r}")
        if i.type != (i.implied_type() or VOID):
            parts.append(f"type={str(i.type)!r}")
        if i.results:
            types = {result.name: str(result.type) for result in i.results}
            parts.append(f"results={types}")
        if i.types:
            parts.append(f"types={[str(type) for type in i.types]}")
        if i.bundles:
            bundles = (
                f"Bundle({tag!r}, ({''.join(f'{self.operand(v)},' for v in values)}))" for tag, values in i.bundles
            )
            parts.append(f"bundles=[{', '.join(bundles)}]")
        attrs: dict[str, object] = {key: value for key, value in i.attrs.items() if key != "variant"}
        is_late = passes_itself or not _RESERVED.isdisjoint(attrs)
        if not is_late:
            parts += _keywords(attrs)
        line = f"b.emit({', '.join(parts)})"
        if i.name or is_late:
            line = f"{self.variable(i)} = {line}"
        if i.results:
            line = f"{line}\n[{', '.join(map(self.variable, i.results))}] = b.block.instructions.last.results"
        if is_late and attrs:
            line += f"\n{self.names[i]}.set({', '.join(_keywords(attrs))})"
        if passes_itself:
            edges = "".join(f"{self.edge(edge, spelled_out=True)}, " for edge in i.successors)
            line += f"\n{self.names[i]}.update(successors=({edges}))"
        return line
