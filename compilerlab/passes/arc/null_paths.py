"""Takes a call off the paths on which its operand is null.

If a block argument is null on some edges, a release of it does nothing when control came that way. It
can move up into the other predecessors, provided that nothing on the way cares. LLVM means to move
retains too, but never computes their dependency, so they stay.
"""

from compilerlab.analysis.uses import is_phi
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.passes.arc import events, statistics
from compilerlab.passes.arc.dependencies import Barrier, bounds_pool, needs_alive, single_dependency
from compilerlab.passes.arc.rewriter import Rewriter
from compilerlab.passes.arc.roots import is_null_or_undefined, root_of

_BARRIERS: dict[op.Opcode, Barrier] = {op.RELEASE: needs_alive, op.AUTORELEASE: bounds_pool}
# LLVM's copy of a call has no metadata, so a copied release is no longer imprecise.
_NOT_COPIED = ("imprecise", "metadata")


def push_up(rewriter: Rewriter, call: Instruction, root: Value) -> None:
    if call.opcode not in _BARRIERS or (call.opcode is op.RELEASE and "imprecise" not in call.attrs):
        return
    # Each copy remembers the arguments that it came through, or a loop could pass it round for ever.
    pending: list[tuple[Instruction, Value, tuple[Value, ...]]] = [(call, root, ())]
    while pending:
        call, root, passed = pending.pop()
        if not is_phi(root) or root in passed:
            continue
        inputs = root.inputs()
        real = [(source, value) for source, value in inputs if not is_null_or_undefined(root_of(value))]
        # A copy at the end of a block that also leads elsewhere would run on too many paths.
        if len(real) == len(inputs) or any(len(source.successors) != 1 for source, _ in real):
            continue
        if single_dependency(call, root, _BARRIERS[call.opcode], rewriter.provenance) is not root:
            continue
        copies = []
        for source, value in real:
            bundles = tuple(b for b in call.bundles if b.tag != "funclet")
            attrs = {key: attribute for key, attribute in call.attrs.items() if key not in _NOT_COPIED}
            assert source.terminator
            copies.append(rewriter.insert(call.opcode, value, source.terminator, bundles, **attrs))
            pending.append((copies[-1], root_of(value), (*passed, root)))
        rewriter.erase(call)
        rewriter.count(statistics.PARTIAL_NO_OPS)
        null_edges = [(source, root.block) for source, value in inputs if (source, value) not in real]
        rewriter.report(events.TakenOffNullPaths(call, root, null_edges, copies))
