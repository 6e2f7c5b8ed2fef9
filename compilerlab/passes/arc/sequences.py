"""The main phase: walk up, walk down, pair, and then move or delete. Nested pairs may need another round."""

from itertools import count

from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Attribute
from compilerlab.passes.arc import statistics
from compilerlab.passes.arc.bottom_up import BottomUp
from compilerlab.passes.arc.pairing import Group, Pairing
from compilerlab.passes.arc.paths import Paths
from compilerlab.passes.arc.rewriter import Rewriter
from compilerlab.passes.arc.top_down import TopDown
from compilerlab.tracing import Sentence


def optimize_pairs(rewriter: Rewriter, max_pointers: int) -> None:
    narrator, paths = rewriter.narrator, Paths(rewriter.function)
    for number in count(1):
        suffix = f", round {number}" if number > 1 else ""
        with rewriter.provenance.unchanging():
            first, second = _walk_both_ways(rewriter, paths, max_pointers, suffix)
        _explain_unreachable(rewriter, paths)
        narrator.begin("Pairing" + suffix)
        last_vanished = _place(rewriter, Pairing(second))
        if not (last_vanished and first.saw_nesting and second.saw_nesting):
            return
        narrator.say(Sentence("Both walks saw one pair inside another, and a pair has gone, so they run again."))


def _walk_both_ways(rewriter: Rewriter, paths: Paths, max_pointers: int, suffix: str) -> tuple[BottomUp, TopDown]:
    narrator = rewriter.narrator
    narrator.begin("Bottom-up" + suffix)
    loops = Sentence(" It does not follow {}, which closes a loop.", paths.back_edges[:1])
    template = "The first walk goes up from each release, to find its retain and the last use.{}"
    narrator.say(Sentence(template, loops if paths.back_edges else ""))
    first = BottomUp(rewriter, paths, max_pointers)
    first.run()

    narrator.begin("Top-down" + suffix)
    narrator.say(Sentence("The second walk goes down from each retain, to find its release and the first risk."))
    second = TopDown(first)
    second.run()
    return first, second


def _explain_unreachable(rewriter: Rewriter, paths: Paths) -> None:
    for block in rewriter.function.blocks:
        if block not in paths.from_entry:
            reason = Sentence("No path from the entry reaches {}, so the top-down walk never visits it.", block)
            if releases := [call for call in block.instructions if call.opcode is op.RELEASE]:
                rewriter.tell("kept", reason, *releases)


def _place(rewriter: Rewriter, pairing: Pairing) -> bool:
    """Carry out the verdicts. Returns whether the last group to change vanished, which is all LLVM asks."""
    narrator, changed = rewriter.narrator, []
    for group in pairing.groups():
        calls = group.retains + group.releases
        assert group.reason
        if not group.can_change:
            verb = "stay" if len(calls) > 1 else "stays"
            narrator.say(Sentence("{:at} {}. {}", calls, verb, group.reason), calls[0], group.root)
            for call in calls:
                narrator.decide(call, "kept", group.reason)
            continue
        changed.append(group)
        rewriter.count(statistics.PAIRS, (pairing.count(group.retains) - pairing.count(group.release_points)) % 2**32)
        if added := _insert_calls(rewriter, group):
            template = "{} LLVM makes it as short as it can, with a retain before {:at} and a release before {:at}."
            sentence = Sentence(template, group.reason, group.retain_points, group.release_points)
            narrator.say(sentence, added[0], group.root)
            for call in added:
                narrator.decide(
                    call,
                    "added",
                    Sentence("It replaces {:at}.", [c for c in calls if c.opcode is call.opcode]),
                )
                narrator.decide(call, "kept", group.reason)
            group.reason = sentence
        else:
            narrator.say(Sentence("{:at} can go. {}", calls, group.reason), calls[0], group.root)
        for call in calls:
            narrator.decide(call, "moved" if added else "removed", group.reason)
    # Only now can the old calls go: one group's call may be another's insertion point.
    for group in reversed(changed):
        calls = group.retains + group.releases
        template = "The old {:at} are deleted." if group.retain_points else "{:at} are deleted."
        for call in reversed(calls):
            rewriter.erase(call)
        narrator.say(Sentence(template, calls), calls[0], group.root)
    return bool(changed) and pairing.count(changed[-1].release_points) == 0


def _insert_calls(rewriter: Rewriter, group: Group) -> list[Instruction]:
    # The new releases claim only what all of the old ones did.
    marks: dict[str, Attribute] = {"nounwind": True}
    if len(nodes := {release.attrs.get("imprecise", False) for release in group.releases}) == 1 and all(nodes):
        marks["imprecise"] = nodes.pop()
    if all(release.attrs.get("tail") in (True, "must") for release in group.releases):
        marks["tail"] = True
    plan: list[tuple[op.Opcode, list[Instruction], dict[str, Attribute]]] = [
        (op.RETAIN, group.retain_points, {"nounwind": True, "tail": True}),
        (op.RELEASE, group.release_points, marks),
    ]
    return [rewriter.insert(opcode, group.root, at, (), **attrs) for opcode, points, attrs in plan for at in points]
