"""Builds the blocks of one function.

Two things differ in shape from SIL. A constant, such as a `function_ref`, is an operand here and no instruction.
And where a terminator hands a value to a block's argument, our block opens with an instruction that receives it.
"""

import re
from collections import Counter
from collections.abc import Mapping

from compilerlab.errors import Error, Location, Source
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.types import Named, pointee
from compilerlab.ir.values import Argument, Attribute, Constant, Global, Text, Value, is_constant, literal
from compilerlab.sil.inference import infer_types
from compilerlab.sil.instructions import blank_instruction
from compilerlab.sil.names import Origins
from compilerlab.sil.outline import BlockText, FunctionText, located
from compilerlab.sil.statements import BlockArgument, Operand, Statement
from compilerlab.sil.text import STRING, Malformed, read_string
from compilerlab.sil.types import ir_type, is_known, sil_type

_REFERENCE = re.compile(r" *@([^\s:]+) *: *\$(.+)")
_INTEGER = re.compile(r" *\$([\w.]+), *(-?\d{1,100})")
_EDGE = re.compile(r"\^\d+([^^]*)")


class Body:
    def __init__(
        self, source: Source, text: FunctionText, function: Function, symbols: Mapping[str, Global], origins: Origins
    ) -> None:
        self.source, self.text, self.function = source, text, function
        self._symbols, self._origins = symbols, origins
        self._values: dict[str, Value] = {}
        self._blocks: dict[str, Block] = {}
        self._blanks: list[tuple[Block, Instruction, Statement]] = []
        self.statements: dict[Instruction, Statement] = {}
        # A use may come before its definition in the text, so all values exist before any is an operand.
        for block in text.blocks:
            self._add_block(block)
        self._receive_arguments()
        self._name_variables()
        for home, instruction, statement in self._blanks:
            with located(source, statement.offset):
                self._fill(instruction, statement)
            self.statements[home.insert(instruction)] = statement
        infer_types(self)
        for instruction in self.statements:
            self._finish(instruction)

    def _add_block(self, text: BlockText) -> None:
        if text.label in self._blocks:
            raise Error(f"block `{text.label}` is defined twice", Location(self.source, text.offset))
        block = self._blocks[text.label] = self.function.add_block(text.label)
        block.location = Location(self.source, text.offset)
        for statement in text.statements:
            with located(self.source, statement.offset):
                if len(statement.results) == 1 and (constant := self._constant(statement)):
                    self._define(statement.results[0], constant)
                    continue
                instruction = blank_instruction(statement, self.text.type)
                instruction.location = Location(self.source, statement.offset, origin=self._origins.of(statement))
                self._blanks.append((block, instruction, statement))
                for name, value in zip(statement.results, instruction.results or [instruction], strict=False):
                    self._define(name, value)

    def _define(self, name: str, value: Value) -> None:
        if name in self._values:
            raise Malformed(f"{name} is defined twice; in SSA form each value has one definition")
        self._values[name] = value

    def _constant(self, statement: Statement) -> Value | None:
        if statement.word == "integer_literal" and (found := _INTEGER.fullmatch(statement.rest)):
            return literal(int(found[2]), Named(found[1]))
        if statement.word == "metatype":
            type = statement.rest.strip().removeprefix("$")
            return Constant(re.sub(r"^(@\w+ )*(.*)\.Type$", r"\2.self", type), Named(type), form="metatype")
        if statement.word == "function_ref" and (found := _REFERENCE.fullmatch(statement.rest)):
            callee = self._symbols.get(found[1])
            if not isinstance(callee, Function):
                raise Malformed(f"`@{found[1]}` is not declared; has the file been cut short?")
            # An opaque result type is spelled out in the functions that can see behind it, and not in others.
            callee.attrs = {"sil.reference": found[2], **callee.attrs}
            return callee if callee.attrs["sil.reference"] == found[2] else None
        return None

    def _receive_arguments(self) -> None:
        ways_in = Counter(label for block in self.text.blocks for label in block.statements[-1].targets)
        givers = {
            label: (instruction, index)
            for _, instruction, statement in self._blanks
            for index, label in enumerate(statement.targets)
            if instruction.opcode not in (op.BR, op.COND_BR)
        }
        for text in self.text.blocks:
            block = self._blocks[text.label]
            with located(self.source, text.offset):
                if text.label in givers and text.arguments:
                    if ways_in[text.label] > 1 or len(text.arguments) > 1:
                        raise Malformed(f"`{block}` is handed a result, so it must have one way in and one argument")
                    self._receive_result(block, text.arguments[0], *givers[text.label])
                    continue
                for argument in text.arguments:
                    phi = Argument(ir_type(argument.type), argument.name[1:], self._stated(argument))
                    self._define(argument.name, block.add_argument(phi))

    def _receive_result(self, block: Block, argument: BlockArgument, giver: Instruction, edge: int) -> None:
        if giver.opcode is op.INVOKE and edge == 0:
            value = giver
        else:
            opcode = op.LANDING_PAD if giver.opcode is op.INVOKE else op.PAYLOAD
            origin = giver.location.origin if giver.location else None
            location = block.location and block.location._replace(origin=origin)
            value = block.insert(Instruction(opcode, attrs=self._stated(argument), location=location))
        value.type, value.name = ir_type(argument.type), self.function.value_names.claim(argument.name[1:], value)
        self._define(argument.name, value)

    def _stated(self, argument: BlockArgument) -> dict[str, Attribute]:
        words = argument.words.replace("@", "").split()
        attrs: dict[str, Attribute] = {"sil.flags": argument.words} if words else {}
        if "reborrow" in words:
            return attrs | {"guaranteed": True, "scope": True}
        kind = next((word for word in words if word in ("owned", "guaranteed", "unowned")), "trivial")
        return attrs | {kind: True}

    def _name_variables(self) -> None:
        for _, _, statement in self._blanks:
            names = [operand.name for operand in statement.operands] or statement.results
            value = self._values.get(names[0]) if names and statement.variable_name else None
            if value and not is_constant(value) and "variable" not in value.attrs:
                value.attrs = {**value.attrs, "variable": statement.variable_name, "alias": names[0]}
                value.name = self.function.value_names.claim(statement.variable_name, value)

    def _fill(self, instruction: Instruction, statement: Statement) -> None:
        values = [self._operand(operand) for operand in statement.operands]
        for label in statement.targets:
            if label not in self._blocks:
                raise Malformed(f"there is no block `{label}`")
        passed: list[list[Value]] = [[] for _ in statement.targets]
        if instruction.opcode in (op.BR, op.COND_BR):
            passed = [[values[int(n)] for n in re.findall(r"%(\d+)", text)] for text in _EDGE.findall(statement.rest)]
            del values[len(values) - sum(map(len, passed)) :]
        if instruction.opcode is op.OTHER:
            values += self._shown_with(statement)
        instruction.operands = tuple(values)
        edges = zip(statement.targets, passed, strict=True)
        instruction.successors = tuple(Edge(self._blocks[label], tuple(given)) for label, given in edges)

    def _operand(self, operand: Operand) -> Value:
        if operand.name == "undef":
            return literal("undef", ir_type(operand.type))
        if operand.name not in self._values:
            raise Malformed(f"{operand.name} is never defined")
        value = self._values[operand.name]
        if is_known(operand.type) and not is_constant(value) and not is_known(sil_type(value.type)):
            value.type = ir_type(operand.type)
        return value

    def _shown_with(self, statement: Statement) -> list[Value]:
        """The strings and the globals in a template, so that a diagram has them."""
        if statement.word == "string_literal":
            return [Text(read_string(found)) for found in re.findall(STRING, statement.rest)[:1]]
        symbols = re.findall(r"@(\$[\w$]+)", statement.rest)
        return [self._symbols[symbol] for symbol in symbols if symbol in self._symbols]

    def _finish(self, instruction: Instruction) -> None:
        if "typed" in instruction.opcode.traits:
            is_slot = instruction.opcode is op.ALLOC_STACK
            instruction.types = (pointee(instruction.type) if is_slot else instruction.type,)
        if instruction.opcode in op.CALLS and not instruction.users and instruction.type == Named("()"):
            instruction.name = ""  # SIL names even the result of a function that has none.
