"""Why LLVM did not remove a retain and its release, in the terms of the source.

It words the same events as `passes/arc/explain/reasons.py`, which speaks of walks and blocks for a learner of the pass.
"""

from compilerlab.analysis.uses import is_a, is_phi
from compilerlab.errors import Location
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import NULL, Value
from compilerlab.passes.arc import events
from compilerlab.passes.arc.events import Direction, ReturnObstacle
from compilerlab.passes.arc.explain.phrases import owner_of
from compilerlab.passes.arc.explain.witnesses import is_certain
from compilerlab.passes.arc.roots import root_of
from compilerlab.survivors.ownership import origins
from compilerlab.survivors.phrases import Phrases
from compilerlab.tracing import CfgEdge, Event

_EVERY_PATH = "A pair must hold on every path"
_RENAMED = "LLVM pairs only calls that are sure to have the same object"


def why_not_removed(call: Instruction, event: Event, say: Phrases) -> str:
    sentence = obstacle(event, say)
    if isinstance(event, events.Unconfirmed):
        other = next((each for each in (event.partner, event.call) if each.opcode is call.opcode), call)
        if other is not call:
            return f"It can go only together with {say.cite(other)}, which stays. {sentence}"
    elif isinstance(event, events.Needed | events.Immovable):
        losses = (start.hold_lost_at for start in event.starts if not start.known_safe)
        if lost_at := next((at for at in losses if isinstance(at, Instruction) and at.placed), None):
            return f"{sentence} There is an earlier retain, but LLVM stops trusting it at {say.cite(lost_at)}."
    return sentence


def obstacle(event: Event, say: Phrases) -> str:
    match event:
        case events.Unconfirmed(cause=None):
            return "LLVM's search from the retain and its search from the release end at different partners."
        case events.Unconfirmed(cause=Event() as cause) | events.Unmatched(cause=Event() as cause):
            return obstacle(cause, say)
        case events.Unmatched(direction, root, absence=events.Absence() as absence):
            absence = absence._replace(heir=_passed_on(root, absence.heir) or absence.heir)
            return _absent(direction, absence, None, say)
        case events.Unbalanced():
            return "By LLVM's count, the paths through the retains and those through the releases differ in number."
        case events.Uncountable() | events.PathsOverflowed():
            return "The function has more paths than LLVM can count, so it gives up on the pair."
        case events.Judgement(witness=events.Witness() as witness):
            return _witnessed(witness, say)
        case events.Dropped(why=why):
            return obstacle(why, say)
        case events.Matched(call=call) | events.MissingOnEdge(cause=events.Matched(call=call)) if not call.placed:
            return f"Another {call.opcode.name} came in between. LLVM has removed that one, but does not look again."
        case events.MissingOnEdge(cause=events.Matched(call=call)):
            return f"On one path {say.cite(call)} comes in between, and LLVM pairs only the nearest calls."
        case events.MissingOnEdge(cause=Event() as cause):
            return obstacle(cause, say)
        case events.MissingOnEdge(direction, root, edge=(_, _) as edge, absence=events.Absence() as absence):
            if direction is Direction.UP and (heir := _passed_as(root, edge) or _passed_on(root, absence.heir)):
                absence = absence._replace(heir=heir)
            return _absent(direction, absence, edge, say)
        case events.PartialMerge(direction, block=block, first_merge=first):
            branches = [_branch(each, direction) for each in (block, first)]
            aside = " A call that may throw is a branch too." if any(is_a(b, op.INVOKE) for b in branches) else ""
            return (
                f"The object is needed for longer on some branches than on others, at {say.lines(branches, 'and')}. "
                f"LLVM gives up on a pair at the second such branch (a partial merge).{aside}"
            )
        case events.PoolPopped(pop):
            return f"LLVM pairs nothing across {say.cite(pop)}, which may release anything."
        case events.CfgHazard(hazard):
            where = ""
            if isinstance(hazard, events.RiskRepeats | events.WalksDisagree):
                where = f" at {say.lines([_last(hazard.edge[0])])}"
            return f"LLVM cannot be sure that the calls stay paired across the branch or loop{where} (a CFG hazard)."
        case events.Matched(call=call):
            return capitalized(f"{say.cite(call)} comes in between, and LLVM pairs only the nearest calls.")
        case events.Started(call=call):
            return (
                f"LLVM follows one pair for an object at a time, and lost sight of this one at an inner pair: "
                f"{say.cite(call)}."
            )
        case events.Held():
            return "On some path the reference comes from a call's result, and LLVM never pairs one of those."
        case events.TooManyPointers(limit):
            return f"The function has more than {limit:,} pointers, so LLVM gives up on all pairs."
        case events.Unreachable():
            return "No path reaches this code, so LLVM pairs nothing in it."
        case events.NoRetain() | events.NoRelease():
            return "When LLVM looked for pairs, the other call had another form."
    raise AssertionError(event)


