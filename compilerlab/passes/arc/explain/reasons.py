"""Why a call is still there, in words. A reason quotes only what is in the function when it is worded."""

from compilerlab.analysis.uses import is_a, is_phi, uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.passes.arc import events
from compilerlab.passes.arc.events import Direction, ReturnObstacle
from compilerlab.passes.arc.explain.phrases import (
    CARRIED,
    GOING,
    cite,
    cite_all,
    hazard_phrase,
    is_present,
    path_sum,
    threat_phrase,
    use_phrase,
)
from compilerlab.passes.arc.explain.witnesses import is_certain
from compilerlab.tracing import Event, Sentence

NEVER_PAIRED = {
    op.RETAIN_RV: "A `retain_rv` is half of a return handshake, so LLVM never moves or pairs one.",
    op.RETAIN_BLOCK: "A `retain_block` may copy a closure to the heap, so LLVM never pairs one.",
    op.RETAIN_AUTORELEASE: "It balances itself when the pool is popped, so there is nothing to pair.",
    op.RETAIN_AUTORELEASE_RV: "It balances itself when the caller takes the value, so there is nothing to pair.",
    op.CLAIM_RV: "A `claim_rv` is half of a return handshake, so LLVM never moves or pairs one.",
    op.STORE_STRONG: "LLVM does not look at the retain and the release inside a `store_strong`.",
}
_PRECISE = Sentence("a precise release promises that the object lives until then")


def reason(event: Event) -> Sentence:
    match event:
        case events.OptNone(function):
            template = (
                "{:v} is marked `optnone`, as Clang marks every function at -O0, so LLVM leaves it alone. "
                "Compile with -O1, or add `-Xclang -disable-O0-optnone`."
            )
            return Sentence(template, function)
        case events.StandInAdded():
            return Sentence("Its return handshake is attached to it, and LLVM never pairs one with a release.")
        case events.AutoreleaseNeeded(autorelease):
            return _autorelease_needed(autorelease)
        case events.WeakLoadKept():
            return _weak_load_kept(event)
        case events.NeverPaired(call):
            return Sentence(NEVER_PAIRED[call.opcode])
        case events.NoRelease():
            return Sentence("The first phase left no `release`, so there is nothing to pair a retain with.")
        case events.NoRetain():
            return Sentence("The first phase left no `retain`, so LLVM does not look for pairs.")
        case events.TooManyPointers(limit):
            template = "The walk has met more than {:,} pointers. To bound its time, LLVM gives up on all pairs."
            return Sentence(template, limit)
        case events.Unreachable(block):
            return Sentence("No path from the entry reaches {}, so LLVM pairs nothing there.", block)
        case events.Unmatched(direction):
            return Sentence("It found no {} to pair with. {}", CARRIED[direction], why_unmatched(event))
        case events.Judgement():
            return _why_group_stays(event)
        case events.ReturnPairKept():
            return _return_pair_kept(event)
    raise AssertionError(event)


def _autorelease_needed(autorelease: Instruction) -> Sentence:
    for user, _ in uses(autorelease):
        if isinstance(user, Instruction):
            return Sentence("Its result goes to {:at}, so the object must live until the pool is popped.", user)
    return Sentence("{:v} may have other users, so it must live until the pool is popped.", autorelease.operands[0])


def _weak_load_kept(event: events.WeakLoadKept) -> Sentence:
    slot = event.load.operands[0]
    if event.obstacle is None:
        return Sentence("Nothing earlier in {} tells what {:v} holds.", event.load.block, slot)
    obstacle = event.obstacle if event.obstacle.placed else cite(event.obstacle)
    if event.may_alias:
        return Sentence("The slot is read again, as {} may or may not be about the same one.", obstacle)
    return Sentence("The slot is read again, as {} may have changed {:v}.", obstacle, slot)


def _return_pair_kept(event: events.ReturnPairKept) -> Sentence:
    root, culprit = event.root, event.culprit
    if event.retain is None:
        assert isinstance(culprit, Instruction)
        template = "No retain can cancel {}: {} comes before it, and may change the count."
        return Sentence(template, cite(event.autorelease), cite(culprit))
    if event.obstacle is ReturnObstacle.NOT_FROM_CALL:
        obstacle = Sentence("{:v} is not the result of a plain call, so no pool is known to hold it", root)
    elif event.obstacle is ReturnObstacle.NOT_TAIL_CALL:
        obstacle = Sentence("{} is no tail call, so the object would really go into the pool", root)
    elif isinstance(culprit, Instruction):
        obstacle = Sentence("{} may change the count between {} and the retain", cite(culprit), root)
    else:
        obstacle = Sentence("not every path leads straight from {} to the retain with the count unchanged", root)
    return Sentence("LLVM does not cancel {} against {}: {}.", cite(event.retain), cite(event.autorelease), obstacle)


# Why a walk brought no sequence to a call


