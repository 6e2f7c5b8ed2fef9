"""Reads the IR's text form, by recursive descent. Methods are named after the rules in docs/ir.md."""

import re

from compilerlab.errors import Source, suggestion
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function, Module
from compilerlab.ir.instructions import Bundle, Edge, Instruction
from compilerlab.ir.names import read_name, unquote
from compilerlab.ir.printer import FULL, plain_literal
from compilerlab.ir.scanner import END
from compilerlab.ir.scope import Scope
from compilerlab.ir.type_parser import TypeParser
from compilerlab.ir.types import (
    PTR,
    VOID,
    Parameter,
    Signature,
    Type,
)
from compilerlab.ir.values import Argument, Attribute, Constant, Global, Literal, Result, Text, Value, literal

_NAME = r"""(?:"[^"\n]*"|(?:[\w$.]|-(?!>))++)"""
_GAP = r"(?:[^\S\n]+|(?:;|//)[^\n]*)*+"
_TOKEN = rf"->|[%@]?{_NAME}|(?s:.)|\Z"
_IS_NAME = re.compile(_NAME).fullmatch
_IS_FLOAT = re.compile(r"-?([0-9]{1,20}(\.[0-9]{1,30})?(e-?[0-9]{1,3})?|inf)|nan\.[7F]FF[0-9A-F]{13}").fullmatch
_WORDS = ("true", "false", "null", "undef", "poison", "none")
_END_OF_LINE = ("\n", "}", END)


def parse_module(source: Source) -> Module:
    """Read a module. It is not verified, so that a half-built function can be held and shown."""
    return _Parser(source, _GAP, _TOKEN).module()


def parse_type(text: str) -> Type:
    parser = _Parser(Source("<type>", text), _GAP, _TOKEN)
    type = parser.type()
    if parser.token != END:
        raise parser.expected("the end of the type")
    return type


def parse_constant(text: str, module: Module) -> Value:
    parser = _Parser(Source("<constant>", text), _GAP, _TOKEN)
    parser.result, parser.constants = module, {}
    value = parser.value()
    parser.end_of_line()
    return value


