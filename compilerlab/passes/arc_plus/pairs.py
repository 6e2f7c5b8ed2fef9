"""Deletes the retains and releases that bound a region which needs no reference of its own."""

from compilerlab.analysis.orders import postorder
from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.passes.arc.roots import operand_root
from compilerlab.passes.arc_plus import events
from compilerlab.passes.arc_plus.calls import retained_root
from compilerlab.passes.arc_plus.dangers import Dangers
from compilerlab.passes.arc_plus.debts import Debts
from compilerlab.passes.arc_plus.editor import Editor
from compilerlab.passes.arc_plus.origins import Origins
from compilerlab.passes.arc_plus.regions import Region, Test, flood, just_before, preceding


def calls_on(root: Value, opcode: op.Opcode) -> Test:
    return lambda call: call.opcode is opcode and operand_root(call) is root and call.attrs.get("tail") != "must"


def retains_of(root: Value) -> Test:
    """An `invoke` does not count: its handshake runs on only one of its edges."""
    return lambda call: retained_root(call) is root and not call.is_terminator and call.attrs.get("tail") != "must"


def retain_then_release(editor: Editor) -> None:
    """Last first, so that an inner pair goes while the outer one is still there to protect it."""
    retains = list(filter(retained_root, editor.find(op.RETAIN, op.RETAIN_RV, op.CALL, last_first=True)))
    if not retains:
        return
    debts, origins = Debts(editor.function, editor.callees.may_hand_over), Origins(editor.function)
    judged: set[Instruction] = set()
    for retain in retains:
        root = retained_root(retain)
        if root is None or retain in judged:
            continue
        region = flood(retain, root, retains_of(root), calls_on(root, op.RELEASE))
        if not isinstance(region, Region):
            editor.report(events.Kept(root, [retain], region))
            continue
        judged.update(region.entries)
        dangers = Dangers(root, region, debts, origins, editor.callees)
        finding = _late_death(region) or dangers.judge()
        if isinstance(finding, events.Obstacle):
            if isinstance(finding, events.NeededAfter) and finding.need in editor.markers:
                editor.markers[finding.need] = True
            editor.report(events.Kept(root, [*region.entries, *region.exits], finding))
            continue
        editor.report(events.RegionFound(root, *region, debts.during))
        debts.during.update(dangers.owned)
        for release, marker in _mark_precise(editor, region.exits).items():
            debts.during[marker] = debts.during[release]
        editor.delete(*region.entries, *region.exits)
        editor.report(events.PairDeleted(root, region.entries, region.exits, finding))


def _late_death(region: Region) -> events.Obstacle | None:
    """Without its handshake a result waits for the pool, which is too late for a precise release."""
    if all(entry.opcode is op.RETAIN for entry in region.entries):
        return None
    return next((events.LateDeath(release) for release in region.exits if "imprecise" not in release.attrs), None)


def _mark_precise(editor: Editor, releases: list[Instruction]) -> dict[Instruction, Instruction]:
    """Leave a marker for each precise release: whatever else keeps the object alive must now do so up to there."""
    markers = {}
    for release in releases:
        if "imprecise" not in release.attrs:
            marker = Instruction(op.KEEP_ALIVE, release.operands, bundles=release.bundles, location=release.location)
            markers[release] = release.block.insert(marker, release)
            editor.markers[marker] = False
    return markers


def release_then_retain(editor: Editor) -> None:
    """If every path retains the object again, the release did not free it. So it may as well stay owned."""
    for retain in editor.find(op.RETAIN):
        root = operand_root(retain)
        releases, retains = calls_on(root, op.RELEASE), calls_on(root, op.RETAIN)
        earlier = next((call for call in just_before(retain) if releases(call) or retains(call)), None)
        if not is_a(earlier, op.RELEASE):
            continue
        region = flood(earlier, root, releases, retains)
        if isinstance(region, Region) and _is_always_left(region):
            _mark_precise(editor, region.entries)
            editor.delete(*region.entries, *region.exits)
            editor.report(events.PairDeleted(root, region.entries, region.exits, events.RetainedAgain()))


def _is_always_left(region: Region) -> bool:
    """On a path that stops inside, or goes round for ever, the object may have died after all."""
    inside = set(region.inside)
    leaving = postorder(region.exits, lambda later: [i for i in preceding(later) if i in inside])
    return inside.issubset(leaving)