def culprit(event: Event | None, say: Phrases) -> Location | None:
    """The place of what may release the object, if the source has it."""
    if isinstance(event, events.Judgement) and event.witness and (threat := event.witness.threat):
        at = owner_of(threat.at) or threat.at
        if (
            at.placed
            and at.opcode is not op.KEEP_ALIVE
            and not isinstance(event, events.Unconfirmed | events.Unbalanced)
        ):
            return say.own_place(at)
    return None


def return_obstacle(event: events.ReturnPairKept, say: Phrases) -> str:
    """Why a call's result that is only returned is not passed straight on to the caller."""
    if event.obstacle is ReturnObstacle.NOT_TAIL_CALL:
        return "LLVM would pass it straight on if that call were a tail call."
    if isinstance(event.culprit, Instruction) and event.obstacle is not ReturnObstacle.NOT_FROM_CALL:
        return f"LLVM does not pass it straight on, since {say.cite(event.culprit)} comes in between."
    return ""


def _witnessed(witness: events.Witness, say: Phrases) -> str:
    threat, use, is_outdated = witness
    if threat and use:
        sentence = f"{_threat(threat, say)}, and then {_use(use, say)}."
    elif threat:
        sentence = f"{_threat(threat, say)}, and the release is precise: the object must live until then."
    else:
        assert use
        sentence = f"LLVM treats the release as precise, and before it {_use(use, say)}."
    if is_outdated:
        sentence += " That was so when LLVM looked. It has changed the code since, but does not look again."
    return capitalized(sentence)


def _threat(threat: events.Threatened, say: Phrases) -> str:
    if threat.at.opcode is op.KEEP_ALIVE:
        return f"no retain may cross {say.cite(threat.at)}"
    if threat.at.opcode is op.RELEASE:
        return f"{say.cite(threat.at)} may release it, by way of a `dealloc`"
    return f"{say.cite(threat.at)} may release it"


def _use(use: events.Used, say: Phrases) -> str:
    if use.at.opcode is op.KEEP_ALIVE:
        return f"Clang has marked it as in use until {say.lines([use.at])}"
    if is_certain(use):
        return f"{say.cite(use.at)} uses it"
    return f"{say.cite(use.at)} uses {say.value(use.operand)}, which LLVM cannot tell from it"


def _absent(direction: Direction, absence: events.Absence, edge: CfgEdge | None, say: Phrases) -> str:
    heir = absence.heir
    if heir is not None and is_phi(heir) and len(origins(heir)) == 1 and all(p is not NULL for _, p in heir.inputs()):
        place = say.lines([heir.block.start])
        return f"On the way to {place} the IR gives it a second name (a phi), and LLVM pairs only calls with one name."
    if heir is not None and is_phi(heir):
        return f"Where paths meet, at {say.lines([heir.block.start])}, it becomes one of several objects. {_RENAMED}."
    if absence.back_edge:
        loop = say.lines([_last(absence.back_edge[0])])
        return f"A partner is in another trip round the loop at {loop}, and LLVM does not look that far."
    if isinstance(heir, Instruction):
        return f"LLVM finds no release of it after {say.cite(heir)}, which takes the object. {_EVERY_PATH}."
    if edge is None:
        return f"Its partner is given the object by another route, and {_RENAMED}."
    source, target = edge
    if direction is Direction.DOWN:
        return f"LLVM finds no retain of it on one path to {say.lines([target.start])}. {_EVERY_PATH}."
    if target.pad and is_a(source.terminator, op.INVOKE):
        return f"LLVM finds no release of it for when {say.cite(source.terminator)} throws. {_EVERY_PATH}."
    return f"LLVM finds no release of it on one path from {say.lines([_last(source)])}. {_EVERY_PATH}."


def _passed_as(root: Value, edge: CfgEdge) -> Value | None:
    source, target = edge
    for argument in target.arguments:
        if any(block is source and root_of(passed) is root for block, passed in argument.inputs()):
            return argument
    return None


def _passed_on(root: Value, heir: Value | None) -> Value | None:
    """After a store, the object may still go on under another name, and be released by that."""
    if isinstance(heir, Instruction) and len(heir.block.successors) == 1:
        return _passed_as(root, (heir.block, heir.block.successors[0]))
    return None


def _branch(block: Block, direction: Direction) -> Instruction:
    return _last(block) if direction is Direction.UP else block.instructions[0]


def _last(block: Block) -> Instruction:
    assert block.terminator
    return block.terminator


def capitalized(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]
