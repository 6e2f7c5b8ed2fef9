"""Global variables and the headers of functions.

One may name another that comes later. So each rule here declares its global, and returns the rule that reads the
rest once all of them are known.
"""

from collections.abc import Callable

from compilerlab.ir.functions import Function
from compilerlab.ir.names import unquote
from compilerlab.ir.types import PTR, VOID, Parameter, Pointer, Signature, Type
from compilerlab.ir.values import Argument, Global
from compilerlab.llvm import intrinsics
from compilerlab.llvm.attributes import Found
from compilerlab.llvm.bodies import BodyReader
from compilerlab.llvm.context import Context
from compilerlab.llvm.facts import Facts, function_facts, target_facts, value_facts
from compilerlab.llvm.line_cache import LineCache
from compilerlab.llvm.tokens import words

Rest = Callable[[], None]

# For each fact about how a global is linked, the words that state it.
_LINKAGE_FACTS = {
    "private": words("private internal"),
    "replaceable": words("weak linkonce common extern_weak"),  # The linker may put another definition in its place.
    "may_be_null": words("extern_weak"),
    "externally_initialized": words("externally_initialized"),
}
_LINKAGE = words("""
    private internal weak linkonce common extern_weak available_externally appending linkonce_odr weak_odr external
    dso_local dso_preemptable default hidden protected dllimport dllexport thread_local unnamed_addr local_unnamed_addr
    externally_initialized
""")
_PLACEMENT = words("unnamed_addr local_unnamed_addr addrspace comdat prefalign")


def _linkage_facts(linkage: list[str]) -> Facts:
    return {fact: True for fact, stating in _LINKAGE_FACTS.items() if not stating.isdisjoint(linkage)}


def variable(cx: Context) -> Rest:
    tokens = cx.tokens
    location, name = tokens.location(), tokens.name("@")
    tokens.expect("=")
    start = tokens.index
    tokens.skip_words(_LINKAGE)
    pointer = Pointer(cx.types.address_space()) if tokens.token == "addrspace" else PTR
    tokens.skip_words(_LINKAGE)
    linkage = tokens.tokens[start : tokens.index]
    if tokens.token not in ("global", "constant", "alias", "ifunc"):
        raise tokens.expected("`global`, `constant` or `alias`")
    kind, held = tokens.advance(), cx.types.read()
    declared = cx.module.add(Global(pointer, name), location)

    def rest() -> None:
        tokens.holes.clear()
        attrs = _linkage_facts(linkage)
        if kind != "global":
            attrs[kind] = True
        if kind in ("alias", "ifunc"):
            tokens.expect(",")
            is_untyped = tokens.token in ("bitcast", "getelementptr", "addrspacecast", "inttoptr")
            declared.mention((cx.operands.read(PTR if is_untyped else None),))
        elif "external" in linkage or "extern_weak" in linkage:
            attrs["external"] = True
        else:
            attrs |= _initializer(cx, declared, held)
        declared.attrs = attrs | _properties(cx) | {"llvm": tokens.template(start)}

    return rest


def _initializer(cx: Context, declared: Global, held: Type) -> Facts:
    contents, layout = cx.operands.contents(held), cx.types.layout(held)
    declared.mention(tuple(value for _, value in contents))
    offsets = tuple(offset for offset, _ in contents if offset is not None)
    if layout is None or len(offsets) < len(contents):
        return {"external": True}  # What it holds is not known to us.
    return {"size": layout.stride, "offsets": offsets} if any(offsets) else {"size": layout.stride}


def _properties(cx: Context) -> Facts:
    """What follows a variable's initializer: `, section "x", align 8`, metadata and attributes."""
    tokens = cx.tokens
    attrs: Facts = {}
    while tokens.accept(","):
        word = tokens.advance()
        if word == "section":
            attrs[word] = unquote(tokens.string())
        elif word == "align":
            attrs[word] = tokens.integer()
        elif word[0] == "!":
            tokens.skip_metadata()
        elif tokens.token == "(" or tokens.at_string():
            tokens.skip()
    if '"objc_arc_inert"' in cx.attributes.read():
        attrs["inert"] = True
    return attrs


def function(cx: Context, cache: LineCache) -> Rest:
    tokens = cx.tokens
    is_defined, start = tokens.advance() == "define", tokens.index
    _skip_attachments(cx)
    tokens.skip_words(_LINKAGE)
    linkage = tokens.tokens[start : tokens.index]
    convention, of_result, result = cx.attributes.calling_convention(), cx.attributes.read(), cx.types.read()
    location, holes = tokens.location(), [(tokens.index, tokens.index + 1)]
    declared = cx.module.add(Function(tokens.name("@"), Signature((), VOID)), location)
    declared.location = location
    body, of_parameters = BodyReader(cx, declared, cache), []

    def parameter() -> Parameter | None:
        if tokens.accept("..."):
            return None
        type, found = cx.types.read(), cx.attributes.read()
        at = tokens.index
        name = tokens.name("%") if tokens.token[:1] == "%" else ""
        of_parameters.append(found)
        if is_defined:
            holes.append((at, tokens.index))
            body.add_parameter(Argument(type, name, value_facts(found)), at)
        return Parameter(type)

    tokens.expect("(")
    listed = tokens.separated(parameter, ")")
    declared.type = Signature(tuple(filter(None, listed)), result, None in listed)
    own = _placement(cx)
    facts = intrinsics.facts_of(declared.name, function_facts(own, of_result, of_parameters, convention), cx.triple)
    facts |= _linkage_facts(linkage)
    if is_defined:
        facts |= target_facts(own)

    def rest() -> None:
        personality = _personality(cx)
        if is_defined:
            _skip_attachments(cx)
        tokens.holes = holes
        declared.attrs = facts | personality | {"llvm": tokens.template(start)}
        if is_defined:
            body.read()

    return rest


def _skip_attachments(cx: Context) -> None:
    while cx.tokens.at_metadata():
        cx.tokens.advance()
        cx.tokens.skip_metadata()


def _placement(cx: Context) -> Found:
    """What follows a function's parameters: its attributes, among words on where it goes."""
    tokens = cx.tokens
    found: Found = {}
    while True:
        start = tokens.index
        tokens.skip_words(_PLACEMENT)
        found |= cx.attributes.read()
        if tokens.token in ("section", "partition", "gc"):
            tokens.advance()
            tokens.string()
        if tokens.index == start:
            return found


def _personality(cx: Context) -> Facts:
    """The routine that unwinds through the function."""
    facts: Facts = {}
    while cx.tokens.token in ("prefix", "prologue", "personality"):
        word, value = cx.tokens.advance(), cx.operands.typed_value()
        if word == "personality":
            facts["personality"] = value.name
            if value.name in intrinsics.FUNCLET_PERSONALITIES:
                facts["funclets"] = True
    return facts
