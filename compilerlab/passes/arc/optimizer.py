"""The ARC optimizer's phases, in order. Each after the first runs only if it can have work to do."""

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.passes.arc import events, statistics
from compilerlab.passes.arc.attached import add_stand_in, remove_stand_ins
from compilerlab.passes.arc.kinds import AUTORELEASES, RETAINS
from compilerlab.passes.arc.peepholes import simplify_calls
from compilerlab.passes.arc.returns import simplify_returns
from compilerlab.passes.arc.rewriter import Rewriter
from compilerlab.passes.arc.rounds import optimize_pairs
from compilerlab.passes.arc.weak import WEAK_CALLS, simplify_weak
from compilerlab.tracing import Narrator

MAX_POINTERS = 4095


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
        rewriter.report(events.OptNone(function))
    else:
        rewriter.report(events.PassBegan())
        _run_phases(rewriter, narrator, max_pointers)
    rewriter.report(events.PassEnded())


def _run_phases(rewriter: Rewriter, narrator: Narrator, max_pointers: int) -> None:
    for block in list(rewriter.function.blocks):
        if (invoke := block.terminator) and invoke.opcode is op.INVOKE:
            add_stand_in(rewriter, invoke)
    _take_census(rewriter, statistics.RETAINS_BEFORE, statistics.RELEASES_BEFORE)
    simplify_calls(rewriter)

    if rewriter.has_seen(*WEAK_CALLS):
        narrator.begin("Weak references")
        simplify_weak(rewriter)

    narrator.begin("Pairing")
    if not rewriter.has_seen(op.RELEASE):
        rewriter.report(events.NoRelease())
    elif not rewriter.has_seen(*RETAINS, op.RETAIN_BLOCK):
        rewriter.report(events.NoRetain())
    else:
        optimize_pairs(rewriter, max_pointers)
    rewriter.report(events.PairingEnded())

    if rewriter.has_seen(*AUTORELEASES):
        narrator.begin("Returned values")
        simplify_returns(rewriter)

    _take_census(rewriter, statistics.RETAINS_AFTER, statistics.RELEASES_AFTER)
    narrator.begin("Stand-ins")
    remove_stand_ins(rewriter)


def _take_census(rewriter: Rewriter, retains: str, releases: str) -> None:
    opcodes = [instruction.opcode for block in rewriter.function.blocks for instruction in block.instructions]
    rewriter.count(retains, opcodes.count(op.RETAIN))
    rewriter.count(releases, opcodes.count(op.RELEASE))
