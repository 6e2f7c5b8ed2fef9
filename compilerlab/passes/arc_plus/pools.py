"""Autoreleases that add nothing, and pools that nothing goes into."""

import operator
from functools import partial

from compilerlab.analysis.uses import is_a, next_real, uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.passes.arc.kinds import AUTORELEASES, RETAINS
from compilerlab.passes.arc.roots import operand_root
from compilerlab.passes.arc_plus import events
from compilerlab.passes.arc_plus.editor import Editor
from compilerlab.passes.arc_plus.pairs import calls_on, retains_of
from compilerlab.passes.arc_plus.regions import Region, flood, just_before


def passed_on_results(editor: Editor) -> None:
    """A function that only returns what a call returned can leave the handshake to its caller.

    `autorelease_rv` promises no more than the callee's result did: that the object is alive on return. A plain
    `autorelease` promises the pool, which a getter's result need not be in, so that one stays.
    """
    for retain in editor.find(*RETAINS, op.CALL):
        root = operand_root(retain) if retain.opcode in RETAINS else retain
        if not is_a(root, op.CALL, op.INVOKE) or not retains_of(root)(retain) or not _is_returned(root):
            continue
        region = flood(retain, root, retains_of(root), calls_on(root, op.AUTORELEASE_RV))
        if not isinstance(region, Region) or any(map(editor.callees.may_release, region.inside)):
            continue
        starts_at_call = all(entry is root or _follows(editor, entry, root) for entry in region.entries)
        if starts_at_call and all(_ends_function(exit, root) for exit in region.exits):
            editor.delete(*region.entries, *region.exits)
            editor.report(events.PassedOn(root, region.entries, region.exits))


def _is_returned(root: Value) -> bool:
    """A quick test that spares most retains a flood."""
    names = [root, *(user for user in root.users if is_a(user, *RETAINS))]
    return any(is_a(user, op.AUTORELEASE_RV) for name in names for user in name.users)


def _follows(editor: Editor, later: Instruction, earlier: Instruction) -> bool:
    """Whether `earlier` has just run, and nothing since may have released an object or popped a pool."""
    return next((i for i in just_before(later) if i is earlier or editor.callees.may_release(i)), None) is earlier


def _ends_function(call: Instruction, root: Value) -> bool:
    after = next_real(call)
    if is_a(after, op.BR):
        after = after.successors[0].block.instructions.first
    return is_a(after, op.RET) and bool(after.operands) and operand_root(after) is root


def repeated_autoreleases(editor: Editor) -> None:
    """An object that is in the pool already need not be retained and put there again."""
    for autorelease in editor.find(*AUTORELEASES):
        root = operand_root(autorelease)
        retain = next(just_before(autorelease), None)
        if retain is None or retain.block is not autorelease.block or not calls_on(root, op.RETAIN)(retain):
            continue
        # An `autorelease_rv` is no witness, since a handshake may keep its object out of the pool.
        first = next(filter(calls_on(root, op.AUTORELEASE), just_before(retain)), None)
        if first and _follows(editor, retain, first):
            editor.delete(autorelease, retain)
            editor.report(events.PooledAlready(root, first, retain, autorelease))


def empty_pools(editor: Editor) -> None:
    for push in editor.find(op.POOL_PUSH, last_first=True):
        region = flood(push, push, partial(operator.is_, push), calls_on(push, op.POOL_POP))
        if not isinstance(region, Region) or any(user not in region.exits for user, _ in uses(push)):
            editor.report(events.Kept(push, [push], events.PoolNotClosed()))
        elif filler := next(filter(editor.callees.may_touch_pools, region.inside), None):
            editor.report(events.Kept(push, [push, *region.exits], events.PoolInUse(filler)))
        else:
            editor.delete(*region.exits, push)
            editor.report(events.PoolEmpty(push, region.exits))
