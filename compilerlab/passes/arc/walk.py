"""What the bottom-up and the top-down walk have in common: merging at blocks, and running the machine."""

from abc import ABC, abstractmethod
from functools import partial
from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BARE
from compilerlab.ir.values import Value
from compilerlab.passes.arc.kinds import can_decrement
from compilerlab.passes.arc.paths import OVERFLOW, Paths
from compilerlab.passes.arc.pointers import Bits, Pointers
from compilerlab.passes.arc.rewriter import Rewriter
from compilerlab.passes.arc.states import IDLE, Sequence, merge
from compilerlab.tracing import CfgEdge, Mark, Move, Row, Sentence, StateMachine, Table, Target


class TooManyPointers(Exception):
    """The walk has met more pointers than LLVM is willing to track."""


class Walk(ABC):
    machine: StateMachine
    carried: str  # The call that starts a sequence: "release" or "retain".

    def __init__(self, rewriter: Rewriter, paths: Paths, max_pointers: int) -> None:
        self.rewriter = rewriter
        self.narrator = rewriter.narrator
        self.provenance = rewriter.provenance
        self.effects = rewriter.effects
        self.paths = paths
        self.max_pointers = max_pointers
        self.bits = Bits()
        self.here = Pointers(self.bits, [])
        self.after: dict[Block, Pointers] = {}  # What was known on leaving each block.
        self.matches: dict[Instruction, Sequence] = {}  # For each call that ended a sequence, that sequence.
        self.misses: dict[Instruction, Sentence] = {}  # For each call that found none to end, why.
        self.saw_nesting = False

    @abstractmethod
    def edge(self, block: Block, neighbour: Block) -> CfgEdge:
        """The edge between a block and one that the walk visited before it."""

    def enter(self, block: Block, neighbours: list[Block], counts: dict[Block, int]) -> None:
        """Begin a block with what holds on all the edges by which the walk comes to it."""
        self.here = self.after[block] = Pointers(self.bits, [self.after[other] for other in neighbours])
        if len(neighbours) < 2 or counts[neighbours[0]] == OVERFLOW:
            return  # After an overflow LLVM does not merge. Pairing will refuse whatever comes of that.
        if counts[block] == OVERFLOW:
            template = "The number of paths at {} overflows 32 bits, so the walk forgets every pointer there."
            self.forget_all(Sentence(template, block), block)
            return
        for other in neighbours[1:]:
            self.here.positive &= self.after[other].positive
            self.here.met |= self.after[other].met
        for root in dict.fromkeys(root for other in neighbours for root in self.after[other].sequences):
            self._merge(root, block, neighbours)

    def _merge(self, root: Value, block: Block, neighbours: list[Block]) -> None:
        found = {other: s for other in neighbours if (s := self.after[other].sequences.get(root))}
        edges = [self.edge(block, other) for other in found]
        if missing := [self.edge(block, other) for other in dict.fromkeys(neighbours) if other not in found]:
            template = "A {} of {:v} is waiting on {} but not on {}. A pair must hold on every path."
            self.end(root, Sentence(template, self.carried, root, edges, missing), block)
            return
        merged = found[neighbours[0]]
        for other in neighbours[1:]:
            if merged.partial or found[other].partial:
                template = (
                    "The paths that meet at {} would put the {} of {:v} in different places, and not for the "
                    "first time. LLVM cannot tell whether the branches agree (a partial merge), and gives up."
                )
                self.end(root, Sentence(template, block, self.carried, root), block)
                return
            merged = merge(self.machine, merged, found[other])
        self.here.sequences[root] = merged
        template = "A {} of {:v} is waiting on each of {}, so the search goes on, as “{}”."
        self.say(Sentence(template, self.carried, root, edges, merged.state), block, root)

    def start(self, root: Value, event: str, call: Instruction, sentence: Sentence, **known: Any) -> None:
        """Begin a sequence. Each pointer has only one, so an outer pair must wait for another round."""
        here = self.here
        known_safe = bool(here.positive & self.bits[root])
        holder = here.holders.read(root) if known_safe else None
        displaced = here.sequences[root].calls if root in here.sequences else ()
        if displaced:
            template = "{} It takes the place of {:at}, since a walk follows one {} of a pointer at a time."
            sentence = Sentence(template, sentence, list(displaced), self.carried)
        if holder:
            template = "{} Because of {:at}, another reference is held here: this one is known safe."
            sentence = Sentence(template, sentence, holder)
        state = self.machine.transitions[IDLE, event]
        here.sequences[root] = Sequence(
            state, (call,), known_safe=known_safe, holder=holder, displaced=displaced, **known
        )
        self.hold(root, call)
        self.say(sentence, call, root, IDLE, event)

    def hold(self, root: Value, call: Instruction) -> None:
        """Note that the call proves the count to be above zero."""
        bit = self.bits[root]
        self.here.positive |= bit
        self.here.met |= bit
        if self.narrator.listening:
            self.here.holders.write(root, call)

    def advance(self, root: Value, event: str, at: Instruction, sentence: Sentence, **learned: Any) -> None:
        """Take one of the machine's transitions, and note in the sequence what was learned on the way."""
        sequence = self.here.sequences[root]
        self.here.sequences[root] = sequence._replace(state=self.machine.transitions[sequence.state, event], **learned)
        self.say(sentence, at, root, sequence.state, event)

    def finish(self, root: Value, event: str, at: Instruction, sentence: Sentence) -> None:
        """End a sequence at the call that it was looking for."""
        sequence = self.here.sequences.pop(root)
        if not self.narrator.listening:
            return
        self.say(sentence, at, root, sequence.state, event, ended=sequence)
        reason = Sentence("{:at} is taken by the nearer {:at}.", list(sequence.calls), at)
        if sequence.displaced:
            template = (
                "The walk lost sight of {:at} when it met {:at}: it follows one {} of a pointer at a time, "
                "and comes back for an outer pair only after deleting an inner one."
            )
            reason = Sentence(template, list(sequence.displaced), list(sequence.calls), self.carried)
        self.note_ending(root, reason)

    def end(self, root: Value, reason: Sentence, at: Target) -> None:
        """Give a sequence up."""
        self.here.sequences.pop(root, None)
        self.note_ending(root, reason)
        self.say(reason, at, root)

    def note_ending(self, root: Value, reason: Sentence) -> None:
        if self.narrator.listening:
            self.here.endings.write(root, reason)

    @abstractmethod
    def describe_absence(self, root: Value) -> Sentence:
        """Why there is no sequence for a root, when none was ever begun."""

    def miss(self, root: Value, call: Instruction) -> None:
        """Record why a call found no sequence to end."""
        if self.narrator.listening:
            reason = self.misses[call] = self.here.endings.read(root) or self.describe_absence(root)
            self.say(Sentence("{} finds no {} to pair with. {}", call, self.carried, reason), call, root)
            self.narrator.decide(call, "kept", Sentence("It has no {} to pair with. {}", self.carried, reason))

    def pop_pool(self, pop: Instruction) -> None:
        template = "{:at} releases whatever is in the pool, so the walk forgets every pointer there."
        self.forget_all(Sentence(template, pop), pop)

    def forget_all(self, reason: Sentence, at: Target) -> None:
        for root in list(self.here.sequences):
            self.end(root, reason, at)
        self.here.positive = self.here.met = 0

    def may_release(self, instruction: Instruction, root: Value) -> bool:
        threatens = self.effects[instruction].threatens
        return can_decrement(instruction, root, self.provenance) if threatens == "arguments" else bool(threatens)

    def check_limit(self) -> None:
        if self.here.met.bit_count() > self.max_pointers:
            raise TooManyPointers

    def say(
        self,
        sentence: Sentence,
        at: Target,
        root: Value,
        source: str = "",
        event: str = "",
        ended: Sequence | None = None,
    ) -> None:
        if self.narrator.listening:
            sequences = self.here.sequences
            state = sequences[root].state if root in sequences else IDLE
            shown = sequences | {root: ended._replace(state="matched")} if ended else dict(sequences)
            move = Move(self.machine, state, source, event)
            self.narrator.say(sentence, at, root, partial(_table, shown, self.carried), move)


