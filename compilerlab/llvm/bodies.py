"""A function's body: blocks, statements, phis, and the numbers that LLVM gives to what has no name.

A phi lists, at the top of a block, a value for each way in. We keep the same facts the other way
round: the block has an argument, and each edge into it carries a value.
"""

from typing import NamedTuple

from compilerlab.errors import Location, suggestion
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.names import is_number, read_name
from compilerlab.ir.scope import Scope
from compilerlab.ir.types import VOID
from compilerlab.ir.values import Argument, Value
from compilerlab.llvm import calls, instructions, terminators
from compilerlab.llvm.context import Context
from compilerlab.llvm.line_cache import LineCache
from compilerlab.llvm.spellings import TAIL_KINDS, flags

FIRST_WORDS = frozenset({*instructions.RULES, *terminators.RULES, *calls.OPCODES, *TAIL_KINDS})


class _Phi(NamedTuple):
    argument: Argument
    inputs: dict[Block, Value]
    at: int


class BodyReader:
    """Reads one function. The header gives it the parameters first."""

    def __init__(self, cx: Context, function: Function, cache: LineCache) -> None:
        self.cx, self.tokens, self.cache = cx, cx.tokens, cache
        self.scope = Scope(function, cx.tokens)
        self.parameters: list[Argument] = []
        self._phis: list[_Phi] = []
        self._next_number = 0

    def add_parameter(self, parameter: Argument, at: int) -> None:
        self._define(parameter, parameter.name, at)
        self.parameters.append(parameter)

    def read(self) -> None:
        tokens, self.cx.operands.scope = self.tokens, self.scope
        tokens.expect("{")
        if tokens.token == "}":
            raise tokens.error("a function's body needs at least one block")
        while tokens.token not in ("}", "uselistorder"):
            at = tokens.index
            name = read_name(tokens.advance()[:-1]) if self._at_label() else ""
            block = self.scope.define_block(self._numbered(name, at), at)
            while self.parameters:
                block.add_argument(self.parameters.pop(0))
            while block.terminator is None:
                self._statement(block)
        while not tokens.accept("}"):  # Hints on the order of use lists would be wrong after any edit.
            tokens.skip()
        self._pass_inputs()
        self.scope.finish()
        self.cx.operands.scope = None

    def _at_label(self) -> bool:
        token = self.tokens.token
        return token[-1:] == ":" and token[:-1] not in ("", '""')

    def _numbered(self, name: str, at: int) -> str:
        """A definition's name. Without one it takes the next number; numbers must rise."""
        name = name or str(self._next_number)
        if is_number(name):
            if len(name) > 10 or int(name) < self._next_number:
                raise self.tokens.error(f"numbers must rise, so this should be {self._next_number} or more", at)
            self._next_number = int(name) + 1
        return name

    def _define(self, value: Value, name: str, at: int) -> None:
        value.name = self._numbered(name, at)
        self.scope.define(value, at)

    def _statement(self, block: Block) -> None:
        tokens = self.tokens
        at, name = tokens.index, ""
        if tokens.token[:1] == "%":
            name = tokens.name("%")
            tokens.expect("=")
        elif tokens.token == "}" or self._at_label():
            raise tokens.error(f"block `{block}` must end with a terminator, such as `br` or `ret`, before this")
        if tokens.token == "phi":
            self._phi(block, name, at)
            return
        is_terminator = tokens.token in terminators.RULES  # The cache keeps none.
        instruction = self._instruction() if is_terminator else self.cache.read(self.scope, self._instruction)
        instruction.location = Location(tokens.source, tokens.offset(at))
        if instruction.type is not VOID:
            self._define(instruction, name, at)
        elif name:
            raise tokens.error(f"this gives no result, so there is nothing for {tokens.tokens[at]} to name", at)
        block.insert(instruction)

    def _instruction(self) -> Instruction:
        instruction = self._operation()
        if self.tokens.token == ",":
            instruction.attrs = {**instruction.attrs, **self.cx.metadata.attachments()}
        return instruction

    def _operation(self) -> Instruction:
        cx, tokens = self.cx, self.tokens
        start, word = tokens.index, tokens.token
        tokens.holes.clear()
        if word in instructions.RULES:
            return instructions.read(cx)
        if word in terminators.RULES:
            return terminators.RULES[word](cx, tokens.advance())
        if word.startswith("#dbg_"):
            tokens.advance()
            return calls.debug_record(cx, start)
        if word not in FIRST_WORDS:
            raise tokens.expected("an instruction", suggestion(word, [*sorted(FIRST_WORDS), "phi"]))
        call = calls.read(cx)
        if call.is_terminator:
            call.successors = terminators.call_edges(cx, call)
        return call

    def _phi(self, block: Block, name: str, at: int) -> None:
        cx, tokens = self.cx, self.tokens
        if block.instructions or block is block.function.entry:
            raise tokens.error("a `phi` must be at the top of a block, and not of the entry block")
        tokens.expect("phi")
        attrs, type = flags(tokens), cx.types.read()
        inputs: dict[Block, Value] = {}
        while tokens.accept("["):
            value = cx.operands.value(type)
            tokens.expect(",")
            source = terminators.block(cx)
            if inputs.setdefault(source, value) is not value:
                raise tokens.error(f"this `phi` has two different values for `{source}`", tokens.index - 1)
            tokens.expect("]")
            if tokens.peek() != "[" or not tokens.accept(","):
                break
        argument = Argument(type, name, attrs | cx.metadata.attachments())
        self._define(argument, name, at)
        self._phis.append(_Phi(block.add_argument(argument), inputs, at))

    def _pass_inputs(self) -> None:
        passed: dict[tuple[Block, Block], list[Value]] = {}
        for argument, inputs, at in self._phis:
            block = argument.block
            sources = dict.fromkeys(block.predecessors)
            for source in {**sources, **inputs}:
                if source not in inputs:
                    raise self.tokens.error(f"this `phi` has no value for `{source}`, which leads here", at)
                if source not in sources:
                    raise self.tokens.error(f"this `phi` has a value for `{source}`, which does not lead here", at)
                passed.setdefault((source, block), []).append(inputs[source])
        for source in dict.fromkeys(source for source, _ in passed):
            branch = source.instructions.last
            assert branch is not None
            edges = (Edge(to, tuple(passed.get((source, to), ()))) for to, _ in branch.successors)
            branch.update(successors=tuple(edges))
