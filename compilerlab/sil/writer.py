"""Writes a module that was read from SIL. Values and blocks are numbered afresh, as Swift numbers them."""

import re
from collections.abc import Iterator
from itertools import count

from compilerlab.analysis.orders import reverse_postorder, unreachable_blocks
from compilerlab.analysis.uses import is_a
from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function, Module
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.ownership import Ownership, ownership_of
from compilerlab.ir.types import BOOL, VOID
from compilerlab.ir.values import Constant, Literal, Value, is_constant
from compilerlab.sil import meanings
from compilerlab.sil.archetypes import rename_archetypes
from compilerlab.sil.outline import MARK
from compilerlab.sil.text import STRING
from compilerlab.sil.types import is_box, is_known, sil_type

_HOLE = re.compile(rf"{STRING}|([%^])(\d+)")
_PLACE_OF_FUNCTION = re.compile(rf"{MARK}(.*)")
_WORDS = {opcode: word for word, opcode in meanings.PLAIN.items()}


def write_module(module: Module) -> str:
    if "sil" not in module.attrs:
        raise Error("only a module that was read from SIL can be written as SIL, which needs Swift's declarations")
    symbols: dict[Value, str] = {}
    taken: set[str] = set()
    for function in module.globals.values():
        if isinstance(function, Function):
            symbol = str(function.attrs.get("symbol", ""))
            if not symbol or symbol in taken:  # It is a copy.
                symbol = re.sub(r"\W", "_", f"{function.name}_{len(taken)}", flags=re.ASCII)
            symbols[function] = symbol
            taken.add(symbol)
    texts = {symbols[f]: _FunctionWriter(f, symbols).text() for f in symbols if isinstance(f, Function)}
    kept = _PLACE_OF_FUNCTION.sub(lambda place: texts.pop(place[1], ""), str(module.attrs["sil"]))
    return kept + "".join(f"\n{text}\n" for text in texts.values())


