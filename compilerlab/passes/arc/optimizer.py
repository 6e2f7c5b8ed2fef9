"""The ARC optimizer's phases, in order. Each after the first runs only if it can have work to do."""

from collections import Counter

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.passes.arc import statistics
from compilerlab.passes.arc.attached import add_stand_in, remove_stand_ins
from compilerlab.passes.arc.kinds import AUTORELEASES, RETAINS
from compilerlab.passes.arc.peepholes import simplify_calls
from compilerlab.passes.arc.returns import simplify_returns
from compilerlab.passes.arc.rewriter import Rewriter
from compilerlab.passes.arc.sequences import optimize_pairs
from compilerlab.passes.arc.walk import TooManyPointers
from compilerlab.passes.arc.weak import WEAK_CALLS, simplify_weak
from compilerlab.tracing import Narrator, Sentence

MAX_POINTERS = 4095

_NEVER_PAIRED = {
    op.RETAIN_BLOCK: "A `retain_block` may copy a closure to the heap, so LLVM never pairs one.",
    op.RETAIN_AUTORELEASE: "It balances itself when the pool is popped, so there is nothing to pair.",
    op.RETAIN_AUTORELEASE_RV: "It balances itself when the caller takes the value, so there is nothing to pair.",
    op.CLAIM_RV: "A `claim_rv` is half of a return handshake, so LLVM never moves or pairs one.",
    op.STORE_STRONG: "LLVM does not look at the retain and the release inside a `store_strong`.",
}


def arc(function: Function, narrator: Narrator | None = None, *, max_pointers: int = MAX_POINTERS) -> None:
    """Optimize a function in place. `max_pointers` is LLVM's `-arc-opt-max-ptr-states`.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"]
    >>> arc(f)
    >>> f.entry.start.opcode.name
    'ret'
    """
    narrator = narrator or Narrator()
    rewriter = Rewriter(function, narrator)
    narrator.begin("Single calls")
    if "optnone" in function.attrs:
        template = "{:v} is marked `optnone`, as Clang marks every function at -O0, so LLVM leaves it alone."
        _keep_all(rewriter, Sentence(template, function), *op.OPCODES.values())
        return
    narrator.say(Sentence("First each runtime call is looked at by itself."))
    for block in list(function.blocks):
        if (invoke := block.terminator) and invoke.opcode is op.INVOKE:
            add_stand_in(rewriter, invoke)
    _take_census(rewriter, statistics.RETAINS_BEFORE, statistics.RELEASES_BEFORE)
    simplify_calls(rewriter)
    if rewriter.seen & WEAK_CALLS:
        narrator.begin("Weak references")
        simplify_weak(rewriter)
    _pair(rewriter, max_pointers)
    if rewriter.seen.intersection(AUTORELEASES):
        narrator.begin("Returned values")
        simplify_returns(rewriter)
    _take_census(rewriter, statistics.RETAINS_AFTER, statistics.RELEASES_AFTER)
    narrator.begin("Stand-ins")
    remove_stand_ins(rewriter)


def _pair(rewriter: Rewriter, max_pointers: int) -> None:
    rewriter.narrator.begin("Pairing")
    if op.RELEASE not in rewriter.seen:
        reason = "The function has no `release`, so there is nothing to pair a retain with."
        _keep_all(rewriter, Sentence(reason), *RETAINS)
    elif not rewriter.seen & {*RETAINS, op.RETAIN_BLOCK}:
        reason = "The first phase saw no `retain` in this function, so LLVM does not look for pairs."
        _keep_all(rewriter, Sentence(reason), *RETAINS, op.RELEASE)
    else:
        try:
            optimize_pairs(rewriter, max_pointers)
        except TooManyPointers:
            reason = "The walk has met more than {:,} pointers. To bound its time, LLVM gives up on all pairs."
            _keep_all(rewriter, Sentence(reason, max_pointers), *RETAINS, op.RELEASE)
    if rewriter.narrator.listening:
        for call in rewriter.function.instructions():
            if call.opcode in _NEVER_PAIRED and call not in rewriter.stand_ins:
                rule = Sentence(_NEVER_PAIRED[call.opcode])
                rewriter.narrator.say(Sentence("{} stays. {}", call, rule), call)
                rewriter.narrator.decide(call, "kept", rule)


def _keep_all(rewriter: Rewriter, reason: Sentence, *opcodes: op.Opcode) -> None:
    if rewriter.narrator.listening:
        runtime = (call for call in rewriter.function.instructions() if "runtime" in call.opcode.traits)
        if calls := [call for call in runtime if call.opcode in opcodes and call not in rewriter.stand_ins]:
            rewriter.narrator.say(reason)
        for call in calls:
            rewriter.narrator.decide(call, "kept", reason)


def _take_census(rewriter: Rewriter, retains: str, releases: str) -> None:
    census = Counter(instruction.opcode for instruction in rewriter.function.instructions())
    rewriter.count(retains, census[op.RETAIN])
    rewriter.count(releases, census[op.RELEASE])
