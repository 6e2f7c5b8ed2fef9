"""Operands: names, literals, and LLVM's many other constants, which are kept as text."""

import re

from compilerlab.errors import Source, suggestion
from compilerlab.ir.functions import Module
from compilerlab.ir.scope import Scope
from compilerlab.ir.types import BOOL, TOKEN, Integer, Pointer, Type, fits
from compilerlab.ir.values import Constant, Global, Literal, Value, literal
from compilerlab.llvm.attributes import AttributeReader
from compilerlab.llvm.tokens import words
from compilerlab.llvm.types import write_type

FLAGS = words("nuw nsw nusw exact disjoint nneg samesign inbounds inrange")
FLAGS |= words("fast nnan ninf nsz arcp contract afn reassoc")

_NUMBER = re.compile(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?|[us]?0x[KLMHR]?[0-9A-Fa-f]+")
_EXPRESSIONS = words("""
    add sub mul shl xor trunc ptrtoint extractelement insertelement shufflevector blockaddress splat ptrauth
""")
_POINTER_CASTS = {"bitcast": "cast", "addrspacecast": "cast", "inttoptr": "inttoptr"}
_ASM_FLAGS = words("sideeffect alignstack inteldialect unwind")


class ConstantReader(AttributeReader):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.module = Module()
        self.scope: Scope | None = None
        self._constants: dict[tuple[Type, tuple[str, ...]], Constant] = {}

    def operand(self, type: Type | None = None) -> Value:
        """Read a value, after its type unless that is given, and leave a hole for it in the template."""
        type = type or self.type()
        start = self.index
        value = self.value(type)
        self.holes.append((start, self.index))
        return value

    def value(self, type: Type) -> Value:
        start, sigil = self.index, self.token[:1]
        if sigil == "%" and self.scope:
            found = self.scope.value(self.name("%"), start, type)
        elif sigil == "@":
            found = self.global_at(start)
            self.advance()
        else:
            return self._literal(type) or self._constant(type)
        if found.type is not type and not fits(found.type, type):
            message = f"{found.spelling} has type {write_type(found.type)}, not {write_type(type)}"
            raise self.error(message, start)
        return found

    def global_at(self, index: int) -> Global:
        here = self.index
        self.seek(index)
        name = self.name("@")
        self.seek(here)
        if name not in self.module.globals:
            hint = suggestion(f"@{name}", [value.spelling for value in self.module.globals.values()])
            raise self.error(f"{self.tokens[index]} is never declared or defined{hint}", index)
        return self.module.globals[name]

    def mentions(self, start: int) -> tuple[Value, ...]:
        """The globals named from token `start` up to here."""
        return tuple(self.global_at(at) for at in range(start, self.index) if self.tokens[at][0] == "@")

    def _literal(self, type: Type) -> Literal | None:
        word = self.token
        if isinstance(type, Integer) and self.at_integer():
            return literal(self.integer() & 1 if type == BOOL else self.integer(), type)
        value: int | str
        if type == BOOL and word in ("true", "false"):
            value = word == "true"
        elif isinstance(type, (Integer, Pointer)) and word == "zeroinitializer":
            value = "null" if isinstance(type, Pointer) else 0
        elif word in ("undef", "poison") or word == _empty_word(type):
            value = word
        else:
            return None
        self.advance()
        return literal(value, type)

    def _constant(self, type: Type) -> Value:
        start, word = self.index, self.token
        if isinstance(type, Pointer) and (word in _POINTER_CASTS or word == "getelementptr"):
            with self.nested():
                return self._pointer_expression(type)
        if word in _EXPRESSIONS or word in _POINTER_CASTS or word == "getelementptr":
            self.advance()
            self.skip_words(FLAGS)
            self.skip_group("(")
        elif self.accept("asm"):
            self.skip_words(_ASM_FLAGS)
            self.string()
            self.expect(",")
            self.string()
        elif word in ("dso_local_equivalent", "no_cfi"):
            self.advance()
            self.name("@")
        elif isinstance(type, Pointer):
            raise self.expected("a pointer, such as `%x`, `@g` or `null`")
        elif self.accept("c"):
            self.string()
        elif word in ("{", "[", "<", "zeroinitializer") or _NUMBER.fullmatch(word):
            self.skip()
        else:
            raise self.expected(f"a value of type {write_type(type)}")
        return self.interned(start, type, self.mentions(start))

    def _pointer_expression(self, type: Pointer) -> Value:
        """An expression that changes nothing is its operand, as it is once LLVM has read it."""
        start, word = self.index, self.advance()
        self.skip_words(FLAGS)
        self.expect("(")
        if word == "getelementptr":
            self.type()
            self.expect(",")
            base, *indices = self.separated(lambda: self.value(self.type()), ")") or [literal("poison")]
            is_plain = "inrange" not in self.tokens[start : self.index]
            if _is_undefined(base) or (is_plain and all(map(is_zero, indices))):
                return base
            return self.interned(start, type, (base,), "offset")
        base = self.value(self.type())
        self.expect("to")
        self.type()
        self.expect(")")
        if word == "bitcast":
            return base
        if _is_undefined(base) or (word == "inttoptr" and is_zero(base)):
            return literal("null" if is_zero(base) else base.name, type)
        return self.interned(start, type, (base,), _POINTER_CASTS[word])

    def interned(self, start: int, type: Type, operands: tuple[Value, ...] = (), form: str = "") -> Constant:
        """Equal constants are one value, so that a retain and a release of one are seen to match."""
        key = type, tuple(self.tokens[start : self.index])
        if key not in self._constants:
            self._constants[key] = Constant(self.text(start), type, operands, form)
        return self._constants[key]


def _empty_word(type: Type) -> str | None:
    return "null" if isinstance(type, Pointer) else "none" if type is TOKEN else None


def is_zero(value: Value) -> bool:
    return isinstance(value, Literal) and value.value == 0


def _is_undefined(value: Value) -> bool:
    return isinstance(value, Literal) and value.value in ("undef", "poison")