def describe_threat(threat: Instruction, root: Value) -> Sentence:
    """Why an instruction counts as one that may release the object."""
    if threat.opcode is op.KEEP_ALIVE:
        return Sentence("{} is a barrier that no retain may cross", threat)
    if threat.opcode is op.RELEASE:
        return Sentence("{} may free an object, whose `dealloc` could release {:v}", threat, root)
    return Sentence("{} is opaque and could release {:v}", threat, root)


def describe_use(user: Instruction, operand: Value, root: Value) -> Sentence:
    if operand is root:
        return Sentence("{} uses {:v}", user, root)
    return Sentence("{} uses {:v}, which may be the same object as {:v}", user, operand, root)


def _table(sequences: dict[Value, Sequence], carried: str) -> Table:
    rows = []
    for root, sequence in sequences.items():
        flags = {
            "known safe": sequence.known_safe,
            "cannot move": sequence.hazard,
            "partial": sequence.partial,
        }
        label = f"{carried} {BARE.value(root)}"
        marks = [Mark("tracked", call) for call in sequence.calls]
        marks += [Mark("point", point, label) for point in sequence.points]
        notes = ", ".join(flag for flag, is_set in flags.items() if is_set)
        rows.append(Row(root, (sequence.state, notes), tuple(marks)))
    return Table(("pointer", "state", "notes"), tuple(rows))
