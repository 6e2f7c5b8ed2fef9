"""What we need to know of Swift's types: a function's conventions, a tuple's parts, and what is never trivial."""

import re
from functools import lru_cache
from typing import NamedTuple

from compilerlab.ir.types import Address, Integer, Named, Type
from compilerlab.sil.text import Malformed, bracketed

UNKNOWN = "?"  # The type of a value, where the text gives none.

_ATTRIBUTE = re.compile(r" *@(\w+)")
_GENERIC_NAME = re.compile(r"(?:each |let )?(\w+)")
_CONVENTIONS = {
    **dict.fromkeys(("owned", "autoreleased", "error"), "owned"),
    **dict.fromkeys(("in", "in_constant", "in_cxx", "pack_owned"), "in"),
    **dict.fromkeys(("in_guaranteed", "pack_guaranteed"), "in_guaranteed"),
    **dict.fromkeys(("inout", "inout_aliasable", "pack_inout"), "inout"),
    **dict.fromkeys(("out", "pack_out", "error_indirect"), "out"),
    **dict.fromkeys(("unowned", "unowned_inner_pointer", "error_unowned"), ""),
    "guaranteed": "guaranteed",
}
_MODIFIERS = {"yields", "noDerivative", "sil_isolated", "sil_sending", "sil_transferring", "sil_implicit_leading_param"}
_ALWAYS_COUNTED = re.compile(
    r"(Swift\.)?(String|Character|Substring|AnyObject|Builtin\.(Native|Bridge)Object)$"
    r"|(Swift\.)?(Array|ContiguousArray|Dictionary|Set)<|any (?!.*\.Type$)|\{|\[|@moveOnly |(@\w+ )*@callee_"
)


def ir_type(text: str) -> Type:
    return Address(Named(text[1:])) if text.startswith("*") else Named(text)


def sil_type(type: Type) -> str:
    if isinstance(type, Address):
        return f"*{sil_type(type.pointee)}"
    if isinstance(type, Integer):
        return f"Builtin.Int{type.bits}"
    return type.text if isinstance(type, Named) else UNKNOWN


def is_known(text: str) -> bool:
    return text.removeprefix("*") != UNKNOWN


def is_box(text: str) -> bool:
    """Such as `{ var Int }`, or `<T> { var T } <Int>`."""
    return text.startswith("{") or (text.startswith("<") and text[bracketed(text, 0)[1] :].lstrip().startswith("{"))


class Entry(NamedTuple):
    """A parameter, a result or a yield. The convention is one of ours, and an indirect one has an address type."""

    type: str
    convention: str


class FunctionType(NamedTuple):
    arguments: tuple[Entry, ...]  # The places for indirect results come first.
    results: tuple[Entry, ...]
    yields: tuple[Entry, ...]
    throws: bool
    is_generic: bool
    consumes_itself: bool

    @property
    def result(self) -> str:
        types = [entry.type for entry in self.results]
        return types[0] if len(types) == 1 else f"({', '.join(types)})"

    @property
    def gives_owned(self) -> bool:
        return any(entry.convention == "owned" for entry in self.results)


@lru_cache(maxsize=4096)
def function_type(text: str, substitutions: str = "") -> FunctionType:
    """Read a type such as `@convention(thin) <T> (@in T) -> @owned C`, with substitutions such as `<Int>`."""
    attributes, generics, pattern, position = set[str](), list[str](), list[str](), 0
    while not text.startswith("(", position):
        if found := _ATTRIBUTE.match(text, position):
            attributes.add(found[1])
            position = bracketed(text, found.end())[1] if text.startswith("(", found.end()) else found.end()
        elif text.startswith("<", position):
            items, position = bracketed(text, position)
            (pattern if "substituted" in attributes else generics).extend(_generic_names(items))
        elif text.startswith(" ", position):
            position += 1
        else:
            raise Malformed(f"expected the type of a function, but found `{text[:40]}`")
    parameters, position = bracketed(text, position)
    _, arrow, outcome = text[position:].partition("->")
    if not arrow or not outcome.strip():
        raise Malformed("the type of a function needs `->` and a result")
    bindings = []
    if pattern:
        outcome, _, given = outcome.rpartition(" for ")
        bindings.append(dict(zip(pattern, bracketed(given, 0)[0], strict=False)))
    if substitutions:
        bindings.append(dict(zip(generics, bracketed(substitutions, 0)[0], strict=False)))
    outcomes = parts_of_tuple(outcome.strip())
    outcomes = [outcome.strip()] if outcomes is None else outcomes
    yields = [_entry(item, bindings) for item in outcomes if item.startswith("@yields")]
    errors = [_entry(item, bindings) for item in outcomes if item.startswith("@error")]
    results = [_entry(item, bindings) for item in outcomes if not item.startswith(("@yields", "@error"))]
    places = [entry for entry in (*results, *errors) if entry.convention == "out"]
    return FunctionType(
        arguments=(*places, *(_entry(item, bindings) for item in parameters)),
        results=tuple(entry for entry in results if entry.convention != "out"),
        yields=tuple(yields),
        throws=bool(errors),
        is_generic=bool(generics),
        consumes_itself="callee_owned" in attributes,
    )


def _generic_names(items: list[str]) -> list[str]:
    names = []
    for item in items:
        if found := _GENERIC_NAME.match(item):
            names.append(found[1])
        if " where " in item:
            break
    return names


def _entry(text: str, bindings: list[dict[str, str]]) -> Entry:
    convention = ""
    while (found := _ATTRIBUTE.match(text)) and (found[1] in _CONVENTIONS or found[1] in _MODIFIERS):
        convention, text = _CONVENTIONS.get(found[1], convention), text[found.end() :].lstrip()
    for names in bindings:
        text = _substituted(text, names)
    return Entry(text if convention in ("", "owned", "guaranteed") else f"*{text}", convention)


def _substituted(text: str, names: dict[str, str]) -> str:
    """Only Swift can look up an associated type, or tell an inner type parameter from an outer of the same name."""
    uses = [found for found in re.finditer(r"(\w+)(\.(?!Type\b))?", text) if found[1] in names]
    if uses and (any(found[2] for found in uses) or "@substituted" in text or "{" in text):
        return UNKNOWN
    return re.sub(r"\w+", lambda found: names.get(found[0], found[0]), text)


def parts_of_tuple(text: str) -> list[str] | None:
    if not text.startswith("("):
        return None
    parts, end = bracketed(text, 0)
    return [re.sub(r"^\w+: ", "", part) for part in parts] if end == len(text) else None


class CountedTypes:
    """The types that are known not to be trivial. A file does not list them, but it shows them in use."""

    def __init__(self, classes: list[str]) -> None:
        self._classes = set(classes)
        self._seen: set[str] = set()

    def add(self, text: str) -> None:
        if is_known(text):
            self._seen.add(text)

    def __contains__(self, text: str) -> bool:
        pending = [text]
        for text in pending:
            if text in self._seen or text.partition("<")[0] in self._classes or _ALWAYS_COUNTED.match(text):
                return True
            if text.startswith("Optional<"):
                pending.append(text.removeprefix("Optional<")[:-1])
            pending += parts_of_tuple(text) or []
        return False
