"""What LLVM's attributes mean, as attributes of ours. docs/ir.md lists those.

An attribute promises something, so one that we do not know can safely be left out. The exception is inside
`memory(...)`, which lists all that a call may do. There, what we do not know must count as anything.
"""

from collections.abc import Sequence

from compilerlab.ir.effects import PLACES, write_places
from compilerlab.ir.layout import numbers
from compilerlab.ir.names import unquote
from compilerlab.ir.values import Attribute
from compilerlab.llvm.attributes import BY_ADDRESS, Found

Facts = dict[str, Attribute]

_FLAGS = ("nounwind", "willreturn", "noreturn", "returns_twice", "optnone", "noinline", "alwaysinline", "naked")
_RARER_FLAGS = ("null_pointer_is_valid", "mustprogress", "speculatable")
_TARGET = {'"target-cpu"': "target_cpu", '"target-features"': "target_features"}

_PLACE_NAMES = {"argmem:": "args", "inaccessiblemem:": "hidden"}
# LLVM has split these off from a place of ours, so what is done to them is done to that place.
_PARTS_OF_PLACES = {"errnomem:": "other", **{f"target_mem{number}:": "hidden" for number in ("", 0, 1)}}
_ACCESSES = {"none": set(), "read": {"reads"}, "write": {"writes"}}
_OLD_MEMORY_WORDS = {
    "readnone": ["none"],
    "readonly": ["read"],
    "writeonly": ["write"],
    "argmemonly": ["argmem:", "readwrite"],
    "inaccessiblememonly": ["inaccessiblemem:", "readwrite"],
    "inaccessiblemem_or_argmemonly": ["argmem:", "readwrite", "inaccessiblemem:", "readwrite"],
}


def function_facts(own: Found, result: Found, parameters: Sequence[Found], convention: str) -> Facts:
    """What the attributes of a function, or of a call, promise."""
    facts: Facts = {"convention": convention} if convention else {}
    if own:
        facts |= {flag: True for flag in (*_FLAGS, *_RARER_FLAGS) if flag in own}
        facts |= _memory_facts(own)
        if "alloc" in "".join(own.get("allockind", ())).strip('"').split(","):
            facts["allocates"] = True
    if result:
        facts |= value_facts(result)
    for index, found in enumerate(parameters):
        if "returned" in found:
            facts["returned"] = index
        if "nocapture" in found or found.get("captures") == ["none"]:
            facts["nocapture"] = f"{facts.get('nocapture', '')} {index}".lstrip()
        if "readonly" in found or "readnone" in found:
            facts["only_reads"] = (*numbers(facts, "only_reads"), index)
    return facts


def target_facts(own: Found) -> Facts:
    """The processor that a function is compiled for."""
    return {fact: unquote(own[word][0]) for word, fact in _TARGET.items() if own.get(word)}


def copy_facts(arguments: Sequence[Found]) -> Facts:
    """For each argument, how many bytes the call copies for the callee (LLVM's `byval`), and their alignment."""
    if not any("byval" in found for found in arguments):
        return {}
    return {
        "copies": tuple(number(found, "byval") for found in arguments),
        "copy_aligns": tuple(number(found, "align") or number(found, "byval", 1) for found in arguments),
    }


def value_facts(found: Found) -> Facts:
    """What the attributes of a parameter or a result promise."""
    facts: Facts = {flag: True for flag in ("noalias", "byval", "nonnull", "noundef") if flag in found}
    if any(word in found for word in ("byval", "inalloca", "preallocated", "sret", "nest")):
        facts["not_object"] = True
    for word in ("dereferenceable_or_null", *BY_ADDRESS, "dereferenceable"):
        if word in found and (size := number(found, word)):
            facts["dereferenceable"] = size
    if "dereferenceable_or_null" in found:
        facts["or_null"] = True
    if size := number(found, "byval"):
        facts |= {"size": size, "align": number(found, "align")}
    if bounds := integers(found.get("range", ())):
        facts["range"] = bounds
    return facts


def integers(tokens: Sequence[str]) -> tuple[int, ...]:
    return tuple(int(token) for token in tokens if token.removeprefix("-").isdecimal() and len(token) < 50)


def number(found: Found, word: str, position: int = 0) -> int:
    """An attribute's argument, or 0."""
    listed = integers(found[word]) if word in found else ()
    return listed[position] if position < len(listed) else 0


def _memory_facts(found: Found) -> Facts:
    """Turn `memory(read, argmem: write)`, or its older spellings, into `reads` and `writes`."""
    limits = [_allowed(tokens) for word, tokens in _OLD_MEMORY_WORDS.items() if word in found]
    if "memory" in found:
        limits.append(_allowed(found["memory"]))
    facts: Facts = {}
    for access in ("reads", "writes"):
        places = {place for place in PLACES if all(access in limit[place] for limit in limits)}
        if places != PLACES:
            facts[access] = write_places(places)
    return facts


def _allowed(tokens: Sequence[str]) -> dict[str, set[str]]:
    """For each place, whether a call "reads" and "writes" it. An access with no place before it is the default."""
    stated: dict[str, set[str]] = {}
    place = ""
    for token in tokens:
        if token.endswith(":"):
            place = token
        else:
            stated[place], place = _ACCESSES.get(token, {"reads", "writes"}), ""
    default = stated.pop("", set())
    allowed = dict.fromkeys(PLACES, default) | {ours: stated.pop(name, default) for name, ours in _PLACE_NAMES.items()}
    for name, accesses in stated.items():
        for ours in [_PARTS_OF_PLACES[name]] if name in _PARTS_OF_PLACES else PLACES:
            allowed[ours] = allowed[ours] | accesses
    return allowed
