"""The words for what `arc-plus` decides."""

from collections.abc import Container

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Literal, Value
from compilerlab.passes.arc.roots import operand_root
from compilerlab.passes.arc_plus import events
from compilerlab.tracing import Event, Mark, Narrator, Row, Sentence, Table

_DEFENCES = {
    events.NothingReleases: "nothing between them can release an object",
    events.OwnedAnyway: "at each thing between them that may release an object, another reference protects {:v}",
    events.NotNeeded: "{:v} is not needed after the first thing that may release it",
    events.RetainedAgain: "every path retains {:v} again, so it cannot have died in between",
}
_NEVER_PAIRED = {
    op.RETAIN_BLOCK: "A `retain_block` may copy a closure to the heap, so it is never paired.",
    op.STORE_STRONG: "The retain and the release inside a `store_strong` belong to the variable, and are never paired.",
    op.AUTORELEASE: "It hands a reference to the pool, and the object is not known to be there already.",
    op.AUTORELEASE_RV: "It hands a reference to the caller or the pool, and no retain is known to cancel it.",
    op.LOAD_WEAK_RETAINED: "Nothing just before it tells what the slot holds.",
}


class Wording:
    def __init__(self, markers: Container[Instruction]) -> None:
        self._markers = markers
        self._reasons: dict[Instruction, Sentence] = {}  # Why each call was last kept. No round repeats that.

    def tell(self, event: Event, narrator: Narrator) -> None:
        match event:
            case events.Kept(root, calls, obstacle):
                self._keep(narrator, root, calls, self._obstacle(root, obstacle))
            case events.RegionFound():
                _show_region(event, narrator)
            case events.PairDeleted(root, entries, exits, defence):
                why = Sentence(_DEFENCES[type(defence)], root)
                _remove(narrator, Sentence("{} and {} go: {}.", _named(entries), exits, why), *entries, *exits)
            case events.Idle(call):
                _remove(narrator, Sentence("{} does nothing: {}.", call, _idleness(call)), call)
            case events.HandshakeCancelled(callee_half, caller_half):
                sentence = Sentence("{} and {} are one handshake, so they cancel.", callee_half, caller_half)
                _remove(narrator, sentence, caller_half, callee_half)
            case events.NoSlot(call, store):
                template = "{} has no slot to work on, which is undefined behaviour. {} marks the place."
                _remove(narrator, Sentence(template, call, store), call, added=store)
            case events.WeakLoadKnown(load, earlier, retain):
                template = "Since {} the slot has not been written and nothing has died, so {} becomes {}."
                _remove(narrator, Sentence(template, earlier, load, retain), load, added=retain)
            case events.SlotUnread(slot, writers):
                _remove(narrator, Sentence("Nothing ever reads the weak slot {:v}.", slot), *writers)
            case events.PassedOn(root, retains, autoreleases):
                template = "{:v} comes from a call and is returned before anything can release it, so {} and {} go."
                _remove(narrator, Sentence(template, root, _named(retains), autoreleases), *retains, *autoreleases)
            case events.PooledAlready(root, first, retain, autorelease):
                template = "{:v} is in the pool already, since {}. So the second one goes, with {}."
                _remove(narrator, Sentence(template, root, first, retain), autorelease, retain)
            case events.PoolEmpty(push, pops):
                _remove(narrator, Sentence("Nothing can go into the pool of {}.", push), *pops, push)
            case events.UnreachableDeleted(blocks):
                narrator.say(Sentence("No path reaches {}, so that code goes first.", blocks))
            case events.UnreachableKept(blocks):
                template = "No path reaches {}, but a block's address is taken, so the function is left as it is."
                narrator.say(Sentence(template, blocks))
            case events.Finished(function):
                self._explain_the_rest(function, narrator)

    def _keep(self, narrator: Narrator, root: Value, calls: list[Instruction], why: Sentence) -> None:
        sentence = Sentence("{} stays: {}.", _named(calls)[0], why)
        if all(str(self._reasons.get(call)) == str(sentence) for call in calls):
            return
        narrator.say(sentence, calls[0], root)
        for call in calls:
            self._reasons[call] = sentence
            narrator.decide(call, "kept", sentence)

    def _obstacle(self, root: Value, obstacle: events.Obstacle) -> Sentence:
        match obstacle:
            case events.OpenExit(exit):
                template = "the code that it protects leads to {:at} by a path with no release of {:v} to pair with it"
                return Sentence(template, exit, root)
            case events.OpenEntrance(source):
                start = Sentence("the top of {}" if isinstance(source, Block) else "{:at}", source)
                template = "a path from {} joins the code that it protects, with no retain of {:v} to go with this one"
                return Sentence(template, start, root)
            case events.TooLarge(limit):
                return Sentence("the search for its releases gave up after {:,} instructions", limit)
            case events.NeededDuring(threat):
                return Sentence("{:at} may release {:v}, and may need it for as long as it runs", threat, root)
            case events.NeededAfter(threat, need, through):
                return Sentence("{:at} may release {:v}, and {}", threat, root, self._need(root, need, through))
            case events.PreciseRelease(threat, release):
                template = "{:at} may release {:v}, which must live until the precise {:at}"
                return Sentence(template, threat, root, release)
            case events.LateDeath(release):
                return Sentence("without it the object would wait in the pool, and outlive the precise {:at}", release)
            case events.PoolNotClosed():
                return Sentence("its pool is not simply popped, here, on every path")
            case events.PoolInUse(user):
                return Sentence("{:at} may put something in the pool, or push or pop another", user)
        return Sentence("no releases of {:v} answer it exactly once on every path", root)

    def _need(self, root: Value, need: Instruction, through: Value) -> Sentence:
        if need in self._markers:
            return Sentence("it may have to live until {:at}, where a precise release was", need)
        if through is root or through is need:
            return Sentence("{:at} may need it afterwards", need)
        if isinstance(through, Function):
            return Sentence("{:at} may need it afterwards, since the callee could find it in memory", need)
        template = "{:at} may need it afterwards, if {:v} is the same object or belongs to it. That cannot be ruled out"
        return Sentence(template, need, through)

    def _explain_the_rest(self, function: Function, narrator: Narrator) -> None:
        for call in function.instructions():
            if call in self._markers:
                reason = "A precise release was here. The object must still live this long, so a marker stays."
                narrator.decide(call, "added", Sentence(reason))
            elif call in self._reasons and _is_current(self._reasons[call]):
                continue
            elif call.opcode is op.RELEASE:
                template = "No region was found that retains of {:v} open and this release closes."
                narrator.decide(call, "kept", Sentence(template, operand_root(call)))
            elif call.opcode in _NEVER_PAIRED:
                narrator.decide(call, "kept", Sentence(_NEVER_PAIRED[call.opcode]))
            elif op.is_counting(call.opcode):
                narrator.decide(call, "kept", Sentence("No rule of `arc-plus` applies to it."))