def why_unmatched(miss: events.Unmatched) -> Sentence:
    if miss.cause:
        return cause_sentence(miss.cause)
    assert miss.absence is not None
    sentence = _absence(miss.direction, miss.root, Sentence("it"), miss.absence)
    if is_a(miss.root, op.INIT_WEAK, op.STORE_WEAK):
        template = "{} That is the object that was stored, {:v}, but LLVM takes it for another root."
        return Sentence(template, sentence, miss.root.operands[1])
    if miss.direction is Direction.UP or miss.absence.back_edge:
        return sentence
    if is_a(miss.root, op.RETAIN_BLOCK, op.LOAD_WEAK_RETAINED):
        return Sentence("{} The reference comes from {}, which LLVM never pairs.", sentence, cite(miss.root))
    if is_phi(miss.root):
        template = (
            "{} That is a block argument, so a root of its own: a retain of what is passed for it does not count."
        )
    else:
        template = "{} It gives up a reference that was gained in some other way, or under another name."
    return Sentence(template, sentence)


def cause_sentence(cause: Event) -> Sentence:
    match cause:
        case events.Dropped(root, _, why):
            return _why_dropped(root, why)
        case events.Matched(direction, _, call, sequence):
            template = "Going {}, the walk had already matched {} with {}, which is nearer."
            return Sentence(template, GOING[direction], cite_all(sequence.calls), cite(call))
        case events.Started(direction, _, call, displaced=displaced):
            template = (
                "Going {}, the walk lost sight of {} when it met an inner one, {}: it follows one {} of a "
                "pointer at a time. LLVM comes back for an outer pair only in some cases, and only after "
                "deleting an inner one."
            )
            return Sentence(template, GOING[direction], cite_all(displaced), cite(call), CARRIED[direction])
        case events.Held(_, retain_rv):
            return Sentence("The reference comes from {}, and LLVM never pairs a return handshake.", cite(retain_rv))
    return reason(cause)


def _why_dropped(root: Value, why: Event) -> Sentence:
    match why:
        case events.MissingOnEdge():
            return _missing_on_edge(why)
        case events.PartialMerge(direction, _, block, first_merge):
            template = (
                "Going {0}, the walk gave up on {1:v} at a second partial merge, in {2}. The paths that {3} {4} would "
                "put the {5} in different places, and LLVM will not merge them with {6}: it cannot tell which "
                "branches go together."
            )
            verb = "part at" if direction is Direction.UP else "meet in"
            more = "yet another there" if block is first_merge else Sentence("the others that {} {}", verb, block)
            return Sentence(template, GOING[direction], root, block, verb, first_merge, CARRIED[direction], more)
        case events.PathsOverflowed(block):
            return Sentence("The number of paths at {} overflows 32 bits, so the walk gave up on {:v}.", block, root)
        case events.PoolPopped(pop):
            template = "{} releases whatever is in the pool, so the walk gave up on {:v} there."
            return Sentence(template, cite(pop), root)
        case events.CfgHazard(hazard):
            return Sentence("Going down, the walk gave up at a CFG hazard: {}.", hazard_phrase(hazard))
    raise AssertionError(why)


def _missing_on_edge(gap: events.MissingOnEdge) -> Sentence:
    match gap.cause:
        case None:
            assert gap.absence is not None
            finding = _absence(gap.direction, gap.root, Sentence("{}", gap.edge), gap.absence)
        case events.Matched(Direction.UP, root, retain):
            finding = Sentence(
                "After {}, a path comes to {} before any `release` of {:v}.", gap.edge, cite(retain), root
            )
        case events.Matched(Direction.DOWN, root, release):
            template = "On a path to {}, the last `retain` of {:v} has been matched already, with {}."
            finding = Sentence(template, gap.edge, root, cite(release))
        case events.Held(_, retain_rv):
            template = "On a path to {}, the reference comes from {}, and LLVM never pairs a return handshake."
            finding = Sentence(template, gap.edge, cite(retain_rv))
        case earlier:
            template = "No {} of {:v} is waiting on {}, for an earlier reason. {}"
            return Sentence(template, CARRIED[gap.direction], gap.root, gap.edge, cause_sentence(earlier))
    return Sentence("{} A pair must hold on every path.", finding)


def _absence(direction: Direction, root: Value, place: Sentence, absence: events.Absence) -> Sentence:
    side = "after" if direction is Direction.UP else "before"
    sentence = Sentence("No `{}` of {:v} comes {} {}", CARRIED[direction], root, side, place)
    if absence.back_edge:
        template = "{}, except by way of {}, which closes a loop and which the walks do not follow"
        sentence = Sentence(template, sentence, absence.back_edge)
    heir = absence.heir
    if heir is None or not is_present(heir):
        return Sentence("{}.", sentence)
    if not isinstance(heir, Instruction):
        return Sentence("{}. The object travels on as {:v}, which to LLVM is another root.", sentence, heir)
    if is_a(heir, op.RET):
        return Sentence("{}. The object is returned, by {:at}.", sentence, heir)
    if is_a(heir, op.STORE):
        return Sentence("{}. The object is stored, by {:at}.", sentence, heir)
    return Sentence("{}. The object is autoreleased, by {:at}.", sentence, heir)


