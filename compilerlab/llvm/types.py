"""LLVM's types. Integers and pointers become ours; the others are kept as their text."""

import re
from typing import NamedTuple

from compilerlab.errors import Source
from compilerlab.ir.types import (
    PTR,
    TOKEN,
    VOID,
    Foreign,
    Integer,
    Parameter,
    Pointer,
    Signature,
    Type,
    is_pointer,
)
from compilerlab.llvm.tokens import TokenReader

METADATA = Foreign("metadata")

_INTEGER = re.compile(r"i[1-9][0-9]{0,6}")
_FLOAT_BYTES = {"half": 2, "bfloat": 2, "float": 4, "double": 8, "x86_fp80": 16, "fp128": 16, "ppc_fp128": 16}
_OTHER_WORDS = (*_FLOAT_BYTES, "label", "metadata", "x86_mmx", "x86_amx")
_SUFFIXES = ("*", "(", "addrspace")


class Shape(NamedTuple):
    """The inside of an aggregate or a vector: `length` runs of `elements`."""

    kind: str  # "struct", "packed", "array" or "vector"
    elements: tuple[Type, ...]
    length: str = "1"  # A scalable vector's is `vscale x 4`.


class Layout(NamedTuple):
    size: int
    align: int


def write_type(type: Type) -> str:
    if isinstance(type, Foreign):
        return type.text
    if isinstance(type, Pointer) and type.address_space:
        return f"ptr addrspace({type.address_space})"
    return "ptr" if is_pointer(type) else str(type)


def write_signature(signature: Signature) -> str:
    listed = [write_type(parameter.type) for parameter in signature.parameters] + ["..."] * signature.variadic
    return f"{write_type(signature.result)} ({', '.join(listed)})"


class TypeReader(TokenReader):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.pointer_size = 8
        self.shapes: dict[Type, Shape] = {}
        self.named_types: dict[str, Type] = {"ptr": PTR, "void": VOID, "token": TOKEN}
        self.named_types |= {word: Foreign(word) for word in _OTHER_WORDS}
        self._layouts: dict[Type, Layout | None] = {}

    def type(self) -> Type:
        type = self.named_types.get(self.token)
        if type is None:
            type = self._new_type()
        else:
            self.advance()
        while self.token in _SUFFIXES:
            if self.token == "(":
                type = self._function_type(type)
            elif self.accept("*"):  # Before LLVM 15 a pointer named what it points to.
                type = PTR
            else:
                is_old_style = type is not PTR
                type = Pointer(self.address_space())
                if is_old_style:
                    self.expect("*")
        return type

    def address_space(self) -> int:
        self.expect("addrspace", "(")
        space = 0 if self.at_string() and self.advance() else self.integer()
        self.expect(")")
        return space

    def _new_type(self) -> Type:
        start, word = self.index, self.token
        if _INTEGER.fullmatch(word):
            return self.named_types.setdefault(self.advance(), Integer(int(word[1:])))
        if self.accept("target"):
            self.skip_group("(")
            return Foreign(self.text(start))
        if word not in ("{", "[", "<"):
            raise self.expected("a type", "; no type of that name is defined" if word[:1] == "%" else "")
        with self.nested():
            self.advance()
            if word == "{":
                return self.shaped(Shape("struct", tuple(self.separated(self.type, "}"))))
            if word == "<" and self.accept("{"):
                shape = Shape("packed", tuple(self.separated(self.type, "}")))
            else:
                scale = ""
                if word == "<" and self.accept("vscale"):
                    self.expect("x")
                    scale = "vscale x "
                count = scale + str(self.integer())
                self.expect("x")
                shape = Shape("array" if word == "[" else "vector", (self.type(),), count)
            self.expect("]" if word == "[" else ">")
            return self.shaped(shape)

    def _function_type(self, result: Type) -> Signature:
        with self.nested():
            self.expect("(")
            listed = self.separated(lambda: None if self.accept("...") else self.type(), ")")
        return Signature(tuple(Parameter(type) for type in listed if type), result, None in listed)

    def shaped(self, shape: Shape) -> Type:
        """The type with this shape. It is spelled as LLVM prints it, so that equal types are equal."""
        inside = ", ".join(map(write_type, shape.elements))
        braced = f"{{ {inside} }}" if inside else "{}"
        repeated = f"{shape.length} x {inside}"
        spellings = {"struct": braced, "packed": f"<{braced}>", "array": f"[{repeated}]"}
        type = Foreign(spellings.get(shape.kind, f"<{repeated}>"))
        self.shapes[type] = shape
        return type

    def vector_like(self, model: Type, element: Type) -> Type:
        """`element`, or a vector of it if `model` is a vector."""
        shape = self.shapes.get(model)
        return self.shaped(shape._replace(elements=(element,))) if shape and shape.kind == "vector" else element

    def element(self, type: Type, index: int = 0) -> Type:
        shape = self.shapes.get(type)
        if shape is None or (shape.kind in ("struct", "packed") and not 0 <= index < len(shape.elements)):
            raise self.error(f"`{write_type(type)}` has no element {index}", self.index - 1)
        return shape.elements[index if len(shape.elements) > 1 else 0]

    def layout(self, type: Type) -> Layout | None:
        """The size with natural alignment, which alias analysis uses to tell small objects from large."""
        if type not in self._layouts:
            self._layouts[type] = None  # A type that contains itself has no size.
            with self.nested():
                self._layouts[type] = self._lay_out(type)
        return self._layouts[type]

    def _lay_out(self, type: Type) -> Layout | None:
        shape = self.shapes.get(type)
        if shape is None:
            size = self.pointer_size if is_pointer(type) else _FLOAT_BYTES.get(write_type(type), 0)
            size = _power_of_two((type.bits + 7) // 8) if isinstance(type, Integer) else size
            return Layout(size, min(size, 16)) if size else None
        size, align = 0, 1
        for element in shape.elements:
            inner = self.layout(element)
            if inner is None or not shape.length.isdigit():
                return None
            step = 1 if shape.kind == "packed" else inner.align
            size, align = round_up(size, step) + inner.size, max(align, step)
        size = round_up(size, align) * int(shape.length)
        return Layout(_power_of_two(size), _power_of_two(size)) if shape.kind == "vector" else Layout(size, align)


def round_up(size: int, align: int) -> int:
    return -(-size // align) * align if align > 0 else size


def _power_of_two(size: int) -> int:
    return 1 << (size - 1).bit_length()
