"""Operands: names, literals, and the constants that are built from those."""

from compilerlab.errors import suggestion
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Module
from compilerlab.ir.names import unquote
from compilerlab.ir.scope import Scope
from compilerlab.ir.types import BOOL, TOKEN, Float, Foreign, Integer, Pointer, Type, fits
from compilerlab.ir.values import NO_ATTRIBUTES, Attribute, Attributes, Constant, Global, Literal, Text, Value, literal
from compilerlab.llvm import numbers
from compilerlab.llvm.addresses import address_facts
from compilerlab.llvm.spellings import BINARY, CASTS, FLAGS, comparison
from compilerlab.llvm.tokens import Tokens, words
from compilerlab.llvm.types import TypeReader, write_type

_EXPRESSIONS = frozenset({*BINARY, *CASTS, "getelementptr", "icmp", "fcmp", "select", "fneg"})
_NOT_MODELLED = words("extractelement insertelement shufflevector extractvalue insertvalue splat ptrauth")
_ASM_FLAGS = words("sideeffect alignstack inteldialect unwind")
_CLOSERS = {"{": "}", "[": "]", "<": ">"}

Contents = list[tuple[int | None, Value]]  # The values in an aggregate, each with its offset if it has one.


class OperandReader:
    def __init__(self, tokens: Tokens, types: TypeReader, module: Module) -> None:
        self.tokens, self.types, self.module = tokens, types, module
        self.scope: Scope | None = None  # The names of the function that is being read.
        self._constants: dict[tuple[Type, tuple[str, ...]], Constant] = {}

    def read(self, type: Type | None = None) -> Value:
        """Read a value, after its type unless that is given, and leave a hole for it in the template."""
        type = type or self.types.read()
        start = self.tokens.index
        value = self.value(type)
        self.tokens.holes.append((start, self.tokens.index))
        return value

    def typed_value(self) -> Value:
        return self.value(self.types.read())

    def value(self, type: Type) -> Value:
        tokens = self.tokens
        start, sigil = tokens.index, tokens.token[:1]
        if sigil == "%" and self.scope:
            found = self.scope.value(tokens.name("%"), start, type)
        elif sigil == "@":
            found = self._global()
        else:
            return self._literal(type) or self._constant(type)
        if found.type is not type and not fits(found.type, type):
            raise tokens.error(f"{found.spelling} has type {write_type(found.type)}, not {write_type(type)}", start)
        return found

    def contents(self, type: Type, offset: int | None = 0) -> Contents:
        """Read a constant as a flat list of the values in it, and leave a hole for each. Zero needs no entry."""
        tokens = self.tokens
        start = tokens.index
        if tokens.accept("zeroinitializer"):
            return []
        if tokens.accept("c"):
            text = Text(unquote(tokens.string()))
            tokens.holes.append((start, tokens.index))
            return [(offset, text)]
        if tokens.token not in _CLOSERS or type not in self.types.shapes:
            return [(offset, self.read(type))]
        found: Contents = []
        count = 0

        def element() -> None:
            nonlocal count
            _, inner = self.types.element(type, count)
            found.extend(self.contents(self.types.read(), None if offset is None or inner is None else offset + inner))
            count += 1

        with tokens.nested():
            is_packed = tokens.peek() == "{" and self.types.shapes[type].kind == "packed" and tokens.accept("<")
            tokens.separated(element, _CLOSERS[tokens.advance()])
            if is_packed:
                tokens.expect(">")
        return found

    def opaque(self, start: int, type: Type) -> Constant:
        """The tokens from `start` up to here, as a constant that we know nothing of but the globals that it names."""
        tokens, end = self.tokens, self.tokens.index
        mentioned = []
        for index in range(start, end):
            if tokens.tokens[index][0] == "@":
                tokens.seek(index)
                mentioned.append(self._global())
        tokens.seek(end)
        return self._interned(start, type, tuple(mentioned))

    def _global(self) -> Global:
        start, name = self.tokens.index, self.tokens.name("@")
        if name not in self.module.globals:
            hint = suggestion(f"@{name}", [value.spelling for value in self.module.globals.values()])
            raise self.tokens.error(f"{self.tokens.tokens[start]} is never declared or defined{hint}", start)
        return self.module.globals[name]

    def _literal(self, type: Type) -> Literal | None:
        tokens = self.tokens
        word = tokens.token
        if isinstance(type, Integer) and tokens.at_integer():
            return literal(tokens.integer(), type)
        if isinstance(type, Float) and numbers.is_float(word):
            return literal(numbers.read_float(word, type.bits, self._skip_float()), type)
        value: int | str | None = None
        if word in ("undef", "poison") or (word == "none" and type is TOKEN):
            value = word
        elif isinstance(type, Pointer) and word in ("null", "zeroinitializer"):
            value = "null"
        elif type == BOOL and word in ("true", "false"):
            value = word == "true"
        elif isinstance(type, (Integer, Float)):
            value = 0 if word == "zeroinitializer" else numbers.read_hexadecimal_integer(word)
        if value is None:
            return None
        tokens.advance()
        return literal(value, type)

    def _skip_float(self) -> int:
        """Returns the payload, if it is a NaN with one."""
        tokens = self.tokens
        if tokens.advance() not in numbers.HAVE_PAYLOADS:
            return 0
        tokens.expect("(")
        payload = numbers.read_hexadecimal_integer(f"u{tokens.token}")
        if payload is None:
            raise tokens.expected("a hexadecimal number")
        tokens.advance()
        tokens.expect(")")
        return payload

    def _constant(self, type: Type) -> Value:
        tokens = self.tokens
        start, word = tokens.index, tokens.token
        if word in _EXPRESSIONS and not isinstance(type, Foreign):
            with tokens.nested():
                return self._address(type) if word == "getelementptr" else self._expression(type)
        if word == "blockaddress":
            return self._label(type)
        if word in ("zeroinitializer", "c", *_CLOSERS) and type in self.types.shapes:
            return self._aggregate(type)
        if word in _NOT_MODELLED or word in _EXPRESSIONS:
            tokens.advance()
            while tokens.token != "(":
                tokens.advance()
            tokens.skip()
        elif tokens.accept("asm"):
            tokens.skip_words(_ASM_FLAGS)
            tokens.string()
            tokens.expect(",")
            tokens.string()
        elif word in ("dso_local_equivalent", "no_cfi"):
            tokens.advance()
            tokens.name("@")
        elif isinstance(type, Foreign) and (numbers.is_float(word) or tokens.at_integer() or word == "zeroinitializer"):
            self._skip_float()
        elif isinstance(type, Pointer):
            raise tokens.expected("a pointer, such as `%x`, `@g` or `null`")
        else:
            raise tokens.expected(f"a value of type {write_type(type)}")
        return self.opaque(start, type)

    def _aggregate(self, type: Type) -> Constant:
        tokens = self.tokens
        start, outer_holes, tokens.holes = tokens.index, tokens.holes, []
        contents = self.contents(type)
        template, tokens.holes = tokens.template(start), outer_holes
        offsets = tuple(offset for offset, _ in contents if offset is not None)
        if len(offsets) < len(contents):
            return self.opaque(start, type)
        attrs = {"offsets": offsets} if offsets else NO_ATTRIBUTES
        return self._interned(start, type, tuple(value for _, value in contents), "aggregate", attrs, template)

    def _label(self, type: Type) -> Constant:
        tokens = self.tokens
        start = tokens.index
        tokens.expect("blockaddress", "(")
        function = self._global()
        tokens.expect(",")
        block = tokens.name("%")
        tokens.expect(")")
        return self._interned(start, type, (function,), "label", {"block": block})

    def _address(self, type: Type) -> Value:
        """An address that is no different from its base is that base, as it is once LLVM has read it."""
        tokens = self.tokens
        start = tokens.index
        tokens.advance()
        tokens.skip_words(FLAGS)
        tokens.expect("(")
        element = self.types.read()
        tokens.expect(",")

        def operand() -> Value:
            tokens.accept("inrange")
            return self.typed_value()

        base, *indices = tokens.separated(operand, ")") or [literal("poison")]
        is_plain = "inrange" not in tokens.tokens[start : tokens.index]
        if _is_undefined(base) or (is_plain and all(map(_is_zero, indices))):
            return base
        facts = address_facts(self.types, element, indices)
        steps = [index.value for index in indices if isinstance(index, Literal) and isinstance(index.value, int)]
        attrs: dict[str, Attribute] = {}
        if facts and len(steps) == len(indices):
            attrs["bytes"] = facts.bytes + sum(step * size for step, size in zip(steps, facts.strides, strict=True))
        return self._interned(start, type, (base,), "offset", attrs)

    def _expression(self, type: Type) -> Value:
        """An instruction that works on constants alone. Each release of LLVM has fewer of these."""
        tokens = self.tokens
        start, word = tokens.index, tokens.advance()
        tokens.skip_words(FLAGS)
        form = BINARY[word].name if word in BINARY else word
        if word in ("icmp", "fcmp"):
            form = ".".join(map(str, comparison(word, tokens)))
        tokens.expect("(")
        if word not in CASTS:
            return self._interned(start, type, tuple(tokens.separated(self.typed_value, ")")), form)
        source = self.typed_value()
        tokens.expect("to")
        self.types.read()
        tokens.expect(")")
        if not isinstance(type, Pointer):
            return self._interned(start, type, (source,), op.CAST.name if word == "bitcast" else f"convert.{word}")
        if word == "bitcast":
            return source
        if _is_undefined(source) or (word == "inttoptr" and _is_zero(source)):
            return literal("null" if _is_zero(source) else source.name, type)
        return self._interned(start, type, (source,), "inttoptr" if word == "inttoptr" else "cast")

    def _interned(
        self,
        start: int,
        type: Type,
        operands: tuple[Value, ...] = (),
        form: str = "",
        attrs: Attributes = NO_ATTRIBUTES,
        text: str = "",
    ) -> Constant:
        """Equal constants are one value, so that a retain and a release of one are seen to match."""
        tokens = self.tokens
        key = type, tuple(tokens.tokens[start : tokens.index])
        if key not in self._constants:
            self._constants[key] = Constant(text or tokens.text(start), type, operands, form, attrs)
        return self._constants[key]


def _is_zero(value: Value) -> bool:
    return isinstance(value, Literal) and value.value == 0


def _is_undefined(value: Value) -> bool:
    return isinstance(value, Literal) and value.value in ("undef", "poison")
