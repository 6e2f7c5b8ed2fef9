"""What a walk knows about all pointers at one place in a function: LLVM's `BBState`.

Think of a table with a row for each root that the walk has met. The row says whether a reference to the
object is known to be held, and gives its sequence if it is in one. Every block starts with a copy of a
neighbour's table. The methods of `PointerStates` are all that the walks need; the rest only makes them fast.

LLVM copies every row, and shows every instruction to every row. Here only the roots in mid-sequence have
a real row. Any other set of roots is an integer with one bit for each, so copying it costs next to
nothing, and an instruction is shown only to the sequences that it could change.
"""

from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.passes.arc.kinds import Effects
from compilerlab.passes.arc.states import Sequence
from compilerlab.tracing import StateMachine

_EVERY_ROOT = -1


class RootNumbering(dict[Value, int]):
    """Gives each root a bit, in the order in which a walk meets them."""

    def __init__(self, effects: Effects) -> None:
        self._effects = effects
        self._roots: list[Value] = []
        self._indistinct = 0  # The roots that could be related to any pointer.

    def __missing__(self, root: Value) -> int:
        bit = self[root] = 1 << len(self._roots)
        self._roots.append(root)
        if not self._effects.provenance.is_distinct(root):
            self._indistinct |= bit
        return bit

    def roots(self, bits: int) -> list[Value]:
        roots = []
        while bits:
            highest = bits.bit_length() - 1
            roots.append(self._roots[highest])
            bits ^= 1 << highest
        roots.reverse()
        return roots

    def possibly_used_by(self, instruction: Instruction) -> int:
        """All roots but those that provenance is sure to find unrelated to each of its pointers."""
        provenance, bits = self._effects.provenance, 0
        for pointer in self._effects.needed_pointers[instruction]:
            origin = provenance.underlying(pointer)
            if not provenance.is_distinct(origin):
                return _EVERY_ROOT
            bits |= self.get(origin, 0) | self._indistinct
        return bits


class PointerStates:
    __slots__ = ("_held", "_machine", "_met", "_numbering", "awaiting_threat", "awaiting_use", "sequences")

    def __init__(self, numbering: RootNumbering, machine: StateMachine) -> None:
        self._numbering = numbering
        self._machine = machine
        self.sequences: dict[Value, Sequence] = {}  # Read it freely, but change it by `put` and `pop`.
        self.awaiting_use = 0  # The roots whose sequences a use would advance.
        self.awaiting_threat = 0  # Likewise, for something that may release.
        self._held = 0
        self._met = 0

    def copy(self) -> "PointerStates":
        twin = PointerStates(self._numbering, self._machine)
        twin.sequences = self.sequences.copy()
        twin.awaiting_use, twin.awaiting_threat = self.awaiting_use, self.awaiting_threat
        twin._held, twin._met = self._held, self._met
        return twin

    # The roots that have a row

    def meet(self, root: Value) -> None:
        self._met |= self._numbering[root]

    def met(self) -> list[Value]:
        return self._numbering.roots(self._met)

    def count_met(self) -> int:
        return self._met.bit_count()

    def forget_idle_roots(self) -> None:
        """Empty the table, once its sequences have been ended."""
        self._held = self._met = 0

    # The roots whose count is known to be above zero

    def hold(self, root: Value) -> None:
        bit = self._numbering[root]
        self._met |= bit
        self._held |= bit

    def let_go(self, roots: list[Value]) -> None:
        for root in roots:
            self._held &= ~self._numbering[root]

    def is_held(self, root: Value) -> bool:
        return bool(self._held & self._numbering[root])

    def held(self, besides: Value | None = None) -> list[Value]:
        return self._numbering.roots(self._held & ~self._numbering[besides] if besides else self._held)

    # The roots that are in a sequence

    def put(self, root: Value, sequence: Sequence) -> None:
        bit = self._numbering[root]
        self.sequences[root] = sequence
        self.awaiting_use &= ~bit
        self.awaiting_threat &= ~bit
        if (sequence.state, "use") in self._machine.transitions:
            self.awaiting_use |= bit
        elif (sequence.state, "may release") in self._machine.transitions:
            self.awaiting_threat |= bit

    def pop(self, root: Value) -> None:
        if self.sequences.pop(root, None):
            others = ~self._numbering[root]
            self.awaiting_use &= others
            self.awaiting_threat &= others

    def in_state(self, state: str) -> list[Value]:
        """The roots in a state that a use or a threat would advance."""
        waiting = self.awaiting_use if (state, "use") in self._machine.transitions else self.awaiting_threat
        return [root for root in self._numbering.roots(waiting) if self.sequences[root].state == state]

    def perhaps_used_by(self, user: Instruction, own_root: Value | None) -> list[Value]:
        """The roots that await a use, less the instruction's own root and any that it plainly does not use."""
        bits = self.awaiting_use & ~self._numbering[own_root] if own_root else self.awaiting_use
        if bits:
            bits &= self._numbering.possibly_used_by(user)
        return self._numbering.roots(bits) if bits else []

    # Where paths meet

    def merge_idle_facts(self, other: "PointerStates") -> None:
        """A root has been met if either path met it, and is held only if both hold it."""
        self._met |= other._met
        self._held &= other._held

    def differences(self, other: "PointerStates") -> list[Value]:
        """The roots whose sequences need merging: all but those that both have alike, and that are not partial."""
        mine, theirs = self.sequences, other.sequences
        unlike = [root for root, sequence in mine.items() if sequence is not theirs.get(root) or sequence.merged_at]
        return unlike + sorted(theirs.keys() - mine.keys(), key=self._numbering.__getitem__)
