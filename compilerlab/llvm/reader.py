"""Reads a module. Anything may be used before it is defined, so the text is first cut into its
top-level entities, and those are read kind by kind: the target, types, attributes, headers and last the bodies.
"""

import re
from collections import defaultdict
from itertools import compress, count, pairwise
from typing import NamedTuple

from compilerlab.errors import Source
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.names import read_name, unquote
from compilerlab.ir.scanner import END
from compilerlab.ir.values import Literal
from compilerlab.llvm import globals
from compilerlab.llvm.bodies import FIRST_WORDS
from compilerlab.llvm.context import Context
from compilerlab.llvm.data_layout import DataLayout
from compilerlab.llvm.facts import Facts
from compilerlab.llvm.line_cache import LineCache
from compilerlab.llvm.tokens import Tokens

# The kind of entity that starts with a keyword, or with a name that has this sigil.
_KINDS = {
    **dict.fromkeys(("source_filename", "target", "module"), "setting"),
    **dict.fromkeys(("define", "declare", "@"), "global"),
    **dict.fromkeys(("uselistorder", "uselistorder_bb"), "hint"),
    "attributes": "group",
    "%": "type",
    "$": "comdat",
    "!": "node",
    "^": "summary",
}
_DEBUG_NODE = re.compile(r"^(![0-9]+) = (?:distinct )?!DI.*", re.MULTILINE)
_LANDMARKS = frozenset({*(word for word in _KINDS if len(word) > 1), "{", "}", "=", END})
# The entities that are written back as they are, before the globals and after them.
_CARRIED = {"llvm.head": ("setting", "type", "comdat"), "llvm.tail": ("group", "node", "summary")}


class _Entity(NamedTuple):
    start: int
    end: int


def read_module(source: Source) -> Module:
    """Read LLVM IR. The result is not yet verified."""
    return read(Context(source))


def read_code(source: Source) -> Module:
    """Read LLVM's own output, less the nodes of debug information. That is quicker, but it cannot be written back."""
    cx = Context(Source(source.name, _DEBUG_NODE.sub("", source.text)))
    cx.metadata.pass_over(_DEBUG_NODE.findall(source.text))
    return read(cx)


def read(cx: Context) -> Module:
    tokens = cx.tokens
    entities = _entities(tokens)
    cx.types.definitions = {tokens.tokens[start]: start + 3 for start, _ in entities["type"]}
    rules = {
        "setting": lambda: _setting(cx),
        "type": lambda: _type_definition(cx),
        "group": cx.attributes.define_group,
        "node": cx.metadata.define_node,
    }
    for kind, rule in rules.items():
        for start, end in entities[kind]:
            tokens.seek(start)
            rule()
            _expect_end(tokens, end)
    cx.metadata.check_all_defined()
    _globals(cx, entities["global"])
    attrs = _target_facts(cx)
    for key, kinds in _CARRIED.items():
        if carried := sorted(entity for kind in kinds for entity in entities[kind]):
            attrs[key] = "\n".join(tokens.text(*entity) for entity in carried)
    cx.module.attrs = attrs
    _mark_taken_labels(cx)
    _mark_constructors(cx.module)
    return cx.module


def _entities(tokens: Tokens) -> dict[str, list[_Entity]]:
    """The run of tokens that each top-level entity takes, by kind."""
    words, starts = tokens.tokens, []
    depth = opener = 0
    for index in compress(count(), map(_LANDMARKS.__contains__, words)):
        word = words[index]
        if word == "{":
            if depth == 0:
                opener = index
            depth += 1
        elif word == "}":
            depth = max(depth - 1, 0)
        elif depth:
            if word in ("define", "declare", END):
                raise tokens.error("this `{` is never closed", opener)
        elif word == "=":
            if index and words[index - 1][0] in "@%$!^":
                starts.append(index - 1)
        elif word != END and words[index : index + 2] != ["target", "("]:  # That would be a type.
            starts.append(index)
    starts.append(words.index(END))
    _expect_end(tokens, starts[0])
    entities = defaultdict(list)
    for start, end in pairwise(starts):
        entities[_KINDS.get(words[start]) or _KINDS[words[start][0]]].append(_Entity(start, end))
    return entities


def _expect_end(tokens: Tokens, end: int) -> None:
    if tokens.index != end:
        hint = "; this looks like compilerlab's IR, which belongs in a .ir file or a %%ir cell"
        raise tokens.expected("`define`, `declare` or a global", hint if tokens.token == "func" else "")


def _setting(cx: Context) -> None:
    tokens = cx.tokens
    word = tokens.advance()
    if word == "module":
        tokens.expect("asm")
        if tokens.token == "(":
            tokens.skip()
        tokens.string()
        while tokens.at_string():
            tokens.advance()
        return
    if word == "target":
        if tokens.token not in ("triple", "datalayout"):
            raise tokens.expected("`triple` or `datalayout`")
        word = tokens.advance()
    tokens.expect("=")
    text = unquote(tokens.string())
    if word == "triple":
        cx.triple = text
    elif word == "datalayout":
        cx.types.data_layout = DataLayout(text)


def _type_definition(cx: Context) -> None:
    name = cx.tokens.advance()
    cx.tokens.expect("=", "type")
    cx.types.define(name)


def _globals(cx: Context, entities: list[_Entity]) -> None:
    tokens, unfinished = cx.tokens, []
    cache = LineCache(tokens, FIRST_WORDS, frozenset(cx.types.definitions))
    for start, end in entities:
        tokens.seek(start)
        rest = globals.variable(cx) if tokens.token[0] == "@" else globals.function(cx, cache)
        unfinished.append((rest, tokens.index, end))
    for rest, index, end in unfinished:
        tokens.seek(index)
        rest()
        _expect_end(tokens, end)


def _target_facts(cx: Context) -> Facts:
    layout = cx.types.data_layout
    facts: Facts = {"pointer_size": layout.pointer().size}
    if layout.is_big_endian:
        facts["big_endian"] = True
    machine, _, system = cx.triple.partition("-")
    is_arm = machine in ("arm64", "arm64e", "aarch64")
    if "windows" in system or (is_arm and "apple" in system) or machine in ("i386", "i686", "wasm32", "riscv64"):
        facts["va_list"] = "pointer"
    elif is_arm or machine == "x86_64":
        facts["va_list"] = "aarch64" if is_arm else "x86_64"
    return facts


def _mark_taken_labels(cx: Context) -> None:
    """A `blockaddress` names its block in text that no edit would keep up to date, so passes must be told."""
    words = cx.tokens.tokens if "blockaddress" in cx.tokens.distinct else []
    for index, word in enumerate(words):
        if word == "blockaddress" and words[index + 2][:1] == "@" and words[index + 2][1:]:
            function = cx.module.globals.get(read_name(words[index + 2][1:]))
            if function:
                function.attrs = {**function.attrs, "labels_taken": True}


def _mark_constructors(module: Module) -> None:
    """Two special arrays list the functions that run before `main` and after it, each following its priority."""
    for fact, name in (("constructor", "llvm.global_ctors"), ("destructor", "llvm.global_dtors")):
        listed = module.globals[name].operands if name in module.globals else ()
        for priority, function in pairwise(listed):
            if isinstance(function, Function) and isinstance(priority, Literal) and isinstance(priority.value, int):
                function.attrs = {**function.attrs, fact: priority.value}