class _Parser(TypeParser):
    scope: Scope | None = None

    def module(self) -> Module:
        """Headers are read first and bodies after, so that a function may call one below it."""
        self.result = Module()
        self.constants: dict[tuple[object, ...], Constant] = {}
        initializers: list[tuple[Global, int]] = []
        bodies: list[tuple[Scope, list[Argument], int]] = []
        while self.skip_newlines() != END:
            if self.accept("module"):
                self.result.attrs = self.attributes()
            elif self.accept("global"):
                initializers += self.variable()
            elif self.accept("declare"):
                self.header(defined=False)
            elif self.accept("func"):
                scope, parameters = self.header(defined=True)
                bodies.append((scope, parameters, self.skip_body(scope.function)))
            else:
                hint = "; this looks like LLVM IR, which belongs in a .ll file or a %%llvm cell"
                is_llvm = self.token in ("define", "source_filename", "target")
                raise self.expected("`func`, `declare` or `global`", hint if is_llvm else "")
            self.end_of_line()
        for variable, start in initializers:
            self.seek(start)
            variable.mention(self.values())
        for self.scope, parameters, start in bodies:
            self.seek(start)
            self.body(self.scope, parameters)
        return self.result

    def variable(self) -> list[tuple[Global, int]]:
        location = self.location()
        name = self.sigil_name("@")
        variable = self.result.add(Global(self.type() if self.accept(":") else PTR, name), location)
        initializer = [(variable, self.index)] if self.accept("=") else []
        depth = 0  # A constant has its own attributes, inside its parentheses.
        while initializer and self.token not in _END_OF_LINE and (depth or self.token != "["):
            depth += {"(": 1, ")": -1}.get(self.advance(), 0)
        variable.attrs = self.attributes()
        return initializer

    def header(self, defined: bool) -> tuple[Scope, list[Argument]]:
        location = self.location()
        name = self.sigil_name("@")
        function = self.result.add(Function(name, Signature((), VOID)), location)
        function.location = location
        scope, arguments = Scope(function, self), []

        def parameter() -> Parameter:
            if not defined and self.token[:1] != "%":
                return self.parameter()
            at, name = self.index, self.sigil_name("%")
            self.expect(":")
            found = self.parameter()
            arguments.append(Argument(found.type, name, self.attributes()))
            scope.define(arguments[-1], at)
            return found

        function.type = self.signature(parameter)
        function.attrs = self.attributes()
        return scope, arguments

    def skip_body(self, function: Function) -> int:
        self.expect("{")
        start = self.index
        while not self.accept("}"):
            if self.token in (END, "{"):
                raise self.error(f"the body of {function.spelling} has no closing `}}`", start - 1)
            self.advance()
        return start

    def body(self, scope: Scope, parameters: list[Argument]) -> None:
        self.skip_newlines()
        block = self.label(scope) if self.at_label() else scope.define_block("entry", self.index)
        if block.arguments:
            raise self.error("the entry block's arguments are the parameters in the function's header")
        for parameter in parameters:
            block.add_argument(parameter)
        untyped = []
        while self.skip_newlines() != "}":
            if self.at_label():
                block = self.label(scope)
                continue
            instruction, has_type = self.instruction(scope)
            block.insert(instruction)
            if not has_type:
                untyped.append(instruction)
            self.end_of_line()
        scope.finish()
        self.infer_types(untyped)

    def at_label(self) -> bool:
        return self.peek() in (":", "(") and self.token != "_" and _IS_NAME(self.token) is not None

    def label(self, scope: Scope) -> Block:
        block = scope.define_block(read_name(self.token), self.index)
        self.advance()

        def argument() -> None:
            at, name = self.index, self.sigil_name("%")
            self.expect(":")
            found = Argument(self.type(), name, self.attributes())
            scope.define(found, at)
            block.add_argument(found)

        if self.accept("("):
            self.separated(argument, ")")
        self.expect(":")
        return block

    def instruction(self, scope: Scope) -> tuple[Instruction, bool]:
        start, name, type = self.index, "", None
        results: list[Result] = []
        if self.accept("("):
            results = self.separated(lambda: self.one_of_several(scope), ")")
            self.expect("=")
        elif self.token[:1] == "%" or self.token == "_":
            name = "" if self.accept("_") else self.sigil_name("%")
            type = self.type() if self.accept(":") else None
            self.expect("=")
        word, _, variant = self.token.partition(".")
        if word not in op.OPCODES:
            raise self.expected("an instruction", suggestion(word, list(op.OPCODES)))
        self.advance()
        location = self.location(start)
        result = Instruction(op.OPCODES[word], type=type or VOID, name=name, location=location, results=tuple(results))
        result.types = tuple(self.separated(self.type, ">")) if self.accept("<") else ()
        result.operands = self.operands(result.opcode)
        if self.accept("with"):
            result.bundles = (self.bundle(),)
            while self.accept(","):
                result.bundles += (self.bundle(),)
        if self.accept("->") or (result.opcode is op.BR and self.token not in _END_OF_LINE):
            self.edges(result, scope)
        result.attrs = ({"variant": variant} if variant else {}) | self.attributes()
        if name:
            scope.define(result, start)
        return result, type is not None

    def one_of_several(self, scope: Scope) -> Result:
        at, name = self.index, self.sigil_name("%")
        self.expect(":")
        result = Result(self.type(), name, self.attributes())
        scope.define(result, at)
        return result

    def operands(self, opcode: op.Opcode) -> tuple[Value, ...]:
        if opcode is op.BR or self.token in ("->", "with", "[", *_END_OF_LINE):
            return ()
        if opcode not in op.APPLICATIONS:
            return self.values()
        callee = self.value()
        self.expect("(")
        return callee, *self.separated(self.value, ")")

    def bundle(self) -> Bundle:
        tag = self.name("the name of a bundle")
        self.expect("(")
        return Bundle(tag, tuple(self.separated(self.value, ")")))

    def edges(self, terminator: Instruction, scope: Scope) -> None:
        edges = [self.edge(scope)]
        while self.accept(","):
            if terminator.opcode is op.SWITCH:
                terminator.operands += (self.plain_literal(),)
                self.expect(":")
            edges.append(self.edge(scope))
        terminator.successors = tuple(edges)

    def edge(self, scope: Scope) -> Edge:
        at = self.index
        block = scope.block(self.name("the name of a block"), at)
        return Edge(block, tuple(self.separated(self.value, ")")) if self.accept("(") else ())

    def infer_types(self, untyped: list[Instruction]) -> None:
        """Give each result the type that the opcode table implies, working on its operands first."""
        waiting = set(untyped)
        for first in untyped:
            stack = [first] if first in waiting else []
            waiting.discard(first)
            while stack:
                early = next((value for value in stack[-1].operands if value in waiting), None)
                if isinstance(early, Instruction):
                    waiting.remove(early)
                    stack.append(early)
                else:
                    instruction = stack.pop()
                    instruction.type = instruction.implied_type() or VOID
        for switch in untyped:
            if switch.opcode is op.SWITCH and switch.operands:
                subject, *cases = switch.operands
                typed = (literal(case.value, subject.type) for case in cases if isinstance(case, Literal))
                switch.update(operands=(subject, *typed))

    def values(self) -> tuple[Value, ...]:
        values = [self.value()]
        while self.accept(","):
            values.append(self.value())
        return tuple(values)

    def value(self) -> Value:
        at = self.index
        if self.token[:1] == "%" and self.scope:
            return self.scope.value(self.sigil_name("%"), at)
        if self.token[:1] == "@":
            name = self.sigil_name("@")
            if name not in self.result.globals:
                hint = suggestion(f"@{name}", [value.spelling for value in self.result.globals.values()])
                advice = "; add a `declare` line for a function, or a `global` line for a variable"
                raise self.error(f"{self.tokens[at]} is not declared{hint or advice}", at)
            return self.result.globals[name]
        if self.token.partition(".")[0] == "const":
            return self.constant()
        if self.at_string():
            return Text(unquote(self.advance()))
        found = self.plain_literal()
        return literal(found.value, self.type()) if self.accept(":") else found

    def plain_literal(self) -> Literal:
        if self.token in _WORDS or (_IS_FLOAT(self.token) and not self.at_integer()):
            return plain_literal(self.advance())
        if not self.at_integer():
            raise self.expected("a value, such as `%x`, `@f`, `1` or `null`")
        return literal(self.integer())

    def constant(self) -> Constant:
        form = self.advance().partition(".")[2]
        self.expect("(")
        if not self.at_string() or self.token == '""':
            raise self.expected("the constant's text in quotes")
        text = unquote(self.advance())
        scope, self.scope = self.scope, None  # A constant cannot mention a local value.
        with self.nested():
            operands = self.values() if self.accept(",") else ()
        self.scope = scope
        attrs = self.attributes()
        self.expect(")", ":")
        type = self.type()
        key = text, type, form, *map(FULL.value, operands), *attrs.items()
        if key not in self.constants:
            self.constants[key] = Constant(text, type, operands, form, attrs)
        return self.constants[key]

    def attributes(self) -> dict[str, Attribute]:
        return dict(self.separated(self.attribute, "]")) if self.accept("[") else {}

    def attribute(self) -> tuple[str, Attribute]:
        key = self.name("an attribute")
        if not self.accept("="):
            return key, True
        if self.at_integer():
            return key, self.integer()
        if self.accept("("):
            return key, tuple(self.separated(self.integer, ")"))
        if self.at_string():
            return key, unquote(self.advance())
        return key, False if self.accept("false") else self.name("the attribute's value")

    def name(self, what: str) -> str:
        if not _IS_NAME(self.token):
            raise self.expected(what)
        return read_name(self.advance())

    def sigil_name(self, sigil: str) -> str:
        if self.token[:1] != sigil or self.token[1:] in ("", '""'):
            raise self.expected(f"a name that starts with `{sigil}`")
        return read_name(self.advance()[1:])

    def skip_newlines(self) -> str:
        while self.accept("\n"):
            pass
        return self.token

    def end_of_line(self) -> None:
        if self.token not in _END_OF_LINE:
            raise self.expected("the end of the line")
