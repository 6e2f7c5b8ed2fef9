"""What a module's debug information says of its source: where an instruction came from, and what a value is called."""

import re
from collections.abc import Callable
from typing import NamedTuple

from compilerlab.errors import Location, Source
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import is_debug
from compilerlab.ir.names import unquote
from compilerlab.ir.values import Value, is_constant

_NODE = re.compile(r"^(![0-9]+) = (.*)", re.MULTILINE)
_FIELD = re.compile(r'(\w+): ("[^"]*"|[^,()]*)')
_NUMBER = re.compile(r"![0-9]+")
_ATTACHED = re.compile(r"!dbg (![0-9]+)")
_CAPTURE = re.compile(r"(![0-9]+), (?:metadata )?!DIExpression\((?:DW_OP_deref, )?DW_OP_plus_uconst, ([0-9]{1,9})\)")
_MOST_INLINED = 100  # Nodes may form a cycle in a file that was made by hand.


class SourceFile(NamedTuple):
    name: str
    folder: str
    checksum: str  # MD5, or nothing.


class Variable(NamedTuple):
    name: str
    location: Location | None
    type: str  # Its node.


class Subprogram(NamedTuple):
    name: str  # As the source has it, so not mangled.
    location: Location | None  # The start of its first line.
    is_artificial: bool  # Clang wrote it, as it does a property's accessors.


class DebugInfo:
    def __init__(self, text: str, find_source: Callable[[SourceFile], Source | None]) -> None:
        """`text` has the module's metadata nodes, one to a line."""
        self._nodes: dict[str, str] = dict(_NODE.findall(text))
        self._find_source = find_source
        self._parsed: dict[str, dict[str, str]] = {}
        self._sources: dict[str, Source | None] = {}
        self._locations: dict[str, Location | None] = {}

    def fields(self, node: str) -> dict[str, str]:
        if node not in self._parsed:
            found = _FIELD.findall(self._nodes.get(node, node))
            self._parsed[node] = {key: unquote(value) if value[:1] == '"' else value for key, value in found}
        return self._parsed[node]

    def items(self, node: str) -> list[str]:
        return _NUMBER.findall(self._nodes.get(node, ""))

    def first_string(self, node: str) -> str:
        found = re.search(r'"[^"]*"', self._nodes.get(node, ""))
        return unquote(found[0]) if found else ""

    def location(self, node: str, depth: int = 0) -> Location | None:
        """The place that a `!dbg` names. If that is in inlined code whose file is missing, the call's place."""
        if node not in self._locations:
            fields = self.fields(node)
            is_inlined = "inlinedAt" in fields and depth < _MOST_INLINED
            call = self.location(fields["inlinedAt"], depth + 1) if is_inlined else None
            own = self._place(self.fields(fields.get("scope", "")).get("file", ""), fields)
            self._locations[node] = own._replace(inlined_at=call) if own else call
        return self._locations[node]

    def subprogram(self, header: str) -> Subprogram | None:
        """That of the function with this first line."""
        attached = _ATTACHED.search(header)
        if not attached:
            return None
        fields = self.fields(attached[1])
        location = self._place(fields.get("file", ""), fields)
        names = [fields.get("name", "")]
        scope = self.fields(fields.get("scope", ""))
        while "name" in scope and len(names) < _MOST_INLINED:  # The classes and namespaces of C++.
            names.insert(0, scope["name"])
            scope = self.fields(scope.get("scope", ""))
        return Subprogram("::".join(names), location, "Artificial" in fields.get("flags", ""))

    def variables(self, function: Function) -> dict[Value, Variable]:
        """For each value that a variable holds, or slot that it lives in, the first such variable."""
        return {value: found[0] for value, found in self.all_variables(function).items()}

    def all_variables(self, function: Function) -> dict[Value, list[Variable]]:
        found: dict[Value, list[Variable]] = {}
        own = _ATTACHED.search(str(function.attrs.get("llvm", "")))
        for record in filter(is_debug, function.instructions()):
            text = str(record.attrs.get("llvm", ""))
            # With any other expression, the variable is only a part of the value, or is computed from it.
            is_whole = "!DIExpression()" in text or "!DIExpression(DW_OP_deref)" in text
            if len(record.operands) != 1 or not is_whole or not (node := _NUMBER.search(text)):
                continue
            value, fields = record.operands[0], self.fields(node[0])
            is_callees = "arg" in fields and own is not None and fields.get("scope") != own[1]  # It was inlined.
            if fields.get("name") and not is_constant(value) and not is_callees:
                found.setdefault(value, []).append(self._variable(fields))
        return found

    def captures(self, function: Function) -> dict[int, Variable]:
        """For the body of a block: the variable at each offset into the block."""
        found = {}
        for record in filter(is_debug, function.entry.instructions):
            if capture := _CAPTURE.search(str(record.attrs.get("llvm", ""))):
                found[int(capture[2])] = self._variable(self.fields(capture[1]))
        return found if "_block_invoke" in function.name else {}

    def _variable(self, fields: dict[str, str]) -> Variable:
        return Variable(fields.get("name", ""), self._place(fields.get("file", ""), fields), fields.get("type", ""))

    def _place(self, file: str, fields: dict[str, str]) -> Location | None:
        if file not in self._sources:
            about = self.fields(file)
            checksum = about.get("checksum", "") if about.get("checksumkind") == "CSK_MD5" else ""
            wanted = SourceFile(about.get("filename", ""), about.get("directory", ""), checksum)
            self._sources[file] = self._find_source(wanted) if wanted.name else None
        source, line = self._sources[file], _integer(fields.get("line", ""))
        if source is None or not 0 < line <= len(source.line_ends):
            return None
        start = source.line_ends[line - 2] if line > 1 else 0
        text = source.text[start : source.line_ends[line - 1] - 1]
        if column := _integer(fields.get("column", "")):  # Clang counts bytes.
            before = text.encode(errors="surrogateescape")[: column - 1].decode(errors="surrogateescape")
            return Location(source, start + len(before))
        return Location(source, start + len(text) - len(text.lstrip()))


def _integer(text: str) -> int:
    return int(text) if re.fullmatch(r"[0-9]{1,10}", text) else 0
