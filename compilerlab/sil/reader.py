"""Reads a `.sil` file. Every function is declared before any body is read, so that a call can name a later one."""

import re

from compilerlab.errors import Location, Source
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.types import Parameter, Signature
from compilerlab.ir.values import Attribute, Global
from compilerlab.sil.bodies import Body
from compilerlab.sil.inference import infer_ownership
from compilerlab.sil.names import Origins, Sources, readable_names
from compilerlab.sil.outline import FunctionText, outline
from compilerlab.sil.types import CountedTypes, ir_type, is_known

_CLASS = re.compile(r"^[^/\n]*\b(?:class|actor) (?!func|var)(\w+)", re.MULTILINE)
_GLOBAL = re.compile(r"^sil_global .*?@([^\s:]+)", re.MULTILINE)
# What a word in the header means to us. Swift's own passes must still find a function that has `_semantics`.
_FROM_HEADER = {
    "[ossa]": "ossa",
    "[noinline]": "noinline",
    "[Onone]": "noinline",
    "[_semantics": "noinline",
    "[dynamically_replacable]": "replaceable",
    "[serialized": "exports_body",
}
# Raw SIL has yet to go through Swift's diagnostics, which expect a function as it was written.
_FROM_BODY = {
    r"mark_uninitialized \[(?!var)|assign_by_wrapper|assign_or_init": "unchecked_init",
    r"mark_unresolved_|moveonlywrapper|\[allows_diagnostics\]": "unchecked_moves",
    r"convert_escape_to_noescape \[not_guaranteed\]": "keeps_closure",
    r"@dynamic_self": "dynamic_self",
}


def read_module(source: Source, sources: Sources = lambda file: "") -> Module:
    texts, kept = outline(source)
    names, symbols = readable_names(kept), dict[str, Global]()
    module = Module({"sil": kept})
    for symbol in _GLOBAL.findall(kept):
        symbols[symbol] = Global(ir_type("*?"), names.get(symbol, symbol), {"symbol": symbol})
        module.globals.setdefault(symbols[symbol].name, symbols[symbol]).module = module
    functions = []
    for text in texts:
        function = Function(names.get(text.symbol, text.symbol), _signature(text), _attributes(text, names))
        function.location = Location(source, text.offset)
        functions.append(module.add(function, function.location))
        symbols[text.symbol] = function
    statements = [statement for text in texts for statement in text.statements()]
    if any(s.word == "return" and s.operands and not is_known(s.operands[0].type) for s in statements):
        module.attrs = {**module.attrs, "sil.untyped": True}
    origins = Origins(sources, statements)
    bodies = [Body(source, t, f, symbols, origins) for t, f in zip(texts, functions, strict=True) if t.blocks]
    infer_ownership([body for body in bodies if "ossa" in body.function.attrs], CountedTypes(_CLASS.findall(kept)))
    return module


def _signature(text: FunctionText) -> Signature:
    """A body spells the types of its parameters and its result with every substitution made."""
    types = [entry.type for entry in text.type.arguments]
    if text.blocks and len(text.blocks[0].arguments) == len(types):
        types = [argument.type for argument in text.blocks[0].arguments]
    returned = [s.operands[0].type for s in text.statements() if s.word == "return" and s.operands]
    result = next(filter(is_known, returned), text.type.result)
    parameters = (
        Parameter(ir_type(type), entry.convention) for type, entry in zip(types, text.type.arguments, strict=True)
    )
    return Signature(tuple(parameters), ir_type(result), throws=text.type.throws)


def _attributes(text: FunctionText, names: dict[str, str]) -> dict[str, Attribute]:
    attrs: dict[str, Attribute] = {name: True for word, name in _FROM_HEADER.items() if word in text.words}
    if text.type.is_generic:
        attrs["generic"] = True
    if names.get(text.symbol, "").startswith("$defer"):
        attrs["defer"] = True
    if text.blocks:
        attrs |= {"opaque": True, "needs": "Swift's library, which SIL only calls"}
        body = "\n".join(s.word + s.flags + s.rest for s in text.statements())
        attrs |= {name: True for pattern, name in _FROM_BODY.items() if re.search(pattern, body)}
    if text.effects:
        attrs["sil.effects"] = "\n".join(text.effects)
    return attrs | {"symbol": text.symbol, "sil": text.words, "sil.type": text.type_text}