class _FunctionWriter:
    def __init__(self, function: Function, symbols: dict[Value, str]) -> None:
        self.function, self.symbols = function, symbols
        self.is_typed = "sil.untyped" not in function.module.attrs
        self.names: dict[Value, str] = {}
        self.constants: dict[tuple[Instruction, Value], str] = {}  # Each is made again for each instruction.

    def text(self) -> str:
        function, symbol = self.function, self.symbols[self.function]
        if "sil.type" not in function.attrs:
            raise Error(f"{function.spelling} did not come from SIL, so it has no Swift type", function.location)
        header = " ".join(
            filter(None, ["sil", str(function.attrs["sil"]), f"@{symbol} : ${function.attrs['sil.type']}"])
        )
        parts = [str(function.attrs["sil.effects"])] if "sil.effects" in function.attrs else []
        if function.blocks:
            parts.append(self.body())
        return "\n".join([f"{header} {{", *parts, f"}} // end sil function '{symbol}'"]) if parts else header

    def body(self) -> str:
        # With no types at its uses, a value must be defined first.
        function = self.function
        blocks = list(function.blocks) if self.is_typed else reverse_postorder(function) + unreachable_blocks(function)
        self.labels = {block: f"bb{number}" for number, block in enumerate(blocks)}
        self.number(blocks)
        lines = {block: list(self.block(block)) for block in blocks}
        rename_archetypes(function, lines)
        return "\n\n".join("\n".join(lines[block]) for block in blocks)

    def number(self, blocks: list[Block]) -> None:
        numbers = (f"%{number}" for number in count())
        for block in blocks:
            for value in _received(block):
                self.names[value] = next(numbers)
            for instruction in _written(block):
                for constant in _constants(instruction):
                    self.constants[instruction, constant] = next(numbers)
                for value in instruction.results or [instruction]:
                    name = next(numbers)
                    if not instruction.is_terminator:
                        self.names[value] = name

    def block(self, block: Block) -> Iterator[str]:
        arguments = ", ".join(map(self.argument, _received(block)))
        yield f"{self.labels[block]}({arguments}):" if arguments else f"{self.labels[block]}:"
        for instruction in _written(block):
            place = str(instruction.attrs.get("debug_loc", ""))
            for constant in _constants(instruction):
                yield f"  {self.constants[instruction, constant]} = {self.constant(constant, instruction)}{place}"
            yield f"  {self.results(instruction)}{self.operation(instruction)}{self.variable(instruction)}{place}"

    def variable(self, i: Instruction) -> str:
        """Inlined code shares its call's scope. Swift refuses two boxes of one name there, even if that is none."""
        if "metadata" not in i.attrs and i.opcode is op.ALLOC_BOX and i.location and i.location.inlined_at:
            return f', var, name "{i.attrs.get("variable", "box")}.{self.names[i][1:]}"'
        return str(i.attrs.get("metadata", ""))

    def argument(self, value: Value) -> str:
        words = "" if is_a(value, op.INVOKE) else str(value.attrs.get("sil.flags", ""))
        if not words and "ossa" in self.function.attrs and (kind := ownership_of(value)) is not Ownership.TRIVIAL:
            words = f"@{kind.value}"
        return f"{self.names[value]} : {words}{' ' if words else ''}${self.type(value)}"

    def results(self, instruction: Instruction) -> str:
        if instruction.results or instruction.opcode is op.DESTRUCTURE:
            listed = ", ".join(self.names[result] for result in instruction.results)
            return f"({listed}) = " if listed else ""
        return "" if instruction.type == VOID or instruction.is_terminator else f"{self.names[instruction]} = "

    def constant(self, value: Value, user: Instruction) -> str:
        if isinstance(value, Function):
            return f"function_ref @{self.symbols[value]} : ${self.type(value)}"
        if isinstance(value, Literal) and isinstance(value.value, int):
            return f"integer_literal ${self.type(value)}, {-abs(value.value) if value.type == BOOL else value.value}"
        if isinstance(value, Constant) and value.form == "metatype":
            return f"metatype ${self.type(value)}"
        raise Error(f"SIL has no constant like `{value.spelling}`", user.location)

    def type(self, value: Value) -> str:
        if isinstance(value, Function):
            return str(value.attrs.get("sil.reference") or value.attrs.get("sil.type"))
        if not is_known(text := sil_type(value.type)):
            raise Error(f"SIL needs the Swift type of `{value.spelling}`, which is not known", self.function.location)
        return text

    def name(self, value: Value, user: Instruction) -> str:
        return "undef" if _is_undefined(value) else self.constants.get((user, value)) or self.names[value]

    def typed(self, value: Value, user: Instruction) -> str:
        is_typed = self.is_typed or _is_undefined(value)
        return f"{self.name(value, user)} : ${self.type(value)}" if is_typed else self.name(value, user)

    def edge(self, edge: Edge, user: Instruction) -> str:
        passed = ", ".join(self.typed(value, user) for value in edge.arguments)
        return f"{self.labels[edge.block]}({passed})" if passed else self.labels[edge.block]

    def operation(self, i: Instruction) -> str:
        if "sil" in i.attrs:
            return _HOLE.sub(lambda hole: self.filled(hole, i), str(i.attrs["sil"]))
        # A box is kept by the variable that it was made for, and Swift lets nothing else call it lexical.
        is_lexical = "lexical" in i.attrs and not is_box(sil_type(i.type))
        flags = i.attrs.get("sil.flags", " [lexical]" if is_lexical else "")
        if i.opcode in op.APPLICATIONS and i.opcode in _WORDS:
            return f"{_WORDS[i.opcode]}{flags} {self.call(i)}"
        if i.opcode is op.COND_BR:
            return f"cond_br {self.name(i.operands[0], i)}, {', '.join(self.edge(edge, i) for edge in i.successors)}"
        if i.opcode in _WORDS:
            items = [*(self.typed(value, i) for value in i.operands), *(self.edge(edge, i) for edge in i.successors)]
            return f"{_WORDS[i.opcode]}{flags} {', '.join(items)}".rstrip()
        return self.made_by_pass(i)

    def filled(self, hole: re.Match[str], user: Instruction) -> str:
        if not hole[1]:
            return hole[0]
        things, index = user.operands if hole[1] == "%" else user.successors, int(hole[2])
        if index >= len(things):
            raise Error(f"`{user!r}` has lost an operand or an edge that its SIL needs", user.location)
        thing = things[index]
        return self.labels[thing.block] if isinstance(thing, Edge) else self.name(thing, user)

    def call(self, i: Instruction) -> str:
        callee, arguments = i.operands[0], ", ".join(self.name(value, i) for value in i.arguments)
        text = f"{self.name(callee, i)}{i.attrs.get('sil.substitutions', '')}({arguments}) : ${self.type(callee)}"
        if i.opcode is not op.INVOKE:
            return text
        if any(len(edge.block.predecessors) > 1 or edge.arguments for edge in i.successors):
            raise Error("in SIL, each edge of a call that may throw needs a block of its own", i.location)
        return f"{text}, normal {self.labels[i.successors[0].block]}, error {self.labels[i.successors[1].block]}"

    def made_by_pass(self, i: Instruction) -> str:
        if i.opcode is op.ALLOC_STACK:
            return f"alloc_stack ${self.type(i).removeprefix('*')}"
        if i.opcode is op.COPY_ADDR:
            take, init = (f"[{mark}] " if mark in i.attrs else "" for mark in ("take", "init"))
            return f"copy_addr {take}{self.name(i.operands[0], i)} to {init}{self.typed(i.operands[1], i)}"
        if i.opcode is op.TRAP_IF:
            return f"cond_fail {self.typed(i.operands[0], i)}"
        raise Error(f"`{i!r}` did not come from SIL, and cannot be written as SIL", i.location)


def _received(block: Block) -> list[Value]:
    """What SIL writes as the block's arguments."""
    calls = [call for call in block.branches if call.opcode is op.INVOKE and call.successors[0].block is block]
    return [*block.arguments, *calls, *filter(None, [block.pad])]


def _written(block: Block) -> list[Instruction]:
    pad = block.pad
    return [instruction for instruction in block.instructions if instruction is not pad and not _is_lost(instruction)]


def _is_lost(record: Instruction) -> bool:
    """A debug record whose value has gone would need a type for its `undef`."""
    has_type = ": $" in str(record.attrs.get("sil"))
    return record.opcode is op.DEBUG and not has_type and any(map(_is_undefined, record.operands))


def _constants(instruction: Instruction) -> list[Value]:
    """Those that need an instruction to make them. A template spells some operands itself."""
    values = instruction.used_values()
    if "sil" in instruction.attrs:
        holes = {int(number) for sigil, number in _HOLE.findall(str(instruction.attrs["sil"])) if sigil == "%"}
        values = tuple(value for index, value in enumerate(instruction.operands) if index in holes)
    return [value for value in dict.fromkeys(values) if is_constant(value) and not _is_undefined(value)]


def _is_undefined(value: Value) -> bool:
    return isinstance(value, Literal) and value.value in ("undef", "poison")
