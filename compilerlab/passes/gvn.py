"""Global value numbering: what has been computed on every way to here need not be computed again.

The walk goes down the dominator tree, so operands have their final names before their users are looked at.
An expression is looked up in a table, by its opcode and operands. If an equal one dominates it, that one, its
leader, takes its place. For a load, every path is followed backwards to a store or a load of the same place. If
none meets anything on the way that may write there, the values are known, and block arguments carry them down.

LLVM's also inserts code to remove what is redundant on only some paths, and learns from branch conditions.
"""

from collections.abc import Hashable

from compilerlab.analysis.dominators import Dominators
from compilerlab.analysis.orders import reverse_postorder
from compilerlab.analysis.uses import uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.arithmetic import fold
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Edge, Instruction, is_debug
from compilerlab.ir.types import Type
from compilerlab.ir.values import Argument, Literal, Value, definition, literal
from compilerlab.passes import gvn_events as events
from compilerlab.passes.expressions import PROMISES, is_expression, key_of, simplified
from compilerlab.passes.gvn_wording import Wording
from compilerlab.passes.memory import Memory, Place, accessed_type, is_plain, place_of
from compilerlab.tracing import Event, Narrator

MAX_SEARCH = 500  # The instructions that are looked at for one load.

# For each block on the way back from a load: its last access to the same place, or None if paths go on through it.
Sources = dict[Block, Instruction | None]


def gvn(function: Function, narrator: Narrator) -> None:
    report, tree, memory = narrator.reporter(Wording().tell), Dominators(function), Memory(function)
    leaders: dict[Hashable, Instruction] = {}
    for block in _preorder(function, tree):
        for instruction in list(block.instructions):
            if instruction.opcode is op.LOAD:
                report(_eliminate_load(instruction, memory, tree))
            elif is_expression(instruction):
                report(_number(instruction, leaders, tree))
            if not instruction.placed:
                narrator.statistics["redundant instructions deleted"] += 1


def _preorder(function: Function, tree: Dominators) -> list[Block]:
    """Down the dominator tree, with each block's children in reverse postorder."""
    rank = {block: number for number, block in enumerate(reverse_postorder(function))}
    order, pending = [], [function.entry]
    while pending:
        order.append(pending.pop())
        pending += sorted(tree.children[order[-1]], key=rank.__getitem__, reverse=True)
    return order


def _number(expression: Instruction, leaders: dict[Hashable, Instruction], tree: Dominators) -> Event:
    constants = [value for value in expression.arguments if isinstance(value, Literal)]
    folded = fold(expression, constants) if len(constants) == len(expression.arguments) else None
    value = folded or simplified(expression)
    if value and value.type == expression.type:
        _replace(expression, value)
        return events.Simplified(expression, value)
    # Once the walk has left what a leader dominates it never comes back, so the latest is all that the table needs.
    key = key_of(expression)
    leader = leaders.get(key)
    if leader is None or not tree.dominates(leader.block, expression.block):
        leaders[key] = expression
        return events.Numbered(expression, leader)
    dropped = _keep_shared_promises(leader, expression)
    _replace(expression, leader)
    return events.Redundant(expression, leader, dropped)


def _keep_shared_promises(leader: Instruction, other: Instruction) -> list[str]:
    """The other's users never agreed to get poison when, say, an `nsw` of the leader's is broken."""
    dropped = sorted(key for key in PROMISES.intersection(leader.attrs) if leader.attrs[key] != other.attrs.get(key))
    if dropped:
        leader.set(**dict.fromkeys([*dropped, "metadata"]))
    return dropped


def _replace(instruction: Instruction, value: Value) -> None:
    instruction.replace_uses(value)
    instruction.erase()


def _eliminate_load(load: Instruction, memory: Memory, tree: Dominators) -> Event:
    if not is_plain(load):
        return events.NotPlain(load)
    found = _find_sources(load, memory, tree)
    if isinstance(found, Event):
        return found
    sources = [source for source in found.values() if source and source is not load]
    for source in sources:
        if source.opcode is op.LOAD:
            _keep_shared_promises(source, load)
    values = {_value_of(source) for source in sources}
    value = values.pop() if len(values) == 1 else _join(load, found)
    _replace(load, value)
    return events.LoadKnown(load, value, sources)


def _value_of(access: Instruction) -> Value:
    return access if access.opcode is op.LOAD else access.operands[0]


def _find_sources(load: Instruction, memory: Memory, tree: Dominators) -> Sources | Event:
    """Walk back from the load along every path. Gives what the paths end at, or what is in the way of one."""
    place, budget = place_of(load), MAX_SEARCH
    parts = {definition(value) for value in place.values()}  # Above any of these, the address means nothing.
    found: Sources = {}
    pending = [(load.block, load.prev)]
    while pending:
        block, earlier = pending.pop()
        while earlier and not _accesses(earlier, place, load.type):
            if earlier in parts:
                return events.FirstAccess(load, block)
            if memory.may_write(earlier, place):
                return events.Clobbered(load, earlier)
            if not is_debug(earlier):
                budget -= 1
            if not budget:
                return events.TooFar(load, MAX_SEARCH)
            earlier = earlier.prev
        if earlier:
            found[block] = earlier
        elif not block.branches or not parts.isdisjoint(block.arguments):
            return events.FirstAccess(load, block)
        else:
            for source in filter(tree.is_reachable, block.predecessors):
                if source not in found:
                    found[source] = None
                    pending.append((source, source.terminator))
    return found


def _accesses(instruction: Instruction, place: Place, type: Type) -> bool:
    return is_plain(instruction) and accessed_type(instruction) == type and place_of(instruction) == place


def _join(load: Instruction, found: Sources) -> Value:
    """Carry the sources' values down to the load, as `mem2reg` would if the place were a slot."""
    passing = dict.fromkeys([load.block, *(block for block, source in found.items() if source is None)])
    phis = {block: block.add_argument(Argument(load.type, load.name)) for block in passing}
    at_end: dict[Block, Value] = {**phis, **{block: _value_of(source) for block, source in found.items() if source}}
    for block in passing:
        for branch in list(block.branches):
            value = at_end.get(branch.block, literal("poison", load.type))  # An unreachable block has none.
            edges = [Edge(to, (*passed, value) if to is block else passed) for to, passed in branch.successors]
            branch.update(successors=tuple(edges))
    load.replace_uses(phis[load.block])
    return _prune(list(phis.values()), phis[load.block])


def _prune(phis: list[Argument], result: Value) -> Value:
    """Remove each new argument that only ever gets one other value. Returns what `result` has become."""
    pending, left = list(phis), set(phis)
    while pending:
        phi = pending.pop()
        if phi not in left:
            continue
        inputs = {value for _, value in phi.inputs()} - {phi}
        if len(inputs) == 1:
            (only,) = inputs
            pending += [user for user, _ in uses(phi) if isinstance(user, Argument)]
            phi.replace_uses(only)
            phi.block.remove_argument(phi)
            left.remove(phi)
            if result is phi:
                result = only
    return result
