"""LLVM's types. Numbers and pointers become ours. The others keep their spelling, and get their size."""

import re
from typing import NamedTuple

from compilerlab.ir.integers import round_up
from compilerlab.ir.types import (
    FLOAT,
    PTR,
    TOKEN,
    VOID,
    Float,
    Foreign,
    Integer,
    Parameter,
    Pointer,
    Signature,
    Type,
    is_pointer,
)
from compilerlab.llvm.data_layout import DataLayout, Layout
from compilerlab.llvm.tokens import Tokens

METADATA = Foreign("metadata")

_INTEGER_OR_BYTES = re.compile(r"[ib][1-9][0-9]{0,6}")
_OTHER_FLOAT_BITS = {"half": 16, "bfloat": 16, "x86_fp80": 80, "fp128": 128, "ppc_fp128": 128}
_UNSIZED = ("label", "metadata", "x86_mmx", "x86_amx")
_SUFFIXES = ("*", "(", "addrspace")


class Shape(NamedTuple):
    """The inside of an aggregate or a vector: `length` runs of `elements`."""

    kind: str  # "struct", "packed", "array" or "vector"
    elements: tuple[Type, ...]
    length: str = "1"  # A scalable vector's is `vscale x 4`.

    @property
    def has_fields(self) -> bool:
        return self.kind in ("struct", "packed")


def write_type(type: Type) -> str:
    if isinstance(type, Pointer):
        return f"ptr addrspace({type.address_space})" if type.address_space else "ptr"
    if isinstance(type, Foreign):
        return type.text
    if isinstance(type, Float):
        return "double" if type.bits == 64 else "float"
    return "ptr" if is_pointer(type) else str(type)


def write_signature(signature: Signature) -> str:
    listed = [write_type(parameter.type) for parameter in signature.parameters]
    if signature.variadic:
        listed.append("...")
    return f"{write_type(signature.result)} ({', '.join(listed)})"


