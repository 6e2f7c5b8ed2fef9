"""Turns stack slots into SSA values.

A slot whose address goes nowhere but to loads and stores is only a name for the last value stored. Where
two stores can reach one block, the block gets an argument. Those blocks are the iterated dominance
frontier of the stores (Cytron and others), less any where the slot is dead. A walk down the dominator
tree then replaces each load with the value that is current there.
"""

from collections.abc import Mapping, Sequence

from compilerlab.analysis.dominators import Dominators, frontiers
from compilerlab.analysis.orders import postorder
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import callee_attrs
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Edge, Instruction, is_debug
from compilerlab.ir.types import TOKEN
from compilerlab.ir.values import Argument, Literal, Value, literal
from compilerlab.tracing import Narrator, Sentence


def mem2reg(function: Function, narrator: Narrator) -> None:
    narrator.begin("Choosing slots")
    slots = []
    for slot in [instruction for instruction in function.instructions() if instruction.opcode is op.ALLOC_STACK]:
        if reason := _obstacle(slot):
            narrator.tell("kept", Sentence("{:v} must stay in memory: {}.", slot, reason), slot)
        else:
            narrator.say(Sentence("{:v} is only loaded and stored, so it can become SSA values.", slot), slot)
            slots.append(slot)
    if slots:
        promote(function, slots, narrator)


def _obstacle(slot: Instruction) -> Sentence | None:
    if any(not isinstance(count, Literal) or count.value != 1 for count in slot.operands) or slot.types[0] == TOKEN:
        return Sentence("it is an array")
    for user in slot.users:
        assert isinstance(user, Instruction)
        if user.opcode in (op.LOAD, op.STORE) and slot not in user.operands[:-1]:
            moved = user.operands[0] if user.opcode is op.STORE else user
            if "volatile" in user.attrs or "ordered" in user.attrs:
                return Sentence("{} must really touch memory", user)
            if moved.type != slot.types[0] and not (isinstance(moved, Literal) and moved.value == "null"):
                return Sentence("{} treats it as another type", user)
        elif not _is_marker(user):
            return Sentence("{} needs its address", user)
    return None


def _is_marker(user: Instruction) -> bool:
    return is_debug(user) or user.opcode is op.DEALLOC_STACK or "lifetime" in callee_attrs(user)


def promote(function: Function, slots: Sequence[Instruction], narrator: Narrator) -> None:
    narrator.begin("Placing arguments")
    frontier = frontiers(function)
    position = {instruction: number for number, instruction in enumerate(function.instructions())}
    added: dict[Block, dict[Instruction, Argument]] = {}
    for slot in slots:
        for join in _joins(slot, frontier, position):
            argument = join.add_argument(Argument(slot.types[0], slot.name.replace(".addr", "")))
            added.setdefault(join, {})[slot] = argument
            template = "Different values of {:v} can reach {}, and it is read later, so the block takes {:v}."
            narrator.say(Sentence(template, slot, join, argument), join, slot)
    narrator.begin("Renaming")
    _rename(function, slots, added, narrator)
    for slot in slots:
        markers = [user for user in slot.users if isinstance(user, Instruction)]
        for instruction in (*markers, slot):
            instruction.erase()
        narrator.tell("removed", Sentence("Nothing reads or writes {:v} any more.", slot), slot, *markers)


def _joins(
    slot: Instruction, frontier: Mapping[Block, list[Block]], position: Mapping[Instruction, int]
) -> list[Block]:
    """The blocks that need an argument for a slot. Making the slot counts as storing `undef` in it."""
    users = [user for user in slot.users if isinstance(user, Instruction) and not _is_marker(user)]
    accesses = sorted([slot, *users], key=position.__getitem__)
    first = {access.block: access for access in reversed(accesses)}
    storing = dict.fromkeys(access.block for access in accesses if access.opcode is not op.LOAD)
    reading = [block for block, access in first.items() if access.opcode is op.LOAD]
    live = set(postorder(reading, lambda block: [source for source in block.predecessors if source not in storing]))

    def joins_after(block: Block) -> list[Block]:
        return [join for join in frontier.get(block, ()) if join in live]

    return postorder([join for block in storing for join in joins_after(block)], joins_after)[::-1]


def _rename(
    function: Function,
    slots: Sequence[Instruction],
    added: Mapping[Block, Mapping[Instruction, Argument]],
    narrator: Narrator,
) -> None:
    undefined: dict[Value, Value] = {slot: literal("undef", slot.types[0]) for slot in slots}
    current, tree = dict(undefined), Dominators(function)
    # A block on this list is still to do. A dict holds what to put back once a block's subtree is done.
    pending: list[Block | dict[Value, Value]] = [b for b in function.blocks if not tree.is_reachable(b)]
    pending.append(function.entry)
    while pending:
        block = pending.pop()
        if isinstance(block, dict):
            current.update(block)
            continue
        saved: dict[Value, Value] = {}
        for slot, argument in added.get(block, {}).items():
            saved[slot], current[slot] = current[slot], argument
        for access in block.instructions:
            address = access.operands[-1] if access.opcode in (op.LOAD, op.STORE) else access
            if address not in current:
                continue
            if access.opcode is op.LOAD:
                access.replace_uses(current[address])
                sentence = Sentence("{:v} holds {:v} here, so {} is not needed.", address, current[address], access)
            else:
                saved.setdefault(address, current[address])
                current[address] = undefined[address] if access is address else _stored(access, undefined[address])
                sentence = Sentence("From here on {:v} means {:v}, so {} goes.", address, current[address], access)
            if access is not address:
                access.erase()
                narrator.say(sentence, access, address)
                narrator.decide(access, "removed", sentence)
        if (branch := block.terminator) and any(target in added for target in block.successors):
            edges = (
                Edge(to, (*passed, *(current[slot] for slot in added.get(to, ())))) for to, passed in branch.successors
            )
            branch.update(successors=tuple(edges))
            narrator.tell(
                "changed", Sentence("The branch passes on the values that are current: `{}`.", repr(branch)), branch
            )
        pending += [saved, *reversed(tree.children.get(block, ()))]


def _stored(store: Instruction, undefined: Value) -> Value:
    value = store.operands[0]
    return literal(value.value, undefined.type) if isinstance(value, Literal) else value
