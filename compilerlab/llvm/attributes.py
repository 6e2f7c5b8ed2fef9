"""LLVM's attributes. Their text rides along; the few that passes rely on also become facts in `attrs`."""

from collections.abc import Mapping, Sequence

from compilerlab.errors import Source
from compilerlab.ir.effects import PLACES, write_places
from compilerlab.ir.values import Attribute
from compilerlab.llvm.tokens import words
from compilerlab.llvm.types import TypeReader, round_up

# An attribute's name, and the tokens of its arguments.
Found = dict[str, Sequence[str]]

# A list of attributes has no end mark, so the reader must know them all to see where the next
# instruction begins.
_KNOWN = words("""
    align alignstack allocalign allockind allocptr allocsize alwaysinline argmemonly builtin byref byval
    captures cold convergent coro_elide_safe coro_only_destroy_when_complete dead_on_return dead_on_unwind
    dereferenceable dereferenceable_or_null disable_sanitizer_instrumentation elementtype
    fn_ret_thunk_extern hot hybrid_patchable immarg inaccessiblemem_or_argmemonly inaccessiblememonly
    inalloca initializes inlinehint inreg jumptable memory minsize mustprogress naked nest noalias nobuiltin
    nocallback nocapture nocf_check nodivergencesource noduplicate noext nofpclass nofree noimplicitfloat
    noinline nomerge nonlazybind nonnull noprofile norecurse noredzone noreturn nosanitize_bounds
    nosanitize_coverage nosync noundef nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize
    preallocated presplitcoroutine range readnone readonly returned returns_twice safestack sanitize_address
    sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime
    sanitize_thread sanitize_type shadowcallstack signext skipprofile speculatable speculative_load_hardening
    sret ssp sspreq sspstrong strictfp swiftasync swifterror swiftself uwtable vscale_range willreturn
    writable writeonly zeroext
""")
_PLACE_NAMES = {"argmem:": "args", "inaccessiblemem:": "hidden"}
_OLD_MEMORY_WORDS = {
    "readnone": ["none"],
    "readonly": ["read"],
    "writeonly": ["write"],
    "argmemonly": ["argmem:", "readwrite"],
    "inaccessiblememonly": ["inaccessiblemem:", "readwrite"],
    "inaccessiblemem_or_argmemonly": ["argmem:", "readwrite", "inaccessiblemem:", "readwrite"],
}
_FLAGS = ("nounwind", "willreturn", "optnone", "null_pointer_is_valid")
_BY_ADDRESS = ("byval", "inalloca", "preallocated", "sret", "byref")


class AttributeReader(TypeReader):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.groups: dict[str, Found] = {}

    def attributes(self) -> Found:
        found: Found = {}
        while True:
            word, start = self.token, self.index + 1
            if word in _KNOWN or (word[:1] == '"' and self.at_string() and word[-1] != ":"):
                self.advance()
                if self.token == "(":
                    self.skip()
                elif self.accept("=") or word == "align":
                    self.advance()
                found[word] = [token for token in self.tokens[start : self.index] if token not in "(=),"]
                if word in _BY_ADDRESS and found[word]:
                    found[word] = self._pointee_size(start + 1)
            elif word[:1] == "#" and word[1:].isdigit():
                # LLVM takes a group that is never defined to be empty, and its own tests rely on that.
                found |= self.groups.get(self.advance(), {})
            else:
                return found

    def _pointee_size(self, start: int) -> list[str]:
        end = self.index
        self.seek(start)
        layout = self.layout(self.type())
        self.seek(end)
        return [str(layout.size)] if layout else []


def function_facts(own: Found, result: Found, parameters: Sequence[Found]) -> dict[str, Attribute]:
    """What the attributes of a function, or of a call, promise."""
    facts: dict[str, Attribute] = {}
    if own:
        facts |= {flag: True for flag in _FLAGS if flag in own} | memory_facts(own)
        if "alloc" in "".join(own.get("allockind", ())).strip('"').split(","):
            facts["allocates"] = True
    if result:
        facts |= pointer_facts(result)
    for index, found in enumerate(parameters):
        if "returned" in found:
            facts["returned"] = index
        if "nocapture" in found or found.get("captures") == ["none"]:
            facts["nocapture"] = f"{facts.get('nocapture', '')} {index}".lstrip()
    return facts


def pointer_facts(found: Found) -> dict[str, Attribute]:
    """What the attributes of a parameter or a result promise."""
    facts: dict[str, Attribute] = {flag: True for flag in ("noalias", "byval") if flag in found}
    if any(word in found for word in ("byval", "inalloca", "preallocated", "sret", "nest")):
        facts["not_object"] = True
    for word in ("dereferenceable_or_null", *_BY_ADDRESS, "dereferenceable"):
        if size := number(found, word):
            facts["dereferenceable"] = size
            if word == "byval":
                facts["size"] = round_up(size, number(found, "align"))
    return facts


def number(found: Found, word: str) -> int:
    text = "".join(found.get(word, ()))
    return int(text) if text.isdecimal() and len(text) < 20 else 0


def memory_facts(found: Mapping[str, Sequence[str]]) -> dict[str, Attribute]:
    """Turn `memory(read, argmem: write)`, or its older spellings, into `reads` and `writes`."""
    limits = [found["memory"]] if "memory" in found else []
    limits += [tokens for word, tokens in _OLD_MEMORY_WORDS.items() if word in found]
    facts: dict[str, Attribute] = {}
    for fact, verb in (("reads", "read"), ("writes", "write")):
        places = set(PLACES)
        for limit in limits:
            places &= {place for place, access in _accesses(limit).items() if verb in access}
        if places != PLACES:
            facts[fact] = write_places(places)
    return facts


def _accesses(tokens: Sequence[str]) -> dict[str, str]:
    accesses = dict.fromkeys(PLACES, "none")
    for before, token in zip(["", *tokens], tokens, strict=False):
        if before in _PLACE_NAMES:
            accesses[_PLACE_NAMES[before]] = token
        elif not before.endswith(":") and not token.endswith(":"):
            accesses = dict.fromkeys(PLACES, token)
    return accesses
