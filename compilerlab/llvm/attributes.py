"""Reads LLVM's attributes. `facts.py` says what they mean."""

from collections.abc import Sequence

from compilerlab.llvm.tokens import Tokens, words
from compilerlab.llvm.types import TypeReader

# For each attribute, the tokens of its arguments. A type among those is replaced by its size and alignment.
Found = dict[str, Sequence[str]]

BY_ADDRESS = ("byval", "inalloca", "preallocated", "sret", "byref")

# A list of attributes has no end mark, so the reader must know them all to see where the next instruction begins.
_KNOWN = words("""
    align alignstack allocalign allockind allocptr allocsize alwaysinline argmemonly builtin byref byval captures cold
    convergent coro_elide_safe coro_only_destroy_when_complete dead_on_return dead_on_unwind denormal_fpenv
    dereferenceable dereferenceable_or_null disable_sanitizer_instrumentation elementtype flatten fn_ret_thunk_extern
    hot hybrid_patchable immarg inaccessiblemem_or_argmemonly inaccessiblememonly inalloca initializes inlinehint inreg
    jumptable memory minsize mustprogress naked nest noalias nobuiltin nocallback nocapture nocf_check
    nocreateundeforpoison nodivergencesource noduplicate noext nofpclass nofree nofreeobj noimplicitfloat noinline noipa
    nomerge nonlazybind nonnull nooutline noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage
    nosync noundef nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize preallocated presplitcoroutine
    range readnone readonly returned returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress
    sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking
    sanitize_thread sanitize_type shadowcallstack signext skipprofile speculatable speculative_load_hardening sret ssp
    sspreq sspstrong strictfp swiftasync swifterror swiftself uwtable vscale_range willreturn writable writeonly zeroext
""")
_CONVENTION_PREFIXES = ("aarch64_", "amdgpu_", "ptx_", "spir_")  # The other calling conventions end in `cc`.
_PUNCTUATION = ("(", "=", ")", ",")


class AttributeReader:
    def __init__(self, tokens: Tokens, types: TypeReader) -> None:
        self.tokens, self.types = tokens, types
        self._groups: dict[str, Found] = {}

    def read(self) -> Found:
        tokens = self.tokens
        found: Found = {}
        while True:
            word = tokens.token
            if word in _KNOWN or (word[:1] == '"' and tokens.at_string() and word[-1] != ":"):
                found[word] = self._arguments(tokens.advance())
            elif word[:1] == "#" and word[1:].isdigit():
                # LLVM takes a group that is never defined to be empty, and its own tests rely on that.
                found |= self._groups.get(tokens.advance(), {})
            else:
                return found

    def _arguments(self, word: str) -> Sequence[str]:
        tokens = self.tokens
        if word in BY_ADDRESS and tokens.accept("("):
            layout = self.types.layout(self.types.read())
            tokens.expect(")")
            return [str(layout.stride), str(layout.align)] if layout else []
        start = tokens.index
        if tokens.token == "(":
            tokens.skip()
        elif tokens.accept("=") or word == "align":
            tokens.advance()
        return [token for token in tokens.tokens[start : tokens.index] if token not in _PUNCTUATION]

    def define_group(self) -> None:
        tokens = self.tokens
        tokens.expect("attributes")
        name = tokens.advance()
        tokens.expect("=", "{")
        found: Found = {}
        while not tokens.accept("}"):
            found |= self.read()
            if tokens.token != "}":  # The braces show where a group ends, so a newer attribute can pass.
                tokens.skip()
        self._groups[name] = found

    def calling_convention(self) -> str:
        """Nothing stands for C's."""
        tokens = self.tokens
        start, word = tokens.index, tokens.token
        if tokens.accept("cc"):
            tokens.integer()
        elif word.isidentifier() and (word.endswith("cc") or word.startswith(_CONVENTION_PREFIXES)):
            tokens.advance()
            if tokens.token == "(":
                tokens.skip()
        elif word[:2] == "cc" and word[2:].isdigit():
            tokens.advance()
        return tokens.text(start) if tokens.index > start and word != "ccc" else ""
