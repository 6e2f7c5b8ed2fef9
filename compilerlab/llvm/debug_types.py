"""What debug information says of types: which are Objective-C's objects, and which member lies at an offset.

A type is named by its node, such as `!12`. Nothing, as for `void`, is a node with no fields.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compilerlab.ir.functions import Module
from compilerlab.ir.values import Literal
from compilerlab.llvm.debug_info import DebugInfo

# An instance variable's offset is in a global that is named after its class and itself.
IVAR = re.compile(r"(?:OBJC_IVAR_\$_|__objc_ivar_offset_)([^.]*)\.([\w$]+)")
_ALIASES = ("DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type")
_REFERENCES = ("DW_TAG_reference_type", "DW_TAG_rvalue_reference_type")
_RECORDS = ("DW_TAG_structure_type", "DW_TAG_class_type")
_DEEPEST = 30  # Nodes may form a cycle in a file that was made by hand.


class Member(NamedTuple):
    path: str  # As in `origin.x`.
    type: str


class Types:
    def __init__(self, debug: DebugInfo, module: Module) -> None:
        self._debug, self._globals = debug, module.globals

    def is_object(self, type: str) -> bool:
        """Whether it is one that ARC counts, a block included."""
        target = self._plain(self._plain(type).get("baseType", "")) if self.is_pointer(type) else {}
        is_class = "ObjC" in target.get("runtimeLang", "") or target.get("name") == "objc_object"
        return is_class or "AppleBlock" in target.get("flags", "")

    def is_pointer(self, type: str) -> bool:
        return self._plain(type).get("tag") == "DW_TAG_pointer_type"

    def member(self, type: str, where: int | str) -> Member | None:
        """That of a record, or of the one that a pointer leads to: at an offset in bytes, or by its name."""
        if self.is_pointer(type) or self._plain(type).get("tag") in _REFERENCES:
            type = self._plain(type).get("baseType", "")
        return self._member(type, where, 0)

    def _member(self, type: str, where: int | str, depth: int) -> Member | None:
        record = self._plain(type)
        if record.get("tag") not in _RECORDS or depth > _DEEPEST:
            return None
        for name, inner, start in self._parts(record):
            if name and where in (name, start) and self.is_pointer(inner):
                return Member(name, inner)
            if isinstance(where, str):
                found = None if name else self._member(inner, where, depth + 1)
            else:
                found = self._member(inner, where - start, depth + 1) if start is not None and start <= where else None
            if found:
                return found._replace(path=f"{name}.{found.path}") if name else found
        return None

    def _parts(self, record: dict[str, str]) -> Iterator[tuple[str, str, int | None]]:
        """The name, type and offset of each member. A base class has no name."""
        for node in self._debug.items(record.get("elements", "")):
            part = self._debug.fields(node)
            name, flags = part.get("name", ""), part.get("flags", "")
            if part.get("tag") in ("DW_TAG_member", "DW_TAG_inheritance") and not re.search("Static|Virtual", flags):
                if name and "ObjC" in record.get("runtimeLang", ""):
                    start = self._ivar_offset(record.get("name", ""), name)
                else:
                    bits = part.get("offset", "0")
                    start = int(bits) // 8 if re.fullmatch(r"[0-9]{1,18}", bits) else None
                yield name, part.get("baseType", ""), start

    def _ivar_offset(self, owner: str, name: str) -> int | None:
        """Debug information leaves it out, since the runtime may move it. If it cannot, the global is a constant."""
        offset = self._globals.get(f"OBJC_IVAR_$_{owner}.{name}")
        value = offset.operands[0] if offset and offset.operands and "constant" in offset.attrs else None
        return value.value if isinstance(value, Literal) and isinstance(value.value, int) else None

    def _plain(self, type: str) -> dict[str, str]:
        """The fields of a type, past any `typedef` and `const`."""
        fields = self._debug.fields(type)
        for _ in range(_DEEPEST):
            if fields.get("tag") in _ALIASES:
                fields = self._debug.fields(fields.get("baseType", ""))
            else:
                break
        return fields