class TypeReader:
    """Reads types, and knows where their parts lie in memory."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.data_layout = DataLayout()
        self.definitions: dict[str, int] = {}  # For a name such as `%struct.point`, the token after its `= type`.
        self.shapes: dict[Type, Shape] = {}
        self._by_spelling: dict[str, Type] = {"ptr": PTR, "void": VOID, "token": TOKEN}
        self._by_spelling |= {"float": Float(32), "double": FLOAT} | {word: Foreign(word) for word in _UNSIZED}
        self._layouts: dict[Type, Layout] = {}
        self._field_offsets: dict[Shape, list[int]] = {}

    def read(self) -> Type:
        tokens = self.tokens
        type = self._by_spelling.get(tokens.token)
        if type is None:
            type = self._new_type()
        else:
            tokens.advance()
        while tokens.token in _SUFFIXES:
            if tokens.token == "(":
                type = self._function_type(type)
            elif tokens.accept("*"):  # Before LLVM 15 a pointer named what it points to.
                type = PTR
            else:
                is_old_style = type is not PTR
                type = Pointer(self.address_space())
                if is_old_style:
                    tokens.expect("*")
        return type

    def address_space(self) -> int:
        tokens = self.tokens
        tokens.expect("addrspace", "(")
        space = 0 if tokens.at_string() and tokens.advance() else tokens.integer()
        tokens.expect(")")
        return space

    def define(self, name: str) -> Type:
        """Read the definition of a named type, and stop at its end."""
        tokens = self.tokens
        tokens.seek(self.definitions[name])
        self._by_spelling.setdefault(name, Foreign(name))  # So that a type that contains itself has no size.
        if not tokens.accept("opaque"):
            is_struct = "{" in (tokens.token, tokens.peek())
            body = self.read()
            is_new = is_struct and body in self.shapes
            self._by_spelling[name] = self._foreign(name, self.layout(body), self.shapes[body]) if is_new else body
        return self._by_spelling[name]

    def _new_type(self) -> Type:
        tokens = self.tokens
        start, word = tokens.index, tokens.token
        if _INTEGER_OR_BYTES.fullmatch(word):
            bits = int(tokens.advance()[1:])
            if word[0] == "b":
                return self._foreign(word, self.data_layout.integer(bits))
            return self._by_spelling.setdefault(word, Integer(bits))
        if word in _OTHER_FLOAT_BITS:
            return self._foreign(tokens.advance(), self.data_layout.float_or_vector("f", _OTHER_FLOAT_BITS[word]))
        if tokens.accept("target"):
            tokens.skip_group("(")
            return Foreign(tokens.text(start))
        if word in self.definitions:
            with tokens.nested():
                type = PTR if tokens.peek() == "*" else self.define(word)
            tokens.seek(start + 1)
            return type
        if word not in ("{", "[", "<"):
            raise tokens.expected("a type", "; no type of that name is defined" if word[:1] == "%" else "")
        with tokens.nested():
            return self.shaped(self._shape(tokens.advance()))

    def _shape(self, opener: str) -> Shape:
        tokens = self.tokens
        if opener == "{":
            return Shape("struct", tuple(tokens.separated(self.read, "}")))
        if opener == "<" and tokens.accept("{"):
            shape = Shape("packed", tuple(tokens.separated(self.read, "}")))
        else:
            length = ""
            if opener == "<" and tokens.accept("vscale"):
                tokens.expect("x")
                length = "vscale x "
            length += str(tokens.integer())
            tokens.expect("x")
            shape = Shape("array" if opener == "[" else "vector", (self.read(),), length)
        tokens.expect("]" if opener == "[" else ">")
        return shape

    def _function_type(self, result: Type) -> Signature:
        tokens = self.tokens
        if isinstance(result, Signature):
            raise tokens.error("a function cannot return a function, only a `ptr` to one")
        with tokens.nested():
            tokens.expect("(")
            listed = tokens.separated(lambda: None if tokens.accept("...") else self.read(), ")")
        return Signature(tuple(Parameter(type) for type in listed if type), result, None in listed)

    def shaped(self, shape: Shape) -> Type:
        """The type with this shape. It is spelled as LLVM prints it, so that equal types are equal."""
        inside = ", ".join(map(write_type, shape.elements))
        braced = f"{{ {inside} }}" if inside else "{}"
        repeated = f"{shape.length} x {inside}"
        spelling = {"struct": braced, "packed": f"<{braced}>", "array": f"[{repeated}]"}.get(
            shape.kind, f"<{repeated}>"
        )
        return self._by_spelling.get(spelling) or self._foreign(spelling, self._lay_out(shape), shape)

    def _foreign(self, spelling: str, layout: Layout | None, shape: Shape | None = None) -> Type:
        type = self._by_spelling[spelling] = Foreign(spelling, layout.size if layout else None)
        if layout:
            self._layouts[type] = layout
        if shape:
            self.shapes[type] = shape
        return type

    def vector_like(self, model: Type, element: Type) -> Type:
        """`element`, or a vector of it if `model` is a vector."""
        shape = self.shapes.get(model)
        return self.shaped(shape._replace(elements=(element,))) if shape and shape.kind == "vector" else element

    def element(self, type: Type, index: int = 0) -> tuple[Type, int | None]:
        """The type of an aggregate's element, and its offset in bytes if it has one."""
        shape = self.shapes.get(type)
        if shape is None or (shape.has_fields and not 0 <= index < len(shape.elements)):
            raise self.tokens.error(f"`{write_type(type)}` has no element {index}", self.tokens.index - 1)
        element = shape.elements[index if shape.has_fields else 0]
        layout = self.layout(element)
        if layout is None or type not in self._layouts:
            return element, None
        if shape.has_fields:
            return element, self._field_offsets[shape][index]
        is_packed_bits = shape.kind == "vector" and self._bits(element) != 8 * layout.stride
        return element, None if is_packed_bits else index * layout.stride

    def layout(self, type: Type) -> Layout | None:
        if isinstance(type, Integer):
            return self.data_layout.integer(type.bits)
        if isinstance(type, Float):
            return self.data_layout.float_or_vector("f", type.bits)
        return self.data_layout.pointer(type.address_space) if isinstance(type, Pointer) else self._layouts.get(type)

    def _bits(self, type: Type) -> int:
        layout = self.layout(type)
        assert layout
        return type.bits if isinstance(type, Integer) else 8 * layout.size

    def _lay_out(self, shape: Shape) -> Layout | None:
        """Each field goes at the next multiple of its alignment, and the whole is padded to the largest of those."""
        layouts = [layout for layout in map(self.layout, shape.elements) if layout]
        if len(layouts) < len(shape.elements) or not shape.length.isdigit():
            return None
        if shape.kind == "vector":
            return self.data_layout.float_or_vector("v", self._bits(shape.elements[0]) * int(shape.length))
        end, align, offsets = 0, 1, []
        for layout in layouts:
            step = 1 if shape.kind == "packed" else layout.align
            offsets.append(round_up(end, step))
            end, align = offsets[-1] + layout.stride, max(align, step)
        self._field_offsets[shape] = offsets
        return Layout(round_up(end, align) * int(shape.length), align)