def _is_current(reason: Sentence) -> bool:
    """A reason is out of date once something that it cites has gone."""
    return all(thing.placed for thing in reason.mentions() if isinstance(thing, Instruction))


def _named(retains: list[Instruction]) -> list[Instruction | Sentence]:
    """An ordinary call counts as a retain only for its handshake."""
    return [Sentence("`retain_rv` attached to {}", call) if call.opcode is op.CALL else call for call in retains]


def _idleness(call: Instruction) -> str:
    if call.opcode is op.BRIDGE:
        return "it is only a cast"
    if isinstance(call.operands[0], Literal):
        return "there is no object"
    return "its operand can only be null, or an object that is never freed"


def _remove(narrator: Narrator, sentence: Sentence, *calls: Instruction, added: Instruction | None = None) -> None:
    narrator.say(sentence, calls[0])
    for call in calls:
        narrator.decide(call, "changed" if call.placed else "removed", sentence)
    if added:
        narrator.decide(added, "added", sentence)


def _show_region(region: events.RegionFound, narrator: Narrator) -> None:
    marks = tuple(Mark("tracked", instruction) for instruction in (*region.entries, *region.inside, *region.exits))
    # The region's own reference is one, whether or not it shows as a debt.
    owned = max(1, min((region.debts[i].get(region.root, 0) for i in region.inside), default=1))
    table = Table(("pointer", "references owned inside"), (Row(region.root, (f"at least {owned}",), marks),))
    sentence = Sentence("Every way into the marked region retains {:v}, and every way out releases it.", region.root)
    narrator.say(sentence, region.entries[0], region.root, lambda: table)
