"""The ownership verifier. It takes the values of an `[ossa]` function one at a time.

An owned value must be consumed exactly once on every path, a borrow ended exactly once, and neither be needed
afterwards. So walk back from each use to the definition. To meet an end on the way is to find a use after the end.
The blocks that the walk covers are those where the value is still wanted, and a path that leaves them without
meeting an end is a leak. A path that can never return may leak, since the program stops there.

This is Swift's linear lifetime checker. Like it, this checks values, and not what lies in memory.
"""

from collections.abc import Iterator

from compilerlab.analysis import ownership_events as events
from compilerlab.analysis.lives import Flow, Life
from compilerlab.analysis.orders import postorder, shortest_path
from compilerlab.analysis.ownership_wording import Wording
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.ownership import Ownership, Role, Use, is_scope, ownership_of, uses_by
from compilerlab.tracing import Narrator, ignore

_COUNT_BY_HAND = {op.UNOWNED_RETAIN, op.UNOWNED_RELEASE, op.RETAIN_BLOCK, op.RELEASE}
_COUNT_BY_HAND |= {opcode for opcode in op.OPCODES.values() if "forwards" in opcode.traits}


def ownership_faults(function: Function, narrator: Narrator | None = None) -> list[events.Fault]:
    """The first fault of each value. The function must be well formed in all else."""
    report = narrator.reporter(Wording().tell) if narrator else ignore
    if "ossa" not in function.attrs:
        report(events.NotInOwnershipForm(function))
        return []
    flow = Flow(function)
    faults: list[events.Fault] = list(_misuses(flow))
    for fault in faults:
        report(fault)
    misused = {fault.value for fault in faults}
    for value in flow.values():
        if value in misused or not (ownership_of(value) is Ownership.OWNED or is_scope(value)):
            continue
        life = Life(value, flow)
        if life.unknown_use:
            report(events.NotChecked(life.unknown_use))
            continue
        report(events.Followed(life))
        if found := first_fault(life):
            faults.append(found)
        report(found or events.Balanced(life))
    report(events.Finished(faults))
    return faults


def _misuses(flow: Flow) -> Iterator[events.Fault]:
    """The faults that one instruction shows: an operand that is of the wrong kind for its role."""
    for instruction in flow.position:
        if instruction.opcode in _COUNT_BY_HAND:
            yield events.CountedByHand(instruction.operands[0], instruction)
        parts = []
        for use in uses_by(instruction):
            kind = ownership_of(use.value)
            if kind is Ownership.TRIVIAL:
                continue
            if use.phi and instruction.opcode is not op.BR:
                yield events.PassedByFork(use.value, instruction)
            elif not _suits(use, kind):
                yield events.WrongKind(use.value, instruction, use.role, kind)
            elif use.role is Role.FORWARD:
                parts.append(use.value)
        if other := next((part for part in parts if ownership_of(part) is not ownership_of(parts[0])), None):
            yield events.MixedKinds(other, instruction, parts[0])


def _suits(use: Use, kind: Ownership) -> bool:
    if use.role is Role.CONSUME:
        return kind is Ownership.OWNED
    if use.role is Role.PROJECT:
        return kind is Ownership.GUARANTEED
    return use.role is not Role.END or is_scope(use.value)


def first_fault(life: Life) -> events.Fault | None:
    uses = life.by_block()
    for in_block in uses.values():
        if late := _use_after_end(life, in_block):
            return _too_late(life, late, [late.user.block])
    # For each block where the value is wanted, the next block on the way to the use that wants it.
    home = life.value.block
    wanted: dict[Block, Block | None] = {block: None for block in uses if block is not home}
    queue = list(wanted)
    for block in queue:
        for source in life.flow.predecessors[block]:
            if source in life.first_end:
                path = [source, block]
                while following := wanted[path[-1]]:
                    path.append(following)
                return _too_late(life, uses[path[-1]][0], path)
            if source is not home and source not in wanted:
                wanted[source] = block
                queue.append(source)
    for block in (home, *wanted):
        if block not in life.first_end and block in life.flow.returning:
            lost = [b for b in life.successors(block) if b not in wanted and b in life.flow.returning]
            if lost or not block.successors:
                return _leak(life, block, lost[:1])
    return None


def _use_after_end(life: Life, in_block: list[Use]) -> Use | None:
    """One instruction cannot both end a value and use it, except that a jump may pass it along with its borrow."""
    end = next((use for use in in_block if use in life.ends), None)
    if end is None:
        return None
    later = in_block[in_block.index(end) + 1 :]
    return next((use for use in later if use.phi is None or use.user is not end.user or use.value is life.value), None)


def _too_late(life: Life, use: Use, path: list[Block]) -> events.Fault:
    """`path` leads from the block of an end to that of the use."""
    end = life.first_end[path[0]]
    whole = (*_way_to(life, path[0])[:-1], *path)
    if use in life.ends:
        return events.EndedTwice(life.value, use.user, end, whole)
    return events.UsedAfterEnd(life.value, use.user, end, use.value, whole)


def _leak(life: Life, block: Block, beyond: list[Block]) -> events.Fault:
    """Go on to where the value is lost for good: an exit, or the definition, which makes another."""
    home, path = life.value.block, _way_to(life, block)
    if beyond:
        ahead = postorder(beyond, lambda b: [] if b is home else b.successors)
        exits = [b for b in reversed(ahead) if not b.successors and b in life.flow.returning]
        path += shortest_path(beyond[0], exits[0] if exits else home, lambda b: [] if b is home else b.successors)
    is_loop = bool(beyond) and path[-1] is home
    last = path[-2 if is_loop else -1].terminator
    assert last
    return events.Leaked(life.value, last, is_loop, tuple(path))


def _way_to(life: Life, block: Block) -> list[Block]:
    """From the definition, with the value alive if there is such a way."""
    home = life.value.block
    alive = shortest_path(home, block, lambda b: [] if b in life.first_end else life.successors(b))
    return alive or shortest_path(home, block, life.successors)
