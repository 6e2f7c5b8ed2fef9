"""LLVM's words for our opcodes and flags, for the reader and the writer alike."""

from compilerlab.ir import opcodes as op
from compilerlab.ir.opcodes import Opcode
from compilerlab.ir.values import Attribute
from compilerlab.llvm.tokens import Tokens, words

_SAME_WORD = "add sub mul udiv urem shl lshr ashr and or xor fadd fsub fmul fdiv frem"
BINARY = {word: op.OPCODES[word] for word in _SAME_WORD.split()} | {"sdiv": op.DIV, "srem": op.REM}
CASTS = frozenset({*op.CONVERT.variants, "bitcast"})

# In the order in which LLVM prints them.
PROMISES = ("inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign")
FAST_MATH = words("fast nnan ninf nsz arcp contract afn reassoc")
FLAGS = frozenset({*PROMISES, *FAST_MATH, "inrange"})

TAIL_KINDS: dict[str, Attribute] = {"tail": True, "musttail": "must", "notail": "never"}
ATTACHED_CALL = "clang.arc.attachedcall"
IMPRECISE = "!clang.imprecise_release"

_INTEGER_COMPARISONS = words("eq ne slt sle sgt sge ult ule ugt uge")


def comparison(word: str, tokens: Tokens) -> tuple[Opcode, str]:
    """Read what follows `icmp` or `fcmp`. Returns our opcode and its variant."""
    if word == "icmp" and tokens.token in _INTEGER_COMPARISONS:
        return op.CMP, tokens.advance().removeprefix("s")
    if word == "fcmp" and tokens.token in op.FCMP.variants:
        return op.FCMP, tokens.advance()
    raise tokens.expected(f"a comparison, such as {'`eq` or `slt`' if word == 'icmp' else '`oeq` or `olt`'}")


def flags(tokens: Tokens) -> dict[str, Attribute]:
    """Read flags such as `nsw`. Those that loosen floating point all go in the one attribute `fast`."""
    found: dict[str, Attribute] = {}
    while tokens.token in FLAGS:
        word = tokens.advance()
        if word in FAST_MATH:
            found["fast"] = f"{found.get('fast', '')} {word}".lstrip()
        else:
            found[word] = True
    return found
