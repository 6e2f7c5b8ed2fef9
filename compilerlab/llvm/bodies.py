"""A function's body: blocks, terminators, phis, and the numbers that LLVM gives to what has no name.

A phi lists, at the top of a block, a value for each way in. We keep the same facts the other way
round: the block has an argument, and each edge into it carries a value.
"""

from typing import NamedTuple

from compilerlab.errors import Source, suggestion
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.names import is_number, read_name
from compilerlab.ir.scope import Scope
from compilerlab.ir.types import BOOL, TOKEN, VOID
from compilerlab.ir.values import Argument, Attribute, Value
from compilerlab.llvm.calls import TAIL_KINDS
from compilerlab.llvm.constants import FLAGS
from compilerlab.llvm.instructions import RULES, InstructionReader
from compilerlab.llvm.repeats import Repeats
from compilerlab.llvm.tokens import words

IMPRECISE = "!clang.imprecise_release"

_CALLS = words("call invoke callbr") | set(TAIL_KINDS)
_TERMINATORS = words("br switch ret unreachable resume indirectbr catchswitch catchret cleanupret")


class _Phi(NamedTuple):
    argument: Argument
    inputs: dict[Block, Value]
    at: int


class BodyReader(InstructionReader):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.nodes: dict[str, str] = {}  # For each metadata node, its text.
        self.first_nodes: dict[str, str] = {}  # For each text, the first node that has it.
        self.next_number = 0
        self._repeats = Repeats(self, {*RULES, *_CALLS, *_TERMINATORS})

    def numbered(self, name: str, at: int) -> str:
        """A definition's name. Without one it takes the next number; numbers must rise."""
        name = name or str(self.next_number)
        if is_number(name):
            if len(name) > 10 or int(name) < self.next_number:
                raise self.error(f"numbers must rise, so this should be {self.next_number} or more", at)
            self.next_number = int(name) + 1
        return name

    def body(self, scope: Scope, parameters: list[Argument]) -> None:
        self.scope = scope
        phis: list[_Phi] = []
        self.expect("{")
        if self.token == "}":
            raise self.error("a function's body needs at least one block")
        while self.token not in ("}", "uselistorder"):
            at = self.index
            name = read_name(self.advance()[:-1]) if self.at_label() else ""
            block = scope.define_block(self.numbered(name, at), at)
            while parameters:
                block.add_argument(parameters.pop(0))
            while block.terminator is None:
                self.statement(scope, block, phis)
        while not self.accept("}"):  # Hints on the order of use lists would be wrong after any edit.
            self.skip()
        self._pass_inputs(phis)
        scope.finish()
        self.scope = None

    def at_label(self) -> bool:
        return self.token[-1:] == ":" and self.token[:-1] not in ("", '""')

    def statement(self, scope: Scope, block: Block, phis: list[_Phi]) -> None:
        at, name = self.index, ""
        if self.token == "}" or self.at_label():
            raise self.error(f"block `{block}` must end with a terminator, such as `br` or `ret`, before this")
        if self.token[:1] == "%":
            name = self.name("%")
            self.expect("=")
        if self.token == "phi":
            if block.instructions or block is scope.function.entry:
                raise self.error("a `phi` must be at the top of a block, and not of the entry block")
            phis.append(self.phi(scope, block, self.numbered(name, at), at))
            return
        instruction = self._repeats.read(scope, self.instruction)
        instruction.location = self.location(at)
        if instruction.type is not VOID:
            instruction.name = self.numbered(name, at)
            scope.define(instruction, at)
        elif name:
            raise self.error(f"this gives no result, so there is nothing for {self.tokens[at]} to name", at)
        block.insert(instruction)

    def instruction(self, scope: Scope) -> Instruction:
        instruction = self.operation(scope)
        if self.token == ",":
            instruction.attrs = {**instruction.attrs, **self.attachments()}
        return instruction

    def operation(self, scope: Scope) -> Instruction:
        start, word = self.index, self.token
        self.holes.clear()
        if word in _CALLS:
            call = self.call()
            if call.is_terminator:
                self.expect("to")
                normal = self.edge(scope)
                self.expect("unwind" if call.opcode is op.INVOKE else "[")
                others = [self.edge(scope)] if call.opcode is op.INVOKE else self.edges(scope)
                call.successors = (normal, *others)
            return call
        if word in RULES:
            instruction = RULES[word](self, self.advance())
            instruction.attrs = {**instruction.attrs, "llvm": self.template(start)}
            return instruction
        if word in _TERMINATORS:
            return self.terminator(self.advance(), scope)
        if word.startswith("#dbg_"):
            self.advance()
            return self.debug_record(start)
        raise self.expected("an instruction", suggestion(word, [*RULES, *_CALLS, *_TERMINATORS, "phi"]))

    def terminator(self, word: str, scope: Scope) -> Instruction:
        operands: list[Value] = []
        edges: list[Edge] = []
        attrs: dict[str, Attribute] = {}
        if word == "br" and self.token == "label":
            opcode, edges = op.BR, [self.edge(scope)]
        elif word == "br":
            self.expect("i1")
            opcode, operands = op.COND_BR, [self.value(BOOL)]
            for _ in range(2):
                self.expect(",")
                edges.append(self.edge(scope))
        elif word == "switch":
            opcode, operands = op.SWITCH, [self.operand()]
            self.expect(",")
            edges = [self.edge(scope)]
            self.expect("[")
            while not self.accept("]"):
                operands.append(self.operand())
                self.expect(",")
                edges.append(self.edge(scope))
        elif word == "indirectbr":
            opcode, operands = op.INDIRECT_BR, [self.operand()]
            self.expect(",", "[")
            edges = self.edges(scope)
        elif word in ("ret", "resume", "unreachable"):
            opcode, type = op.OPCODES[word], VOID if word == "unreachable" else self.type()
            operands = [] if type is VOID else [self.value(type)]
        else:
            self.expect("within" if word == "catchswitch" else "from")
            operands = [self.value(TOKEN)]
            if word == "catchret":
                self.expect("to")
                opcode, edges = op.CATCH_RET, [self.edge(scope)]
            elif word == "cleanupret":
                opcode, edges = op.CLEANUP_RET, self.unwind_edge(scope)
            else:
                self.expect("[")
                handlers, unwind = self.edges(scope), self.unwind_edge(scope)
                opcode, edges, attrs = op.CATCH_SWITCH, unwind + handlers, {"unwinds": True} if unwind else {}
        return Instruction(opcode, tuple(operands), successors=tuple(edges), attrs=attrs)

    def block(self, scope: Scope) -> Block:
        at = self.index
        return scope.block(self.name("%"), at)

    def edge(self, scope: Scope) -> Edge:
        self.expect("label")
        return Edge(self.block(scope))

    def edges(self, scope: Scope) -> list[Edge]:
        return self.separated(lambda: self.edge(scope), "]")

    def unwind_edge(self, scope: Scope) -> list[Edge]:
        self.expect("unwind")
        if not self.accept("to"):
            return [self.edge(scope)]
        self.expect("caller")
        return []

    def attachments(self) -> dict[str, Attribute]:
        """The metadata that ends an instruction."""
        attrs: dict[str, Attribute] = {}
        while self.accept(","):
            if not self.at_metadata():
                raise self.expected("metadata, such as `!dbg !7`")
            kind, start = self.advance(), self.index
            self.skip_metadata()
            node = self.text(start)
            content = self.nodes.get(node, node)
            if kind == "!dbg":
                attrs["debug_loc"] = node
            elif kind == IMPRECISE:
                # Releases merge only if their nodes are the same, and nodes with equal content are.
                same = node if content.startswith("distinct") else self.first_nodes.get(content, node)
                attrs["imprecise"] = True if content.replace(" ", "") == "!{}" else same
            else:
                attrs["metadata"] = f"{attrs.get('metadata', '')}, {kind} {node}"
                size = content.removeprefix("!{").removesuffix("}").strip().removeprefix("i64 ")
                if kind.startswith("!dereferenceable") and is_number(size) and len(size) < 20:
                    attrs["dereferenceable"] = int(size)
        return attrs

    def phi(self, scope: Scope, block: Block, name: str, at: int) -> _Phi:
        self.expect("phi")
        start = self.index
        self.skip_words(FLAGS)
        attrs: dict[str, Attribute] = {"llvm": self.text(start)} if self.index > start else {}
        type = self.type()
        inputs: dict[Block, Value] = {}
        while self.token == "[" if not inputs else self.peek() == "[" and self.accept(","):
            self.expect("[")
            value = self.value(type)
            self.expect(",")
            source = self.block(scope)
            if inputs.setdefault(source, value) is not value:
                raise self.error(f"this `phi` has two different values for `{source}`", self.index - 1)
            self.expect("]")
        argument = Argument(type, name, attrs | self.attachments())
        scope.define(argument, at)
        return _Phi(block.add_argument(argument), inputs, at)

    def _pass_inputs(self, phis: list[_Phi]) -> None:
        passed: dict[tuple[Block, Block], list[Value]] = {}
        for argument, inputs, at in phis:
            block = argument.block
            sources = dict.fromkeys(block.predecessors)
            for source in {**sources, **inputs}:
                if source not in inputs:
                    raise self.error(f"this `phi` has no value for `{source}`, which leads here", at)
                if source not in sources:
                    raise self.error(f"this `phi` has a value for `{source}`, which does not lead here", at)
                passed.setdefault((source, block), []).append(inputs[source])
        for source in dict.fromkeys(source for source, _ in passed):
            branch = source.instructions.last
            assert branch is not None
            edges = (Edge(to, tuple(passed.get((source, to), ()))) for to, _ in branch.successors)
            branch.update(successors=tuple(edges))