# Why a group stays


def _why_group_stays(judgement: events.Judgement) -> Sentence:
    group = judgement.group
    match judgement:
        case events.Unconfirmed():
            return _unconfirmed(judgement)
        case events.Uncountable(_, block):
            template = "The number of paths through {} overflows 32 bits, so LLVM cannot check the balance."
            return Sentence(template, block)
        case events.Unbalanced():
            retains, releases = (path_sum(group.paths, _blocks(calls)) for calls in (group.retains, group.releases))
            template = "The paths do not balance: {} through {}, but {} through {}."
            return Sentence(template, retains, cite_all(group.retains), releases, cite_all(group.releases))
        case events.UnbalancedMove(_, above, below) if not above or not below:
            return Sentence("{} {}", _one_sided(judgement), _not_known_safe(judgement))
        case events.UnbalancedMove(_, above, below):
            template = (
                " Moving the calls closer would upset the balance of paths: {} through a retain in {}, "
                "but {} through a release in {}."
            )
            stuck = Sentence(template, path_sum(group.paths, above), above, path_sum(group.paths, below), below)
        case events.Immovable(_, hazard):
            stuck = Sentence(" The calls cannot move closer: {}.", hazard_phrase(hazard))
        case _:
            stuck = Sentence("")
    return Sentence("{}{} {}", _need(judgement), stuck, _not_known_safe(judgement))


def _blocks(calls: list[Instruction]) -> list[Block]:
    return [call.block for call in calls]


def _unconfirmed(link: events.Unconfirmed) -> Sentence:
    call, partner = cite(link.call), cite(link.partner)
    if link.cause is None:
        template = "One walk links {} to {}, but the other links that to {}."
        return Sentence(template, call, partner, cite_all(link.rivals))
    return Sentence("Only one of the two walks links {} to {}. {}", call, partner, cause_sentence(link.cause))


def _need(judgement: events.Judgement) -> Sentence:
    assert judgement.witness
    threat, use, is_outdated = judgement.witness
    assert threat
    if use and is_certain(use):
        need = Sentence("{}, and {} uses it afterwards", threat_phrase(threat), cite(use.at))
    elif use:
        need = Sentence("{}, and afterwards {}", threat_phrase(threat), use_phrase(use))
    else:
        need = Sentence("{}, and {}", threat_phrase(threat), _PRECISE)
    if is_outdated:
        return Sentence(
            "The walks took the pair to be needed: {}. The pass has changed that since, but LLVM does not look again.",
            need,
        )
    if use and not is_certain(use):
        return Sentence("LLVM takes the pair to be needed: {}.", need)
    return Sentence("The pair is needed: {}.", need)


def _one_sided(judgement: events.UnbalancedMove) -> Sentence:
    """Only one walk wants to keep its call."""
    assert judgement.witness
    threat, use, _ = judgement.witness
    if threat and use:
        finding = Sentence("Between the two, {}, and afterwards {}", threat_phrase(threat), use_phrase(use))
    else:
        kind = "the release is precise"
        if all("imprecise" in release.attrs for release in judgement.group.releases):
            kind = "the releases count as precise, since their marks differ"
        if threat:
            blamed = threat_phrase(threat)
        else:
            assert use
            blamed = use_phrase(use)
        finding = Sentence("Here {}, and before it {}", kind, blamed)
    if judgement.retain_blocks:
        template = (
            "{}. The walk down keeps a place for the retain, but the walk up keeps none for the release. "
            "A retain with no release would not balance, so both stay."
        )
    else:
        template = (
            "{}. The walk up keeps a place for the release, but the walk down keeps none for the retain. "
            "A release with no retain would not balance, so both stay."
        )
    return Sentence(template, finding)


def _not_known_safe(judgement: events.Judgement) -> Sentence:
    doubts = [start for start in judgement.starts if not start.known_safe]
    start = next((doubt for doubt in doubts if doubt.hold_lost_at), doubts[0])
    lost_at, root = start.hold_lost_at, start.root
    if isinstance(lost_at, Block):
        doubt = Sentence("the walk forgot what was held when the number of paths overflowed, at {}", lost_at)
    elif is_a(lost_at, op.POOL_POP):
        doubt = Sentence("the walk forgot what was held at {}", cite(lost_at))
    elif lost_at:
        doubt = Sentence("an earlier retain of {:v} stopped counting at {}", root, cite(lost_at))
    elif start.direction is Direction.DOWN:
        doubt = Sentence("no other retain of {:v} is sure to come before it", root)
    else:
        doubt = Sentence("no other release of {:v} is sure to come after it", root)
    return Sentence("The pair is not known safe, since {}.", doubt)
