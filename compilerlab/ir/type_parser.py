"""The rules for types in the IR's text form. `parser.py` adds the rest."""

import re
from collections.abc import Callable

from compilerlab.ir.names import unquote
from compilerlab.ir.scanner import Scanner
from compilerlab.ir.types import (
    BY_NAME,
    CONSTRUCTORS,
    CONVENTIONS,
    PTR,
    VOID,
    Address,
    Compound,
    Foreign,
    Generic,
    Integer,
    Named,
    Parameter,
    Pointer,
    Reference,
    Signature,
    Type,
)

_INTEGER_TYPE = re.compile(r"i[1-9][0-9]{0,6}")


class TypeParser(Scanner):
    def type(self) -> Type:
        word = self.token
        if word in ("*", "(", "<") or word.partition(".")[0] in CONSTRUCTORS:
            with self.nested():
                if self.accept("*"):
                    return Address(self.type())
                return self.signature(self.parameter) if word in ("(", "<") else self.compound()
        if word == "$" and self.peek()[:1] == '"':
            self.advance()
            return Named(self.string())
        if word[:1] == "$":
            return self.generic()
        if self.accept("ptr"):
            return Pointer(self.bracketed_number()) if self.token == "<" else PTR
        if self.at_string():
            return Foreign(unquote(self.advance()), self.bracketed_number() if self.token == "<" else None)
        if _INTEGER_TYPE.fullmatch(word):
            return Integer(int(self.advance()[1:]))
        if word in BY_NAME:
            return BY_NAME[self.advance()]
        if word[:1].isupper() and word.replace(".", "_").isidentifier():
            return Reference(self.advance())
        raise self.expected("a type, such as `ptr`, `i1`, `i64`, `*ptr` or a capitalized class name")

    def string(self) -> str:
        if not self.at_string():
            raise self.expected("a text in quotes")
        return unquote(self.advance())

    def bracketed_number(self) -> int:
        self.expect("<")
        number = self.integer()
        self.expect(">")
        return number

    def compound(self) -> Compound:
        at = self.index
        constructor, _, name = self.advance().partition(".")
        self.expect("<")
        parts = tuple(self.separated(self.type, ">"))
        if CONSTRUCTORS[constructor] not in (None, len(parts)):
            raise self.error(f"`{constructor}` is built from {CONSTRUCTORS[constructor]} types, not {len(parts)}", at)
        return Compound(constructor, parts, name)

    def generic(self) -> Generic:
        if self.token[:1] != "$" or not self.token[1:].isidentifier():
            raise self.expected("a type parameter, such as `$T`")
        return Generic(self.advance()[1:])

    def parameter(self) -> Parameter:
        convention = self.advance() if self.token in CONVENTIONS else ""
        return Parameter(self.type(), convention)

    def signature(self, parameter: Callable[[], Parameter]) -> Signature:
        generics = tuple(self.separated(self.generic, ">")) if self.accept("<") else ()
        self.expect("(")
        listed = self.separated(lambda: None if self.accept("...") else parameter(), ")")
        if None in listed[:-1]:
            raise self.error("`...` must be the last parameter", self.index - 1)
        throws = self.accept("throws")
        result = self.type() if self.accept("->") else VOID
        return Signature(tuple(filter(None, listed)), result, None in listed, throws, generics)
